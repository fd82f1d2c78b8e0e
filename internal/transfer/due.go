package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	// maxOldPayees bounds the reads for orders that are overdue for longer than recentDays.
	maxOldPayees = 10
	// lastOldRead is the second of a call after which no such read begins, so that they never cost a payment.
	lastOldRead = 24 * time.Second
)

func (h *history) dueEntries() []*entry {
	due := h.where(func(e *entry) bool { return e.due(h.today) })
	slices.SortStableFunc(due, func(a, b *entry) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.ID, b.ID)) })
	return due
}

// alsoDue lists what a sync would send now, as far as the caller may see it.
func (h *history) alsoDue() (due []Summary) {
	for _, e := range h.dueEntries() {
		if h.view.Sees(e.Account) {
			due = append(due, e.summary(h.view))
		}
	}
	return due
}

// readDue finds out what the next sync would send, and which of that is in doubt.
// The recent orders and the batches must have been read.
func (h *history) readDue(ctx context.Context) error {
	recent := slices.DeleteFunc(h.dueEntries(), func(e *entry) bool { return e.Due < h.today-recentDays })
	if err := h.readBookingsFor(ctx, recent); err != nil {
		return err
	}
	return h.readOldDue(ctx, recent)
}

// readOldDue does the rest of readDue. The bookings for checked have been read.
func (h *history) readOldDue(ctx context.Context, checked []*entry) error {
	if err := h.readOldOrders(ctx); err != nil {
		return err
	}
	for i, e := range slices.DeleteFunc(h.dueEntries(), func(e *entry) bool { return e.Due > h.today || slices.Contains(checked, e) }) {
		if !h.tryOld(i, func() error { return h.readBookingsFor(ctx, []*entry{e}) }) {
			break
		}
	}
	h.interpret()

	// A booking may belong to a sent order to the same payee that was not read.
	for _, e := range h.dueEntries() {
		if e.match != nil && !h.wouldShow(KindOrder, e.IBAN, e.Due-2*bookingDays) {
			if err := h.readOrders(ctx, hibiscus.OrderFilter{IBAN: e.IBAN}); err != nil {
				return err
			}
			h.interpret()
		}
	}
	h.tellOwner()
	return nil
}

// readOldOrders looks for the jobs of the status page that the recent orders may
// lack: orders that are long overdue, or scheduled at the bank.
func (h *history) readOldOrders(ctx context.Context) error {
	for _, payee := range h.service.memory.payeesToRead(h, func(f *fate) bool { return f.trouble == string(InDoubt) }) {
		if err := h.readOrders(ctx, hibiscus.OrderFilter{IBAN: payee}); err != nil {
			return err
		}
	}
	if len(h.payeesOfJobs())+len(h.page.AtBank) == 0 || h.readOpen(ctx) {
		return nil
	}
	h.markScheduledAtBank()
	// After a dropped line these reads are a guard. Otherwise they only inform.
	guard := h.logAfter(nil).Trouble().MayHaveArrived
	for i, payee := range h.payeesOfJobs() {
		read := func() error { return h.readOrders(ctx, hibiscus.OrderFilter{IBAN: payee}) }
		if guard {
			if err := read(); err != nil {
				return err
			}
		} else if !h.tryOld(i, read) {
			break
		}
	}
	return nil
}

// tryOld makes the nth read about old orders, unless it is one too many or too late.
func (h *history) tryOld(n int, read func() error) bool {
	if n < maxOldPayees && time.Since(h.Arrived) < lastOldRead && read() == nil {
		return true
	}
	h.miss(UncheckedOldOrders)
	return false
}

// payeesOfJobs gives those on the status page whose orders were not all read. First come those with more
// jobs than due orders. Equal numbers prove nothing: an account that does not send has due orders and no jobs.
func (h *history) payeesOfJobs() []sepa.IBAN {
	unexplained := map[sepa.IBAN]int{}
	for _, payee := range h.page.Payees {
		if !h.wouldShow(KindOrder, payee, 0) {
			unexplained[payee]++
		}
	}
	payees := slices.Sorted(maps.Keys(unexplained))
	for _, e := range h.dueEntries() {
		if e.kind == KindOrder {
			unexplained[e.IBAN]--
		}
	}
	slices.SortStableFunc(payees, func(a, b sepa.IBAN) int { return unexplained[b] - unexplained[a] })
	return payees
}

// allJobsRead reports whether every order that a sync can send was read.
func (h *history) allJobsRead() bool {
	return h.allOpenRead() || h.page.ListsJobs && len(h.payeesOfJobs()) == 0
}

// markScheduledAtBank does without REST. The page names only the payee, so
// each later order to that payee that is not ours counts as one.
func (h *history) markScheduledAtBank() {
	if h.allOpenRead() {
		return
	}
	for _, e := range h.entries {
		if e.kind == KindOrder && e.made == 0 && StatusOf(e.Order, h.today) == Scheduled && slices.Contains(h.page.AtBank, e.IBAN) {
			e.AtBank = true
		}
	}
}
