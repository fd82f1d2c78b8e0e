package synclog

import (
	"slices"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

func TestAnEndlessSyncIsBoundedAndKeepsItsDoubt(t *testing.T) {
	for _, message := range []string{"executing check for job UebSEPA", "BEGIN synchronization of account 1/2", "synchronizing 2 backends"} {
		run := Follow(&hibiscus.Page{})
		run.history.read([]hibiscus.LogRow{{Source: callback, Message: "Fehler beim Empfangen der Daten"}})
		for range 3 * maxEntries {
			run.history.read([]hibiscus.LogRow{{Source: "ExecuteServiceImpl", Message: message}})
		}
		kept := 0
		for _, s := range run.history.syncs {
			for _, d := range s.dialogs {
				kept += 1 + len(d.jobs) + len(d.results)
			}
		}
		if found := run.About(hibiscus.Order{ID: 1}, nil); kept > maxEntries || found.Outcome != MayHavePaid {
			t.Errorf("%q: %d entries are kept, and the finding is %+v", message, kept, found)
		}
	}
}

func TestAFullRingIsReadToItsEndThoughItsOldestRowRepeats(t *testing.T) {
	repeated := hibiscus.LogRow{Source: callback, Message: "Warte auf Antwortdaten"}
	page := &hibiscus.Page{Log: slices.Repeat([]hibiscus.LogRow{repeated}, ringSize)}
	page.Log[ringSize/2].Message = "Fehler beim Empfangen der Daten"
	if found := Past(page).About(hibiscus.Order{ID: 1}, nil); !found.Suspect() {
		t.Errorf("the dropped line went unseen: %+v", found)
	}
}
