package transfer

import (
	"context"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Pay is the one way to an order that a sync can send, and to a sync, for model and owner
// alike. It stores at most one such order a bill, starts at most one sync, and ends within
// 55 s. Cancelling ctx stops only the stores that have not begun.
func (s *Service) Pay(ctx context.Context, caller Caller, request Request) (plan Plan) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked { // it may have come after a store
			plan = Unclear(request)
		}
		c.recordPlan(request, plan)
	})
	untilStore, afterStore, cancel := c.deadlines(ctx)
	defer cancel()

	// 1. Check the input.
	if len(request.Payments)+len(request.Releases) > 0 && !c.Client.Has(policy.Transfer) {
		return refusal(request, ReasonForbidden, policy.NeedsScope("resend", policy.Transfer))
	}
	request, err := c.checked(request)
	if err != nil {
		return refusal(request, ReasonInvalid, err)
	}

	// 2. Take the turn.
	if !c.enter(untilStore) {
		return refusal(request, ReasonBusy, nil)
	}

	// 3. Read orders and bookings afresh, and hold what must be held. No order while a sync runs.
	if err := c.turn.Settle(untilStore, request.query(c.today)); err != nil {
		return c.withoutOrders(afterStore, request, err)
	}
	if c.turn.Book.Running {
		return refusal(request, ReasonSyncRunning, nil)
	}

	// 4. Plan: judge each bill. This changes nothing.
	if plan, err = c.plan(untilStore, c.turn.Book, request); err != nil {
		return refusal(request, ReasonUnreachable, err)
	}

	// 5. Commit: release held orders, and store new ones, once each. What needs the owner waits as a held order.
	c.release(untilStore, afterStore, plan.Releases)
	c.storeAll(untilStore, afterStore, plan, request)

	// 6. Start one sync, and watch it. If it outlasts the call, the watcher goes on.
	if plan.needsSync(request) {
		if c.sync(afterStore, &plan, request); len(plan.All()) == 0 && plan.Sync == nil && plan.Err != nil {
			plan.Reason = reasonOf(plan.Err)
		}
	}

	// 7. Look the orders up, hold those that have failed, and answer.
	c.lookUp(afterStore, &plan)
	return plan
}

// needsSync is true after every single transfer, and of several if one is due. After an unclear store it is false.
func (p *Plan) needsSync(request Request) bool {
	all := p.All()
	stored := slices.ContainsFunc(all, func(b *Bill) bool {
		return b.Stored && (b.Date == 0 || !request.Several && len(p.Releases) == 0)
	})
	return p.Reason == "" && (stored || request.Sync && len(all) == 0) && !slices.ContainsFunc(all, func(b *Bill) bool { return b.Unclear })
}

// sync settles first a sync that has come in between, and then tries once more.
func (c *call) sync(ctx context.Context, plan *Plan, request Request) {
	for range 2 {
		book := c.turn.Book
		if len(plan.blocking(book)) > 0 {
			plan.Reason = ReasonOrderInDoubt
			return
		}
		for _, o := range book.Where(func(o *orders.Order) bool { return !o.Ours && plan.releases(o) }) { // so a replay names an old attempt
			c.turn.SendAgain(o)
		}
		if plan.Sync, plan.Err = c.turn.Sync(ctx, c.SyncTimeout, c.Progress); plan.Sync != nil || plan.Err != nil {
			return
		}
		if plan.Err = c.turn.Settle(ctx, request.query(c.today)); plan.Err != nil || request.Sync || !slices.ContainsFunc(plan.All(), c.isDue) {
			return
		}
	}
}

func (c *call) isDue(b *Bill) bool {
	o := c.turn.Book.Now(b.marker)
	return o != nil && c.turn.Book.Sends(o)
}

// withoutOrders is the end of a request for which the orders could not be read. A sync may be meant
// to refresh balances alone, so it starts all the same if there is nothing to send, or no way to know.
func (c *call) withoutOrders(ctx context.Context, request Request, err error) Plan {
	plan := refusal(request, ReasonUnreachable, err)
	page, run := c.service.Log()
	if len(plan.All()) > 0 || errors.Is(err, orders.ErrNoStatus) || c.turn.Book != nil {
		return plan
	}
	if page.ListsJobs && len(page.Payees)+len(page.Batches) == 0 || errors.Is(err, hibiscus.ErrNotShared) && !run.Trouble().Suspect() {
		plan = Plan{Unchecked: []orders.Unchecked{orders.UncheckedOrders}}
		plan.Sync, plan.Err = c.turn.Sync(ctx, c.SyncTimeout, c.Progress)
	}
	return plan
}
