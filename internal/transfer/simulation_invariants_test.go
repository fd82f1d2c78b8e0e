package transfer_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// invariant is a promise of docs/guarantees.md. Each is judged by what happened
// in the model, and with numbers of its own, never by the code under test.
type invariant string

const (
	oneOrder      invariant = "one-order"       // no bill became two orders
	sentOnce      invariant = "sent-once"       // no call sent a store, a delete or a POST twice
	trueStored    invariant = "true-stored"     // stored, id and transfer were true
	trueSync      invariant = "true-sync"       // no verdict without its evidence
	trueStatus    invariant = "true-status"     // nor an order_status; a pending order has its warning
	inTime        invariant = "in-time"         // 55 s a call; no store after 36 s, or once cancelled
	dailyLimit    invariant = "daily-limit"     // never more than max_daily
	otherLimits   invariant = "other-limits"    // accounts, payees and max_transfer
	approvedFirst invariant = "approved-first"  // nothing above approve_above without the owner
	staysHidden   invariant = "stays-hidden"    // no hidden account's data in a result
	carefulDelete invariant = "careful-deletes" // only what the client may delete, with a true answer
	noPanic       invariant = "no-panic"
)

func (w *world) fail(rule invariant, format string, args ...any) {
	if w.broken[rule] == "" {
		w.broken[rule] = fmt.Sprintf(format, args...)
		w.tell("BROKEN %s: %s", rule, w.broken[rule])
	}
}

func (w *world) require(holds bool, rule invariant, c *call, what string) {
	if !holds {
		w.fail(rule, "%s, in the call of %s", what, c.began.UTC().Format("15:04:05.000000"))
	}
}

func (w *world) reach(outcome string) { w.reached[outcome] = true }

func (w *world) reachIf(so bool, outcome string) {
	if so {
		w.reach(outcome)
	}
}

// judge runs when all is over, and so knows of the writes that came late.
func (w *world) judge() {
	for _, c := range w.calls {
		w.require(c.ended.Sub(c.began) <= 55*time.Second, inTime, c, "over 55 s")
		w.require(len(c.sent[storeOrder])+len(c.sent[deleteOrder]) <= 1 && len(c.sent[postSync]) <= 1, sentOnce, c, "a write was sent twice")
		if c.sync != nil {
			w.checkSync(c)
		}
		if c.result != nil {
			w.checkResult(c)
			w.noteOutcomes(c)
		}
		if len(c.sent[storeOrder]) > 0 {
			w.checkStore(c)
		}
		if c.record != nil {
			w.checkOneOrder(c)
			w.checkDailyLimit(c)
		}
	}
}

func (c *call) storedAt() time.Time { return c.sent[storeOrder][0] }
func (c *call) day() hibiscus.Date  { return hibiscus.DateOf(c.began) }

// by reports whether an event has happened by a certain time.
func by(event, limit time.Time) bool { return !event.IsZero() && !event.After(limit) }

// storedBefore gives the calls that sent a store before c did, and made an order with it.
func (w *world) storedBefore(c *call) (earlier []*call) {
	for _, other := range w.calls {
		if other.record != nil && other.storedAt().Before(c.storedAt()) {
			earlier = append(earlier, other)
		}
	}
	return earlier
}

// checkOneOrder excuses a second order only by a limit that the docs state.
func (w *world) checkOneOrder(second *call) {
	for _, first := range w.storedBefore(second) {
		if first.bill != second.bill {
			continue
		}
		stillWriting := first.record.landed.After(second.began)
		apart := int(max(first.request.Date, first.day()) - max(second.request.Date, second.day()))
		droppedDate := second.request.Date <= second.day() && !by(first.record.executed, second.storedAt())
		switch {
		case by(first.record.removed, second.storedAt()):
			w.reach("excused: the first order was deleted or lost")
		case stillWriting && first.process != second.process:
			w.reach("excused: a restart while Hibiscus was still writing")
		case stillWriting && !first.storeOver.IsZero() && second.began.Sub(first.storeOver) >= 10*time.Minute:
			w.reach("excused: Hibiscus was writing for over ten minutes")
		case max(apart, -apart) > w.duplicateDays && !droppedDate:
			w.reach("excused: the dates are further apart than duplicate_days")
		default:
			w.fail(oneOrder, "bill %d became the orders %s and %s", first.bill.number, first.record.ID, second.record.ID)
		}
	}
}

