package hibiscus

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	runningNote = `<div class="note"><b>Synchronisierung läuft...</b></div>`
	stamp       = "14.03.2026 09:26:53"
)

// pageOf writes a status page in UTF-8. Like Hibiscus, it escapes neither jobs nor banner.
func pageOf(jobs, status, rows, banner string) string {
	list := "<h2>Keine anstehenden HBCI-Aufträge</h2>"
	if jobs != "" {
		list = "<h2>Anstehende HBCI-Aufträge</h2><table>" + jobs + "</table>"
	}
	return "<html><body><table><tr><td>" + list + "</td><td><h2>Status</h2>" + status + "</td></tr></table>" +
		"<h2>System-Log</h2><table><tr><th>Datum</th></tr>" + rows + "</table>" +
		`<div class="message"><span>` + banner + "</span></div></body></html>"
}

func jobOf(purpose string) string {
	return "<tr><td><b>Giro: (" + purpose + ") 1,00 EUR an Anna (" + sepa.IBAN(simulator.AnnaIBAN).Grouped() + ") überweisen</b></td></tr>"
}

func rowOf(level, message string) string {
	return `<tr title="" class="` + level + `"> <td>` + stamp + "</td>\n<td><pre>Sync</pre></td><td><pre>" + message + "</pre></td></tr>"
}

func parse(page string) (*Page, error) { return parsePage([]byte(page), time.Time{}, berlin()) }

func TestParsePageAsSentAndAsAProxyMayRewriteIt(t *testing.T) {
	page := pageOf(jobOf("Öl")+jobOf("Gas"), runningNote,
		rowOf("ERROR", "Gr&#252;&#223;e &lt;/td&gt; &amp;amp; &apos;&#55356;&#57192;&apos;\n\tat Job")+rowOf("INFO", "")+rowOf("INFO", ""), "")
	want := &Page{Running: true, ListsJobs: true, Payees: []sepa.IBAN{simulator.AnnaIBAN, simulator.AnnaIBAN}, Log: []LogRow{
		{"ERROR", stamp, "Sync", "Grüße </td> &amp; '🍨'\n\tat Job"}, {"INFO", stamp, "Sync", ""}, {"INFO", stamp, "Sync", ""},
	}}
	for _, body := range []string{
		page,
		must(charmap.ISO8859_1.NewEncoder().String(page)),
		strings.NewReplacer("ä", "&auml;", "</tr>", "").Replace(page),
	} {
		if got, err := parse(body); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestAnEmptyListOfJobsIsAList(t *testing.T) {
	page := pageOf("", "", "", "")
	if got := must(parse(page)); !reflect.DeepEqual(got, &Page{ListsJobs: true}) {
		t.Errorf("got %+v", got)
	}
	if must(parse(strings.Replace(page, "Keine anstehenden", "Andere", 1))).ListsJobs {
		t.Error("a page without the heading lists jobs")
	}
}

func TestOnlyTheStatusBoxTellsThatASyncRuns(t *testing.T) {
	const words = "Synchronisierung läuft..."
	if must(parse(pageOf(jobOf(words), "Synchronisierung läuft bereits", rowOf("INFO", words), words))).Running {
		t.Error("the words count outside the status box")
	}
	if !must(parse(strings.Replace(pageOf("", runningNote, "", ""), "<h2>Status</h2>", "", 1))).Running {
		t.Error("a status box without its heading hides a sync")
	}
}

func TestAJobHasOnePayee(t *testing.T) {
	for _, job := range []string{
		jobOf(simulator.LandlordIBAN),
		strings.Replace(jobOf(""), "Anna", "Anna ("+simulator.LandlordIBAN+")", 1),
		strings.Replace(jobOf(""), "überweisen", "überweisen (Echtzeitüberweisung)", 1),
		strings.Replace(jobOf(""), " überweisen", "", 1), // as in English
	} {
		if got := must(parse(pageOf(job, "", "", ""))).Payees; !slices.Equal(got, []sepa.IBAN{simulator.AnnaIBAN}) {
			t.Errorf("%q: got %q", job, got)
		}
	}
}

func TestParsePageRefusesWhatItCannotReadWhole(t *testing.T) {
	page := pageOf("", "", rowOf("INFO", "a")+rowOf("ERROR", "b"), "")
	broken := []string{
		strings.Replace(page, "ERROR", "SEVERE", 1),
		strings.Replace(page, ` class="ERROR"`, "", 1),
		strings.Replace(page, "<td><pre>b</pre></td>", "", 1),
		strings.Replace(page, "<td><pre>b</pre></td>", "<td/><td></td><td></td>", 1),
	}
	for length := range strings.LastIndex(page, "</table>") + len("</table>") {
		broken = append(broken, page[:length])
	}
	for _, body := range broken {
		if got, err := parse(body); !errors.Is(err, ErrNonsense) {
			t.Errorf("%q: got %+v, %v", body, got, err)
		}
	}
}

// FuzzUnescapedText puts text where Hibiscus does not escape it. That may at
// worst make the page unreadable, and only by forging the markup of both places.
func FuzzUnescapedText(f *testing.F) {
	for _, text := range []string{
		"<!--", "<script>", "<textarea>", "<plaintext>", `<a href="`, "</table></table>", "\xe4",
		"<h2>Status</h2>" + runningNote,
		"<h2>System-Log</h2><table>" + rowOf("INFO", "no more backends. synchronization done") + "</table>",
		pageOf("", "", "", ""),
	} {
		for _, running := range []bool{true, false} {
			f.Add(text, "", running)
			f.Add("", text, running)
			f.Add(text, text, running)
		}
	}
	f.Fuzz(func(t *testing.T, job, banner string, running bool) {
		status := map[bool]string{true: runningNote}[running]
		page := strings.ReplaceAll(pageOf(jobOf("JOB"), status, rowOf("ERROR", "real"), "BANNER"), "ä", "\xe4")
		got, err := parse(strings.NewReplacer("JOB", job, "BANNER", banner).Replace(page))
		switch {
		case err != nil:
			if !strings.Contains(job, `<div class="message">`) && !strings.Contains(banner, "<h2>System-Log</h2>") {
				t.Fatal(err)
			}
		case got.Running != running || !slices.Equal(got.Log, []LogRow{{"ERROR", stamp, "Sync", "real"}}) || !slices.Contains(got.Payees, simulator.AnnaIBAN):
			t.Fatalf("got %+v", got)
		}
	})
}

func FuzzPage(f *testing.F) {
	f.Add(pageOf(jobOf("Gas"), runningNote, rowOf("WARN", "a")+rowOf("INFO", "b"), "c"), uint(400))
	f.Fuzz(func(t *testing.T, body string, cut uint) {
		page, err := parse(body)
		if err != nil {
			if !errors.Is(err, ErrNonsense) {
				t.Fatalf("got %#v", err)
			}
			return
		}
		for _, row := range page.Log {
			if !slices.Contains(logLevels, row.Level) {
				t.Fatalf("a row has the level %q", row.Level)
			}
		}
		part, err := parse(body[:cut%uint(len(body))])
		if err == nil && strings.Count(body, "<h2>System-Log</h2>") == 1 && len(part.Log) != len(page.Log) {
			t.Fatalf("a cut page has %d of %d rows", len(part.Log), len(page.Log))
		}
	})
}

func TestStatusFollowsASync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, simulator.Options{})
		must(client.CreateOrder(t.Context(), rent))
		release := sim.HoldSync()
		if page := must(client.Status(t.Context())); page.Running || !slices.Equal(page.Payees, []sepa.IBAN{rent.IBAN}) {
			t.Errorf("before: running %v with %q", page.Running, page.Payees)
		}
		if !must(client.StartSync(t.Context())).Running {
			t.Error("the answer to the start shows no sync")
		}
		release()
		sim.WaitIdle()
		sim.Flood(200)
		sim.Log("FATAL", "Plugin", "<h2>System-Log</h2> & \"Grüße\" 🍨\nline 2")

		page := must(client.Status(t.Context()))
		var want []LogRow
		for _, row := range slices.Backward(sim.LogRows()) {
			want = append(want, LogRow{row.Level, row.Time.Format("02.01.2006 15:04:05"), row.Source, row.Message})
		}
		if !reflect.DeepEqual(page, &Page{Now: page.Now, NextSync: page.NextSync, ListsJobs: true, Log: want}) {
			t.Errorf("after: got %+v", page)
		}
	})
}

