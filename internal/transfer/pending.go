package transfer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// List gives the caller's unsent orders, the latest due date first. With recent
// it adds the sent ones that were due in the last 31 days.
func List(ctx context.Context, caller Caller, recent bool) ([]hibiscus.Order, error) {
	h, err := caller.allOrders(ctx)
	if err != nil {
		return nil, err
	}
	since := hibiscus.DateOf(time.Now()) - recentDays
	return h.visible(func(o hibiscus.Order) bool { return !o.Executed || recent && o.Due >= since }), nil
}

func (c Caller) allOrders(ctx context.Context) (*history, error) {
	return c.readOrders(ctx, &hibiscus.Page{}, 0, hibiscus.OrderFilter{})
}

// Why an order was not deleted. A *policy.Denial and a *hibiscus.Error can come too.
var (
	ErrNotFound      = errors.New("Pending transfer not found")
	ErrBusy          = errors.New("Nothing was deleted: a transfer, delete or sync is under way. Try again when it has ended")
	ErrSyncRunning   = errors.New("Nothing was deleted: Hibiscus is synchronizing, and the bank may pay the order all the same. Look again when the sync has ended")
	ErrDeleteUnclear = errors.New("Whether the order was deleted is unknown; list the pending transfers to see")
)

// Delete removes an unsent order, and gives it as it was. The warning is set if it was due.
func (s *Service) Delete(ctx context.Context, caller Caller, id hibiscus.ID) (order hibiscus.Order, warning string, err error) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked {
			err = ErrDeleteUnclear
		}
		c.recordDelete(id, err)
	})
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if !c.enterGate() {
		return order, "", ErrBusy
	}

	before, err := caller.idlePage(ctx)
	if err != nil {
		return order, "", err
	}
	h, err := caller.allOrders(ctx)
	if err != nil {
		return order, "", fmt.Errorf("Nothing was deleted. %w", err)
	}
	now := time.Now()
	s.settle(h.orders, now)
	found := h.visible(func(o hibiscus.Order) bool { return o.ID == id && !o.Executed })
	if len(found) == 0 {
		return order, "", fmt.Errorf("%w: %s", ErrNotFound, id)
	}
	due := StatusOf(found[0], hibiscus.DateOf(now)) == Pending
	_, tag := origin(found[0])
	if denial := caller.Client.CheckDelete(tag == clientTag(caller.Client.Name), due); denial != nil {
		return order, "", denial
	}

	// A long list takes seconds, in which a sync may have begun, or even sent the order.
	after, err := caller.idlePage(ctx)
	if err != nil {
		return order, "", err
	}
	if synclog.StartedBetween(before, after) {
		return order, "", ErrSyncRunning
	}

	switch err := caller.Hibiscus.DeleteOrder(ctx, id); {
	case hibiscus.NoEffect(err):
		return order, "", fmt.Errorf("Nothing was deleted. %w", err)
	case err != nil:
		return order, "", fmt.Errorf("%w. %w", ErrDeleteUnclear, err)
	case due:
		warning = "This order was already due, so the bank may have it, and deleting it in Hibiscus does not call it back. Check the account before paying again."
	}
	return found[0], warning, nil
}

func (c Caller) idlePage(ctx context.Context) (*hibiscus.Page, error) {
	page, err := c.Hibiscus.Status(ctx)
	if err != nil {
		return nil, fmt.Errorf("Nothing was deleted: the sync status is unreadable. %w", err)
	}
	if page.Running {
		return nil, ErrSyncRunning
	}
	return page, nil
}
