package transfer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Why an order was not deleted. A *policy.Denial and a *hibiscus.Error can come too.
var (
	ErrNotFound      = errors.New("Pending transfer not found")
	ErrBusy          = errors.New("Nothing was deleted: a transfer, delete or sync is under way. Try again when it has ended")
	ErrSyncRunning   = errors.New("Nothing was deleted: Hibiscus is synchronizing, and the bank may pay the order all the same. Look again when the sync has ended")
	ErrDeleteUnclear = errors.New("Whether the order was deleted is unknown; list the pending transfers to see")
)

// deleteTime leaves room for the delete's own reply within 55 s.
const deleteTime = 40 * time.Second

// Delete removes an unsent order, and gives it as it was. The warning is set if it was due.
// It takes the gate only for an order that it may delete, so a client that asks in vain keeps nobody out.
func (s *Service) Delete(ctx context.Context, caller Caller, id hibiscus.ID) (order hibiscus.Order, warning string, err error) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked {
			err = ErrDeleteUnclear
		}
		c.recordDelete(id, err)
	})
	ctx, cancel := context.WithTimeout(ctx, deleteTime)
	defer cancel()
	if c.gateWouldRefuse() {
		return order, "", ErrBusy
	}
	h, err := c.openHistory(ctx)
	if err := notIdle(h.page, err); err != nil {
		return order, "", err
	}
	e, err := h.readToDelete(ctx, id)
	switch {
	case err != nil:
		return order, "", fmt.Errorf("Nothing was deleted. %w", err)
	case e == nil:
		return order, "", fmt.Errorf("%w: %s", ErrNotFound, id)
	case e.Executed:
		return order, "", fmt.Errorf("%w: %s. That order was sent to the bank, and deleting it would not call it back", ErrNotFound, id)
	}
	due := e.due(c.today) || e.dateUnknown()
	refused := due && e.fate.finding.Own && e.fate.finding.Refused && !e.inDoubt(c.today) && e.fate.resent.IsZero()
	if denial := c.Client.CheckDelete(e.maker == clientTag(c.Client.Name), due && !refused); denial != nil && c.Owner == "" {
		return order, "", denial
	}

	if !c.enterGate(ctx) {
		return order, "", ErrBusy
	}
	// Meanwhile a sync may have begun, or even sent the order.
	page, err := c.look(ctx)
	if err := notIdle(page, err); err != nil {
		return order, "", err
	}
	if synclog.StartedBetween(h.page, page) {
		return order, "", ErrSyncRunning
	}

	switch err := c.Hibiscus.DeleteOrder(ctx, id); {
	case hibiscus.NoEffect(err):
		return order, "", fmt.Errorf("Nothing was deleted. %w", err)
	case err != nil:
		return order, "", fmt.Errorf("%w. %w", ErrDeleteUnclear, err)
	case refused:
		warning = "This order was due, but the last sync that was seen did not get it paid."
	case due:
		warning = "This order was already due, so the bank may have it, and deleting it in Hibiscus does not call it back. Check the account before paying again."
	}
	s.memory.deleted(e)
	return h.view.Order(e.Order), warning, nil
}

// readToDelete gives the order, or nil if the caller sees none with this id.
func (h *history) readToDelete(ctx context.Context, id hibiscus.ID) (*entry, error) {
	if err := h.readView(ctx); err != nil {
		return nil, err
	}
	order, found, err := h.Hibiscus.FindOrder(ctx, id)
	if err != nil || !found || !h.view.Sees(order.Account) {
		return nil, err
	}
	h.addOrders(order)
	e := h.entries[0]
	if e.made != 0 && !e.Executed { // it may be the owner's copy of ours
		err = h.readOrders(ctx, hibiscus.OrderFilter{From: e.made - 1})
	}
	if err == nil && e.due(h.today) && h.Client.MaxDaily != nil { // a booking outweighs a refusal in the log
		err = h.readBookingsFor(ctx, []*entry{e})
	}
	h.interpret()
	return e, err
}

func notIdle(page *hibiscus.Page, err error) error {
	switch {
	case err != nil:
		return fmt.Errorf("Nothing was deleted: the sync status is unreadable. %w", err)
	case page.Running:
		return ErrSyncRunning
	}
	return nil
}
