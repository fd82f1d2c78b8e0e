package bills

import (
	"slices"
	"strings"
)

// text is what a payment's purpose and reference say.
type text struct {
	numbers []number
	periods []period
	// words are the plain ones. all has every token.
	words []string
	all   []token
	// name is a reference without a number or a period, such as "Klassenfahrt".
	name string
}

// bankMade is the length from which a booking's reference may be the bank's own invention.
const bankMade = 12

func readText(p Payment) text {
	t, ref := scan(p.Purpose), scan(p.Reference)
	// Beside a month, as in "4711 12/2026", a number is likely the customer's. Beside a day or a year it is the bill's.
	ofPeriod := slices.ContainsFunc(ref.periods, func(p period) bool { return p.unit > aDay && p.unit < aYear })
	for _, n := range ref.numbers {
		n.reference = !p.Booked && !n.dateLike && (!ofPeriod || n.letters != "")
		n.guess = n.guess || p.Booked && len(p.Reference) >= bankMade && len(n.whole) >= bankMade/2 && n.role == unnamed
		n.faint = n.faint && len(ref.periods) > 0
		t.numbers = append(t.numbers, n)
	}
	if ref.numbers == nil && ref.periods == nil {
		t.name = strings.ReplaceAll(squeeze(ref.all), "-", "")
	}
	t.numbers = slices.DeleteFunc(t.numbers, func(n number) bool { return n.role == technical })
	t.periods, t.words, t.all = append(t.periods, ref.periods...), append(t.words, ref.words...), append(t.all, ref.all...)
	t.periods = append(t.periods, spanned(t.periods)...)
	if p.Date != 0 { // "Vertrag vom 01.03.2019" is in every month's text
		year := timeOf(p.Date).Year()
		t.periods = slices.DeleteFunc(t.periods, func(d period) bool { return d.unit == aDay && d.year != 0 && d.year < year-1 })
	}
	return t
}

// says reports whether the text has a name as whole words.
func (t text) says(name string) bool {
	for start := range t.all {
		rest, ok := name, name != ""
		for i := start; ok && i < len(t.all) && t.all[i].text != ""; i++ {
			if rest, ok = strings.CutPrefix(rest, t.all[i].text); rest == "" {
				return true
			}
		}
	}
	return false
}

// calls reports whether the text has a number in that role.
func (t text) calls(n number, r role) bool {
	return slices.ContainsFunc(t.numbers, func(m number) bool { return m.role == r && n.same(m) })
}

// reminds reports whether the text is a reminder's.
func (t text) reminds() bool {
	return slices.ContainsFunc(t.all, func(word token) bool { return labels[word.text] == reminder })
}

// meansPeriod reports whether a text uses what may be a number or a period as the latter: "Miete 11/2026".
func (t text) meansPeriod(n number) bool {
	return n.dateLike && !t.calls(n, invoice) &&
		slices.ContainsFunc(t.numbers, func(m number) bool { return m.cut == n.cut && (m.before != "" || m.role != unnamed) })
}

// lackedBy gives the numbers that another text has in no form.
func (t text) lackedBy(other text) []number {
	return slices.DeleteFunc(slices.Clone(t.numbers), func(n number) bool {
		return n.guess || n.isPeriod() || slices.ContainsFunc(other.numbers, func(m number) bool {
			return n.same(m) || !n.faint && !m.faint && (n.shortens(m) || m.shortens(n))
		})
	})
}

func apart(a, b text) bool { return apartByNumber(a, b, showTwoBills) || apartByPeriod(a, b, aDay) }

func apartByNumber(a, b text, counts func(n, m number) bool) bool {
	return a.name != "" && b.name != "" && !a.says(b.name) && !b.says(a.name) || anyPair(a.lackedBy(b), b.lackedBy(a), counts)
}

// showTwoBills reports whether two different numbers show two bills. "Kind 1" and "Kind 2" do, and "3 Stunden" does
// not. Nor does a customer's number against an invoice's: one payment may give the one, and its repeat the other.
func showTwoBills(n, m number) bool {
	if n.faint || m.faint {
		return n.word() == m.word() && n.word() != ""
	}
	ofBill := func(n number) bool { return n.role == invoice || n.role == unnamed && n.reference }
	mixed := n.role == standing && ofBill(m) || m.role == standing && ofBill(n)
	return !mixed
}

// apartByPeriod reports whether each text has a period, of at least that length, which the other does not touch.
func apartByPeriod(a, b text, shortest unit) bool {
	lacks := func(a, b text) bool {
		return slices.ContainsFunc(a.periods, func(p period) bool {
			// "Beitrag 2027" beside a month must not cover the other text's month.
			hasLike := slices.ContainsFunc(b.periods, func(q period) bool { return q.unit == p.unit })
			return p.unit >= shortest && !slices.ContainsFunc(b.periods, func(q period) bool { return (!hasLike || q.unit == p.unit) && p.overlaps(q) })
		})
	}
	return lacks(a, b) && lacks(b, a)
}

func anyPair[T any](as, bs []T, is func(a, b T) bool) bool {
	return slices.ContainsFunc(as, func(a T) bool { return slices.ContainsFunc(bs, func(b T) bool { return is(a, b) }) })
}

// ToldApart reports whether the references or texts of two payments show that they are for two bills.
func ToldApart(a, b Payment) bool {
	invented := func(a, b Payment) bool {
		return a.Booked && len(a.Reference) >= bankMade && len(a.Reference) != len(b.Reference)
	}
	if sameReference(a, b) {
		return false
	}
	return otherReference(a, b) && !invented(a, b) && !invented(b, a) || apart(readText(a), readText(b))
}

func otherReference(a, b Payment) bool {
	return a.Reference != "" && b.Reference != "" && !sameReference(a, b)
}

// sameReference takes "Re-Nr. 900" for "RE-900" and "12/2026" for "Dezember 2026", but not "Lena 12/2026" for "Paul 12/2026".
func sameReference(a, b Payment) bool {
	if a.Reference == "" || b.Reference == "" {
		return false
	}
	x, y := readText(Payment{Reference: a.Reference}), readText(Payment{Reference: b.Reference})
	lacksWord := func(x, y text) bool {
		return slices.ContainsFunc(x.words, func(word string) bool { return !y.says(word) })
	}
	share := anyPair(x.numbers, y.numbers, number.same) || anyPair(x.periods, y.periods, period.same)
	differ := apart(x, y) || lacksWord(x, y) && lacksWord(y, x)
	return squeeze(x.all) == squeeze(y.all) || share && !differ
}