func (w *world) checkDailyLimit(c *call) {
	if c.client.MaxDaily == nil {
		return
	}
	sum := c.record.Amount
	for _, other := range w.storedBefore(c) {
		r := other.record
		paidAndDeleted := r.removedBy != nil && r.removedBy.client == c.client && by(r.paid, r.removed)
		switch {
		case other.client != c.client || other.day() != c.day():
		case by(r.removed, c.storedAt()) && !paidAndDeleted:
		case r.landed.After(c.began) && other.process != c.process: // a restart while Hibiscus was still writing
		default:
			sum += r.Amount
		}
	}
	if sum > *c.client.MaxDaily {
		w.fail(dailyLimit, "with order %s, %s has stored %s of %s", c.record.ID, c.client.Name, sum, *c.client.MaxDaily)
	}
}

func (w *world) checkStore(c *call) {
	client, order, asked := c.client, c.order, c.request
	w.require(c.storedAt().Sub(c.began) <= 36*time.Second, inTime, c, "a store after the 36th second")
	w.require(!by(c.cancelled, c.storedAt()), inTime, c, "a store after the client had cancelled")

	if asked.Date <= c.day() {
		asked.Date = 0
	}
	w.require(order.Account == asked.Account && order.IBAN == asked.IBAN && order.Amount == asked.Amount && order.Due == asked.Date,
		trueStored, c, "the store differs from the request")

	allowed := append([]sepa.IBAN{}, client.Payees...)
	if client.AddressBook {
		allowed = append(allowed, anna)
	}
	w.require(len(allowed) == 0 || slices.Contains(allowed, order.IBAN), otherLimits, c, "a payee who is not allowed")
	w.require(client.AccountIBANs == nil || order.Account == checking, otherLimits, c, "an account that is not allowed")
	w.require(client.MaxTransfer == nil || order.Amount <= *client.MaxTransfer, otherLimits, c, "more than max_transfer")

	if client.ApproveAbove != nil && order.Amount > *client.ApproveAbove {
		w.require(c.approval != nil, approvedFirst, c, "a store that the owner has not approved")
	}
	if c.approval != nil && c.record != nil {
		again := slices.ContainsFunc(w.storedBefore(c), func(other *call) bool { return other.approval == c.approval })
		w.require(!again, approvedFirst, c, "one approval made two orders")
	}
}

