package orders

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

// waitingForTAN is a Hibiscus whose sync never ends, and logs nothing more.
type waitingForTAN struct {
	Hibiscus
	looks atomic.Int64
}

func (*waitingForTAN) Started(context.Context) (time.Time, error) { return time.Time{}, nil }

func (h *waitingForTAN) Status(context.Context) (*hibiscus.Page, error) {
	h.looks.Add(1)
	return &hibiscus.Page{Running: true, Log: []hibiscus.LogRow{{Source: "HBCICallbackServer", Message: "sending TAN message (decoupled: false)"}}}, nil
}

func TestASyncThatWaitsForEverIsNotPolledFaster(t *testing.T) {
	for name, begin := range map[string]func(context.Context, *Watcher, Hibiscus){
		"the watcher": func(ctx context.Context, w *Watcher, h Hibiscus) {
			w.Attach(ctx, Station{Hibiscus: h, Trail: audit.NewTrail(zap.NewNop(), func(audit.Record) {})})
		},
		"an approval that waits for its turn": func(ctx context.Context, w *Watcher, h Hibiscus) { go w.AwaitIdle(ctx, h) },
	} {
		synctest.Test(t, func(t *testing.T) {
			w, h := new(Watcher), new(waitingForTAN)
			defer w.Close()
			begin(t.Context(), w, h)
			looksIn := func(long time.Duration) int64 {
				h.looks.Store(0)
				time.Sleep(long)
				synctest.Wait()
				return h.looks.Load()
			}
			looksIn(time.Minute)
			if looks := looksIn(2 * time.Minute); looks != 60 {
				t.Errorf("%s looks %d times in the two minutes in which an approval in the app ends, want 60", name, looks)
			}
			looksIn(10 * time.Minute)
			if looks := looksIn(time.Hour); looks != 360 {
				t.Errorf("%s looks %d times in a quiet hour, want 360", name, looks)
			}
		})
	}
}
