package approval

import (
	"maps"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// ticksLast is longer than any bill waits.
const ticksLast = 100 * 24 * time.Hour

// Ticks is which waiting bills the owners have ticked or unticked. It belongs to no page, session or device.
type Ticks struct {
	mu      sync.Mutex
	choices map[orders.Ref]choice
}

type choice struct {
	// ticked is the release as it was shown, or zero.
	ticked transfer.Release
	// corrector is the newest bill that was seen to correct it.
	corrector orders.Ref
	at        time.Time
}

// Set notes a choice.
func (t *Ticks) Set(release transfer.Release, ticked bool) {
	t.change(release.Ref, func(c *choice) {
		if c.ticked = (transfer.Release{}); ticked {
			c.ticked = release
		}
	})
}

// Corrected unticks a bill, once for each newer one that seems to replace it.
func (t *Ticks) Corrected(bill, by orders.Ref) {
	t.change(bill, func(c *choice) {
		if c.corrector != by {
			*c = choice{corrector: by}
		}
	})
}

func (t *Ticks) change(bill orders.Ref, step func(*choice)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.choices == nil {
		t.choices = map[orders.Ref]choice{}
	}
	maps.DeleteFunc(t.choices, func(_ orders.Ref, c choice) bool { return time.Since(c.at) > ticksLast })
	c := t.choices[bill]
	step(&c)
	c.at = time.Now()
	t.choices[bill] = c
}

// Has gives the owners' choice, or else usual. A tick holds only for what was shown beside it.
func (t *Ticks) Has(release transfer.Release, usual bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if c, chosen := t.choices[release.Ref]; chosen {
		return c.ticked == release
	}
	return usual
}
