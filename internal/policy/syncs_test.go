package policy

import (
	"strings"
	"testing"
	"time"
)

func TestSyncsAreCappedIn24Hours(t *testing.T) {
	var syncs Syncs
	client, start := &Client{MaxSyncs: 2}, time.Date(2027, time.July, 1, 8, 0, 30, 0, time.UTC)
	for _, step := range []struct {
		after    time.Duration
		most     int
		giveBack bool
		again    string
	}{
		{0, 2, false, ""},
		{time.Minute, 2, true, ""},
		{time.Hour, 2, false, ""},
		{2 * time.Hour, 2, false, "on 2027-07-02 at 10:01, German time"},
		{2 * time.Hour, 1, false, "am 02.07.2027 um 11:01 Uhr"},
		{2 * time.Hour, 0, false, ""},
		{24*time.Hour - 1, 2, false, "at 10:01"},
		{24 * time.Hour, 2, false, ""},
		{24 * time.Hour, 2, false, "at 11:01"},
	} {
		client.MaxSyncs = step.most
		giveBack, denial := syncs.Take(client, start.Add(step.after))
		if (denial == nil) != (step.again == "") {
			t.Fatalf("%+v: got %v", step, denial)
		}
		if denial != nil {
			if said := denial.English + denial.German; !strings.Contains(said, step.again) || strings.Contains(said, "%!") {
				t.Errorf("%+v: got %s", step, said)
			}
		}
		if step.giveBack {
			giveBack()
		}
	}
}
