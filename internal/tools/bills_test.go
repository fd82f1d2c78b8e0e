package tools

import "testing"

func TestAWordForNoReferenceIsNone(t *testing.T) {
	for text, want := range map[string]string{
		"N/A": "", "n.a.": "", "--": "", "(none)": "", "Unbekannt": "", "k.A.": "", "nil": "",
		"NA-1": "NA-1", "0": "0", "Gebühr Nr. 7": "Gebuehr Nr. 7",
	} {
		if got, err := parseReference(text); got != want || err != nil {
			t.Errorf("%q: got %q (%v), want %q", text, got, err, want)
		}
	}
}
