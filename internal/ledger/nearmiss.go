package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	maxKnownCategories = 50
	maxNamedWords      = 5
	maxNamedAccounts   = 10
)

// nearMisses explains an empty answer, so that it is not taken for "never paid".
// It quotes no booking's text.
type nearMisses struct {
	*matcher
	// textAsAmount is set if the text reads as a sum of money.
	textAsAmount sepa.Amount

	searched int
	booked   period
	// These count the bookings that fail one part of the filter alone.
	otherSign, otherAmount, otherText, otherCategory, textIsAmount, textIsCategory int
	withWord                                                                       []int
	closest                                                                        Transaction

	categoryFound   bool
	otherCategories map[string]bool
}

func newNearMisses(m *matcher) *nearMisses {
	amount, _ := sepa.ParseAmount(m.text.text)
	return &nearMisses{matcher: m, textAsAmount: abs(amount), withWord: make([]int, min(len(m.text.words), maxNamedWords)), otherCategories: map[string]bool{}}
}

func (n *nearMisses) see(t Transaction, v verdict) {
	n.searched++
	n.booked = period{from: t.Date, to: max(n.booked.to, t.Date)}
	if n.categoryFound = n.categoryFound || v.category; !n.categoryFound && len(n.otherCategories) < maxKnownCategories {
		n.otherCategories[shorten(cmp.Or(t.Category, none), maxLabel)] = true
	}
	switch hasText := v.text != absent; {
	case v.anyText == absent && !n.Unmatched:
	case v.amount && hasText:
		count(&n.otherCategory, !v.category)
	case v.category && hasText:
		n.otherAmount++
		count(&n.otherSign, n.inAmounts(-t.Amount))
		if n.Amount != nil && (n.closest.ID == 0 || n.distance(t) < n.distance(n.closest)) {
			n.closest = t
		}
	case v.category && v.amount:
		n.otherText++
		count(&n.textIsAmount, n.textAsAmount != 0 && abs(t.Amount) == n.textAsAmount)
		count(&n.textIsCategory, t.Category != "" && n.search.in(texts{t.Category}).text(n.text) > wordsApart)
		for i := range n.withWord {
			count(&n.withWord[i], v.found.wordHits(n.text)[i] != absent)
		}
	}
}

func count(counter *int, counts bool) {
	if counts {
		*counter++
	}
}

func (n *nearMisses) distance(t Transaction) sepa.Amount { return abs(abs(t.Amount) - *n.Amount) }

func (n *nearMisses) knownCategories() []string {
	if n.categoryFound {
		return nil
	}
	return slices.Sorted(maps.Keys(n.otherCategories))
}

func (n *nearMisses) note(accounts []hibiscus.Account) string {
	note := "Nothing matches. " + n.scope(accounts)
	if near := n.near(); near != nil {
		note += " Near misses: " + strings.Join(near, "; ") + "."
	}
	return note
}

// scope says what was searched.
func (n *nearMisses) scope(accounts []hibiscus.Account) string {
	var named []string
	for _, account := range accounts {
		named = append(named, account.ID.String())
	}
	where := "Accounts: " + cmp.Or(firstOf(named, maxNamedAccounts), "none") + "."
	if n.searched == 0 {
		return "Hibiscus has no booking at all for this period. " + where
	}
	fields := ""
	if n.hasText() {
		fields = ", by name, IBAN, purpose, kind and references"
	}
	return fmt.Sprintf("Bookings searched: %d, dated %s to %s%s. %s", n.searched, n.booked.from, n.booked.to, fields, where)
}

func (n *nearMisses) near() (near []string) {
	add := func(bookings int, what string) {
		if bookings > 0 {
			near = append(near, fmt.Sprintf("%d %s", bookings, what))
		}
	}
	add(n.otherSign, "with the other sign (expenses are negative; amount takes either)")
	add(n.textIsAmount, "with the text as their amount (ask with amount)")
	add(n.textIsCategory, "with the text in their category (ask with category)")
	for i, bookings := range n.withWord {
		add(bookings, fmt.Sprintf("with the word %.40q alone", n.text.words[i]))
	}
	// Failing the only filter that there is, is no near miss.
	byText, byAmount, byCategory := n.hasText(), n.Amount != nil || n.Min != nil || n.Max != nil, n.category != ""
	if n.closest.ID != 0 && (byText || byCategory || 10*n.distance(n.closest) <= *n.Amount) {
		near = append(near, fmt.Sprintf("the closest amount is %s, on %s", n.closest.Amount, n.closest.Date))
	}
	if byText || byCategory {
		add(n.otherAmount-n.otherSign, "with another amount")
	}
	if n.Amount != nil || byCategory {
		add(n.otherText, "with another text")
	}
	if byText || byAmount {
		add(n.otherCategory, "in another category")
	}
	return near
}
