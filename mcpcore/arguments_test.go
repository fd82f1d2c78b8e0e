package mcpcore

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestWrongArgumentsNameFieldAndCureAndReachNobody(t *testing.T) {
	r := newRig(t, everything()).withoutWatcher()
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

func TestWhatClientsSendForNothingIsLeftOut(t *testing.T) {
	_, session := newRigWithBookings(t, everything())
	session.Call("get_balance", []any{}).Expect("count=3")
	for i, word := range []string{"null", "None", "undefined"} {
		session.Call("get_balance", mcptest.Args{"account_id": word, "iban": word}).Expect("count=3")
		session.Call("list_transactions", mcptest.Args{"from": word, "to": "2025-12-31", "min_amount": word, "limit": word, "cursor": word}).Expect("count=6")
		session.Call("list_transactions", mcptest.Args{"text": word}).Expect("count=0")
		session.Call("create_transfer", mcptest.Bill("amount", i+1, "purpose", word, "execution_date", word, "repeat_of", word, "recipient_bic", word)).
			Expect("order_status=sent", "transfer.purpose="+word)
		session.Call("create_transfer", mcptest.Bill("account_id", word)).ExpectError("account_id: is required")
	}
}

func TestOtherSpellingsAreReadAsMeant(t *testing.T) {
	_, session := newRigWithBookings(t, everything())
	for _, day := range []string{"2025-03-02T00:00:00Z", "2025-03-02T23:59:59.999-08:00", "2025-03-02 00:30", "02.03.2025 12:00:00"} {
		session.Call("list_transactions", mcptest.Args{"from": day, "to": day}).Expect("count=2", "transactions.0.date=2025-03-02")
	}
	session.Call("list_transactions", mcptest.Args{"from": "2025-03-02T25:00"}).ExpectError("from", "YYYY-MM-DD")
	session.Call("list_transactions", mcptest.Args{"min_amount": 0, "max_amount": 0, "limit": 0}).Expect("count=6", "note~min_amount", "note~limit")
	session.Call("create_transfer", mcptest.Bill("amount", "12,-", "recipient_iban", "DE37\u20119995\u20110000\u20110000\u20110020\u201101")).
		Expect("stored=true", "transfer.amount=12.00")
}