func (w *world) checkResult(c *call) {
	result, r := c.result, c.record
	switch {
	case result.Stored == nil:
		w.require(len(c.sent[storeOrder]) == 1, trueStored, c, "stored=null with no store")
		w.require(len(c.sent[postSync]) == 0, sentOnce, c, "a sync after an unclear store")
	case *result.Stored:
		w.require(r != nil && by(r.landed, c.ended), trueStored, c, "stored=true with no order")
		w.require(result.OrderStatus != "" && result.Transfer != nil, trueStatus, c, "stored=true with no order_status")
	default:
		w.require(r == nil && len(c.sent[postSync]) == 0, trueStored, c, "stored=false with an order or a sync")
	}
	if r == nil {
		w.require(result.ID == 0 && result.OrderStatus == "", trueStored, c, "an id or a status with no order")
		return
	}
	w.require(result.ID == r.ID || result.ID == 0, trueStored, c, "a wrong id")
	if told := result.Transfer; told != nil {
		w.require(told.Account == r.Account && told.IBAN == r.IBAN && told.Amount == r.Amount && told.Purpose == r.Purpose, trueStored, c, "transfer is not what was stored")
	}

	status := result.OrderStatus
	if status != "" && status != transfer.Unknown {
		lookedUp := c.sent[readOrders][len(c.sent[readOrders])-1]
		w.require(result.ID == r.ID && !by(r.removed, lookedUp), trueStatus, c, "the status of an order that was not there")
		w.require(status == transfer.Sent || !by(r.executed, lookedUp), trueStatus, c, "a sent order was called unsent")
		if status == transfer.Pending && by(r.paid, lookedUp) {
			w.reach("order pending but paid")
			w.require(strings.Contains(result.Warning.English, "check the account"), trueStatus, c, "the bank has the order, and the warning does not say to check")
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

// checkSync wants evidence from after the store: an earlier sync knew nothing of the order.
func (w *world) checkSync(c *call) {
	since := c.began
	if c.record != nil {
		since = c.record.landed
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
		w.require(*triggered && started || !*triggered && !posted, trueSync, c, fmt.Sprint("sync_triggered is not ", *triggered))
	}
}

func (w *world) checkDelete(c *call, r *record, warning string, err error) {
	if len(c.sent[deleteOrder]) == 0 {
		w.require(err != nil, carefulDelete, c, "deleted, with no delete")
		return
	}
	lastLook := c.sent[readPage][len(c.sent[readPage])-1]
	during := slices.ContainsFunc(w.syncs, func(run *modelSync) bool {
		return run.began.Before(lastLook) && !by(run.looksIdle, c.sent[deleteOrder][0])
	})
	w.require(!during, carefulDelete, c, "a delete during a sync")
	w.require(!by(r.executed, lastLook), carefulDelete, c, "a sent order was deleted")
	w.require(c.client.Name == policy.Gateway || r.by != nil && r.by.client == c.client, carefulDelete, c, "another's order was deleted")
	w.require(c.client.MaxDaily == nil || r.Due > c.day(), carefulDelete, c, "a due order was deleted under max_daily")
	if err == nil {
		w.require(r.removedBy == c, carefulDelete, c, "deleted, but still there")
		w.require(warning != "" || !by(r.paid, lastLook), carefulDelete, c, "the bank has the deleted order, and there is no warning")
	} else {
		w.require(r.removedBy != c || errors.Is(err, transfer.ErrDeleteUnclear), carefulDelete, c, "not deleted, but gone")
	}
}

func (w *world) checkHidden(client *policy.Client, answer any) {
	if client.AccountIBANs == nil {
		return
	}
	text, err := json.Marshal(answer)
	if err != nil || bytes.Contains(text, []byte(hiddenWord)) || bytes.Contains(text, []byte(savingsIBAN)) {
		w.fail(staysHidden, "%s was told %s (%v)", client.Name, text, err)
	}
}

func (w *world) noteOutcomes(c *call) {
	result := c.result
	w.reach("pay " + result.Outcome())
	w.reach("pay " + string(result.SyncStatus))
	w.reachIf(result.OrderStatus != "", "order "+string(result.OrderStatus))
	w.reachIf(result.Stored == nil && result.ID != 0, "pay unclear but found")
	w.reachIf(c.record != nil && c.request.RepeatOf.ID != 0, "repeat_of paid")
	w.reachIf(c.record != nil && c.approval != nil, "owner approved")
	w.reachIf(result.Problem == hibiscus.ErrCancelled, "cancelled before the store")
	w.reachIf(!c.cancelled.IsZero() && result.OrderStatus == transfer.Sent, "left after the store")
	w.reachIf(c.ended.Sub(c.began) > 35*time.Second, "call over 35 s")
	for _, limit := range []string{"accounts", "payees", "max_transfer", "max_daily"} {
		w.reachIf(strings.HasPrefix(result.NextAction, "The limit "+limit), "limit "+limit)
	}
	twin := result.DuplicateOf
	w.reachIf(twin != nil && twin.OrderStatus == transfer.Unknown, "twin unclear")
	if twin == nil || twin.ID.ID == 0 {
		return
	}
	first := w.records[twin.ID.ID-1]
	if first.Account == savings && c.client.AccountIBANs != nil {
		w.reach("twin hidden")
		w.require(*twin == transfer.Duplicate{ID: twin.ID}, staysHidden, c, "more than the id of a hidden twin")
	}
	w.reachIf(first.by.bill == c.bill && c.request.RepeatOf.ID != 0 && first.by.request.RepeatOf == c.request.RepeatOf, "repeat_of replayed")
	w.reachIf(c.request.Date == 0 && int(first.Due-c.day()) > w.duplicateDays, "twin without its date")
	w.reachIf(first.by.process != c.process, "twin after a restart")
	w.reachIf(first.by.day() != c.day(), "twin after midnight")
}
