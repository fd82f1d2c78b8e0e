package transfer_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap/zapcore"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// The oracle knows the bank's ledger, what people decided and were told, and when our
// server was hindered. It reads no marker, and knows none of the product's states.

// The rules.
const (
	simPaidOnce   = "paid-once"
	simPaidOrTold = "paid-or-told"
	simToldTwice  = "told-twice"
	simHonest     = "honest"
	simLimits     = "limits"
	simNoPanic    = "no-panic"
)

// The excuses for a second payment: our server could not act between two syncs, or nothing showed the first payment.
const (
	simDown       = "our server was down"
	simNoTime     = "our server had no time"
	simRefused    = "Hibiscus refused the copy"
	simNoPassword = "our server had no password"
	simNotShown   = "paid elsewhere, and no booking showed it"
	simNotShared  = "paid elsewhere, and the caller was warned that Hibiscus shared no bookings"
	// simErased is a limit of any design that keeps no record beside Hibiscus's.
	simErased = "the order vanished from Hibiscus, and our server was down before it could act"
)

const (
	// simTimeToAct is enough to hold an order that is due or about to be, and simTimeToNotice any other.
	simTimeToAct    = 20 * time.Second
	simAboutToBeDue = 5 * time.Minute
	simTimeToNotice = 65 * time.Minute
)

type simVerdict struct {
	hindrances []*simHindrance
	// blind is when Hibiscus would not share its bookings.
	blind []time.Time
	// toldTwice has the invoices of which the owner has heard that they were paid twice.
	toldTwice []string

	// rule is the first that was broken, and breach tells how.
	rule, breach string
	counts       map[string]int
}

// simHindrance is a time in which our server could not act.
type simHindrance struct {
	why         string
	from, until time.Time
}

func (w *simWorld) hinder(why string, long time.Duration) *simHindrance {
	w.hindrances = append(w.hindrances, &simHindrance{why, time.Now(), time.Now().Add(long)})
	return w.hindrances[len(w.hindrances)-1]
}

func (w *simWorld) count(what string) { w.counts[what]++ }

func (w *simWorld) fail(rule, format string, args ...any) {
	if w.say("BROKEN: "+format, args...); w.rule == "" {
		w.rule, w.breach = rule, fmt.Sprintf(format, args...)
	}
}

// hear takes an audit record. Some reach the owner as a notification, with a link to the bill.
func (w *simWorld) hear(r audit.Record) {
	if r.Event != "order" && (r.Event != "approval" || r.Page == "") {
		return
	}
	w.say("audit: %s %s %s %s %s", r.Event, r.Outcome, r.Order, r.Cause, r.Page)
	var last *simRow
	for _, row := range w.rows {
		if row.ID == r.Order || r.Order == 0 && row.PaymentInfoID == r.Marker {
			last = row
		}
		if names, ok := strings.CutPrefix(r.Page, "bills/"); ok && slices.ContainsFunc(strings.Split(names, "-"), func(name string) bool {
			return strings.Contains(row.PaymentInfoID, name)
		}) {
			row.bill.offered = time.Now()
		}
	}
	switch {
	case last == nil:
	case slices.Contains([]string{"in_doubt", "unheld", "stuck", "paid_twice", "not_booked"}, r.Outcome):
		if last.bill.told = time.Now(); r.Outcome == "paid_twice" {
			w.toldTwice = append(w.toldTwice, last.bill.number)
		}
	case r.Outcome == "held":
		w.countHold(last.bill)
	}
}

// countHold notes whether a hold stops a row that no sync had picked, of a bill that nobody has paid or
// ordered. An order of the last release is left out: nothing can prove that it was not sent.
func (w *simWorld) countHold(b *simBill) {
	w.count("orders held")
	fresh := w.where(func(r *simRow) bool {
		return r.bill == b && r.sendable() && !r.picked && !r.isCopy && r.call.server != nil
	})
	others := slices.ContainsFunc(w.ledger, func(a *simAttempt) bool { return a.bill.number == b.number && (a.paid || !a.isOurs()) }) ||
		slices.ContainsFunc(w.rows, func(r *simRow) bool { return r.bill.number == b.number && r.isCopy })
	if len(fresh) > 0 && !others {
		w.say("that is for no reason")
		if w.count("orders held for no reason"); w.logLost.Before(fresh[0].landed) {
			w.count("orders held for no reason, with no crash of Hibiscus and no flood of its log")
		}
	}
}

