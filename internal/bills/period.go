package bills

import (
	"strconv"
	"strings"
)

// unit is the length of a period, in a calendar whose months all have 31 days.
type unit int

const (
	// noUnit is what only looks like a number or a date: an amount, or a time of day.
	noUnit   unit = 0
	aDay     unit = 1
	aWeek    unit = 7
	aMonth   unit = 31
	aQuarter unit = 3 * aMonth
	aHalf    unit = 6 * aMonth
	aYear    unit = 12 * aMonth
)

// period is the nth day, week, month, quarter or half of a year, counted from 0. The year is 0 if none is named.
type period struct {
	unit    unit
	year, n int
}

func (p period) same(other period) bool { return p.unit == other.unit && p.overlaps(other) }

func (p period) overlaps(other period) bool {
	if p.year != other.year && p.year != 0 && other.year != 0 {
		return false
	}
	if p.unit == other.unit {
		return p.n == other.n
	}
	from, to := p.days()
	otherFrom, otherTo := other.days()
	return from < otherTo && otherFrom < to
}

// days gives a week the room that it needs in any year.
func (p period) days() (from, to int) {
	from = p.n * int(p.unit)
	if p.unit == aWeek {
		from += from / 50
		return from - 4, from + 12
	}
	return from, from + int(p.unit)
}

// spanned gives the months, quarters, halves and years that are written as their first and last day.
func spanned(periods []period) (spans []period) {
	for i := 1; i < len(periods); i++ {
		from, to := periods[i-1], periods[i]
		for _, u := range []unit{aMonth, aQuarter, aHalf, aYear} {
			lacking := from.n + int(u) - 1 - to.n // February lacks three days
			if from.unit == aDay && to.unit == aDay && from.n%int(u) == 0 && lacking >= 0 && lacking <= 3 && (from.year == 0 || from.year == to.year) {
				spans = append(spans, period{u, to.year, from.n / int(u)})
			}
		}
	}
	return spans
}

// spellings are tried in this order. A letter or digit stands for a token (see [reading.takes]), a mark
// for itself, and a space for any gap. With either, an invoice's number may look the same.
var spellings = []struct {
	pattern string
	unit    unit
	either  bool
}{
	{"d D.M.y #.2 u", noUnit, false}, {"#.2 u", noUnit, false}, {"#:2", noUnit, false},
	{"#.3,2", noUnit, false}, {"#,2", noUnit, false}, {"#.2 e", noUnit, false}, {"#.3 e", noUnit, false}, {"# e", noUnit, false},
	{"#.2€", noUnit, false}, {"#€", noUnit, false}, {"#,-", noUnit, false}, {"#,#%", noUnit, false}, {"#%", noUnit, false},

	{"D.M.C", aDay, false}, {"D.M.y", aDay, false}, {"D/M/C", aDay, false}, {"D-M-C", aDay, false}, {"Y-M-D", aDay, true},
	{"D.-D.M.y", aDay, false}, {"D.-D.M.", aDay, false}, {"D.M. Y", aDay, false}, {"D.M.", aDay, false}, {"D. N y", aDay, false}, {"D. N", aDay, false}, {"D N Y", aDay, false},
	{"k W y", aWeek, false}, {"k W", aWeek, false}, {"Y k W", aWeek, false}, {"Y-w W", aWeek, false}, {"W. k y", aWeek, false}, {"W. k", aWeek, false},
	{"q Q y", aQuarter, false}, {"Y q Q", aQuarter, false}, {"Q q y", aQuarter, false}, {"q Q", aQuarter, false}, {"Q q", aQuarter, false}, {"R/y", aQuarter, false},
	{"h H y", aHalf, false}, {"H h y", aHalf, false}, {"h H", aHalf, false}, {"H h", aHalf, false},
	{"N y", aMonth, false}, {"Y N", aMonth, false}, {"N", aMonth, false}, {"m M y", aMonth, false}, {"m M", aMonth, false}, {"M-M/y", aMonth, true},
	{"M/y", aMonth, true}, {"M.y", aMonth, true}, {"M-y", aMonth, true}, {"0 Y", aMonth, true}, {"Y-M", aMonth, true}, {"Y/M", aMonth, true}, {"Y.M", aMonth, true},
	{"D.M", aDay, true}, {"Y-+", aYear, true}, {"y/+", aYear, true}, {"Y", aYear, true},
}

