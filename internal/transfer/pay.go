package transfer

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Pay is the one way to the store, for model and owner alike. It sends at most
// one store a bill and one sync start, and ends within 55 s. Cancelling ctx
// stops it only until the store.
func (s *Service) Pay(ctx context.Context, caller Caller, request Request) (results Results) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked { // it may have come after the store
			results = request.answerAll(Unclear())
		}
		c.recordPayments(results)
	})
	untilStore, afterStore, cancel := c.deadlines(ctx)
	defer cancel()

	// 1. Check the input, and that an approved payment's client may still pay.
	if !c.Client.Has(policy.Transfer) {
		return request.answerAll(Forbidden(noScope))
	}
	request, err := request.checked(c.today)
	if err != nil {
		return request.answerAll(invalid(err))
	}

	// 2. Take the gate.
	if !c.enterGate() {
		return request.answerAll(busy())
	}

	// 3. No order while a sync runs, or may be running.
	page, err := c.Hibiscus.Status(untilStore)
	if err != nil {
		return request.answerAll(statusUnreadable(err))
	}
	if page.Running {
		return request.answerAll(syncRunning())
	}

	// 4. Plan: read what was paid, and judge each bill. This changes nothing.
	plan, err := c.plan(untilStore, page, request)
	if err != nil {
		return request.answerAll(unreachable(err))
	}

	// 5. Commit: ask the owner for the bills that need it, and store the others, once each.
	c.askOwner(plan)
	stored, certain := c.storeAll(untilStore, afterStore, plan)

	// 6. Start a sync, once, and watch it.
	var sync *synclog.Run
	if certain && len(stored) > 0 {
		sync = c.runSync(afterStore, c.freshPage(afterStore))
	}

	// 7. Look the orders up, and answer.
	c.lookUp(afterStore, stored, sync, plan.alsoDue)
	return plan.results()
}

// storeAll gives the bills that are or may be in Hibiscus. After an unclear
// store it stops, and no sync may start.
func (c *call) storeAll(untilStore, afterStore context.Context, plan Plan) (stored []*Bill, certain bool) {
	for _, bill := range plan.with(WouldPay) {
		bill.order = bill.Payment.order(newMarker(c.today, c.Client.Name))
		err := c.store(untilStore, &bill.order)
		switch {
		case err == nil:
			bill.result.Stored = new(true)
		case !hibiscus.NoEffect(err), isRefusal(err) && c.shows(afterStore, bill.order): // a fault can also come after the write
			bill.result = Unclear()
			return append(stored, bill), false
		case isRefusal(err):
			bill.result = refused(err)
			continue
		default:
			bill.result = unreachable(err)
			continue
		}
		stored = append(stored, bill)
	}
	return stored, true
}
