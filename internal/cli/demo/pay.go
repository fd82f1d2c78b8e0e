package demo

import (
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func (w *walker) pay() {
	w.say("Pay Anna 20 euros.")
	bill := object{"account_id": simulator.CheckingID, "amount": 20, "purpose": "Kino"}
	for _, payee := range rows(w.call("list_payees", object{"text": "anna"}), "payees") {
		w.show("%v, %v", payee["name"], payee["iban"])
		bill["recipient_name"], bill["recipient_iban"] = payee["name"], payee["iban"]
	}
	w.transfer(bill, "sync_status", "completed")

	w.say("(The model tries again, with the purpose reworded.)")
	bill["purpose"] = "Kinokarten"
	w.transfer(bill, "reason", "duplicate")

	w.say("Pay Anna 1,500 euros.")
	bill["amount"], bill["purpose"] = 1500, "Urlaub"
	w.transfer(bill, "reason", "approval_required")
}

func (w *walker) transfer(bill object, field, want string) {
	result := w.call("create_transfer", bill)
	var facts []string
	for _, name := range []string{"stored", "id", "request_id", "sync_status", "order_status", "reason", "approval_url"} {
		if result[name] != nil {
			facts = append(facts, fmt.Sprintf("%s=%v", name, result[name]))
		}
	}
	w.show("%s", strings.Join(facts, " "))
	w.show("%v", result["message"])
	w.expect(result, field, want)
}
