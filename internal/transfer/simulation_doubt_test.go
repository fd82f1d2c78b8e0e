package transfer_test

import (
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// checkHeldBack wants no sync of ours to carry an order in doubt, whether or not the bank had paid it.
func (w *world) checkHeldBack(run *modelSync) {
	for _, a := range run.attempts {
		if w.excuseForSending(a) == "" {
			w.fail(heldBack, "our sync of %s sent %s, which was in doubt", run.began.UTC().Format("15:04:05.000000"), a.name())
		}
	}
}

// excuseForSending gives the limit by which a sync carried an order that the bank may have had.
func (w *world) excuseForSending(a *attempt) string {
	c := a.run.by
	if c == nil {
		return "Hibiscus's scheduler sent it again"
	}
	if !a.inSightOf(c) || a.batch && w.unshared[transfer.UncheckedBatches] || slices.Contains(c.unchecked, transfer.UncheckedOldOrders) {
		return "the order was not among those that could be read"
	}
	excuse := "neither the log nor a booking showed the first payment"
	for _, since := range w.doubts(c, a.record, c.sent[postSync][0]) {
		if !w.wasResent(c, a.record, since) {
			return ""
		}
		excuse = "the user passed resend"
	}
	return excuse
}

// inSightOf reports whether the order was there and due when a call looked.
func (r *record) inSightOf(c *call) bool {
	return r.landed.Before(c.began) && (r.Due <= c.day() || r.AtBank)
}

// doubts gives the times of what told a call, before it acted, that the bank may have an order.
func (w *world) doubts(c *call, r *record, acted time.Time) (since []time.Time) {
	for _, earlier := range r.attempts {
		watcher := earlier.run.by
		watched := watcher != nil && watcher.process == c.process && (by(watcher.saw(earlier), acted) || w.couldFollow(earlier, c))
		if earlier.telling != 0 && (by(c.saw(earlier), acted) || watched) {
			since = append(since, earlier.reached)
		}
	}
	for _, p := range w.payments {
		after := p.booking.Date - r.firstDay()
		if by(p.fetched, c.began) && p.fetched.After(r.landed) && r.fits(p.booking) && after >= 0 && after <= 5 &&
			!w.unshared[transfer.UncheckedBookings] && len(w.claimants(p.booking, acted)) == 1 {
			since = append(since, p.fetched)
		}
	}
	return since
}

// saw is when a call first got a page with the row that tells of an attempt.
func (c *call) saw(a *attempt) time.Time {
	for _, page := range c.pages {
		if page.first <= a.telling && a.telling <= page.last {
			return page.at
		}
	}
	return time.Time{}
}

// couldFollow reports whether nothing kept us from following our sync to the row that tells of an attempt.
func (w *world) couldFollow(a *attempt, before *call) bool {
	return w.faultRate == 0 && w.latency < time.Second && a.told.Sub(a.run.began) < 50*time.Minute &&
		a.told.Add(10*time.Second).Before(before.began) && (a.lost.IsZero() || a.lost.Sub(a.told) > 10*time.Second)
}

// wasResent reports whether the user has sent an order again on purpose. The mere replay of that call does not count.
func (w *world) wasResent(c *call, r *record, since time.Time) bool {
	var last *call // that sent it on purpose, before since
	for _, other := range w.calls {
		sent := other.sentAgainAt()
		if other.began.After(c.began) || sent.IsZero() || !slices.Contains(other.request.Resend, r.ref()) {
			continue
		}
		replay := other.replays && last != nil && last.process == other.process && other.began.Sub(last.began) < 9*time.Minute
		if sent.After(since) && !replay {
			return true
		}
		if !replay && other.doubtedBy == other.process {
			last = other
		}
	}
	return false
}

// sentAgainAt is when a call asked for its sync, or left that to one which had begun during its store.
func (c *call) sentAgainAt() time.Time {
	if posts := c.sent[postSync]; len(posts) > 0 {
		return posts[0]
	}
	if stores := c.sent[storeOrder]; len(stores) > 0 && c.sync != nil && c.sync.SyncStatus != synclog.NotStarted {
		return stores[0]
	}
	return time.Time{}
}

// checkTrueDoubt wants a reason for every order that holds up a payment.
func (w *world) checkTrueDoubt(c *call, doubts []transfer.Doubt) {
	for _, doubt := range doubts {
		r, _ := w.named(doubt.ID)
		if r == nil || doubt.ID.Kind == transfer.KindBooking || by(r.executed, c.began) || by(r.removed, c.began) {
			w.require(false, trueDoubt, c, doubt.ID.String()+" is in doubt, and is no unsent order")
			continue
		}
		booked := slices.ContainsFunc(w.bookings, r.fits)
		// The log may not tell whose trouble it was, so any in a sync that ran since will do.
		troubled := slices.ContainsFunc(w.syncs, func(run *modelSync) bool {
			return by(run.began, c.ended) && !by(run.looksIdle, r.made().Add(-day)) && (w.leftDoubt(run) || w.wentUnseen(run, c))
		})
		w.require(booked || troubled, trueDoubt, c, r.name()+" is in doubt for no reason")
		w.reachIf(booked && !troubled, "in doubt by its booking")
		w.reachIf(r.batch, "a batch in doubt")
		if r.Account == savings && c.hasHiddenAccounts() {
			w.reach("a hidden order in doubt")
			w.require(doubt == transfer.Doubt{ID: doubt.ID}, staysHidden, c, "more than the id of a hidden order in doubt")
		}
	}
}

// leftDoubt reports whether a sync broke off, lost the bank's answer, or waited for an approval or a TAN whose end may have gone unseen.
func (w *world) leftDoubt(run *modelSync) bool {
	return run.crashed || slices.ContainsFunc(run.attempts, func(a *attempt) bool {
		return a.leavesDoubt() || !a.reached.IsZero() && (slices.Contains(waitsForOwner, a.fate) || !a.removed.IsZero())
	})
}

// wentUnseen reports whether rows of a sync have left the ring without a call's process having followed it from end to end.
func (w *world) wentUnseen(run *modelSync, c *call) bool {
	next := run.rows[0]
	if run.by != nil && run.by.process == c.process {
		for _, page := range run.by.pages {
			if page.first+3 <= next { // the watch wants three rows of overlap
				next = max(next, page.last+1)
			}
		}
	}
	return next <= run.rows[1] && (w.logged-run.rows[0] >= 200 || next <= w.wiped)
}

// checkBooked wants a booking of its own for each order that is called booked.
func (w *world) checkBooked(c *call, transfers []transfer.Transfer) {
	taken := map[hibiscus.ID]*record{} // by booking
	var assign func(r *record, on hibiscus.Date, tried map[hibiscus.ID]bool) bool
	assign = func(r *record, on hibiscus.Date, tried map[hibiscus.ID]bool) bool {
		for _, p := range w.payments {
			id, latest := p.booking.ID, max(r.firstDay(), hibiscus.DateOf(r.executed))+5
			if !by(p.fetched, c.ended) || tried[id] || !r.fits(p.booking) || p.booking.Date != on || on < r.firstDay() || on > latest {
				continue
			}
			if tried[id] = true; taken[id] == nil || assign(taken[id], on, tried) {
				taken[id] = r
				return true
			}
		}
		return false
	}
	for _, t := range transfers {
		r, _ := w.named(t.ID)
		w.reach("listed as " + string(t.Status))
		if t.Status == transfer.Booked {
			w.require(!w.unshared[transfer.UncheckedBookings] && assign(r, t.BookedOn, map[hibiscus.ID]bool{}), trueBooked, c, r.name()+" is called booked without a booking of its own")
			w.reachIf(r.paid.IsZero(), "booked, excused: an equal payment's booking carries nothing to tell them apart")
		} else {
			w.require(t.BookedOn == 0, trueBooked, c, "booked_on without the status")
			w.reachIf(t.Status == transfer.Sent && r.paid.IsZero(), "listed as sent, and unpaid")
		}
	}
}
