// Package sepa holds the values of a SEPA credit transfer: amount, IBAN, BIC
// and permitted text. What its parsers return is valid; their errors name the
// rule and the cure, and leave naming the field to the caller.
package sepa

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Amount is a sum of money in cents. It is negative for an outgoing booking.
type Amount int64

// MaxAmount is the most that one SEPA transfer can carry.
const MaxAmount Amount = 999_999_999_99

// maxWholeDigits keeps every amount exact in a float64, and sums far from overflow.
const maxWholeDigits = 12

var (
	errTooLarge = fmt.Errorf("has more than %d digits before the decimal point", maxWholeDigits)
	errFraction = errors.New("has a fraction of a cent; give at most two decimals")

	currencyMark   = regexp.MustCompile(`(?i)^(?:€|eur) ?| ?(?:€|euros?|eur)$`)
	noCents        = regexp.MustCompile(`(\d[.,]) ?[-–—]{1,2}$`)
	ambiguousShape = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	amountShapes   = []*regexp.Regexp{
		regexp.MustCompile(`^(\d+)(?:[.,](\d+))?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:[ ']\d{3})+)(?:[.,](\d+))?$`),
	}
)

// ParseAmount reads euros as people write them: "12.50", "12,50", "1.234,56",
// "-5 €", "12,-". It refuses "1.234" and "1,234", which are a thousand times apart
// depending on who wrote them.
func ParseAmount(text string) (Amount, error) {
	if len(text) > 64 {
		return 0, errors.New("is longer than 64 characters; write it like 1234.50")
	}
	number := currencyMark.ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
	number = noCents.ReplaceAllString(number, "${1}00")
	number, negative := strings.CutPrefix(strings.Replace(number, "−", "-", 1), "-")
	if !negative {
		number = strings.TrimPrefix(number, "+")
	}
	if ambiguousShape.MatchString(number) {
		return 0, fmt.Errorf("%q is ambiguous: the separator may mark thousands or decimals; write it with two decimals and no grouping, like 1234.00 or 1.23", text)
	}
	for _, shape := range amountShapes {
		if parts := shape.FindStringSubmatch(number); parts != nil {
			amount, err := fromDigits(parts[1], parts[2])
			if err != nil {
				return 0, fmt.Errorf("%q %w", text, err)
			}
			if negative {
				amount = -amount
			}
			return amount, nil
		}
	}
	return 0, fmt.Errorf("%q is not an amount in euros; write it like 1234.50", text)
}

func fromDigits(whole, fraction string) (Amount, error) {
	fraction += "00"
	if strings.Trim(fraction[2:], "0") != "" {
		return 0, errFraction
	}
	digits := strings.TrimLeft(strings.NewReplacer(".", "", ",", "", " ", "", "'", "").Replace(whole), "0")
	if len(digits) > maxWholeDigits {
		return 0, errTooLarge
	}
	cents, err := strconv.ParseInt(digits+fraction[:2], 10, 64)
	return Amount(cents), err
}

// FromEuros turns a JSON number into cents. It forgives the noise of binary
// arithmetic (0.1 + 0.2 is 0.30) and refuses a real fraction of a cent (1.005).
func FromEuros(euros float64) (Amount, error) {
	if !(math.Abs(euros) < math.Pow10(maxWholeDigits)) { // so that NaN fails too
		return 0, fmt.Errorf("%v %w", euros, errTooLarge)
	}
	cents := math.Round(euros * 100)
	if noise := max(1e-9, math.Abs(euros)*5e-16); math.Abs(euros-cents/100) > noise {
		return 0, fmt.Errorf("%s %w", strconv.FormatFloat(euros, 'f', -1, 64), errFraction)
	}
	return Amount(cents), nil
}

// String gives the decimal form, such as "-1234.50".
func (a Amount) String() string {
	sign, cents := "", uint64(a)
	if a < 0 {
		sign, cents = "-", -cents
	}
	return fmt.Sprintf("%s%d.%02d", sign, cents/100, cents%100)
}

// MarshalText makes an amount a decimal string in JSON.
func (a Amount) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON reads a string as euros, and a bare number as cents.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	var text *string
	if json.Unmarshal(data, &text) != nil || text == nil {
		return json.Unmarshal(data, (*int64)(a))
	}
	*a, err = ParseAmount(*text)
	return err
}
