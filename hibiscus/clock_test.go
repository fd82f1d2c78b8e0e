package hibiscus

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestTheClockAndTheStartOfAHibiscusThatIsAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // at 01:00
		sim, client := inMemory(t, simulator.Options{})
		sim.SetClockAhead(2 * time.Minute)
		sim.Restart()
		start := time.Now().Add(2 * time.Minute).In(berlin())
		for _, wait := range []time.Duration{59 * time.Second, 22*time.Hour + 58*time.Minute, 180 * 24 * time.Hour} {
			time.Sleep(wait)
			same(t, must(client.Started(t.Context())), start)
			page, now := must(client.Status(t.Context())), time.Now().Add(2*time.Minute)
			same(t, []any{page.Now, page.Today()}, []any{now.In(berlin()), DateOf(now)})
			if until := page.NextSync.Sub(now); until <= 0 || until > 3*time.Hour || page.SchedulerStopped {
				t.Errorf("the next sync is in %v, stopped %v", until, page.SchedulerStopped)
			}
		}
		sim.SetScheduler(false)
		page := must(client.Status(t.Context()))
		same(t, []any{page.NextSync, page.SchedulerStopped}, []any{time.Time{}, true})
	})
}

func TestStartedFindsHibiscussZone(t *testing.T) {
	for onClock, today := range map[string]string{
		"12.07.2026 20:00:10": "2026-07-14", // UTC
		"12.07.2026 22:00:10": "2026-07-15", // Berlin
		"13.07.2026 01:45:10": "2026-07-15", // Kathmandu
	} {
		client := servedBy(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Date", "Tue, 14 Jul 2026 23:08:00 GMT")
			if r.URL.Path == pagePath {
				_, _ = io.WriteString(w, pageOf("", "", "", ""))
				return
			}
			_, _ = fmt.Fprintf(w, `{"started": %q, "uptime": "2 Tag(e), 3:07 h"}`, onClock)
		})
		same(t, must(client.Started(t.Context())).UTC(), time.Date(2026, time.July, 12, 20, 0, 10, 0, time.UTC))
		same(t, must(client.Status(t.Context())).Today(), day(today))
	}
	for _, body := range []string{"{}", `{"started": "12.07.2026 20:00:10"}`, `{"uptime": "0:00 h"}`} {
		wantFailure(t, errorOf(answering(t, body).Started(t.Context())), ErrNonsense, false)
	}
}
