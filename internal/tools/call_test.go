package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

type brokenBalance struct{ balanceInput }

func (*brokenBalance) run(context.Context, *call) (any, error) { panic(simulator.AnnaIBAN) }

type brokenTransfer struct{ transferInput }

func (*brokenTransfer) run(context.Context, *call) (any, error) { panic(simulator.AnnaIBAN) }

func TestPanicIsOneFailedCall(t *testing.T) {
	core, logs := observer.New(zap.DebugLevel)
	env := Env{Client: &policy.Client{Scopes: policy.AllScopes}, Trail: audit.NewTrail(zap.New(core)), Transfers: new(transfer.Service)}
	callBroken := func(tool Tool, in input, args mcptest.Args) Answer {
		tool.input = func() input { return in }
		arguments, _ := json.Marshal(args)
		answer, err := tool.Call(t.Context(), env, arguments)
		if err != nil {
			t.Fatal(err)
		}
		return answer
	}
	if got := callBroken(*getBalance, new(brokenBalance), nil); !got.IsError || !strings.Contains(string(got.Text), "fault in this server") {
		t.Errorf("get_balance: %s", got.Text)
	}
	if got := callBroken(*createTransfer, &brokenTransfer{*createTransfer.input().(*transferInput)}, mcptest.Bill()); got.IsError || !strings.Contains(string(got.Text), `"stored":null`) {
		t.Errorf("want stored=null and no error, which clients retry: %s", got.Text)
	}
	if logged := fmt.Sprint(logs.All()); !strings.Contains(logged, "recovered from a panic") || strings.Contains(logged, simulator.AnnaIBAN) {
		t.Errorf("logged: %s", logged)
	}
}
