package mcpcore

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestWrongArgumentsNameFieldAndCureAndReachNobody(t *testing.T) {
	r := newRig(t, everything())
	session := r.Open()
	for _, wrong := range []struct {
		field string
		value any
		cure  string
	}{
		{"account_id", nil, "get_balance"},
		{"account_id", "Girokonto", "a number"},
		{"account_id", "1 OR 1=1", "a number"},
		{"account_id", []any{1}, "not a list"},
		{"recipient_name", "  ", "required"},
		{"recipient_name", strings.Repeat("a", 71), "shorten"},
		{"recipient_name", "a@b", "'@'"},
		{"recipient_iban", "DE38999500000000002001", "check digits"},
		{"recipient_iban", "DE3799950000000000200", "has 22"},
		{"recipient_bic", "ABC", "8 or 11"},
		{"amount", 0, "0.01"},
		{"amount", -5, "0.01"},
		{"amount", 1e9, "999999999.99"},
		{"amount", 1.005, "fraction of a cent"},
		{"amount", json.RawMessage("1e999"), "digits"},
		{"amount", "1.234", "ambiguous"},
		{"amount", "12 USD", "like 1234.50"},
		{"amount", true, "number of euros"},
		{"purpose", strings.Repeat("€", 47), "shorten"},
		{"purpose", "Pizza 🍕", "U+1F355"},
		{"execution_date", "2099-02-31", "YYYY-MM-DD"},
		{"execution_date", "15.01.27", "YYYY-MM-DD"},
		{"execution_date", "01/02/2099", "YYYY-MM-DD"},
		{"execution_date", "2020-01-01", "in the past"},
		{"instant", "maybe", "true or false"},
		{"repeat_of", true, "must be a string"},
		{"currency", "USD", "use only"},
		{"date", "2099-01-01", "execution_date"},
		{"action", "preview", "use only"},
	} {
		session.Call("create_transfer", mcptest.Bill(wrong.field, wrong.value)).ExpectError().Expect(
			"stored=false", "id=null", "instant=false", "sync_triggered=false", "sync_status=not_started", "reason=invalid",
			"message~"+wrong.field, "next_action~"+wrong.cure)
	}
	session.Call("create_transfer", json.RawMessage(`{"amount":1,"amount":1000}`)).ExpectError("amount", "twice")
	session.Call("create_transfer", []any{1}).ExpectError("JSON object")
	session.Call("create_transfer", nil).ExpectError("account_id", "recipient_name", "recipient_iban", "amount", "purpose")
	session.Call("get_balance", mcptest.Args{"account_id": "x"}).ExpectError("No matching Hibiscus account found", "account_id")
	session.Call("pending_transfers", mcptest.Args{"action": "remove"}).ExpectError("action", "list, delete, recent")
	session.Call("synchronize", mcptest.Args{"action": "go"}).ExpectError("action", "status, start")

	if calls, stats := r.sim.Calls(simulator.AnyEndpoint), r.sim.Stats(); len(calls) > 0 || stats.Connections > 0 {
		t.Errorf("Hibiscus was contacted: %v, %+v", calls, stats)
	}
}

func TestArgumentsAreStoredAsMeant(t *testing.T) {
	r := newRig(t, everything())
	twiceEncoded, err := json.Marshal(mcptest.Bill(
		"account_id", json.RawMessage("1.0"), "recipient_name", " René Müller ", "recipient_iban", "de37 9995 0000 0000 0020 01",
		"recipient_bic", "mustdem0xxx", "amount", json.RawMessage("0.30000000000000004"), "purpose", "„Nr. 5“ – 3 €\r\n& Co",
		"execution_date", "5.1.2099", "instant", "TRUE", "action", "sendMessage", "chatInput", "pay"))
	if err != nil {
		t.Fatal(err)
	}
	r.Open().Call("create_transfer", string(twiceEncoded)).Expect("stored=true", "instant=true", "order_status=scheduled", "transfer.amount=0.30")
	got := r.sim.Orders()[0]
	want := simulator.Order{
		ID: got.ID, AccountID: "1", Name: "Rene Müller", IBAN: simulator.AnnaIBAN, BIC: "MUSTDEM0XXX", Cents: 30,
		Purpose: "'Nr. 5' - 3 EUR & Co", Due: got.Due, Instant: true, PmtInfID: got.PmtInfID,
	}
	if got != want || !got.Due.Equal(simulator.Day(2099, 1, 5)) {
		t.Errorf("stored %+v, want %+v on 5 January 2099", got, want)
	}
}
