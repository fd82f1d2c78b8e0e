package hibiscus

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// row is one struct of a list, as Hibiscus sent it.
type row map[string]any

func rowsOf(reply any) ([]row, error) {
	items, ok := reply.([]any)
	if !ok {
		return nil, nonsense("no list where one is due")
	}
	rows := make([]row, len(items))
	for i, item := range items {
		if rows[i], ok = item.(map[string]any); !ok {
			return nil, nonsense("a list of something other than rows")
		}
	}
	return rows, nil
}

// readRows types every row or none: a list with a row missing would pass for complete.
func readRows[T any](rows []row, read func(*fields) T) ([]T, error) {
	typed := make([]T, len(rows))
	for i, r := range rows {
		f := fields{row: r}
		if typed[i] = read(&f); f.unreadable != "" {
			return nil, nonsense("a row without a readable %s", f.unreadable)
		}
	}
	return typed, nil
}

// fields reads the values of a row. One that it cannot read is zero, and noted.
type fields struct {
	row        row
	unreadable string
}

func (f *fields) check(name string, ok bool) {
	if !ok {
		f.unreadable = strings.TrimPrefix(f.unreadable+", "+name, ", ")
	}
}

// forgive names the fields that were unreadable so far, which then do not fail the list.
func (f *fields) forgive() (names string) {
	names, f.unreadable = f.unreadable, ""
	return names
}

// text gives "" for a field that is absent.
func (f *fields) text(name string) string {
	text, _ := f.row[name].(string)
	return text
}

// lines reads a field that is an array of strings and may hold nil.
func (f *fields) lines(name string) []string {
	items, ok := f.row[name].([]any)
	if !ok {
		items = []any{f.row[name]}
	}
	var lines []string
	for _, item := range items {
		if line, _ := item.(string); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (f *fields) joined(name string) string { return strings.Join(f.lines(name), " ") }

func (f *fields) iban(name string) sepa.IBAN { return sepa.IBAN(sepa.Compact(f.text(name))) }

func (f *fields) id(name string) ID {
	id, err := ParseID(f.text(name))
	f.check(name, err == nil)
	return id
}

func (f *fields) date(name string) Date {
	date, err := ParseDate(f.text(name))
	f.check(name, err == nil)
	return date
}

func (f *fields) boolean(name string) bool {
	text := f.text(name)
	f.check(name, text == "true" || text == "false")
	return text == "true"
}

// Amounts follow the server's locale but always have two decimals, so the last
// separator is the decimal one.
var localAmount = regexp.MustCompile(`^[-−]?\d[\d.,'’ \x{a0}\x{202f}]{0,18}[.,]\d\d$`)

func (f *fields) amount(name string) sepa.Amount {
	text := f.text(name)
	cents, err := strconv.ParseInt(strings.Map(func(r rune) rune {
		switch {
		case r == '-' || r == '−':
			return '-'
		case r < '0' || r > '9':
			return -1
		}
		return r
	}, text), 10, 48)
	if err != nil || !localAmount.MatchString(text) {
		f.check(name, false)
		return 0
	}
	return sepa.Amount(cents)
}

// double reads an amount that Java wrote as a double. Like Hibiscus, it rounds to cents.
func (f *fields) double(name string) sepa.Amount {
	euros, err := strconv.ParseFloat(f.text(name), 64)
	amount, tooLarge := sepa.FromEuros(math.RoundToEven(euros*100) / 100)
	f.check(name, err == nil && tooLarge == nil)
	return amount
}

func (f *fields) number(name string) int {
	number, err := strconv.Atoi(f.text(name))
	f.check(name, err == nil)
	return number
}

// optional reads a field that may be empty, and then gives the zero value.
func optional[T any](f *fields, name string, read func(string) T) (value T) {
	if f.text(name) == "" {
		return value
	}
	return read(name)
}