// calendarWord is a word of a spelling: its letter there, and the number that it stands for.
type calendarWord struct {
	class byte
	value int
}

var calendarWords = func() map[string]calendarWord {
	words := map[string]calendarWord{}
	for class, lists := range map[byte]string{
		'N': `januar jan january jaenner, februar feb febr february, maerz maer mar mrz marz march, april apr, mai may, juni jun june,
			juli jul july, august aug, september sep sept, oktober okt october oct, november nov, dezember dez december dec`,
		'R': "i, ii, iii, iv", 'k': "kw woche kalenderwoche week cw", 'w': "w", 'm': "monat month",
		'q': "q qu quart quartal quarter vj vierteljahr", 'h': "hj halbjahr", 'd': "datum", 'u': "uhr", 'e': "eur euro",
	} {
		for i, list := range strings.Split(lists, ",") {
			for word := range strings.FieldsSeq(list) {
				words[word] = calendarWord{class, i + 1}
			}
		}
	}
	return words
}()

// reading is what a spelling has found so far.
type reading struct{ year, n, day int }

// takes reports whether a token can stand for a letter of a spelling, and notes its value.
func (r *reading) takes(class byte, t token) bool {
	if !t.digits {
		word := calendarWords[t.text]
		if word.class == 'N' || word.class == 'R' {
			r.n = word.value
		}
		return word.class == class || word.class == 'R' && class == 'Q'
	}
	if len(t.text) > 4 {
		return class == '#'
	}
	value, _ := strconv.Atoi(t.text)
	upTo := func(into *int, most int) bool {
		*into = value
		return len(t.text) <= 2 && value >= 1 && value <= most
	}
	switch class {
	case '#':
		return true
	case '2', '3':
		return len(t.text) == int(class-'0')
	case 'D':
		return upTo(&r.day, 31)
	case 'M':
		return upTo(&r.n, 12)
	case '0': // a month with two digits
		return upTo(&r.n, 12) && len(t.text) == 2
	case 'W':
		return upTo(&r.n, 53)
	case 'Q':
		return upTo(&r.n, 4)
	case 'H':
		return upTo(&r.n, 2)
	case 'C': // any year that a date may have
		r.year = value
		return value >= 1900 && value < 2100
	case 'Y', 'y': // a year in which bills are paid; y may have two digits
		r.year = 2000 + value%100
		return isYear(t.text) || class == 'y' && isShortYear(t.text)
	case '+': // the year after
		return value == r.year+1 || len(t.text) == 2 && value == (r.year+1)%100
	}
	return false
}

func isYear(digits string) bool { return len(digits) == 4 && digits >= "2015" && digits < "2040" }

func isShortYear(digits string) bool { return len(digits) == 2 && digits >= "20" && digits < "40" }

// periodAt reads the period that the tokens begin with. Its length is 0 if there is none.
func periodAt(tokens []token) (p period, length int, either bool) {
	if first := tokens[0]; !first.digits && calendarWords[first.text].class == 0 {
		return period{}, 0, false
	}
	for _, s := range spellings {
		r := reading{n: 1}
		length := r.follow(s.pattern, tokens)
		if length == 0 {
			continue
		}
		// A day may begin a span of days. Anything else that runs on into digits is part of a longer number.
		if next := tokens[length]; next.digits && next.joined() && s.unit != noUnit && (s.unit != aDay || s.either || next.gap != "-") {
			continue
		}
		if p = (period{s.unit, r.year, r.n - 1}); s.unit == aDay {
			p.n = p.n*int(aMonth) + r.day - 1
		}
		return p, length, s.either
	}
	return period{}, 0, false
}

// follow gives the number of tokens that spell a pattern, or 0.
func (r *reading) follow(pattern string, tokens []token) (length int) {
	gap := ""
	for _, c := range pattern {
		var ok bool
		switch c {
		case ' ':
			ok = !strings.Contains(gap, ",") || r.year != 0
		case '.', ',', '-', '/', ':':
			gap, ok = strings.CutPrefix(gap, string(c))
			ok = ok && (c != ',' || gap != " ")
		case '€', '%':
			ok = strings.HasPrefix(strings.TrimSpace(gap), string(c))
		default:
			if ok = r.takes(byte(c), tokens[length]); ok {
				length++
				gap = tokens[length].gap
			}
		}
		if !ok {
			return 0
		}
	}
	return length
}
