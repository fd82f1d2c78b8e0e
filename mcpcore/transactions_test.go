package mcpcore

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

func newRigWithBookings(t *testing.T, config Config) (*rig, mcptest.Client) {
	t.Helper()
	r := newRig(t, config)
	r.sim.SetTransactions([]simulator.Transaction{
		{Date: simulator.Day(2025, 1, 1), Cents: -1090_00, Name: simulator.LandlordName, IBAN: simulator.LandlordIBAN, Purpose: []string{"EREF+1 SVWZ+Miete"}, Category: "Wohnen"},
		{Date: simulator.Day(2025, 1, 31), Cents: -10, Name: "Frischemarkt", Category: "Lebensmittel"},
		{Date: simulator.Day(2025, 3, 1), Cents: -20, Name: "Frischemarkt", Category: "Lebensmittel"},
		{Date: simulator.Day(2025, 3, 2), Cents: -750_00, IBAN: simulator.SavingsIBAN},
		{Date: simulator.Day(2025, 3, 2), Cents: 750_00, IBAN: simulator.CheckingIBAN, AccountID: simulator.SavingsID},
		{Date: simulator.Day(2025, 3, 28), Cents: 3000_00, Name: "Nordlicht"},
	})
	return r, r.Open()
}

func TestListTransactions(t *testing.T) {
	_, client := newRigWithBookings(t, everything())
	const rent = `{"count":1,"total":"-1090.00","currency":"EUR","transactions":[{"id":"1","account_id":"1","date":"2025-01-01","amount":"-1090.00",` +
		`"counterparty":"Hausverwaltung Sörgel","iban":"DE10999500000000002002","purpose":"Miete","category":"Wohnen"}],"next_cursor":null}`
	got := client.Call("list_transactions", mcptest.Args{"text": "MIETE", "category": nil, "cursor": "", "toolCallId": "7"}).Expect("fetched_at~T00:00:00+")
	if strings.Replace(got.Text, `"fetched_at":"`+got.Get("fetched_at")+`",`, "", 1) != rent {
		t.Errorf("got %s", got.Text)
	}
	client.Call("list_transactions", mcptest.Args{"from": "31.01.2025", "to": "2025-03-01"}).Expect("count=2", "total=-0.30")
	client.Call("list_transactions", mcptest.Args{"min_amount": 0}).Expect("count=2", "total=3750.00")
	client.Call("list_transactions", mcptest.Args{"account_id": 1, "min_amount": "-750,00", "max_amount": -0.2}).Expect("count=2", "transactions.0.own_transfer=true")

	first := client.Call("list_transactions", mcptest.Args{"limit": "4"}).Expect("count=6", "transactions.3.id=3")
	client.Call("list_transactions", mcptest.Args{"cursor": first.Get("next_cursor")}).Expect("count=6", "transactions.0.id=2", "next_cursor=null")
	client.Call("list_transactions", mcptest.Args{"cursor": first.Get("next_cursor"), "text": "a"}).ExpectError("cursor belongs to other filters")
}

func TestSummarizeTransactions(t *testing.T) {
	_, client := newRigWithBookings(t, everything())
	client.Call("summarize_transactions", nil).Expect(
		"currency=EUR", "income=3000.00", "expenses=-1090.30", "net=1909.70", "own_transfers.outgoing=-750.00", "own_transfers.net=0.00",
		"groups.0.expenses=-1090.10", "groups.1.key=2025-02", "groups.1.count=0", "groups.1.net=0.00")
	client.Call("summarize_transactions", mcptest.Args{"category": "lebensmittel", "group_by": "Counterparty"}).
		Expect("expenses=-0.30", "groups.0.key=Frischemarkt", "groups.0.count=2")
	client.Call("summarize_transactions", mcptest.Args{"category": "groceries"}).Expect("count=0", "known_categories.1=Lebensmittel")
}

func TestAListedPayeeCanBePaid(t *testing.T) {
	r := newRig(t, everything())
	r.sim.SetAddresses([]simulator.Address{{Name: "Anna Lindqvíst 😀", IBAN: strings.ToLower(simulator.AnnaIBAN)}, {Name: "Bert", IBAN: simulator.IBAN(7)}})
	client := r.Open()
	anna := client.Call("list_payees", mcptest.Args{"text": "anna"}).Expect("count=1")
	client.Call("create_transfer", mcptest.Bill(
		"recipient_name", anna.Get("payees.0.name"), "recipient_iban", anna.Get("payees.0.iban"), "recipient_bic", anna.Get("payees.0.bic"),
	)).Expect("stored=true")
	if paid := r.sim.Payments(); len(paid) != 1 || paid[0].Name != simulator.AnnaName || paid[0].IBAN != simulator.AnnaIBAN {
		t.Errorf("paid %+v", paid)
	}
}

func TestBadFiltersAreRefusedByName(t *testing.T) {
	r, client := newRigWithBookings(t, everything())
	for field, value := range map[string]any{
		"account_id": "Girokonto", "from": "31.02.2025", "to": "03/01/2025", "min_amount": "1.234", "max_amount": 0.001,
		"text": strings.Repeat("x", 201), "category": []string{"a"}, "limit": 501, "cursor": "2",
	} {
		client.Call("list_transactions", mcptest.Args{field: value}).ExpectError(field)
	}
	client.Call("summarize_transactions", mcptest.Args{"group_by": "week"}).ExpectError("group_by", "month, category, counterparty")
	client.Call("summarize_transactions", mcptest.Args{"account_id": 99}).ExpectError("account_id", `1 ("Girokonto", EUR)`)
	if calls := r.sim.Calls(simulator.ListTransactions); len(calls) > 0 {
		t.Errorf("Hibiscus got %v", calls)
	}
}

