package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Unsent gives the caller's unsent orders, the latest due date first. With recent
// it adds the sent ones that were due in the last 31 days.
func (s *Service) Unsent(ctx context.Context, caller Caller, recent bool) (orders []hibiscus.Order, err error) {
	h := s.begin(caller).emptyHistory()
	if err := h.readView(ctx); err != nil {
		return nil, err
	}
	if orders, err = h.Hibiscus.UnsentOrders(ctx); err == nil && recent {
		err = h.readRecent(ctx)
	}
	if err != nil {
		return nil, err
	}
	h.addOrders(orders...)
	h.interpret() // to remember what was seen unsent
	orders = nil
	for _, e := range slices.SortedStableFunc(slices.Values(h.entries), latestFirst) {
		if h.view.Sees(e.Account) && !e.unclear {
			orders = append(orders, h.view.Order(e.Order))
		}
	}
	return orders, nil
}

func latestFirst(a, b *entry) int { return cmp.Or(cmp.Compare(b.Due, a.Due), cmp.Compare(b.ID, a.ID)) }

// The states that need more than Hibiscus's row.
const (
	InDoubt OrderStatus = "in_doubt"
	// Booked is the only state that says that the bank has paid.
	Booked OrderStatus = "booked"

	AwaitingApproval OrderStatus = "awaiting_approval"
	Rejected         OrderStatus = "rejected"
	Expired          OrderStatus = "expired"
	Withdrawn        OrderStatus = "withdrawn"
)

// MaxPeriod is the most days that one list of transfers covers.
const MaxPeriod = 400

// Period limits a list by due date, both ends included. The zero Period is the
// last 31 days, and all that is open.
type Period struct{ From, To hibiscus.Date }

// Transfer is an order and what became of it.
type Transfer struct {
	Summary
	News
	Status OrderStatus
	// Stuck is true if a sync has ended and left it unsent, for the cause that News tells.
	Stuck bool
	// MadeBy is a client's name, MadeByOther or MadeInHibiscus.
	MadeBy           string
	MadeOn, BookedOn hibiscus.Date
	// Approved is true if we remember that the owner approved it.
	Approved bool
	// Marker is set for an order that we made.
	Marker string
}

// Who made an order, if not a client of today's config.
const (
	MadeByOther    = "another client"
	MadeInHibiscus = "Hibiscus"
)

// Transfers is a list of orders and batch entries, the latest due date first.
type Transfers struct {
	Transfers   []Transfer
	Unchecked   []Unchecked
	SyncRunning bool
	// Due is all that a sync would send now, as far as it was read.
	Due []Summary
}

// Transfers tells what became of each order in a period. It takes no gate.
func (s *Service) Transfers(ctx context.Context, caller Caller, period Period) (list Transfers, err error) {
	c := s.begin(caller)
	andOpen := period == Period{}
	period.From = cmp.Or(period.From, min(cmp.Or(period.To, c.today), c.today)-recentDays)
	switch days := cmp.Or(period.To, c.today) - period.From; {
	case period.To != 0 && days < 0:
		return list, fmt.Errorf("from: %s is after to (%s); swap them", period.From, period.To)
	case days > MaxPeriod:
		return list, fmt.Errorf("from: the period has more than %d days; ask for a shorter one", MaxPeriod)
	}
	listed := func(e *entry) bool {
		inPeriod := e.Due >= period.From && (period.To == 0 || e.Due <= period.To)
		return e.kind != KindBooking && !e.unclear && (inPeriod || andOpen && (!e.Executed || e.firstDay() >= period.From))
	}
	h, err := c.openHistory(ctx)
	if err == nil {
		err = h.readToList(ctx, period, andOpen, listed)
	}
	if err != nil {
		return list, err
	}
	list = Transfers{Unchecked: h.unchecked, SyncRunning: h.page.Running, Due: h.alsoDue()}
	for _, e := range slices.SortedStableFunc(slices.Values(h.where(listed)), latestFirst) {
		if h.view.Sees(e.Account) {
			list.Transfers = append(list.Transfers, h.transferOf(e))
		}
	}
	return list, nil
}

// readToList reads a few days beyond the period: an order there may have a claim to a booking inside it.
func (h *history) readToList(ctx context.Context, period Period, andOpen bool, listed func(*entry) bool) error {
	filter := hibiscus.OrderFilter{From: period.From - 2*bookingDays}
	if period.To != 0 {
		filter.To = period.To + bookingDays
	}
	if err := h.readView(ctx); err != nil {
		return err
	}
	if err := h.readOrders(ctx, filter); err != nil {
		return err
	}
	if err := h.readBatches(ctx); err != nil {
		return err
	}
	if andOpen {
		if !h.readOpen(ctx) {
			h.miss(UncheckedOldOrders) // only those on the list of jobs can be found
		}
		if err := h.readSentLate(ctx); err != nil {
			return err
		}
	}
	if err := h.readOriginals(ctx, filter.From, h.where(listed)); err != nil {
		return err
	}
	h.interpret()
	inWindow := h.where(func(e *entry) bool { return listed(e) && e.firstDay() >= period.From })
	if err := h.readBookingsFor(ctx, inWindow); err != nil {
		return err
	}
	if !andOpen {
		h.interpret()
		h.tellOwner()
		return nil
	}
	return h.readOldDue(ctx, inWindow)
}

// readSentLate finds the orders that we saw overdue lately, and that have gone out since.
func (h *history) readSentLate(ctx context.Context) error {
	payees := h.service.memory.payeesToRead(h, func(f *fate) bool { return f.seenUnsent >= h.today-recentDays && h.known[f.ref] == nil })
	for _, payee := range payees[:min(len(payees), maxOldPayees)] {
		if err := h.readOrders(ctx, hibiscus.OrderFilter{IBAN: payee}); err != nil {
			return err
		}
	}
	return nil
}

func (h *history) transferOf(e *entry) Transfer {
	t := Transfer{
		Summary: e.summary(h.view), News: h.newsOf(e), Status: StatusOf(e.Order, h.today),
		MadeBy: MadeInHibiscus, MadeOn: e.made, Approved: e.fate.approved,
	}
	switch {
	case e.Executed && e.match != nil:
		t.Status, t.BookedOn = Booked, e.match.Due
	case e.inDoubt(h.today):
		t.Status = InDoubt
	default:
		t.Stuck = h.stuck(e)
	}
	if e.made != 0 {
		t.Marker, t.MadeBy = e.PaymentInfoID, MadeByOther
		for _, name := range append([]string{h.Client.Name}, h.ClientNames...) {
			if clientTag(name) == e.maker {
				t.MadeBy = name
			}
		}
	}
	return t
}
