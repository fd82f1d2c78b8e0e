package simulator

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the demo must run where there is no zone database
)

// Locale is the way a server writes amounts.
type Locale int

// The locales.
const (
	German  Locale = iota // -1234,56
	English               // -1234.56
	Grouped               // -1.234,56
)

const (
	germanDate   = "02.01.2006"
	germanMinute = "02.01.2006 15:04"
	germanStamp  = "02.01.2006 15:04:05"
)

var berlin, _ = time.LoadLocation("Europe/Berlin") // embedded above

// Day is the start of a day in Europe/Berlin.
func Day(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, berlin)
}

func dayOf(t time.Time) time.Time { return Day(t.In(berlin).Date()) }

func (l Locale) format(cents int64) string {
	sign, point := "", ","
	if cents < 0 {
		sign, cents = "-", -cents
	}
	euros := strconv.FormatInt(cents/100, 10)
	for i := len(euros) - 3; l == Grouped && i > 0; i -= 3 {
		euros = euros[:i] + "." + euros[i:]
	}
	if l == English {
		point = "."
	}
	return sign + euros + point + strconv.FormatInt(100+cents%100, 10)[1:]
}

var leadingAmount = map[Locale]*regexp.Regexp{
	German:  regexp.MustCompile(`^-?\d*(,\d*)?`),
	English: regexp.MustCompile(`^-?\d*(\.\d*)?`),
	Grouped: regexp.MustCompile(`^-?[\d.]*(,\d*)?`),
}

// parse reads as far as it can and ignores the rest, as Java's DecimalFormat does.
func (l Locale) parse(text string) (float64, error) {
	number := leadingAmount[l].FindString(text)
	if l == Grouped {
		number = strings.ReplaceAll(number, ".", "")
	}
	return strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
}

// javaDouble writes euros as Java's Double.toString does.
func javaDouble(cents int64) string {
	euros, notation := float64(cents)/100, byte('f')
	if math.Abs(euros) >= 1e7 {
		notation = 'E'
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(euros, notation, -1, 64), "E+")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if scientific {
		digits += "E" + strings.TrimLeft(exponent, "0")
	}
	return digits
}

// parseDate is as lenient as Java's: 31 February is in March, and 27 is the
// year 27. No date gives the zero time.
func parseDate(value any) (time.Time, error) {
	if t, ok := value.(time.Time); ok {
		return dayOf(t), nil
	}
	text := asText(value)
	if text == "" {
		return time.Time{}, nil
	}
	var year, month, day int
	var err error
	if strings.Contains(text, "-") {
		_, err = fmt.Sscanf(text, "%d-%d-%d", &year, &month, &day)
	} else {
		_, err = fmt.Sscanf(text, "%d.%d.%d", &day, &month, &year)
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("Angegebenes Datum ungültig: %s", text)
	}
	return Day(year, time.Month(month), day), nil
}

func asText(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// like is SQL's case-blind LIKE '%text%' for a column: % and _ are
// wildcards, and a backslash escapes.
func like(text string) func(column string) bool {
	if upper := strings.ToUpper(text); !strings.ContainsAny(text, `%_\`) { // quick for IBANs, which are in capitals
		return func(column string) bool { return upper == "" || strings.Contains(strings.ToUpper(column), upper) }
	}
	pattern, escaped := []byte("(?s)"), false
	for _, r := range strings.ToLower(text) {
		switch {
		case escaped || !strings.ContainsRune(`%_\`, r):
			pattern = append(pattern, regexp.QuoteMeta(string(r))...)
		case r == '%':
			pattern = append(pattern, ".*"...)
		case r == '_':
			pattern = append(pattern, '.')
		}
		escaped = r == '\\' && !escaped
	}
	expression := regexp.MustCompile(string(pattern))
	return func(column string) bool { return expression.MatchString(strings.ToLower(column)) }
}
