package owner

import (
	"sync"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestTenPagesCostNoMoreThanOne(t *testing.T) {
	run(t, "in lists of orders", func(t *testing.T, g *rig) {
		link := g.ask(bill(80_00))
		cost := func(pages int) int {
			g.sim.ResetStats()
			var open sync.WaitGroup
			for range pages {
				open.Go(func() { g.get(link, "Hibiscus-Live", "1").headline("Approve this bill?") })
			}
			open.Wait()
			return len(g.sim.Calls(simulator.FindAccounts))
		}
		if one, ten := cost(1), cost(10); one == 0 || ten > one {
			t.Errorf("one page took %d readings, and ten %d", one, ten)
		}
	})
}
