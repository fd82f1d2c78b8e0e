package demo

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

func (w *walker) askAboutMoney() {
	w.say("What is my balance?")
	for _, account := range rows(w.call("get_balance", nil), "accounts") {
		if account["balance"] == nil {
			w.show("%v: unknown, never synced", account["bezeichnung"])
		} else {
			w.show("%v: %v %v as of %v", account["bezeichnung"], account["balance"], account["currency"], account["as_of"])
		}
	}

	w.say("Did the rent go out?")
	for _, booking := range rows(w.call("list_transactions", object{"text": "miete", "limit": 1}), "transactions") {
		w.show("%v: %v to %v, %q", booking["date"], booking["amount"], booking["counterparty"], booking["purpose"])
	}

	w.say("What did I spend on groceries this year?")
	newYear := hibiscus.DateOf(time.Now()).Format("2006") + "-01-01"
	summary := w.call("summarize_transactions", object{"category": "Lebensmittel", "from": newYear})
	w.show("expenses since %s: %v %v", newYear, summary["expenses"], summary["currency"])
}