func TestSchedulerRunning(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	for _, want := range []bool{false, true} {
		sim.SetScheduler(want)
		if got := must(client.SchedulerRunning(t.Context())); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	for _, body := range []string{"", "{}", "null", `{"started": "maybe"}`} {
		wantFailure(t, errorOf(answering(t, body).SchedulerRunning(t.Context())), ErrNonsense, false)
	}
}

func BenchmarkParsePage(b *testing.B) {
	rows := strings.Repeat(rowOf("INFO", strings.Repeat("Verschl&#252;ssele eine Nachricht an die Bank ", 4)), 200)
	page := must(charmap.ISO8859_1.NewEncoder().Bytes([]byte(pageOf(jobOf("Miete"), runningNote, rows, ""))))
	b.SetBytes(int64(len(page)))
	b.ReportAllocs()
	for b.Loop() {
		must(parsePage(page, time.Time{}, berlin()))
	}
}

func TestDirectDebitsAndStandingOrdersHaveNoPayee(t *testing.T) {
	for _, locale := range locales {
		sim, client := inMemory(t, simulator.Options{Locale: locale})
		other := simulator.Order{Name: "Anna (" + simulator.AnnaIBAN + ") überweisen", IBAN: simulator.AnnaIBAN}
		sim.AddDirectDebit(other)
		sim.AddStandingOrder(other)
		sim.AddOrder(simulator.Order{Name: "(" + simulator.AnnaIBAN + ") einziehen", IBAN: simulator.LandlordIBAN})
		same(t, must(client.Status(t.Context())).Payees, []sepa.IBAN{simulator.LandlordIBAN})
	}
	weekly := strings.Replace(jobOf(""), " überweisen", ", Turnus: Wöchentlich, montags", 1)
	same(t, must(parse(pageOf(weekly, "", "", ""))).Payees, nil)
}