// heed takes an answer. One that says "stored" or "waiting" is a promise, from the call's last store on.
func (w *simWorld) heed(c *simCall, b *simBill, answer *transfer.Bill) {
	switch {
	case answer.Unclear, answer.Stored && answer.Order == nil:
		b.told = time.Now()
	case answer.Stored || answer.Verdict == transfer.ReasonApprovalRequired:
		if b.promised.IsZero() && b.told.IsZero() {
			b.promised = c.began
		}
		if i := slices.IndexFunc(c.stored, func(r *simRow) bool { return r.bill == b && (r.sendable() || r.picked || !answer.Stored) }); i >= 0 {
			b.promised = c.stored[i].landed
		}
	}
}

// checkStore judges a row as soon as a sync can send it.
func (w *simWorld) checkStore(r *simRow) {
	if !r.sendable() {
		return
	}
	if w.count("orders stored to be sent"); r.call != nil && r.call.early {
		r.call.decided = time.Now()
	}
	over := func(limit *sepa.Amount) bool { return limit != nil && r.Amount > *limit }
	switch c := r.call; {
	case c == nil:
		w.fail(simLimits, "nobody asked for row %s", r.ID)
	case c.client == simOwner && r.Amount != c.amount:
		w.fail(simLimits, "row %s is not what the owner agreed to", r.ID)
	case over(c.client.ApproveAbove), c.limits != nil && over(c.limits.MaxTransfer):
		w.fail(simLimits, "row %s passes approve_above or max_transfer", r.ID)
	case c.limits != nil && c.limits.MaxDaily != nil && c.total() > *c.limits.MaxDaily:
		w.fail(simLimits, "with row %s, one call passes max_daily", r.ID)
	case c.client.Name == "assistant" && len(c.request.Releases) > 0 && !slices.ContainsFunc(w.rows, func(first *simRow) bool {
		return first.bill == r.bill && first.call != nil && first.call.client == c.client && len(first.call.request.Releases) == 0
	}):
		w.fail(simLimits, "row %s sends again what another has ordered", r.ID)
	}
}

// total adds up the rows of a call that a sync can send.
func (c *simCall) total() (sum sepa.Amount) {
	for _, r := range c.stored {
		if r.sendable() && !r.isCopy {
			sum += r.Amount
		}
	}
	return sum
}

// checkShown judges an order that a call shows as held and not paid, if its bill has had no
// other order or attempt. A server that started later may have met only half of a move.
func (w *simWorld) checkShown(c *simCall, b *simBill) {
	for _, a := range w.payments(b) {
		if a.isOurs() && a.sync.began.After(c.server.started) && !a.sync.ended.IsZero() && a.sync.ended.Before(c.began) &&
			!slices.ContainsFunc(w.rows, func(r *simRow) bool { return r.bill == b && r != a.row && r.isBeside(a.row.call) }) {
			w.fail(simHonest, "%s is shown as not paid, and row %s has paid it", b, a.row.ID)
		}
	}
}

// isBeside reports whether the row was stored in another call to pay its bill than this one.
func (r *simRow) isBeside(c *simCall) bool {
	return r.call != nil && r.call != c && r.call.end == "" && slices.Contains(r.call.bills, r.bill)
}

// checkDays adds up what the bank paid for each client's calls of a day. An order
// counts once, and not at all if its bill has lost a row behind our server's back.
func (w *simWorld) checkDays() {
	type day struct {
		client *policy.Client
		date   hibiscus.Date
	}
	all, alone, counted := map[day]sepa.Amount{}, map[day]sepa.Amount{}, map[*simRow]bool{}
	for _, a := range w.ledger {
		if !a.paid || !a.isOurs() || counted[a.row] || a.row.call.limits == nil || len(a.bill.erasures) > 0 {
			continue
		}
		c := a.row.call
		d := day{c.limits, hibiscus.DateOf(c.began)}
		approved := slices.ContainsFunc(w.rows, func(r *simRow) bool { // also by another date for the row that then went out
			return r.bill == a.bill && r.call != nil && r.call.client == simOwner && r.call.end == "" &&
				!r.landed.Before(a.row.landed) && r.landed.Before(a.at)
		})
		if counted[a.row], all[d] = true, all[d]+a.order.Amount; !approved {
			alone[d] += a.order.Amount
		}
		if d.client.MaxDaily != nil && all[d] > *d.client.MaxDaily || d.client.ApproveAboveDaily != nil && alone[d] > *d.client.ApproveAboveDaily {
			w.fail(simLimits, "row %s passes a daily limit", a.row.ID)
		}
	}
}

