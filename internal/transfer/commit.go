package transfer

import (
	"context"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
)

// Why a bill was not tried.
var (
	ErrNoTime       = errors.New("there was no time left")
	ErrAfterUnclear = errors.New("the store of an earlier bill was unclear")
)

// release opens the held orders that may be sent, and has the others wait for the owner.
func (c *call) release(untilStore, afterStore context.Context, releases []*Bill) {
	var open, ask []*orders.Move
	moves := map[*Bill]*orders.Move{}
	for _, bill := range releases {
		switch o := bill.Order; {
		case !bill.goesAhead():
		case untilStore.Err() != nil:
			bill.Verdict, bill.Err = ReasonNotTried, ErrNoTime
		case bill.marker.Made == 0:
			bill.Stored, bill.marker = true, o.Marker
		case bill.Verdict == WouldPay:
			moves[bill] = &orders.Move{Order: o, Values: o.Order, Marker: bill.marker}
			moves[bill].Values.Amount, open = bill.Amount, append(open, moves[bill])
		case o.Asked:
			c.turn.Renew(o.Marker)
		default:
			bill.marker = o.Marker
			bill.marker.State, bill.marker.Step, bill.marker.InDoubt = orders.Asked, c.today, o.Status == orders.InDoubt
			moves[bill] = &orders.Move{Order: o, Values: o.Order, Marker: bill.marker}
			ask = append(ask, moves[bill])
		}
	}
	c.turn.Move(afterStore, ask...)
	c.turn.Release(afterStore, open...)
	for bill, move := range moves {
		switch {
		case move.Err == nil:
			bill.Stored = bill.Verdict == WouldPay
		case errors.Is(move.Err, orders.ErrUnclear) && bill.Verdict == WouldPay:
			bill.Unclear = true
		default:
			bill.refuse(move.Err)
		}
	}
}

// storeAll stores the new bills. After an unclear store, nothing more is stored.
func (c *call) storeAll(untilStore, afterStore context.Context, plan Plan, request Request) {
	for _, bill := range plan.Bills {
		switch {
		case !bill.goesAhead():
		case bill.Order != nil: // it waits already
			bill.marker = bill.Order.Marker
			c.turn.Renew(bill.marker)
		case slices.ContainsFunc(plan.All(), func(b *Bill) bool { return b.Unclear }):
			bill.Verdict, bill.Err = ReasonNotTried, ErrAfterUnclear
		case untilStore.Err() != nil && request.Several:
			bill.Verdict, bill.Err = ReasonNotTried, ErrNoTime
		case untilStore.Err() != nil:
			bill.Verdict, bill.Err = ReasonUnreachable, ErrNoTime
		default:
			c.store(untilStore, afterStore, bill)
		}
	}
}

func (c *call) store(untilStore, afterStore context.Context, bill *Bill) {
	state := orders.Open
	if bill.Verdict == ReasonApprovalRequired {
		state = orders.Waiting
	}
	marker := orders.NewMarker(orders.TagOf(c.Client.Name), state, bill.Date, c.today)
	marker.Confirm(bill.passed)
	withReply, cancel := context.WithDeadline(afterStore, c.Arrived.Add(lastStore+orders.WriteTime))
	defer cancel()
	defer context.AfterFunc(untilStore, cancel)() // it ends only the wait for the store's turn
	err := c.turn.Store(withReply, bill.Payment.Order(), marker)
	// A fault can also come after the write.
	if hibiscus.NoEffect(err) && (reasonOf(err) != ReasonRefused || c.turn.Again(afterStore) != nil || c.turn.Book.Now(marker) == nil) {
		bill.refuse(err)
		return
	}
	bill.marker, bill.Err, bill.Named = marker, err, c.turn.Named
	bill.Stored, bill.Unclear = state == orders.Open && err == nil, state == orders.Open && err != nil
}

// lookUp gives each bill its order as Hibiscus shows it now. An unsent one counts only once it was seen to last.
func (c *call) lookUp(ctx context.Context, plan *Plan) {
	bills := slices.DeleteFunc(plan.All(), func(b *Bill) bool { return !b.Stored && !b.Unclear && b.Verdict != ReasonApprovalRequired })
	if plan.Sync == nil {
		plan.AlsoDue = nil
	}
	if len(bills) == 0 && plan.Sync == nil {
		return
	}
	before := c.turn.Book
	err := c.turn.Again(ctx)
	if err == nil && slices.ContainsFunc(bills, func(b *Bill) bool { return c.turn.Book.MayNotLast(b.marker) }) {
		before = c.turn.Book
		err = c.turn.Confirm(ctx)
	}
	book := c.turn.Book
	plan.Book, plan.InDoubt = book, book.Where(book.Blocks)
	plan.SchedulerStopped = book.Page.SchedulerStopped || plan.Sync != nil && plan.Sync.SchedulerStopped()
	for _, bill := range bills {
		now := book.Now(bill.marker)
		if bill.Order != nil && now == nil {
			now = book.Find(bill.Order.Ref())
		}
		if bill.Order = now; now != nil && (book == before || now.Status == orders.Unknown) {
			bill.Order = nil
		}
		if bill.Verdict == ReasonApprovalRequired && (bill.Order == nil || !bill.Order.Asked) {
			bill.Verdict, bill.Err, bill.Order = ReasonUnreachable, errors.Join(orders.ErrNotKept, err, bill.Err), nil
		}
	}
}
