package simulator

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const transactionService = "UmsatzServiceImpl"

// filter is one key of umsatz.list.
type filter func(*Transaction) bool

var (
	errNotNumber = errors.New("not a number")
	filterKey    = regexp.MustCompile(`^[a-zA-Z_:]*$`)

	numberColumns = map[string]func(*Transaction) float64{
		"id":       func(t *Transaction) float64 { return float64(t.ID) },
		"betrag":   func(t *Transaction) float64 { return float64(t.Cents) / 100 },
		"saldo":    func(t *Transaction) float64 { return float64(t.Balance) / 100 },
		"konto_id": func(t *Transaction) float64 { id, _ := strconv.Atoi(t.AccountID); return float64(id) },
	}
	dateColumns = map[string]func(*Transaction) time.Time{
		"datum":  func(t *Transaction) time.Time { return t.Date },
		"valuta": func(t *Transaction) time.Time { return t.ValueDate },
	}
	textColumns = map[string]func(*Transaction) string{
		"empfaenger_name":  func(t *Transaction) string { return t.Name },
		"empfaenger_konto": func(t *Transaction) string { return t.IBAN },
		"empfaenger_blz":   func(t *Transaction) string { return t.BIC },
		"kommentar":        func(t *Transaction) string { return t.Comment },
	}
)

// readFilter returns no filter for a key that Hibiscus skips.
func (s *Simulator) readFilter(key string, value any) (filter, error) {
	column, bound := key, ""
	if strings.HasSuffix(key, ":min") || strings.HasSuffix(key, ":max") {
		column, bound = key[:len(key)-4], key[len(key)-3:]
	}
	within := func(order int) bool { return order == 0 || order > 0 && bound == "min" || order < 0 && bound == "max" }
	text, number, date := asText(value), numberColumns[column], dateColumns[column]
	switch {
	case !filterKey.MatchString(key):
		s.write(failure(transactionService, `key "`+key+`" contains invalid chars, possible SQL injection, skipping`))
	case number != nil && key != "id" && (column != "konto_id" || bound == ""):
		limit, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return nil, errNotNumber
		}
		return func(t *Transaction) bool { return within(cmp.Compare(number(t), limit)) }, nil
	case date != nil:
		limit, err := parseDate(value)
		return func(t *Transaction) bool { return within(date(t).Compare(limit)) },
			cmp.Or(err, refuseIf(limit.IsZero(), "java.lang.NullPointerException"))
	case bound != "":
		s.write(warn(transactionService, "parameter "+key+" does not support :min or :max, skipping"))
	case key == "zweck":
		matches := like(text)
		return func(t *Transaction) bool { return slices.ContainsFunc(t.Purpose, matches) }, nil
	case textColumns[key] != nil:
		matches, column := like(text), textColumns[key]
		return func(t *Transaction) bool { return matches(column(t)) }, nil
	case key == "art":
		return func(t *Transaction) bool { return t.Kind == text }, nil
	case key == "customer_ref":
		return func(t *Transaction) bool { return t.CustomerRef != "" && t.CustomerRef == text }, nil
	case key == "primanota":
		return func(*Transaction) bool { return false }, nil // no transaction here has one
	case key == "umsatz_typ":
		// Categories have no ids here, so a number names none, and a name breaks the query.
		if _, err := strconv.Atoi(text); err != nil && text != "" {
			return nil, s.sqlError(text)
		}
	default:
		s.write(warn(transactionService, "unknown parameter "+key+", skipping"))
	}
	return nil, nil
}
