package doctor

import (
	"context"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

var (
	reviewOrders = lang.New(
		"The bank may have one already, so check the account, and delete in Hibiscus what must not go out.",
		"Die Bank hat vielleicht schon einen davon: Prüfen Sie das Konto, und löschen Sie in Hibiscus, was nicht hinausgehen darf.")
	turnOptionOn = lang.New(
		`Then turn on "Überfällige SEPA-Überweisungen absenden" for the account, under "Konten verwalten". An offline or disabled account never sends.`,
		"Schalten Sie dann unter „Konten verwalten“ für das Konto „Überfällige SEPA-Überweisungen absenden“ ein. Ein Offline-Konto oder ein deaktiviertes sendet nie.")

	none        = lang.New("None.", "Keine.")
	needsOrders = lang.New("needs the service sepaueberweisung", "der Dienst sepaueberweisung fehlt")
	needsList   = lang.New("needs the list of orders", "die Liste der Aufträge fehlt")
)

// checkOverdue tells what the next sync would send. It reads all orders: Hibiscus
// cannot filter for unsent ones, and the oldest is the one that its owner least expects to go out.
func (e *exam) checkOverdue(ctx context.Context) finding {
	if !e.ordersShared {
		return skip(needsOrders)
	}
	err := e.ask(ctx, orderService, func(ctx context.Context) (err error) {
		e.orders, err = e.client.Orders(ctx, hibiscus.OrderFilter{})
		return err
	})
	if e.ordersRead = err == nil; err != nil {
		return e.uncounted(err)
	}
	var all findings
	due := slices.DeleteFunc(slices.Clone(e.orders), func(o hibiscus.Order) bool { return o.Executed || o.Due == 0 || o.Due > today() })
	if len(due) > 0 {
		all.add(e.describeDue(due))
	}
	if count := e.countDueBatches(); count > 0 {
		all.add(warn(lang.New(
			"Batches that are due and unsent: %d. A sync sends those too.",
			"Fällige, ungesendete Sammelüberweisungen: %d. Eine Synchronisierung sendet auch diese.").With(count)))
	}
	if count := e.countAtBank(ctx); count > 0 {
		all.add(warn(lang.New(
			"Unsent orders that the bank is to schedule: %d. A sync sends those whatever their date.",
			"Ungesendete Aufträge, die die Bank terminieren soll: %d. Eine Synchronisierung sendet sie unabhängig vom Termin.").With(count)))
	}
	return all.or(ok(none))
}

func (e *exam) uncounted(err error) finding {
	if errors.Is(err, errSyncBegan) {
		return e.service(err)
	}
	return warn(lang.New("They could not be counted. %s", "Sie ließen sich nicht zählen. %s").With(e.describe(err)))
}

func (e *exam) describeDue(due []hibiscus.Order) finding {
	if e.page == nil || !e.page.ListsJobs {
		return warn(lang.New(
			"%d due and unsent; the next sync may send them. %s",
			"%d fällig und ungesendet; die nächste Synchronisierung sendet sie vielleicht. %s").With(len(due), reviewOrders))
	}
	next, cure := countListed(due, e.page.Payees), reviewOrders
	if next < len(due) {
		cure = lang.Join(cure, turnOptionOn)
	}
	return warn(lang.New(
		"%d due and unsent; the next sync will send %d. %s",
		"%d fällig und ungesendet; die nächste Synchronisierung sendet %d. %s").With(len(due), next, cure))
}

// countDueBatches also asks the page, which lists them though their service is not shared.
func (e *exam) countDueBatches() (count int) {
	for _, batch := range e.batches {
		if !batch.Executed && batch.Due <= today() {
			count++
		}
	}
	if e.page != nil {
		return max(count, len(e.page.Batches))
	}
	return count
}

// countAtBank asks REST, which knows them all, and the page, which lists those of the next sync.
func (e *exam) countAtBank(ctx context.Context) (count int) {
	if e.hasREST {
		open, _ := e.client.OpenOrders(ctx)
		count = len(slices.DeleteFunc(open, func(o hibiscus.Order) bool { return !o.AtBank }))
	}
	if e.page != nil {
		return max(count, len(e.page.AtBank))
	}
	return count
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
