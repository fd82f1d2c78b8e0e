package transfer_test

import (
	"flag"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"testing/synctest"
)

var (
	simRuns  = flag.Int("sim.runs", 50, "how many seeds TestSimulation runs")
	simFirst = flag.Int("sim.first", 1, "its first seed; with -sim.runs=1 -v that run is told step by step")
	simUntil = flag.String("sim.until", "", "a rule at whose first breach it stops")
)

// simMustCount is what a long series has to get to, or its rules would hold for nothing.
var simMustCount = []string{
	"answer: stored", "answer: unclear", "answer: duplicate", "answer: changed", "answer: forbidden", "answer: approval_required",
	"orders held", "second payments that someone chose",
	"second payments, excused: " + simDown, "second payments, excused: " + simNoTime, "second payments, excused: " + simNotShown,
}

func TestSimulation(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1000)) // a run keeps little, and would spend a third of its time collecting
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))    // with more, a seed replays less often
	counts, failures := map[string]int{}, 0
	for seed := *simFirst; seed < *simFirst+*simRuns; seed++ {
		w := simulate(t, seed)
		for what, n := range w.counts {
			counts[what] += n
		}
		counts["seeds"]++
		if *simRuns == 1 || w.rule != "" && failures == 0 {
			t.Log("\n" + w.story())
		}
		if w.rule == "" {
			continue
		}
		failures++
		t.Errorf("seed %d breaks %s: %s\nreplay: go test ./internal/transfer -run 'TestSimulation$' -sim.runs=1 -sim.first=%[1]d", seed, w.rule, w.breach)
		if w.rule == *simUntil {
			return
		}
	}
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%8d %s", counts[what], what)
	}
	for _, what := range simMustCount {
		if *simRuns >= 1000 && counts[what] == 0 {
			t.Errorf("no run came to %q", what)
		}
	}
}

// Where the product wakes two goroutines at once, Go's scheduler has a say. So a few seeds may tell two stories.
func TestASeedReplaysItsRun(t *testing.T) {
	const seeds = 10
	differ := 0
	for seed := range seeds {
		first, again := simulate(t, seed).trace, simulate(t, seed).trace
		if !slices.EqualFunc(first, again, func(a, b simEvent) bool { return a.at.Equal(b.at) && a.format == b.format }) {
			differ++
		}
	}
	if differ > seeds/2 {
		t.Errorf("%d of %d seeds told two stories", differ, seeds)
	}
}

func simulate(t *testing.T, seed int) (w *simWorld) {
	synctest.Test(t, func(*testing.T) {
		w = newSimWorld(seed)
		w.run()
	})
	return w
}

func TestStoriesThatAreTooRareForAShortSeries(t *testing.T) {
	for story, seed := range map[string]int{
		"Hibiscus refuses the held copy for a minute":           46477,
		"a repeat is never booked, and the first order is gone": 75273,
		"our sync finds a failed order, and no time to hold it": 85039,
	} {
		if w := simulate(t, seed); w.rule != "" {
			t.Errorf("%s: %s", story, w.breach)
		}
	}
}