func TestMoneyQuestionsKeepToTheClientsAccounts(t *testing.T) {
	config := everything()
	config.Rights.AccountIDs = []hibiscus.ID{1}
	r, client := newRigWithBookings(t, config)
	r.sim.SetAddresses([]simulator.Address{{Name: "Sparen", IBAN: simulator.SavingsIBAN}})
	client.Call("list_transactions", nil).Expect("count=5", "transactions.1.own_transfer=true", "transactions.1.iban=")
	client.Call("summarize_transactions", nil).Expect("expenses=-1090.30", "own_transfers.net=-750.00")
	client.Call("list_payees", nil).Expect("count=1", "payees.0.iban="+simulator.LandlordIBAN, "payees.0.source=history")
}

func TestMoneyQuestionsNeedTheirScope(t *testing.T) {
	config := everything()
	config.Rights.Scopes = []policy.Scope{policy.Balance, policy.Transfer, policy.Sync}
	_, client := newRigWithBookings(t, config)
	for _, name := range []string{"list_transactions", "summarize_transactions", "list_payees", "list_recurring"} {
		client.Call(name, nil).ExpectError("scope transactions")
	}
}

func TestMoneyAnswersFitTheirSchemas(t *testing.T) {
	_, client := newRigWithBookings(t, everything())
	for _, asked := range tools.All {
		if asked.Scopes[0] != policy.Transactions {
			continue
		}
		schema, err := asked.Definition().OutputSchema.(*jsonschema.Schema).Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, args := range []string{`{}`, `{"limit":1,"group_by":"category"}`, `{"text":"nothing","category":"nothing"}`} {
			if err := schema.Validate(client.Call(asked.Name, json.RawMessage(args)).Object); err != nil {
				t.Errorf("%s %s: %v", asked.Name, args, err)
			}
		}
	}
}

func TestZerosThatOnlyFillAFieldAreLeftOut(t *testing.T) {
	_, client := newRigWithBookings(t, everything())
	filled := mcptest.Args{"min_amount": 0, "max_amount": "0,00", "amount": 0, "any_text": []string{""}, "text": ""}
	const note = "note=Left out because 0 was given: min_amount, max_amount, amount."
	client.Call("summarize_transactions", filled).Expect("expenses=-1090.30", note)
	filled["limit"] = 0
	client.Call("list_transactions", filled).Expect("count=6", "transactions.5.id=1", note+" Left out because 0 was given: limit.")
}

func TestAmountAndAnyText(t *testing.T) {
	_, client := newRigWithBookings(t, everything())
	client.Call("list_transactions", mcptest.Args{"amount": "-750,00"}).Expect("count=2", "total=0.00")
	client.Call("summarize_transactions", mcptest.Args{"any_text": []any{"frischemarkt", 4711}}).
		Expect("count=2", "any_text.0.count=2", "any_text.0.total=-0.30", "any_text.1.text=4711", "any_text.1.count=0")
	client.Call("list_transactions", mcptest.Args{"any_text": slices.Repeat([]string{"a"}, 201)}).ExpectError("any_text", "at most 200")
}

func TestABalanceHidesAHiddenIBANInItsComment(t *testing.T) {
	config := everything()
	config.Rights.AccountIDs = []hibiscus.ID{1}
	r := newRig(t, config)
	accounts := r.sim.Accounts()
	accounts[0].Comment = "Rest auf DE44-9995-0000-0000-0010-02"
	r.sim.SetAccounts(accounts)
	r.Open().Call("get_balance", nil).Expect("count=1", "accounts.0.kommentar=Rest auf …")
}

func TestTheBalanceOnAPastDay(t *testing.T) {
	r := newRig(t, everything())
	client, today := r.Open(), r.sim.Today()
	var last simulator.Transaction
	for _, last = range r.sim.Transactions() {
		if last.AccountID == "1" && last.Date.Before(today.AddDate(0, 0, -40)) {
			break
		}
	}
	on := last.Date.Format(time.DateOnly)
	client.Call("get_balance", mcptest.Args{"on": on}).Expect("accounts.0.balance="+sepa.Amount(last.Balance).String(), "accounts.0.as_of="+on,
		"accounts.0.available=null", "accounts.0.saldo="+mcptest.Absent, "accounts.0.note="+mcptest.Absent, "accounts.2.balance=null", "fetched_at~T")
	client.Call("get_balance", mcptest.Args{"on": today.Format(time.DateOnly)}).Expect("accounts.0.balance=2847.13")
	client.Call("get_balance", mcptest.Args{"on": today.AddDate(0, 0, 2).Format(time.DateOnly)}).ExpectError("on:", "list_recurring")
	if got := client.Call("get_balance", mcptest.Args{"on": "Silvester"}).ExpectError().Text; !strings.HasPrefix(got, "on: ") {
		t.Errorf("got %s", got)
	}
}
