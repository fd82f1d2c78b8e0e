package transfer

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Pay is the one way to the store, for model and owner alike. It sends at most
// one store a bill and one sync start, and ends within 55 s. Cancelling ctx
// stops only the stores that have not begun.
func (s *Service) Pay(ctx context.Context, caller Caller, request Request) (results Results) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked { // it may have come after a store
			results = request.AnswerAll(Unclear())
		}
		c.recordPayments(request, results)
	})
	untilStore, afterStore, cancel := c.deadlines(ctx)
	defer cancel()

	// 1. Check the input, and that an approved payment's client may still pay.
	if !c.Client.Has(policy.Transfer) {
		return request.AnswerAll(Forbidden(noScope))
	}
	request, err := c.checked(request)
	if err != nil {
		return request.AnswerAll(invalid(err))
	}

	// 2. Take the gate.
	if !c.enterGate(untilStore) {
		return request.AnswerAll(busy())
	}

	// 3. No order while a sync runs, or may be running.
	h, err := c.openHistory(untilStore)
	if err != nil {
		return request.AnswerAll(statusUnreadable(err))
	}
	if h.page.Running {
		return request.AnswerAll(syncRunning())
	}

	// 4. Plan: read what was paid and what is due, and judge each bill. This changes nothing.
	if err := h.readFor(untilStore, request); err != nil {
		return request.AnswerAll(unreachable(err))
	}
	plan := h.plan(request)
	if refusal := plan.refusalOfAll(); refusal != nil {
		return request.AnswerAll(*refusal)
	}

	// 5. Commit: ask the owner for the bills that need it, and store the others, once each.
	c.askOwner(plan)
	stored, certain := h.storeAll(untilStore, afterStore, plan)

	// 6. Start one sync, and watch it. If it outlasts the call, it is followed in the background.
	var sync *synclog.Run
	if certain && plan.needsSync(stored) {
		sync = h.runSync(afterStore, c.freshPage(afterStore), stored, request.Resend)
	}

	// 7. Look the orders up, and answer. What only informs is read last.
	h.lookUp(afterStore, plan, sync)
	h.noteChangedIBANs(afterStore, plan.goingAhead())
	return plan.results()
}

// storeAll gives the orders that are or may be in Hibiscus. After an unclear
// store nothing more is stored, and certain is false.
func (h *history) storeAll(untilStore, afterStore context.Context, plan Plan) (stored []*entry, certain bool) {
	certain = true
	for i, bill := range plan.Bills {
		switch {
		case bill.Verdict != WouldPay:
			continue
		case !certain:
			bill.result = notTried(afterUnclear)
			continue
		case untilStore.Err() != nil && plan.Several:
			bill.result = notTried(noTime)
			continue
		}
		order := orderEntry(bill.Payment.order(newMarker(h.today, h.Client.Name)))
		switch err := h.store(untilStore, order); {
		case err == nil:
			bill.result.Stored = new(true)
		case !hibiscus.NoEffect(err), isRefusal(err) && h.shows(afterStore, order): // a fault can also come after the write
			bill.result, certain = Unclear(), false
		case isRefusal(err):
			bill.result = refused(err)
			continue
		default:
			bill.result = unreachable(err)
			continue
		}
		if bill.order, stored = order, append(stored, order); h.Stored != nil {
			h.Stored(i, order.PaymentInfoID)
		}
	}
	return stored, certain
}
