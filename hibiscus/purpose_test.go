package hibiscus

import (
	"strings"
	"testing"
)

func TestPurposeIsInOnePiece(t *testing.T) {
	for _, c := range []struct{ lines, found, want string }{
		{lines: "Rechnung 2026-0815 Schreibt|isch und Stühle|dritte Zeile", want: "Rechnung 2026-0815 Schreibtisch und Stühle dritte Zeile"},
		{lines: "Brötchen, Gebäck und Süßspe|isen", want: "Brötchen, Gebäck und Süßspeisen"},
		{lines: "EREF+4711 MREF+M-1 SVWZ+Strom", found: "Strom", want: "Strom"},
		{lines: "Miete EREF: 4711 IBAN: DE00", found: "Miete", want: "Miete"},
		{lines: "EREF+4711-2026 MREF+M-12 SV|WZ+Strom ABWA+Stadtwerke", want: "Strom"},
		{lines: "EREF+4711 SVWZ+Strom ABWE+Mara", found: "Strom ABWE+Mara", want: "Strom"},
		{lines: "EREF+4711 MREF+M-1 SVWZ+", want: ""},
		{lines: "Kino + Pizza", want: "Kino + Pizza"},
	} {
		var lines []any
		for line := range strings.SplitSeq(c.lines, "|") {
			lines = append(lines, line)
		}
		if c.found == "" {
			c.found = strings.ReplaceAll(c.lines, "|", " ")
		}
		if got := readPurpose(&fields{row: row{"zweck": c.found, "zweck_raw": lines}}); got != c.want {
			t.Errorf("%q gives %q, want %q", c.lines, got, c.want)
		}
	}
}
