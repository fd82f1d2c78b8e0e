package doctor

import (
	"context"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	reviewOrders = "The bank may have one already, so check the account, and delete in Hibiscus what must not go out."
	turnOptionOn = `Then turn on "Überfällige SEPA-Überweisungen absenden" for the account, under "Konten verwalten". An offline or disabled account never sends.`
)

// checkOverdue reads all past orders: Hibiscus cannot filter for unsent ones,
// and the oldest is the one that its owner least expects to go out.
func (e *exam) checkOverdue(ctx context.Context) finding {
	if !e.ordersShared {
		return skip("Not checked: needs the service sepaueberweisung.")
	}
	var due []hibiscus.Order
	err := e.ask(ctx, func(ctx context.Context) (err error) {
		due, err = e.client.Orders(ctx, hibiscus.OrderFilter{To: today()})
		return err
	})
	due = slices.DeleteFunc(due, func(o hibiscus.Order) bool { return o.Executed })
	switch {
	case errors.Is(err, errSyncBegan):
		return e.service(err)
	case err != nil:
		return warn("They could not be counted. %s", describe(err))
	case len(due) == 0:
		return ok("None.")
	case e.page == nil || !e.page.ListsJobs:
		return warn("%d due and unsent; the next sync may send them. %s", len(due), reviewOrders)
	}
	next, cure := countListed(due, e.page.Payees), reviewOrders
	if next < len(due) {
		cure += " " + turnOptionOn
	}
	return warn("%d due and unsent; the next sync will send %d. %s", len(due), next, cure)
}

// countListed matches orders to the page's jobs by payee, as a job has no id.
func countListed(orders []hibiscus.Order, jobs []sepa.IBAN) (listed int) {
	unmatched := map[sepa.IBAN]int{}
	for _, order := range orders {
		unmatched[order.IBAN]++
	}
	for _, payee := range jobs {
		if unmatched[payee]--; unmatched[payee] >= 0 {
			listed++
		}
	}
	return listed
}