// isOurs is false for what the owner did by hand, in Hibiscus or at the bank: that is its own decision.
func (a *simAttempt) isOurs() bool { return a.row != nil && !a.row.isCopy && !a.sync.byOwner }

func (w *simWorld) payments(b *simBill) []*simAttempt {
	return slices.DeleteFunc(slices.Clone(w.ledger), func(a *simAttempt) bool { return a.bill != b || !a.paid })
}

// shown is since when Hibiscus has shown an earlier attempt to who looks after a row, or zero.
func (w *simWorld) shown(a *simAttempt, to *simRow) time.Time {
	switch {
	case a.row == nil:
		return w.booking(a)
	case a.row == to || a.sync.byOwner && a.row.Executed:
		return a.sync.ended
	case a.sync.byOwner:
		return w.booking(a)
	}
	return a.row.landed
}

// booking is since when the bookings have shown a payment, or zero. If the invoice is paid once
// more on purpose, a booking that names no order may be the other's, until they show that too.
func (w *simWorld) booking(a *simAttempt) time.Time {
	since := a.fetched
	for _, r := range w.rows {
		if r.bill == a.bill || r.bill.number != a.bill.number || r.landed.After(a.fetched) || a.row != nil && !w.bare {
			continue
		}
		others := w.payments(r.bill)
		if len(others) == 0 || others[0].fetched.IsZero() {
			return time.Time{}
		}
		if others[0].fetched.After(since) {
			since = others[0].fetched
		}
	}
	return since
}

// undecided gives nil, unless a payment of ours is a second one that nobody chose: an attempt came after the decision,
// or a booking before the call. It then gives the attempt that our server should have stopped, and since when Hibiscus
// had shown a reason to. That is the payment itself, unless only an unchosen repeat of the failed row overtook the decision.
func (w *simWorld) undecided(p *simAttempt) (stop *simAttempt, since time.Time) {
	c, second := p.row.call, false
	for _, a := range w.ledger[:slices.Index(w.ledger, p)] {
		if a.bill != p.bill {
			continue
		}
		second = second || a.paid
		shown, booked := w.shown(a, p.row), w.booking(a)
		first := w.ledger[slices.IndexFunc(w.ledger, func(first *simAttempt) bool { return first.row == a.row })]
		switch {
		case a.row != p.row && !shown.IsZero() && shown.Before(p.bill.onceMore):
			continue
		case !booked.IsZero() && booked.Before(c.began) && a.at.Before(c.decided):
			shown = booked
		case a.at.Before(c.decided), !a.paid && a.row != p.row && (c.decided.IsZero() || !a.isOurs()):
			continue
		case a.isOurs() && a.row != p.row && (first.at.Before(c.decided) || c.sawDoubt && a.row.landed.Before(c.decided)):
			if stop == nil {
				if stop, since = a, first.sync.ended; first.at.After(c.decided) {
					since = c.decided
				}
			}
			continue
		}
		if stop != p || since.IsZero() || !shown.IsZero() && shown.Before(since) {
			stop, since = p, shown
		}
	}
	if !second {
		return nil, since
	}
	return stop, since
}

// excuse gives what kept our server from stopping a payment, or nothing.
func (w *simWorld) excuse(p *simAttempt, since time.Time) string {
	began, call := p.sync.began, p.row.call
	during := func(times []time.Time, from time.Time) bool {
		return slices.ContainsFunc(times, func(at time.Time) bool { return at.After(from) && at.Before(began) })
	}
	switch refused := during(p.bill.refusals, since); {
	case since.IsZero() || since.After(began):
		return simNotShown
	case call.began.After(since) && during(w.blind, call.began) && !call.unwarned && !w.couldAct(call.began, began, p.row):
		return simNotShared
	case call.began.After(since):
		if w.forgotten(p.bill, call.began) {
			return simErased
		}
		return ""
	case p.sync.looked.After(since) && p.sync.looked.After(p.row.landed) && !during(w.blind, since) && (!refused || w.showedPayment(p)):
		return "" // our own sync could have waited
	case refused:
		return simRefused
	case w.couldAct(since, began, p.row):
		return ""
	}
	for _, why := range []string{simNoPassword, simDown} {
		if slices.ContainsFunc(w.hindrances, func(h *simHindrance) bool { return h.why == why && h.until.After(since) && h.from.Before(began) }) {
			return why
		}
	}
	return simNoTime
}

