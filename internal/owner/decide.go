package owner

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// staleQuery has a page say that the tap which led to it did nothing.
const staleQuery = "stale"

var noTick = refusal{http.StatusBadRequest, phrase("form.no_tick"), phrase("form.no_tick_why")}

// decide takes every form about payments. "shown" names the form's orders, "bill"
// the ticked ones, and "due" what else a sync would send.
func decide(v *visit) {
	form := v.r.PostForm
	switch decision := strings.Join(form["decision"], " "); {
	case form.Has("tick") || form.Has("untick"):
		v.tick()
	case form.Has("take_back"):
		v.Desk.TakeBack(form.Get("take_back"), v.Owner)
		v.redirect(v.path)
	case form.Has("reject"):
		v.submit(approval.Reject, form["reject"])
	case decision == "approve" && !form.Has("due") && !form.Has("bill"):
		v.submit(approval.Send, v.usualChoice())
	case decision == "approve" && !form.Has("bill"):
		v.refuse(noTick)
	case decision == "approve":
		v.submit(approval.Send, form["bill"])
	case decision == "reject" && !form.Has("shown"):
		v.submit(approval.Reject, v.usualChoice())
	case decision == "seen":
		v.dismiss()
	case slices.Contains([]approval.Kind{approval.Send, approval.Reject, approval.Delete, approval.Change, approval.Refresh}, approval.Kind(decision)):
		v.submit(approval.Kind(decision), form["shown"])
	default:
		v.refuse(noDecision)
	}
}

// usualChoice is that of a form with only token and decision, as a script posts it: the link's new bills that are ticked.
func (v *visit) usualChoice() (values []string) {
	now := v.recent()
	for _, r := range v.rows(now, now.Orders) {
		if r.Status == orders.AwaitingApproval && slices.Contains(v.namedBills(), r.Marker.Random) {
			if c := v.waitingCard(now, r); len(c.Pledges) == 0 && v.Desk.Ticks.Has(transfer.Release(c.Release), true) {
				values = append(values, c.Release.String())
			}
		}
	}
	return values
}

// shown gives the orders that a form names, and says false unless all are still as they were shown.
// The service checks that again, so any reading that agrees will do.
func (v *visit) shown(releases []transfer.Release) (found []*orders.Order, ok bool) {
	for _, look := range []func() present{v.lastSeen, v.recent} {
		now := look()
		found = nil
		for _, r := range releases {
			i := slices.IndexFunc(now.Orders, func(o *orders.Order) bool { return o.AttemptRef() == r.Ref && o.Version() == r.Version })
			if i >= 0 && !slices.Contains(found, now.Orders[i]) && !v.row(now, now.Orders[i]).Acting {
				found = append(found, now.Orders[i])
			}
		}
		if len(found) == len(releases) {
			return found, true
		}
	}
	return nil, false
}

// submit hands a decision to the Desk, once it is confirmed.
func (v *visit) submit(kind approval.Kind, values []string) {
	releases, ok := readReleases(values)
	announced, okDue := readRefs(v.r.PostForm.Get("due"))
	switch dated := v.r.PostForm.Has("date"); {
	case !ok || !okDue, dated && len(releases) != 1, kind == approval.Refresh && len(releases) > 0,
		(kind == approval.Change) != v.r.PostForm.Has("amount"), kind == approval.Change && !dated:
		v.refuse(noDecision)
		return
	case dated && !v.readTerms(&releases[0]):
		return
	}
	d := approval.Decision{Kind: kind, Owner: v.Owner, Releases: releases, Announced: announced}
	d.Orders, ok = v.shown(releases)
	allWait := !slices.ContainsFunc(d.Orders, func(o *orders.Order) bool { return !o.Asked })
	if !ok || len(releases) == 0 && kind != approval.Refresh || kind == approval.Reject && !allWait {
		v.redirect(v.path + "?" + staleQuery)
		return
	}
	if kind == approval.Send {
		v.keepTicks(d)
	}
	harmless := kind == approval.Reject || kind == approval.Refresh && len(announced) == 0
	if !harmless && !v.confirmed(fmt.Sprintf("%s %+v due %v", kind, releases, announced), inWords(d)) {
		return
	}
	switch {
	case !v.Desk.Add(d) && kind != approval.Refresh:
		v.redirect(v.path + "?" + staleQuery)
	case kind == approval.Change:
		v.redirect(orders.ListPage(d.Orders))
	default:
		v.redirect(v.path)
	}
}

// keepTicks notes the ticks as they were at an approval, so that a bill that was passed over stays unticked.
func (v *visit) keepTicks(d approval.Decision) {
	shown, _ := readReleases(v.r.PostForm["shown"]) // what cannot be read was not shown
	for _, r := range shown {
		v.Desk.Ticks.Set(r, slices.Contains(d.Releases, r))
	}
}

// tick notes one tick, for live.js or for a browser without scripts.
func (v *visit) tick() {
	form := v.r.PostForm
	releases, ok := readReleases(slices.Concat(form["tick"], form["untick"]))
	if !ok || len(releases) != 1 {
		v.refuse(noDecision)
		return
	}
	if v.Desk.Ticks.Set(releases[0], form.Has("tick")); v.polls() {
		v.w.WriteHeader(http.StatusNoContent)
		return
	}
	v.redirect(v.path + "#bill-" + releases[0].Ref.String())
}

// dismiss is "I have seen it".
func (v *visit) dismiss() {
	releases, _ := readReleases(v.r.PostForm["shown"])
	found, ok := v.shown(releases)
	if !ok || len(found) != 1 {
		v.redirect(v.path + "?" + staleQuery)
		return
	}
	v.Desk.Service.Dismiss(found[0])
	v.redirect("")
}

// inWords says all that a decision does, for the owner to confirm.
func inWords(d approval.Decision) (what lang.Text) {
	var sum sepa.Amount
	var names []string
	for _, o := range d.Orders {
		sum, names = sum+o.Amount, append(names, o.Name)
	}
	euros, payees := inBoth(Lang.Euros, sum), strings.Join(names, "; ")
	switch {
	case d.Kind == approval.Refresh:
		what = phrase("confirm.refresh")
	case d.Kind == approval.Change:
		what = phrase("confirm.change", payees, inBoth(Lang.Euros, d.Releases[0].Amount), inBoth(Lang.Day, d.Releases[0].Date))
	case d.Kind == approval.Delete && d.Orders[0].Status == orders.InDoubt:
		what = phrase("confirm.close", euros, payees)
	case d.Kind == approval.Delete:
		what = phrase("confirm.delete", euros, payees)
	case d.Releases[0].Date != 0:
		what = phrase("confirm.pay_on", euros, payees, inBoth(Lang.Day, d.Releases[0].Date))
	default:
		what = phrase("confirm.pay", euros, payees)
	}
	if d.Kind != approval.Send && d.Kind != approval.Refresh {
		return what
	}
	if slices.ContainsFunc(d.Releases, func(r transfer.Release) bool { return !r.Again.IsZero() }) {
		what = lang.Join(what, phrase("confirm.again"))
	}
	if slices.ContainsFunc(d.Orders, func(o *orders.Order) bool { return o.Status == orders.InDoubt || o.Closed }) {
		what = lang.Join(what, phrase("confirm.in_doubt"))
	}
	if len(d.Announced) > 0 {
		what = lang.Join(what, phrase("confirm.also", len(d.Announced)))
	}
	return what
}
