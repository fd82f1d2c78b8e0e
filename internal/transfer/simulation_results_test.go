package transfer_test

import (
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func (w *world) checkResults(c *call) {
	w.require(len(c.results) == len(c.bills), trueStored, c, "not one result for each bill")
	posted, due, stored := len(c.sent[postSync]) > 0, false, 0
	for i, result := range c.results {
		var s *store
		if at := slices.IndexFunc(c.stores, func(s *store) bool { return s.place == i }); at >= 0 {
			s = c.stores[at]
			w.require(result.Stored != nil || at == len(c.stores)-1, sentOnce, c, "a store after an unclear store")
		}
		landed := s != nil && s.record != nil
		switch {
		case result.Stored == nil:
			w.require(s != nil, trueStored, c, "stored=null with no store")
			w.require(!posted, sentOnce, c, "a sync after an unclear store")
		case *result.Stored:
			w.require(landed && by(s.record.landed, c.ended), trueStored, c, "stored=true with no order")
			w.require(result.OrderStatus != "" && result.Transfer != nil, trueStatus, c, "stored=true with no order_status")
			stored, due = stored+1, due || landed && s.order.Due == 0
		default:
			w.require(!landed, trueStored, c, "stored=false with an order")
			w.reachIf(stored > 0 && result.Reason == transfer.ReasonNotTried, "several cut off midway")
		}
		if landed {
			w.checkOrder(c, s.record, result)
		} else {
			w.require(result.ID == 0 && result.OrderStatus == "", trueStored, c, "an id or a status with no order")
		}
		if result.DuplicateOf != nil {
			w.checkTrueDuplicate(c, c.request.Payments[i], result.DuplicateOf)
		}
		w.checkTrueDoubt(c, result.InDoubt)
		w.noteOutcomes(c, i, s)
	}
	w.require(!posted || stored > 0 && (due || !c.request.Several), trueStored, c, "a sync with nothing new to send")
	w.reachIf(stored > 1 && posted, "several in one sync")
}

func (w *world) checkOrder(c *call, r *record, result transfer.Result) {
	w.require(result.ID == r.ID || result.ID == 0 || by(r.removed, c.ended) && w.records[result.ID-1].PaymentInfoID == r.PaymentInfoID, trueStored, c, "a wrong id")
	if result.ID != 0 && result.ID != r.ID {
		return // the owner has copied the order and deleted the original
	}
	if told := result.Transfer; told != nil {
		w.require(told.Account == r.Account && told.IBAN == r.IBAN && told.Amount == r.Amount && told.Purpose == r.Purpose, trueStored, c, "transfer is not what was stored")
	}
	for service := range w.unshared {
		w.require(slices.Contains(result.Unchecked, service) == w.unshared[service], trueStored, c, "unchecked is wrong about "+string(service))
	}
	w.checkCause(c, r, result.Cause, result.Warning.English)

	status := result.OrderStatus
	if status != "" && status != transfer.Unknown {
		lookedUp := c.lookedUp()
		w.require(result.ID == r.ID && !by(r.removed, lookedUp), trueStatus, c, "the status of an order that was not there")
		w.require(status == transfer.Sent || !by(r.executed, lookedUp), trueStatus, c, "a sent order was called unsent")
		if status == transfer.Pending && by(r.paid, lookedUp) {
			w.reach("order pending but paid")
			w.require(saysItMayBePaid.MatchString(result.Warning.English), trueStatus, c, "the bank has the order, and the warning does not say to check")
		}
	}
	switch status {
	case transfer.Sent:
		w.require(by(r.executed, c.ended), trueStatus, c, "sent, but not executed")
	case transfer.Scheduled:
		w.require(r.Due > c.day(), trueStatus, c, "scheduled, but due")
	case transfer.Pending, transfer.Unknown:
		w.require(result.Warning.English != "" && strings.Contains(result.NextAction, "warning"), trueStatus, c, "no warning to pass on")
	}
}

// lookedUp is when a call first asked for the orders after its last write.
func (c *call) lookedUp() time.Time {
	wrote := slices.MaxFunc(slices.Concat(c.sent[storeOrder], c.sent[postSync]), time.Time.Compare)
	return c.sent[readOrders][slices.IndexFunc(c.sent[readOrders], wrote.Before)]
}

// checkSync wants evidence from after the store: an earlier sync knew nothing of the order.
func (w *world) checkSync(c *call) {
	since := c.began
	for _, s := range c.stores {
		if s.record != nil {
			since = s.record.landed
		}
	}
	errorBetween := func(from, to time.Time) bool {
		return slices.ContainsFunc(w.errors, func(at time.Time) bool { return !at.Before(from) && by(at, to) })
	}
	posted := len(c.sent[postSync]) > 0
	switch c.sync.SyncStatus {
	case synclog.Completed:
		w.require(posted && slices.ContainsFunc(w.syncs, func(run *modelSync) bool {
			return run.began.After(since) && by(run.finished, c.ended) && !errorBetween(run.began, run.finished)
		}), trueSync, c, "completed, with no fresh and clean sync")
	case synclog.Failed:
		w.require(posted && errorBetween(since, c.ended), trueSync, c, "failed, with no fresh error")
	case synclog.NotStarted:
		w.require(!posted, trueSync, c, "not_started after a POST")
	}
	if triggered := c.sync.SyncTriggered; triggered != nil {
		started := slices.ContainsFunc(w.syncs, func(run *modelSync) bool { return run.began.After(since) && by(run.began, c.ended) })
		w.require(*triggered && started || !*triggered && !posted, trueSync, c, "sync_triggered is wrong")
	}
}

// checkAnnounced wants the owner's click to send nothing that was due then and not shown.
func (w *world) checkAnnounced(run *modelSync) {
	c := run.by
	for _, a := range run.attempts {
		unseen := !a.inSightOf(c) || a.batch && w.unshared[transfer.UncheckedBatches] || slices.Contains(c.unchecked, transfer.UncheckedOldOrders)
		w.require(unseen || slices.Contains(*c.request.Announced, a.ref()), approvedFirst, c, "the owner's click sent "+a.name()+", which was not shown")
	}
}

func (w *world) noteOutcomes(c *call, place int, s *store) {
	result, asked, landed := c.results[place], c.request.Payments[place], s != nil && s.record != nil
	w.reach("pay " + result.Outcome())
	w.reach("pay " + string(result.SyncStatus))
	w.reachIf(result.OrderStatus != "", "order "+string(result.OrderStatus))
	w.reachIf(result.Stored == nil && result.ID != 0, "pay unclear but found")
	w.reachIf(landed && asked.RepeatOf.ID != 0, "repeat_of paid")
	w.reachIf(landed && len(c.request.Resend) > 0, "resend paid")
	w.reachIf(landed && c.asOwner, "owner approved")
	w.reachIf(result.Problem == hibiscus.ErrCancelled, "cancelled before the store")
	w.reachIf(!c.cancelled.IsZero() && result.OrderStatus == transfer.Sent, "left after the store")
	w.reachIf(c.ended.Sub(c.began) > 35*time.Second, "call over 35 s")
	for _, limit := range []string{"accounts", "payees", "max_transfer", "max_daily"} {
		w.reachIf(strings.HasPrefix(result.NextAction, "The limit "+limit), "limit "+limit)
	}
	named := result.DuplicateOf
	w.reachIf(named != nil && named.OrderStatus == transfer.Unknown && named.ID.ID == 0, "duplicate unclear")
	w.reachIf(strings.Contains(result.NextAction, "deleted while in doubt"), "duplicate of an order deleted in doubt")
	w.reachIf(named != nil && named.Bill > 0, "duplicate within a call")
	if named == nil || named.ID.ID == 0 || named.Bill > 0 {
		return
	}
	first, _ := w.named(named.ID)
	if first != nil && first.Account == savings && c.hasHiddenAccounts() {
		w.reach("duplicate hidden")
		w.require(*named == transfer.Duplicate{ID: named.ID}, staysHidden, c, "more than the id of a hidden duplicate")
	}
	if first == nil || first.store == nil {
		return
	}
	w.reachIf(first.bill == c.bills[place] && asked.RepeatOf.ID != 0 && first.store.asked.RepeatOf == asked.RepeatOf, "repeat_of replayed")
	w.reachIf(asked.Date == 0 && int(first.Due-c.day()) > w.duplicateDays, "duplicate without its date")
	w.reachIf(first.store.call.process != c.process, "duplicate after a restart")
	w.reachIf(first.store.call.day() != c.day(), "duplicate after midnight")
}
