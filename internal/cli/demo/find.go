package demo

import (
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func (w *walker) findBookings() {
	latest := func(question string, args object) {
		w.say(question)
		args["limit"] = 1
		found := rows(w.call("list_transactions", args), "transactions")
		for _, booking := range found {
			w.show("%v: %v to %v, %q", booking["date"], booking["amount"], booking["counterparty"], booking["purpose"])
		}
		w.expect(object{"rows": len(found)}, "rows", 1)
	}
	latest("Did I pay Stadtwerke Strom?", object{"text": "Stadtwerke Strom"})
	latest("What was the 71,40?", object{"amount": "71,40"})

	w.say("What did I spend at the garden centre?")
	groups := rows(w.call("summarize_transactions", object{"text": "garten", "group_by": "counterparty"}), "groups")
	for _, group := range groups {
		w.show("%v: %v in %v card payments", group["key"], group["expenses"], group["count"])
	}
	w.expect(object{"groups": len(groups)}, "groups", 1)
}

func (w *walker) lookAhead() {
	w.say("What subscriptions do I have?")
	for _, series := range rows(w.call("list_recurring", nil), "recurring") {
		remark := ""
		switch {
		case series["direct_debit"] != true:
			continue
		case series["active"] != true:
			remark = fmt.Sprintf(", ended on %v", series["last_date"])
		case series["previous_amount"] != nil:
			remark = fmt.Sprintf(", was %v before %v", series["previous_amount"], series["changed_on"])
		}
		w.show("%v: %v %v%s", series["counterparty"], series["amount"], series["interval"], remark)
	}

	w.say("Will my balance last until payday?")
	outlook, _ := w.call("list_recurring", object{"account_id": simulator.CheckingID})["outlook"].(object)
	accounts := rows(outlook, "accounts")
	for _, account := range accounts {
		w.show("%v now; at its lowest %v on %v; %v on %v", account["balance"], account["lowest_balance"], account["lowest_date"], account["last_balance"], outlook["until"])
		w.show("%v", outlook["note"])
	}
	w.expect(object{"accounts": len(accounts)}, "accounts", 1)
}
