package transfer_test

import (
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const usualRuns = 500

var (
	runs      = flag.Int("sim.runs", usualRuns, "how many seeds TestSimulation runs")
	firstSeed = flag.Int("sim.seed", 1, "its first seed; with -sim.runs=1 that run is told step by step")
	until     = flag.String("sim.until", "", "an invariant at whose first breach it stops")
)

// mustReach is what the runs have to get to, or their invariants would hold for nothing.
var mustReach = []string{
	"pay stored", "pay unclear", "pay unclear but found", "pay invalid", "pay refused", "pay forbidden",
	"pay duplicate", "pay busy", "pay sync_running", "pay unreachable", "pay approval_required",
	"pay completed", "pay failed", "pay unknown",
	"order sent", "order scheduled", "order pending", "order unknown", "order pending but paid",
	"duplicate unclear", "duplicate hidden", "duplicate without its date", "duplicate after a restart", "duplicate after midnight",
	"repeat_of paid", "repeat_of replayed", "cancelled before the store", "left after the store", "call over 35 s",
	"limit accounts", "limit payees", "limit max_transfer", "limit max_daily",
	"owner approved", "owner approved after rejecting", "owner double-clicked",
	"delete done", "delete denied", "delete unclear", "delete during a sync",
	"sync completed", "sync failed", "sync unknown", "sync busy", "sync sync_running", "sync order_in_doubt",

	"pay order_in_doubt", "pay not_tried", "pay changed", "check would_pay", "check duplicate",
	"duplicate of a batch", "duplicate of a booking", "duplicate by reference, with a fee", "duplicate by purpose", "duplicate within a call",
	"duplicate of an order deleted in doubt",
	"several in one sync", "several cut off midway",
	"resend paid", "a replayed resend held back", "in doubt by its booking", "a batch in doubt", "a hidden order in doubt", "a refused order deleted under max_daily",
	"listed as booked", "listed as in_doubt", "listed as sent, and unpaid",
	"cause line_dropped", "cause payee_check", "cause payee_mismatch", "cause bank_refused", "cause wrong_pin", "cause tan",
	"cause app_approval", "cause over_limit", "cause left_out", "cause blocked",
	"owner unticked a bill", "an approval waited its turn", "owner took an approval back", "a request withdrawn",
	"owner paid again", "owner deleted", "owner sent again",
}

func TestSimulation(t *testing.T) {
	var (
		mu      sync.Mutex
		done    int
		reached = map[string]int{}
		broken  = map[invariant]map[int]string{} // by seed
	)
	t.Run("seeds", func(t *testing.T) {
		shards := runtime.GOMAXPROCS(0)
		for shard := range shards {
			t.Run(fmt.Sprint(shard), func(t *testing.T) {
				t.Parallel()
				for seed := *firstSeed + shard; seed < *firstSeed+*runs; seed += shards {
					w := simulate(t, seed, *runs == 1)
					mu.Lock()
					for outcome := range w.reached {
						reached[outcome]++
					}
					for rule, how := range w.broken {
						if broken[rule] == nil {
							broken[rule] = map[int]string{}
						}
						broken[rule][seed] = how
					}
					found := broken[invariant(*until)] != nil
					done++
					mu.Unlock()
					if *runs == 1 {
						t.Log("\n" + w.story.String())
					}
					if found {
						return
					}
				}
			})
		}
	})

	for _, rule := range slices.Sorted(maps.Keys(broken)) {
		seeds := slices.Sorted(maps.Keys(broken[rule]))
		seed := seeds[0]
		for _, other := range seeds[1:min(len(seeds), 8)] {
			t.Logf("seed %d: %s", other, broken[rule][other])
		}
		t.Errorf("invariant %s is broken in %d of %d runs, first by seed %d: %s\nreplay: go test ./internal/transfer -run 'TestSimulation$' -v -sim.runs=1 -sim.seed=%[4]d",
			rule, len(broken[rule]), done, seed, broken[rule][seed])
	}
	for _, outcome := range slices.Sorted(maps.Keys(reached)) {
		if testing.Verbose() {
			t.Logf("%7d runs reached: %s", reached[outcome], outcome)
		}
	}
	for _, outcome := range mustReach {
		if done >= usualRuns && reached[outcome] == 0 {
			t.Errorf("no run reached %q", outcome)
		}
	}
}

func TestASeedReplaysItsRun(t *testing.T) {
	stories := map[string]bool{}
	seeds := *runs / 20
	for seed := range seeds {
		first, again := simulate(t, seed, true).story.String(), simulate(t, seed, true).story.String()
		if first != again {
			at := 0
			for at < min(len(first), len(again)) && first[at] == again[at] {
				at++
			}
			at = max(0, at-600)
			t.Fatalf("seed %d told two stories:\n%.900s\nand\n%.900s", seed, first[at:], again[at:])
		}
		stories[first] = true
	}
	if len(stories) != seeds {
		t.Errorf("%d seeds told only %d stories", seeds, len(stories))
	}
}

func simulate(t *testing.T, seed int, told bool) (w *world) {
	synctest.Test(t, func(*testing.T) {
		w = newWorld(seed)
		if told {
			w.story = new(strings.Builder)
		}
		w.run(w.begin)
		w.run(w.settle)
		for _, in := range w.processes {
			in.service.Close()
		}
		time.Sleep(time.Hour) // an approval gives up its wait
		w.judge()
	})
	return w
}