// showedPayment reports whether Hibiscus showed, before an attempt's sync, one that had paid the bill and that the owner had not passed.
func (w *simWorld) showedPayment(p *simAttempt) bool {
	return slices.ContainsFunc(w.payments(p.bill), func(a *simAttempt) bool {
		shown := w.shown(a, p.row)
		return shown.After(p.bill.onceMore) && shown.Before(p.sync.began)
	})
}

// forgotten reports whether a row of the bill's invoice has vanished before a time,
// and the server that knew of it was killed before it could notice.
func (w *simWorld) forgotten(b *simBill, before time.Time) bool {
	for _, same := range w.bills {
		for _, erased := range same.erasures {
			killed := erased.knownTo.absence
			if same.number == b.number && killed != nil && killed.from.Before(before) && !w.couldAct(erased.at, killed.from, nil) {
				return true
			}
		}
	}
	return false
}

// couldAct reports whether nothing hindered our server for long enough at a stretch.
func (w *simWorld) couldAct(from, until time.Time, r *simRow) bool {
	due := until
	if r != nil {
		due = r.Due.Start().Add(-w.ahead - simAboutToBeDue)
	}
	enough := func(end time.Time) bool {
		return end.Sub(from) >= simTimeToNotice || min(end.Sub(from), end.Sub(due)) >= simTimeToAct
	}
	for _, h := range w.hindrances {
		if h.from.After(until) {
			break
		}
		if enough(h.from) {
			return true
		}
		if h.until.After(from) {
			from = h.until
		}
	}
	return enough(until)
}

// owed gives a rule by which the owner is still to be told of a bill.
func (w *simWorld) owed(b *simBill) string {
	payments, surplus, chosen, swapped := w.payments(b), 0, 0, false
	for _, same := range w.bills {
		if same.number == b.number {
			paid := w.payments(same)
			surplus, chosen = surplus+len(paid)-1, chosen+same.extra
			// Of an invoice that is owed twice, a booking that names no order of ours may be for either.
			swapped = swapped || len(paid) > 0 && (w.bare || !paid[0].isOurs()) && !same.promised.After(same.told)
		}
	}
	waits := b.offered.After(b.promised) && len(w.where(func(r *simRow) bool { return r.bill == b })) > 0
	if len(payments) == 0 && surplus < 0 && !swapped && b.promised.After(b.told) && !waits {
		return simPaidOrTold
	}
	if surplus > chosen && len(payments) > 1 && slices.ContainsFunc(payments, (*simAttempt).isOurs) && !slices.Contains(w.toldTwice, b.number) {
		kept := w.where(func(r *simRow) bool { return r.bill.number == b.number && r.Executed && !r.isCopy })
		if len(kept) > 0 || !w.forgotten(b, time.Now()) {
			return simToldTwice
		}
	}
	return ""
}

// atRest reports whether no more money can move, and the owner is owed no word.
func (w *simWorld) atRest() bool {
	return w.pending == 1 && len(w.where((*simRow).sendable)) == 0 && !slices.ContainsFunc(w.bills, func(b *simBill) bool { return w.owed(b) != "" })
}

func (w *simWorld) judge() {
	for _, p := range w.ledger {
		if !p.paid || !p.isOurs() {
			continue
		}
		w.count("payments")
		if stop, since := w.undecided(p); stop != nil {
			excuse := w.excuse(stop, since)
			if excuse != "" {
				w.say("excused, as %s: row %s", excuse, p.row.ID)
				w.count("second payments, excused: " + excuse)
			} else {
				w.fail(simPaidOnce, "row %s paid %s again at %s, and nobody chose that", p.row.ID, p.bill, p.at.In(simBerlin).Format(time.TimeOnly))
			}
		} else if w.payments(p.bill)[0] != p {
			w.count("second payments that someone chose")
		}
	}
	for _, b := range w.bills {
		if w.count("bills"); w.owed(b) != "" {
			w.fail(w.owed(b), "%s was paid %d times, and the owner was not told", b, len(w.payments(b)))
		}
	}
	w.checkDays()
}

// simPanics is a log that fails the run if the product has recovered from a panic.
type simPanics struct {
	zapcore.Core
	w *simWorld
}

func (simPanics) Enabled(level zapcore.Level) bool { return level >= zapcore.ErrorLevel }

func (p simPanics) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	return checked.AddCore(entry, p)
}

func (p simPanics) Write(entry zapcore.Entry, fields []zapcore.Field) error {
	p.w.mu.Lock()
	defer p.w.mu.Unlock()
	p.w.fail(simNoPanic, "%s: %v", entry.Message, fields)
	return nil
}
