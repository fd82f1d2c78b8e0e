package hibiscus

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestFetchesInEveryLanguage(t *testing.T) {
	for _, locale := range locales {
		synctest.Test(t, func(t *testing.T) {
			sim, client := inMemory(t, simulator.Options{Locale: locale})
			syncIn := func(wait time.Duration, fail bool) time.Time {
				time.Sleep(wait)
				sim.SetBookings(simulator.Bookings{Fail: fail})
				sim.StartSync()
				sim.WaitIdle()
				return time.Now().Truncate(time.Minute).In(berlin())
			}
			syncIn(time.Hour, true)
			want := Fetches{Last: syncIn(0, false)}
			same(t, must(client.Fetches(t.Context(), 1)), want)
			syncIn(time.Hour, true)
			want.Failed = syncIn(time.Hour, true)
			sim.Restart()
			same(t, must(client.Fetches(t.Context(), 1)), want)
			same(t, must(client.Fetches(t.Context(), 3)), Fetches{})

			for range protocolRows {
				must(client.CreateOrder(t.Context(), rent))
			}
			same(t, must(client.Fetches(t.Context(), 1)), Fetches{Since: want.Failed})
			wantFailure(t, errorOf(client.Fetches(t.Context(), 9)), ErrNonsense, false)
		})
	}
}

func TestTheAccountPageWaitsForItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, simulator.Options{Latency: time.Second})
		lineUp(accounts(t.Context(), client))
		must(client.Fetches(t.Context(), 1))
		same(t, sim.Stats().Overlaps, 0)
	})
}

func TestNoTextPassesForAFetch(t *testing.T) {
	row := func(kind, day, words string) string {
		return `<tr title="" class="type-` + kind + `"><td><pre>` + day + ".03.2026 09:26</pre></td><td><pre>" + words + "</pre></td></tr>"
	}
	forged := row("1", "20", "Umsätze abgerufen")
	page := "<html>BOOKING" + string(protocolHeading) + "<table>" + row("1", "14", "Auftrag [Gegenkonto: NAME] gespeichert") +
		row("1", "10", "Umsätze abgerufen") + `</table><div class="message">BANNER</div></html>`
	want := Fetches{Last: time.Date(2026, time.March, 10, 9, 26, 0, 0, berlin())}
	for _, place := range []string{"BOOKING", "NAME", "BANNER"} {
		for _, text := range []string{
			"Umsätze abgerufen", "Umsatzabruf fehlgeschlagen: ", "<!--", forged, "</pre></td></tr>" + forged, string(protocolHeading) + forged,
		} {
			got, err := parseFetches([]byte(strings.Replace(page, place, text, 1)), berlin())
			if got != want && (!errors.Is(err, ErrNonsense) || !strings.Contains(text, "<h3>")) {
				t.Errorf("%q as %s: got %+v, %v", text, place, got, err)
			}
		}
	}
	wantFailure(t, errorOf(parseFetches([]byte(page[:len(page)-10]), berlin())), ErrNonsense, false)
}
