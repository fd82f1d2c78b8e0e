package hibiscus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// bookingText is a booking's text, split at its SEPA tags.
type bookingText struct {
	purpose, party                        string
	endToEnd, customer, mandate, creditor string
	iban                                  sepa.IBAN
}

// readBookingText reads the stored lines. Hibiscus's own reading of them, zweck,
// misses a tag that is broken across lines, and finds one in "AEROBIC+YOGA".
func readBookingText(f *fields) bookingText {
	lines := f.lines("zweck_raw")
	if len(lines) == 0 {
		lines = []string{f.text("zweck")}
	}
	text, lineStarts := joinLines(lines)

	var parts bookingText
	into, from := &parts.purpose, 0
	for i := range len(text) {
		if i < from || text[i] != '+' && text[i] != ':' {
			continue
		}
		t, found := tagEndingAt(text, i)
		start := i - len(t.name)
		if !found || start < from {
			continue
		}
		// In free text, capitals that run into a tag are the end of a word: "ZIMBABWE+".
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		if (into == &parts.purpose || into == &parts.party) && unicode.IsUpper(before) && !slices.Contains(lineStarts, start) {
			continue
		}
		appendPart(into, text[from:start])
		if t.name == "IBAN" { // the last one is the bank's
			parts.iban = sepa.FindIBAN(t.value.FindString(text[i+1:]))
		}
		if into, from = parts.field(t.name), i+1; into == nil { // its value is dropped, and the purpose goes on after it
			into, from = &parts.purpose, from+len(t.value.FindString(text[from:]))
		}
	}
	appendPart(into, text[from:])
	return parts
}

// fullLines are the lengths at which banks and Hibiscus break a text, wherever that falls.
var fullLines = []int{27, 35, 255}

func joinLines(lines []string) (text string, starts []int) {
	if len(lines) == 1 {
		return lines[0], nil
	}
	var whole strings.Builder
	for _, line := range lines {
		starts = append(starts, whole.Len())
		whole.WriteString(line)
		if !slices.Contains(fullLines, utf8.RuneCountInString(line)) && !strings.HasSuffix(line, " ") {
			whole.WriteByte(' ')
		}
	}
	return whole.String(), starts
}

// tag is followed by "+", or at some banks by ":".
type tag struct {
	name string
	// value tells the tag from a word of the same letters. It is nil where any value will do.
	value *regexp.Regexp
}

var (
	wordValue   = regexp.MustCompile(`^ *\S*\d\S*`)
	amountValue = regexp.MustCompile(`^ *\d[\d.,]*`)

	tags = []tag{
		{name: "SVWZ"}, {name: "EREF"}, {name: "KREF"}, {name: "MREF"}, {name: "ABWA"}, {name: "ABWE"},
		{"CRED", wordValue}, {"DEBT", wordValue}, {"DBET", wordValue}, {"COAM", amountValue}, {"OAMT", amountValue},
		{"PURP", regexp.MustCompile(`^ *[A-Z]{4}`)},
		{"IBAN", regexp.MustCompile(`^ *[A-Z]{2}\d\d(?:[A-Z\d]+|$)`)},
		{"BIC", regexp.MustCompile(`^ *[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?\b`)},
		{"TAN", regexp.MustCompile(`^ *(?:\d{6,}|SecureGo(?: plus)?)`)}, {"TAN1", wordValue},
	}
)

// tagEndingAt finds the tag whose "+" or ":" is text[i].
func tagEndingAt(text string, i int) (tag, bool) {
	for _, t := range tags {
		if strings.HasSuffix(text[:i], t.name) && (t.value == nil || t.value.MatchString(text[i+1:min(i+maxTagValue, len(text))])) {
			return t, true
		}
	}
	return tag{}, false
}

// maxTagValue is how far a value is looked at. SEPA's ids have up to 35 characters.
const maxTagValue = 40

// field gives nil for a tag that is of no use to us.
func (b *bookingText) field(tag string) *string {
	switch tag {
	case "SVWZ":
		return &b.purpose
	case "ABWA", "ABWE":
		return &b.party
	case "EREF":
		return &b.endToEnd
	case "KREF":
		return &b.customer
	case "MREF":
		return &b.mandate
	case "CRED":
		return &b.creditor
	}
	return nil
}

func appendPart(field *string, part string) {
	if part = strings.TrimSpace(part); *field == "" {
		*field = part
	} else if part != "" {
		*field += " " + part
	}
}
