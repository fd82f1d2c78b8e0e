// Command goclient is go-sdk's client with its own OAuth, driven by oauth.test.mjs.
//
//	goclient MCP-URL REDIRECT-URL
//
// For each line that it reads, it prints one with a balance. When it must sign
// in, it first prints the address to open, and reads where the browser arrived.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/url"
	"os"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2], bufio.NewScanner(os.Stdin)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, endpoint, redirect string, lines *bufio.Scanner) error {
	var token *oauth2.Token
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "go-sdk", RedirectURIs: []string{redirect}},
		},
		RedirectURL: redirect,
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			fmt.Println(args.URL)
			lines.Scan()
			back, err := url.Parse(lines.Text())
			if err != nil {
				return nil, err
			}
			query := back.Query()
			return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
		},
		NewTokenSource: func(ctx context.Context, config *oauth2.Config, first *oauth2.Token) (oauth2.TokenSource, error) {
			token = first
			return config.TokenSource(context.WithoutCancel(ctx), first), nil
		},
	})
	if err != nil {
		return err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "client-check", Version: "1"}, nil)
	// A stream would reconnect while the test ages its token, and the client gives up at that 401.
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint, OAuthHandler: handler, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return err
	}
	for lines.Scan() {
		if lines.Text() == "an hour later" { // it refreshes by its own clock, and not on a 401
			token.AccessToken = ""
		}
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "get_balance", Arguments: map[string]any{"account_id": "1"}})
		if err != nil {
			return err
		}
		if err := json.NewEncoder(os.Stdout).Encode(result.StructuredContent); err != nil {
			return err
		}
	}
	return session.Close()
}
