package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// MaxText is the most characters that a text or category to look for can have.
const MaxText = 200

// none stands for a missing category or counterparty, in groups and in Filter.Category.
const none = "(none)"

// Filter selects transactions. Zero fields do not narrow it.
type Filter struct {
	Account hibiscus.ID
	// From and To limit the booking date, both ends included.
	From, To hibiscus.Date
	// Text is a part of the counterparty, its IBAN or the purpose.
	Text string
	// Min and Max limit the signed amount, both ends included.
	Min, Max *sepa.Amount
	// Category is a whole name.
	Category string
}

func (f Filter) check() error {
	switch {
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

// Findings are the facts about all matches that pages and summaries share.
type Findings struct {
	Currency string `json:"currency"`
	// KnownCategories tells a wrongly guessed category from one in which nothing was spent.
	KnownCategories []string `json:"known_categories,omitempty" jsonschema:"Comes if no booking of the period has the category asked for: ask again with one of these."`
}

const maxKnownCategories = 50

// scan visits the matches, newest first, until visit returns false. maxID
// leaves out later bookings, unless it is zero.
func (r *reader) scan(ctx context.Context, f Filter, maxID hibiscus.ID, visit func(Transaction) bool) (Findings, error) {
	accounts, err := r.choose(f.Account)
	if err != nil || len(accounts) == 0 {
		return Findings{Currency: defaultCurrency}, err
	}
	currencies := map[hibiscus.ID]string{}
	for _, account := range accounts {
		currencies[account.ID] = currencyOf(account)
	}
	upstream := hibiscus.TransactionFilter{From: f.From, To: f.To, MaxID: maxID}
	if len(accounts) == 1 {
		upstream.Account = accounts[0].ID
	}

	var currency string
	match := newMatcher(f)
	for booking, err := range r.hibiscus.Transactions(ctx, upstream) {
		if err != nil {
			return Findings{}, err
		}
		its, chosen := currencies[booking.Account]
		if !chosen {
			continue
		}
		t := r.show(booking)
		if !match.inCategory(t) || !match.inAmounts(t) || !match.text.foundIn(t.Counterparty, t.IBAN, t.Purpose) {
			continue
		}
		if currency = cmp.Or(currency, its); its != currency {
			return Findings{}, fmt.Errorf("The matches are in different currencies, which are never added up. Ask again with one account_id: %s.", r.choices())
		}
		if !visit(t) {
			break
		}
	}
	return Findings{Currency: cmp.Or(currency, currencyOf(accounts[0])), KnownCategories: match.knownCategories()}, nil
}

// matcher applies the part of a Filter that Hibiscus would apply wrongly or not at all.
type matcher struct {
	min, max *sepa.Amount
	text     search
	category string

	categoryFound   bool
	otherCategories map[string]bool
}

func newMatcher(f Filter) *matcher {
	return &matcher{min: f.Min, max: f.Max, text: newSearch(f.Text), category: fold(visible(f.Category)), otherCategories: map[string]bool{}}
}

func (m *matcher) inAmounts(t Transaction) bool {
	return (m.min == nil || t.Amount >= *m.min) && (m.max == nil || t.Amount <= *m.max)
}

func (m *matcher) inCategory(t Transaction) bool {
	name := cmp.Or(t.Category, none)
	if m.category == "" || fold(name) == m.category {
		m.categoryFound = true
		return true
	}
	if len(m.otherCategories) < maxKnownCategories {
		m.otherCategories[shorten(name, maxLabel)] = true
	}
	return false
}

func (m *matcher) knownCategories() []string {
	if m.categoryFound {
		return nil
	}
	return slices.Sorted(maps.Keys(m.otherCategories))
}
