package transfer_test

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// hibiscusLimit is the most that Hibiscus sends in one order.
const hibiscusLimit = 10_000_00

var (
	// accountFailures meet a whole sync, and orderFates one order at its turn.
	accountFailures = []simulator.Bank{simulator.BankUnreachable, simulator.BankWrongPIN, simulator.BankCancelled}
	orderFates      = []simulator.Bank{
		simulator.BankReject, simulator.BankReject, simulator.BankReject, simulator.BankDrop, simulator.BankDrop, simulator.BankDrop, simulator.BankDropUnpaid,
		simulator.BankNameMismatch, simulator.BankMismatchApproved, simulator.BankExecutedUnpaid, simulator.BankInstantUnsupported,
		simulator.BankInstantRejected, simulator.BankFailedTAN, simulator.BankWrongTAN,
		simulator.BankPushWaiting, simulator.BankPushLate, simulator.BankPushLate, simulator.BankPushDenied,
	}
	waitsForOwner = []simulator.Bank{simulator.BankPushWaiting, simulator.BankPushLate, simulator.BankPushDenied}

	causesOf = map[simulator.Bank][]synclog.Cause{
		simulator.BankReject:           {"bank_refused"},
		simulator.BankDrop:             {"line_dropped"},
		simulator.BankDropUnpaid:       {"line_dropped"},
		simulator.BankNameMismatch:     {"payee_check"},
		simulator.BankExecutedUnpaid:   {"payee_check", "unconfirmed"},
		simulator.BankMismatchApproved: {"payee_mismatch"},
		simulator.BankFailedTAN:        {"tan"},
		simulator.BankWrongTAN:         {"tan"},
		simulator.BankPushWaiting:      {"app_approval"},
		simulator.BankPushLate:         {"app_approval"},
		simulator.BankPushDenied:       {"app_approval", "bank_refused"},
	}
	saysItMayBePaid = regexp.MustCompile(`(?i)check the account|is waiting for`)
	// advisesDelete matches an advice to delete that does not hang on what the account shows.
	advisesDelete = regexp.MustCompile(`(?i)delete (it|the order)(,| and|\.)`)
)

// causes are the words that are true of an attempt.
func (a *attempt) causes() []synclog.Cause {
	switch {
	case a.Amount > hibiscusLimit:
		return []synclog.Cause{"over_limit", "blocked", "wrong_pin", "bank_unreachable"}
	case a.fate == simulator.BankUnreachable:
		return []synclog.Cause{"bank_unreachable", "blocked"}
	case a.fate == simulator.BankWrongPIN:
		return []synclog.Cause{"wrong_pin", "blocked"}
	case a.fate == simulator.BankInstantUnsupported && a.Instant:
		return []synclog.Cause{"no_instant", "blocked"}
	case a.reached.IsZero():
		return []synclog.Cause{"blocked"}
	case a.fate == simulator.BankInstantRejected && a.Instant:
		return []synclog.Cause{"instant_rejected"}
	}
	return causesOf[a.fate]
}

// checkCause wants that what is told as an order's own cause has happened to that very order.
func (w *world) checkCause(c *call, r *record, cause synclog.Cause, warning string) {
	own := map[synclog.Cause]bool{}
	for _, run := range w.syncs {
		switch a := run.attemptAt(r); {
		case !by(run.began, c.ended):
		case a != nil:
			for _, cause := range a.causes() {
				own[cause] = true
			}
			own["unclear_answer"] = own["unclear_answer"] || run.crashed || w.wentUnseen(run, c)
		case r.store == nil && r.landed.After(run.began):
			// Hibiscus does not log what the owner makes, so the log cannot tell that this one came too late.
			for _, a := range run.attempts {
				for _, cause := range a.causes() {
					own[cause] = own[cause] || a.IBAN == r.IBAN && a.Amount == r.Amount && a.Name == r.Name
				}
			}
			own["blocked"], own["left_out"] = true, true
		case !by(run.looksIdle, r.made().Add(-time.Minute)):
			// The page lists the next jobs by IBAN alone, so another order's can make this one seem held up.
			own["left_out"] = true
			own["blocked"] = own["blocked"] || r.Account == w.optionOff && slices.ContainsFunc(w.records, func(other *record) bool {
				return other.IBAN == r.IBAN && other.Account != r.Account
			})
		}
	}
	w.require(cause == "" || own[cause], ownCause, c, r.name()+" is given the cause "+string(cause)+", which is not its own")
	w.reachIf(cause != "", "cause "+string(cause))

	maps.DeleteFunc(own, func(cause synclog.Cause, so bool) bool { return !so || cause == "blocked" || cause == "left_out" })
	if len(own) == 0 && !slices.ContainsFunc(w.bookings, r.fits) {
		w.require(!advisesDelete.MatchString(warning), ownCause, c, "the advice to delete "+r.name()+", with which nothing is wrong")
	}
}

// wasRefused reports whether a sync has turned down this very order.
func (r *record) wasRefused() bool {
	return slices.ContainsFunc(r.attempts, func(a *attempt) bool {
		return slices.ContainsFunc(a.causes(), func(cause synclog.Cause) bool {
			return slices.Contains([]synclog.Cause{"bank_refused", "payee_check", "no_instant", "instant_rejected", "over_limit", "tan"}, cause)
		})
	})
}
