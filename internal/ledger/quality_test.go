package ledger

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

var (
	firstSeed  = flag.Uint64("first-seed", 0, "of the generated households")
	households = flag.Uint64("households", 40, "how many to generate")
	showFaults = flag.Bool("faults", false, "log each series that was missed or made up")
)

// rate counts how often something was right.
type rate struct{ right, all int }

func (r *rate) add(right bool) {
	r.all++
	count(&r.right, right)
}

func (r rate) value() float64 { return float64(r.right) / float64(r.all) }
func (r rate) String() string { return fmt.Sprintf("%.3f (%d of %d)", r.value(), r.right, r.all) }

// is reports whether a listed series is this contract: its account, payee, interval
// and last booking, and at least four fifths of its bookings. Half of one is wrong.
func (c contract) is(s Series) bool {
	return len(c.dates) > 0 && s.Account.String() == c.account && s.Interval == c.interval &&
		(c.name == "" || strings.EqualFold(s.Counterparty, c.name) || s.Purpose == c.name) &&
		s.LastDate == hibiscus.DateOf(c.dates[len(c.dates)-1]) && 5*max(s.Count-len(c.dates), len(c.dates)-s.Count) <= len(c.dates)
}

// mustBeFound is any contract with three bookings, or with two that are half a year or more apart.
func (c contract) mustBeFound() bool {
	return len(c.dates) >= 3 || len(c.dates) == 2 && strings.HasSuffix(c.interval, "yearly")
}

func TestSeriesOfGeneratedHouseholds(t *testing.T) {
	t.Parallel()
	l, sim := open(t)
	var precision, recall, active, price, nextDate rate
	recallBy, bookings, largest := map[string]*rate{}, 0, 0
	for _, name := range intervalNames {
		recallBy[name] = new(rate)
	}
	for seed := *firstSeed; seed < *firstSeed+*households; seed++ {
		h := newHousehold(seed)
		accounts := []simulator.Account{sim.Accounts()[0], sim.Accounts()[1], simulator.CardAccount()}
		for i := range accounts {
			accounts[i].BalanceDate = h.today
		}
		sim.SetAccounts(accounts)
		sim.SetTransactions(h.bookings)
		l.Today = hibiscus.DateOf(h.today)
		result := must(l.Recurring(t.Context(), 0, 0))
		bookings, largest = bookings+len(h.bookings), max(largest, len(asJSON(result)))

		unmatched := result.Recurring
		for _, c := range h.contracts {
			i := slices.IndexFunc(unmatched, func(s Series) bool { return c.is(s) && int64(s.Amount) == c.cents })
			if i < 0 {
				i = slices.IndexFunc(unmatched, c.is)
			}
			if c.mustBeFound() {
				recall.add(i >= 0)
				recallBy[c.interval].add(i >= 0)
			}
			if i < 0 {
				if *showFaults && c.mustBeFound() {
					t.Logf("seed %d misses %s %s, %d up to %s", seed, c.story, c.interval, len(c.dates), hibiscus.DateOf(c.dates[len(c.dates)-1]))
				}
				continue
			}
			s := unmatched[i]
			unmatched = slices.Delete(unmatched, i, i+1)
			precision.add(true)
			active.add(s.Active == !c.next.IsZero())
			if c.cents != 0 {
				price.add(int64(s.Amount) == c.cents)
			}
			if s.Active && !c.next.IsZero() {
				nextDate.add(abs(s.NextDate-hibiscus.DateOf(c.next)) <= 3)
			}
		}
		for _, s := range unmatched {
			if precision.add(false); *showFaults {
				t.Logf("seed %d makes up %s %q, bank %d: %s %s, %d up to %s", seed, s.Counterparty, s.Purpose, h.bank, s.Interval, s.Amount, s.Count, s.LastDate)
			}
		}
	}
	t.Logf("%d bookings; largest result %d bytes\nprecision %v\nrecall %v %v\nactive %v\nprice %v\nnext date within 3 days %v",
		bookings, largest, precision, recall, recallBy, active, price, nextDate)
	if min(precision.value(), recall.value(), active.value(), price.value()) < 0.95 || nextDate.value() < 0.9 {
		t.Error("a figure is too low")
	}
}
