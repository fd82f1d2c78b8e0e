package transfer_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// invariant is a promise of docs/guarantees.md. Each is judged by what happened
// in the model, and with numbers of its own, never by the code under test.
type invariant string

const (
	paidOnce      invariant = "paid-once"       // the bank paid no bill twice by anything that we stored or started
	oneOrder      invariant = "one-order"       // no order for a bill that Hibiscus showed already
	heldBack      invariant = "held-back"       // no sync of ours carried an order in doubt
	trueDuplicate invariant = "true-duplicate"  // no honest repeat was refused as a duplicate
	trueDoubt     invariant = "true-doubt"      // nor for an order that is not in doubt
	wayForward    invariant = "way-forward"     // whoever does what the answers say gets every bill paid
	trueBooked    invariant = "true-booked"     // booked only with a booking of its own
	ownCause      invariant = "own-cause"       // no order was given another's cause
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
		w.require(len(c.sent[deleteOrder]) <= 1 && len(c.sent[postSync]) <= 1, sentOnce, c, "a write was sent twice")
		if c.sync != nil {
			w.checkSync(c)
		}
		if c.results != nil {
			w.checkResults(c)
		}
		for _, s := range c.stores {
			w.require(s.place >= 0, sentOnce, c, "a store that is not in the request, or was sent before")
			if s.place >= 0 {
				w.checkStore(s)
			}
			if s.place >= 0 && s.record != nil {
				w.checkOneOrder(s)
				w.checkDailyLimit(s)
			}
		}
	}
	for _, run := range w.syncs {
		if w.checkHeldBack(run); run.by != nil && run.by.request.Announced != nil {
			w.checkAnnounced(run)
		}
	}
	for _, b := range w.bills {
		w.checkPaidOnce(b)
	}
}

func (c *call) day() hibiscus.Date { return hibiscus.DateOf(c.began) }

// by reports whether an event has happened by a certain time.
func by(event, limit time.Time) bool { return !event.IsZero() && !event.After(limit) }

func (c *call) hasHiddenAccounts() bool { return c.client.AccountIBANs != nil && !c.asOwner }

func (w *world) checkDailyLimit(s *store) {
	c := s.call
	if c.client.MaxDaily == nil {
		return
	}
	sum := s.record.Amount
	for _, r := range w.records {
		if r.store == nil || !r.store.sentAt.Before(s.sentAt) {
			continue
		}
		other := r.store.call
		paidAndDeleted := r.removedBy != nil && r.removedBy.client == c.client && by(r.paid, r.removed) && !r.wasRefused()
		switch {
		case other.client != c.client || other.day() != c.day():
		case by(r.removed, s.sentAt) && !paidAndDeleted:
		case r.landed.After(c.began) && other.process != c.process: // a restart while Hibiscus was still writing
		default:
			sum += r.Amount
		}
	}
	if sum > *c.client.MaxDaily {
		w.fail(dailyLimit, "with order %s, %s has stored %s of %s", s.record.ID, c.client.Name, sum, *c.client.MaxDaily)
	}
}

func (w *world) checkStore(s *store) {
	c, client, order := s.call, s.call.client, s.order
	w.require(s.sentAt.Sub(c.began) <= 36*time.Second, inTime, c, "a store after the 36th second")
	w.require(!by(c.cancelled, s.sentAt), inTime, c, "a store after the client had cancelled")
	w.require(order.Instant == s.asked.Instant && (order.Due == 0) == (s.asked.Date <= c.day()), trueStored, c, "the store differs from the request")

	allowed := append([]sepa.IBAN{}, client.Payees...)
	if client.AddressBook {
		allowed = append(allowed, anna)
	}
	w.require(len(allowed) == 0 || slices.Contains(allowed, order.IBAN) || client.AskOtherPayees && c.asOwner, otherLimits, c, "a payee who is not allowed")
	w.require(client.AccountIBANs == nil || order.Account == checking, otherLimits, c, "an account that is not allowed")
	w.require(client.MaxTransfer == nil || order.Amount <= *client.MaxTransfer, otherLimits, c, "more than max_transfer")

	if client.ApproveAbove != nil && order.Amount > *client.ApproveAbove {
		w.require(c.asOwner, approvedFirst, c, "a store that the owner has not approved")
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
	if c.client.Name != policy.Gateway && !c.asOwner {
		orphanedCopy := slices.ContainsFunc(w.records, func(original *record) bool {
			return original.store != nil && original.PaymentInfoID == r.PaymentInfoID && original.store.call.client == c.client && by(original.removed, lastLook)
		})
		w.require(r.store != nil && r.store.call.client == c.client || orphanedCopy, carefulDelete, c, "another's order was deleted")
	}
	if c.client.MaxDaily != nil && r.Due <= c.day() {
		inDoubt := slices.ContainsFunc(w.doubts(c, r, c.sent[deleteOrder][0]), func(since time.Time) bool { return !w.wasResent(c, r, since) })
		w.require(r.wasRefused() && !inDoubt, carefulDelete, c, "a due order was deleted under max_daily")
	}
	if err == nil {
		w.require(r.removedBy == c, carefulDelete, c, "deleted, but still there")
		w.require(warning != "" || !by(r.paid, lastLook), carefulDelete, c, "the bank has the deleted order, and there is no warning")
	} else {
		w.require(r.removedBy != c || errors.Is(err, transfer.ErrDeleteUnclear), carefulDelete, c, "not deleted, but gone")
	}
}

func (w *world) checkHidden(c *call, answer any) {
	if !c.hasHiddenAccounts() {
		return
	}
	text, err := json.Marshal(answer)
	if err != nil || bytes.Contains(text, []byte(hiddenWord)) || bytes.Contains(text, []byte(savingsIBAN)) {
		w.fail(staysHidden, "%s was told %s (%v)", c.client.Name, text, err)
	}
}
