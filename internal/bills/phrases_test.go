package bills_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

func TestPhrases(t *testing.T) {
	for text, c := range map[string]struct{ whole, part, not []string }{
		"804 661 7352":                 {whole: []string{"8046617352", "804 661 7352"}, part: []string{"661"}, not: []string{"80466"}},
		"2026-107/108":                 {whole: []string{"2026-108", "RE-2026-107"}, not: []string{"2026-10", "2026-109"}},
		"RE-2026- 0815":                {whole: []string{"RE\u20112026\u20110815", "2026/815"}, part: []string{"0815"}},
		"RE-1 und RE-2, Kd 31":         {whole: []string{"re-1", "RE-2", "31"}, not: []string{"RE-3", "RE-31", "1-2"}},
		"Miete 12/2026":                {whole: []string{"12/2026", "Miete 12.2026"}, not: []string{"2/2026"}},
		"Müller, Peter":                {whole: []string{"Peter Müller", "MUELLER", "Muller"}, part: []string{"Müll"}, not: []string{"Paul Müller", "lerpet"}},
		"BACKEREI GOLD":                {whole: []string{"Bäckerei"}, not: []string{"Öl"}},
		"BÃ¤ckerei MÃ¼ller":            {whole: []string{"Müller"}},
		"Stadtwerke Ver sorgungs GmbH": {whole: []string{"Versorgungs"}},
		"Mobilfunk Eins":               {part: []string{"OBI"}, not: []string{"", "'"}},
		"H+M":                          {whole: []string{"H&M", "H&amp;M", "h & m"}},
		"Crêperie Łódź":                {whole: []string{"creperie lodz"}},
	} {
		var want []bills.Hit
		for i := range len(c.whole) + len(c.part) {
			want = append(want, bills.Hit{Phrase: i, Whole: i < len(c.whole)})
		}
		if got := bills.NewPhrases(slices.Concat(c.whole, c.part, c.not)).In("", text); !slices.Equal(got, want) {
			t.Errorf("%q has %v of %q", text, got, c)
		}
	}
}

func TestSameName(t *testing.T) {
	for names, want := range map[[2]string]bool{
		{"Müller Heizungsbau GmbH & Co. KG", "HEIZUNGSBAU MUELLER"}:              true,
		{"Dr. med. Jörg Weiß", "WEISS, JORG"}:                                    true,
		{"Stadtwerke Versorgungs GmbH", "Stadtwerke Ver sorgungs GmbH"}:          true,
		{"Wohnungsbaugenossenschaft Nordhessen", "WOHNUNGSBAUGENOSSENSCHAFT N"}:  true,
		{"Gemeinnützige Wohnungsbaugesellschaft", "GEMEINNUETZIGE WOHNUNGSBAUG"}: true,
		{"H&M", "H + M"}:                   true,
		{"Anna Müller", "Peter Müller"}:    false,
		{"P. Müller", "Müller, Peter"}:     true,
		{"Meier GmbH", "Schulz GmbH"}:      false,
		{"WEG Am Hang 4", "WEG Am Hang 6"}: false,
		{"", ""}:                           false,
	} {
		if bills.SameName(names[0], names[1]) != want || bills.SameName(names[1], names[0]) != want {
			t.Errorf("%q: want %v", names, want)
		}
	}
}

// BenchmarkPhrases looks for 200 phrases in one booking's name and purpose.
func BenchmarkPhrases(b *testing.B) {
	var wanted []string
	for i := range 100 {
		wanted = append(wanted, fmt.Sprintf("RE-2026-%03d", i), fmt.Sprintf("%custer Name%c", 'a'+i%26, 'a'+i/26))
	}
	var texts [][]string
	for _, e := range generate(3) {
		if e.booking != nil {
			texts = append(texts, []string{e.booking.Name, e.booking.Purpose})
		}
	}
	phrases := bills.NewPhrases(wanted)
	for i := 0; b.Loop(); i++ {
		phrases.In(texts[i%len(texts)]...)
	}
}
