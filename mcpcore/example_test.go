package mcpcore_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

func Example() {
	state := mcpcore.NewState()
	defer state.Close()
	handler, err := mcpcore.New(mcpcore.Config{
		Upstream: "https://127.0.0.1:8080",
		Password: "Hibiscus's master password",
		Clients: []mcpcore.Client{{
			Name:     "household",
			Tokens:   []mcpcore.TokenHash{mcpcore.HashToken("a long random token")},
			Scopes:   []mcpcore.Scope{mcpcore.ScopeBalance, mcpcore.ScopeTransfer},
			MaxDaily: new(sepa.Amount(200_00)),
		}},
	}, state)
	if err != nil {
		log.Print(err)
		return
	}
	defer handler.Stop()

	// A program would hand the handler to an http.Server.
	for _, bearer := range []string{"a long random token", "a guess"} {
		request := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`))
		request.Header.Set("Authorization", "Bearer "+bearer)
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, request)
		fmt.Println(reply.Code)
	}
	// Output:
	// 200
	// 401
}
