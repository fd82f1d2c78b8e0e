package mcpcore

import (
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestOverlongRowsAreRefusedByName(t *testing.T) {
	r := newRig(t, everything())
	client, long := r.Open(), strings.Repeat("x", 600<<10)
	r.sim.SetAccounts([]simulator.Account{{ID: "1", Comment: long}, {ID: "2", Comment: long}})
	client.Call("get_balance", nil).ExpectError("limit of 1 MiB")
	client.Call("get_balance", mcptest.Args{"account_id": "2"}).Expect("count=1")

	r.sim.AddOrder(simulator.Order{Name: long, IBAN: simulator.AnnaIBAN, Cents: 1})
	client.Call("pending_transfers", nil).Expect("count=1")
	r.sim.AddOrder(simulator.Order{Name: long, IBAN: simulator.AnnaIBAN, Cents: 2})
	client.Call("pending_transfers", nil).ExpectError("limit of 1 MiB")
}
