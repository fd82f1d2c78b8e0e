package bills_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

var (
	firstSeed = flag.Uint64("bills.seed", 0, "the first seed of TestQuality")
	worlds    = flag.Uint64("bills.worlds", 12, "how many households and firms TestQuality generates")
	explain   = flag.Bool("bills.explain", false, "print each bill that TestQuality judges wrongly")
)

// askedOnPurpose are the honest bills that the rules are meant to stop.
var askedOnPurpose = []string{"changed IBAN", "instalment", "rest of a discount"}

const ordinary = "honest, and not meant to be stopped"

type tally struct{ all, stopped, noted int }

func (t tally) share() float64 { return 100 * float64(t.stopped) / float64(t.all) }

// verdict gives what stops the nth bill of a call, or "".
func verdict(past *bills.Past, call []bills.Payment, n int) string {
	for _, earlier := range call[:n] {
		if _, same := past.SameInCall(earlier, call[n]); same {
			return "its call"
		}
	}
	if matches := past.Duplicates(call[n], call...); matches != nil {
		p := past.Payments[matches[0].Index]
		return fmt.Sprintf("rule %d: %s %s %q %q", matches[0].Rule, p.Date, p.Amount, p.Purpose, p.Reference)
	}
	if _, stops := past.ChangedIBAN(call[n]); stops {
		return "a changed IBAN"
	}
	return ""
}

// TestQuality pays every honest bill in the end and no repeated one, as an owner would who is asked.
func TestQuality(t *testing.T) {
	tallies := map[string]tally{}
	for seed := *firstSeed; seed < *firstSeed+*worlds; seed++ {
		past := &bills.Past{DuplicateDays: 3}
		for _, e := range generate(seed) {
			if past.Today = e.day; e.booking != nil {
				past.Payments = append(past.Payments, bills.OfBooking(*e.booking))
			}
			past.Payments = slices.DeleteFunc(past.Payments, func(p bills.Payment) bool { return p.Booked && p.Date < e.day-bills.HistoryDays })
			var call, paid []bills.Payment
			for _, bill := range e.call {
				bill.Due = e.day
				call = append(call, bills.OfOrder(bill.Order))
			}
			for n, bill := range e.call {
				group, why := "honest", verdict(past, call, n)
				if bill.repeated {
					group = map[bool]string{true: "repeated", false: "repeated, with nothing to show it"}[bill.shown]
				} else {
					paid = append(paid, call[n])
					paid[len(paid)-1].Paid = true
				}
				keys := []string{group, group + ": " + bill.kind}
				if !bill.repeated && !slices.Contains(askedOnPurpose, bill.kind) {
					keys = append(keys, ordinary)
				}
				for _, key := range keys {
					count := tallies[key]
					if count.all++; why != "" {
						count.stopped++
					} else if bill.repeated && slices.ContainsFunc(past.Notes(call[n]), func(n bills.Note) bool { return n.Code == bills.PaidBefore }) {
						count.noted++
					}
					tallies[key] = count
				}
				if *explain && (why != "" && !bill.repeated || why == "" && bill.shown) {
					t.Logf("seed %d, %s %s: %s %s %s %q %q; %s", seed, group, bill.kind, bill.Name, e.day, bill.Amount, bill.Purpose, bill.EndToEndID, why)
				}
			}
			past.Payments = append(past.Payments, paid...)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(tallies)) {
		count := tallies[key]
		t.Logf("%-56s %6d of %6d stopped (%6.2f%%), %d more noted", key, count.stopped, count.all, count.share(), count.noted)
	}
	honest := tallies["honest"]
	if *worlds < 500 { // a few worlds say little of the rare kinds
		honest = tallies[ordinary]
	}
	if repeated := tallies["repeated"]; repeated.all == 0 || repeated.share() < 99 || honest.share() > 1 {
		t.Errorf("%.2f%% of repeated bills and %.2f%% of honest ones are stopped, want at least 99%% and at most 1%%", repeated.share(), honest.share())
	}
}
