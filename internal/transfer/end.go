package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Why an order was not ended or changed. A *policy.Denial, a *hibiscus.Error,
// [orders.ErrNotKept] and [orders.ErrUnclear] can come too.
var (
	ErrNotFound    = errors.New("Pending transfer not found")
	ErrSent        = errors.New("That order was sent to the bank, and deleting it would not call it back")
	ErrBusy        = errors.New("a transfer, delete or sync is under way. Try again when it has ended")
	ErrSyncRunning = orders.ErrSyncRunning
	// ErrChanged means that the order is no longer as the owner was shown it.
	ErrChanged = errors.New("the order has changed since it was shown")
)

// End takes unsent orders away, all or none, and gives them as they were. how is Deleted,
// Rejected or Withdrawn; of each Release only Ref and Version count. One in doubt is closed.
func (s *Service) End(ctx context.Context, caller Caller, how orders.Status, named ...Release) (ended []*orders.Order, view policy.View, err error) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked {
			err = orders.ErrUnclear
		}
		c.recordEnd(how, named, ended, err)
	})
	untilWrite, afterWrite, cancel := c.deadlines(ctx)
	defer cancel()
	if ended, view, err = c.takeUnsent(untilWrite, named); err != nil {
		return nil, view, err
	}
	return ended, view, c.turn.End(afterWrite, how, ended...)
}

// Change gives a waiting bill another amount or date. It goes on waiting.
func (s *Service) Change(ctx context.Context, caller Caller, change Release) (err error) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked {
			err = orders.ErrUnclear
		}
		c.recordEnd("changed", []Release{change}, nil, err)
	})
	untilWrite, afterWrite, cancel := c.deadlines(ctx)
	defer cancel()
	found, _, err := c.takeUnsent(untilWrite, []Release{change})
	if err != nil {
		return err
	}
	o := found[0]
	if o.Status != orders.AwaitingApproval || c.Owner == "" {
		return ErrChanged
	}
	payment, err := paymentOf(o, c.today).withTerms(change.Amount, change.Date, c.today)
	if err != nil {
		return err
	}
	move := &orders.Move{Order: o, Values: o.Order, Marker: o.Marker}
	move.Values.Amount, move.Marker.Due = payment.Amount, max(payment.Date, c.today)
	c.turn.Move(afterWrite, move)
	return move.Err
}

// takeUnsent takes the turn only for orders that the caller may end, so a client that asks in vain keeps nobody out.
func (c *call) takeUnsent(ctx context.Context, named []Release) ([]*orders.Order, policy.View, error) {
	list, err := c.service.Unsent(ctx, c.Caller, true)
	if err != nil {
		return nil, list.View, err
	}
	found, err := c.mayEnd(list.Book, list.View, named)
	if err != nil {
		return nil, list.View, err
	}
	if !c.enter(ctx) {
		return nil, list.View, ErrBusy
	}
	query := Request{Releases: named}.query(c.today)
	query.Unsent = slices.ContainsFunc(found, func(o *orders.Order) bool { return !o.Held && o.Due < c.today-orders.RecentDays })
	switch err := c.turn.Settle(ctx, query); {
	case err != nil:
		return nil, list.View, err
	case c.turn.Book.Running:
		return nil, list.View, ErrSyncRunning
	}
	found, err = c.mayEnd(c.turn.Book, list.View, named)
	for i, o := range found {
		if c.Owner != "" && named[i].Version != o.Version() {
			return nil, list.View, ErrChanged
		}
	}
	return found, list.View, err
}

func (c *call) mayEnd(book *orders.Book, view policy.View, named []Release) (found []*orders.Order, _ error) {
	for _, release := range named {
		o := book.Find(release.Ref)
		switch {
		case o == nil || o.Kind != orders.KindOrder || !view.Sees(o.Account) || !o.InHibiscus() || o.Closed && c.Owner == "":
			return nil, fmt.Errorf("%w: %s", ErrNotFound, release.Ref)
		case release.Ref.Kind == orders.KindRequest && !o.Asked:
			return nil, fmt.Errorf("%w: %s. That request no longer waits; list_transfers tells what became of it", ErrNotFound, release.Ref)
		case o.Executed:
			return nil, fmt.Errorf("%w: %s. %w", ErrNotFound, release.Ref, ErrSent)
		case o.Closed:
			return nil, ErrChanged
		case o.Marker.State == orders.Releasing && o.Held && o.Need == "":
			return nil, ErrBusy
		}
		if denial := c.Client.CheckDelete(made(c.Client, o) && o.Ours, o.Marker.Approved); denial != nil && c.Owner == "" {
			return nil, denial
		}
		found = append(found, o)
	}
	return found, nil
}
