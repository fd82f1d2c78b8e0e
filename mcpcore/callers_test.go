package mcpcore

import (
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

// aCallOf holds arguments with which each tool does all that it can.
var aCallOf = map[string]mcptest.Args{
	"get_balance":            nil,
	"pending_transfers":      {"action": "recent"},
	"create_transfer":        mcptest.Bill(),
	"create_transfers":       {"transfers": []any{mcptest.Bill("amount", 1), mcptest.Bill("amount", 2)}},
	"check_transfers":        {"transfers": []any{mcptest.Bill()}},
	"list_transfers":         nil,
	"synchronize":            {"action": "start"},
	"list_transactions":      {"limit": 500},
	"summarize_transactions": {"group_by": "counterparty"},
	"list_payees":            nil,
	"list_recurring":         nil,
}

func TestEveryToolAgainstEveryKindOfCaller(t *testing.T) {
	const (
		paying  = "pending_transfers create_transfer create_transfers check_transfers list_transfers"
		reading = "list_transactions summarize_transactions list_payees list_recurring"
	)
	withClient := func(scopes ...policy.Scope) Config {
		config := everything()
		config.Clients = []policy.Client{named("anna", scopes...)}
		return config
	}
	for name, kind := range map[string]struct {
		config Config
		bearer string
		tools  string
	}{
		"passthrough":         {Config{}, testPassword, "get_balance " + paying},
		"narrow passthrough":  {Config{Rights: policy.Client{Scopes: []policy.Scope{policy.Balance}}}, testPassword, "get_balance"},
		"gateway":             {Config{Password: testPassword, Gateway: testGateway}, testGateway, "get_balance " + paying},
		"gateway, all scopes": {withClient(), testGateway, "get_balance " + paying + " synchronize " + reading},
		"client by default":   {withClient(), "anna-token", "get_balance"},
		"paying client":       {withClient(policy.Transfer), "anna-token", paying},
		"reading client":      {withClient(policy.Transactions), "anna-token", "list_transfers " + reading},
		"syncing client":      {withClient(policy.Sync), "anna-token", "synchronize"},
	} {
		for protocol, stateless := range map[string]bool{"session": false, "stateless": true} {
			t.Run(name+"/"+protocol, func(t *testing.T) {
				r := newRig(t, kind.config).withoutWatcher()
				client := r.As(kind.bearer)
				if client.Stateless = stateless; !stateless {
					client = client.Open()
				}
				if got := client.Tools(); got != kind.tools {
					t.Errorf("listed %q, want %q", got, kind.tools)
				}
				for _, tool := range tools.All {
					args, known := aCallOf[tool.Name]
					if !known {
						t.Fatalf("aCallOf lacks %s", tool.Name)
					}
					r.sim.ResetStats()
					result := client.Call(tool.Name, args)
					if slices.Contains(strings.Fields(kind.tools), tool.Name) {
						if result.IsError {
							t.Errorf("%s: %s", tool.Name, result.Text)
						}
						continue
					}
					if result.ExpectError("scope " + string(tool.Scopes[0])); tool.Name == "create_transfer" {
						result.Expect("stored=false", "reason=forbidden")
					}
					if calls := r.sim.Calls(simulator.AnyEndpoint); len(calls) > 0 || r.sim.Stats().SyncPosts > 0 {
						t.Errorf("%s reached Hibiscus", tool.Name)
					}
				}
			})
		}
	}
}

func limitedRig(t *testing.T, limit func(*policy.Client)) (*rig, mcptest.Client) {
	t.Helper()
	config := everything()
	config.Clients = []policy.Client{named("anna", policy.AllScopes...)}
	limit(&config.Clients[0])
	r := newRig(t, config)
	return r, r.As("anna-token").Open()
}

func TestHiddenAccountAppearsNowhere(t *testing.T) {
	r, anna := limitedRig(t, func(c *policy.Client) { c.AccountIBANs = []sepa.IBAN{simulator.CheckingIBAN} })
	r.sim.SetTransferOption("2", false)
	r.sim.SetBank(simulator.BankReject)
	hidden := r.sim.AddOrder(simulator.Order{AccountID: "2", Name: "Geheimempfänger", IBAN: simulator.LandlordIBAN, Cents: 777_00, Purpose: "Geheimzweck"})
	r.sim.AddOrder(simulator.Order{Name: "Sparen", IBAN: simulator.SavingsIBAN, Cents: 5_00, Purpose: "Umbuchung"})
	r.sim.AddOrder(simulator.Order{Name: "Anna", IBAN: simulator.AnnaIBAN, Cents: 6_00, Purpose: "Bitte weiter an " + simulator.SavingsIBAN})

	results := []mcptest.Result{
		anna.Call("get_balance", mcptest.Args{"account_id": "2"}).ExpectError("No matching"),
		anna.Call("pending_transfers", mcptest.Args{"action": "delete", "id": hidden}).ExpectError("not found"),
		anna.Call("create_transfer", mcptest.Bill("account_id", "2")).Expect("reason=forbidden"),
		anna.Call("create_transfer", mcptest.Bill("amount", 6)).Expect("duplicate_of.purpose=Bitte weiter an …"),
		anna.Call("create_transfer", mcptest.Bill("account_id", "99")).Expect("reason=forbidden"),
		anna.Call("create_transfer", mcptest.Bill("recipient_iban", simulator.LandlordIBAN, "amount", 777)).
			Expect("reason=duplicate", "duplicate_of=map[id:"+hidden+"]"),
	}
	for tool, args := range aCallOf {
		results = append(results, anna.Call(tool, args))
	}
	for _, result := range results {
		for _, secret := range []string{simulator.SavingsIBAN, "Tagesgeld", "12500", "Haushaltskasse", "Geheim", "Deckung"} {
			if strings.Contains(result.Text, secret) {
				t.Errorf("%q shows in %.600s", secret, result.Text)
			}
		}
	}
}

func TestLimitsAreToldAndKept(t *testing.T) {
	r, anna := limitedRig(t, func(c *policy.Client) {
		c.MaxTransfer, c.MaxDaily, c.AddressBook, c.AccountIDs = new(sepa.Amount(150_00)), new(sepa.Amount(200_00)), true, []hibiscus.ID{1}
	})
	own, gateways := anna.Request("tools/list", mcptest.Args{}).Body, r.Open().Request("tools/list", mcptest.Args{}).Body
	if !strings.Contains(own, "at most 200.00 EUR a day") || strings.Contains(gateways, "Your limits") || !strings.Contains(own, `"cacheScope":"private"`) {
		t.Errorf("the lists do not tell each its own limits:\n%s\n%s", own, gateways)
	}

	anna.Call("create_transfer", mcptest.Bill("recipient_iban", simulator.IBAN(666))).ExpectError("payees")
	anna.Call("create_transfer", mcptest.Bill("amount", 150.01)).ExpectError("max_transfer", "150.00")
	later := anna.Call("create_transfer", mcptest.Bill("amount", 150, "execution_date", "2099-01-01")).Expect("stored=true").Get("id")
	anna.Call("create_transfer", mcptest.Bill("amount", 50.01)).ExpectError("max_daily", "50.00 EUR is left")
	r.sim.SetTransferOption("1", false)
	due := anna.Call("create_transfer", mcptest.Bill("amount", 50)).Expect("stored=true").Get("id")
	foreign := r.Open().Call("create_transfer", mcptest.Bill("amount", 1, "execution_date", "2099-01-01")).Expect("stored=true").Get("id")

	remove := func(id string) mcptest.Result {
		return anna.Call("pending_transfers", mcptest.Args{"action": "delete", "id": id})
	}
	remove(foreign).ExpectError("only orders that it made")
	remove(due).Expect("deleted=true")
	remove(later).Expect("deleted=true")

	r.sim.Share("address", false)
	anna.Call("create_transfer", mcptest.Bill("amount", 2)).Expect("stored=false", "reason=unreachable", "sync_detail~hibiscus.xmlrpc.address")
	if stores := r.sim.Stats().Stores; stores != 4 {
		t.Errorf("%d stores, want 3 orders, and the held row by which the due one was deleted", stores)
	}
}
