package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	// MaxText is the most characters that a text or category to look for can have.
	MaxText = 200
	// MaxPhrases is the most entries of Filter.AnyText.
	MaxPhrases = 200
)

// none stands for a missing category or counterparty, in groups and in Filter.Category.
const none = "(none)"

// Filter selects transactions. Zero fields do not narrow it.
type Filter struct {
	Account hibiscus.ID
	// From and To limit the booking date, both ends included.
	From, To hibiscus.Date
	// Text is looked for as whole words. If no booking has those, a part of a word will do, and then its words apart.
	Text string
	// AnyText has phrases of which a booking needs one. Their numbers must be whole: "RE-1" is not in "RE-12".
	AnyText []string
	// Unmatched asks for the bookings that have none of those phrases.
	Unmatched bool
	// Amount is wanted with either sign.
	Amount *sepa.Amount
	// Min and Max limit the signed amount, both ends included.
	Min, Max *sepa.Amount
	// Category is a whole name.
	Category string
}

// checked gives the filter without the values that only fill a field, and a note that says so.
func (f Filter) checked() (_ Filter, note string, err error) {
	isZero := func(amount *sepa.Amount) bool { return amount != nil && *amount == 0 }
	var leftOut []string
	if isZero(f.Min) && isZero(f.Max) {
		f.Min, f.Max, leftOut = nil, nil, append(leftOut, "min_amount", "max_amount")
	}
	if isZero(f.Amount) {
		f.Amount, leftOut = nil, append(leftOut, "amount")
	} else if f.Amount != nil {
		f.Amount = new(abs(*f.Amount))
	}
	if leftOut != nil {
		note = "Left out because 0 was given: " + strings.Join(leftOut, ", ") + "."
	}
	f.AnyText = slices.DeleteFunc(slices.Clone(f.AnyText), func(text string) bool { return visible(text) == "" })
	return f, note, f.check()
}

func abs[T ~int32 | ~int64](n T) T { return max(n, -n) }

func (f Filter) check() error {
	for _, text := range f.AnyText {
		if err := checkText("A phrase of any_text", text); err != nil {
			return err
		}
	}
	switch {
	case len(f.AnyText) > MaxPhrases:
		return fmt.Errorf("any_text has %d phrases; give at most %d in one call", len(f.AnyText), MaxPhrases)
	case f.Unmatched && len(f.AnyText) == 0:
		return errors.New("unmatched needs any_text: give the phrases that the bookings must not have, or leave unmatched out")
	case f.To != 0 && f.From > f.To:
		return fmt.Errorf("from (%s) is after to (%s); swap them", f.From, f.To)
	case f.Min != nil && f.Max != nil && *f.Min > *f.Max:
		return fmt.Errorf("min_amount (%s) is above max_amount (%s); swap them. Amounts are signed: spending of 50 to 100 is min_amount -100 and max_amount -50", f.Min, f.Max)
	}
	return cmp.Or(checkText("text", f.Text), checkText("category", f.Category))
}

func checkText(field, text string) error {
	if utf8.RuneCountInString(text) > MaxText {
		return fmt.Errorf("%s is longer than %d characters; shorten it", field, MaxText)
	}
	return nil
}
