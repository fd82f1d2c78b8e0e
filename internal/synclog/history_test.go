package synclog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

func TestAnEndlessSyncIsBoundedAndKeepsItsDoubt(t *testing.T) {
	for _, message := range []string{"executing check for job UebSEPA", "BEGIN synchronization of account 1/2", "synchronizing 2 backends"} {
		run := Follow(&hibiscus.Page{})
		for range 3 * maxEntries {
			run.history.read([]hibiscus.LogRow{{Source: executor, Message: message}})
		}
		run.history.read([]hibiscus.LogRow{{Source: callback, Message: "Fehler beim Empfangen der Daten"}})
		kept := 0
		for _, s := range run.history.syncs {
			for _, d := range s.dialogs {
				kept += 1 + len(d.jobs) + len(d.results)
			}
		}
		if found := run.About(hibiscus.Order{ID: 1}, nil); kept > maxEntries || !found.MayHaveArrived {
			t.Errorf("%q: %d entries are kept, and the finding is %+v", message, kept, found)
		}
	}
}

func TestAFullRingIsReadToItsEndThoughItsOldestRowRepeats(t *testing.T) {
	repeated := hibiscus.LogRow{Source: callback, Message: "Warte auf Antwortdaten"}
	page := &hibiscus.Page{Log: slices.Repeat([]hibiscus.LogRow{repeated}, ringSize)}
	page.Log[ringSize/2].Message = "Fehler beim Empfangen der Daten"
	if found := Past(page).About(hibiscus.Order{ID: 1}, nil); !found.MayHaveArrived {
		t.Errorf("the dropped line went unseen: %+v", found)
	}
}

func TestEveryFateIsToldInShort(t *testing.T) {
	for f := nothing + 1; f < fateCount; f++ {
		for _, own := range []bool{true, false} {
			found := outcome{fate: f, own: own}.about()
			for _, text := range []lang.Text{found.Heading, found.Happened, found.NextStep} {
				if text.English == "" || text.German == "" || strings.Contains(fmt.Sprint(text), "%") {
					t.Errorf("%s: %q", found.Cause, text)
				}
			}
			all := lang.Join(found.Happened, found.NextStep)
			if words := len(strings.Fields(all.English)); words > 55 || found.Cause == "" || found.Refused && found.MayHaveArrived {
				t.Errorf("%d words in %+v", words, found)
			}
			if both := strings.ToLower(fmt.Sprint(all)); !own && (strings.Contains(both, "delete") || strings.Contains(both, "lösch")) {
				t.Errorf("%s advises a delete, though it may be another order's: %s", found.Cause, both)
			}
		}
	}
}
