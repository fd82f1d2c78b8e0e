package bills

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Reads gives the lists of bookings that judging some bills needs: those of each payee's account and
// of its name, and one that shows whether a bank names the other party only in the text.
// What they bring may call for [Past.MoreReads].
func Reads(bills []Payment, today hibiscus.Date) (filters []hibiscus.TransactionFilter) {
	for _, bill := range bills {
		filters = add(filters, hibiscus.TransactionFilter{Party: bill.IBAN, From: today - HistoryDays, KeepOdd: true})
		if part := SearchablePart(bill.Name); part != "" {
			filters = add(filters, hibiscus.TransactionFilter{Name: part, From: today - HistoryDays, KeepOdd: true})
		}
		filters = add(filters, hibiscus.TransactionFilter{Mention: "IBAN", From: today - soonDays, KeepOdd: true})
	}
	return filters
}

// OrderReads gives the lists of orders that judging some bills needs, beside the unsent ones.
func OrderReads(bills []Payment) (filters []hibiscus.OrderFilter) {
	for _, bill := range bills {
		filters = add(filters, hibiscus.OrderFilter{IBAN: bill.IBAN})
	}
	return filters
}

// MoreReads gives the lists that what was read so far calls for. Ask again after reading them, until it gives
// no new one. For a bill that is no duplicate, to a known payee at an ordinary bank, there is none.
func (p *Past) MoreReads(bills []Payment) (bookings []hibiscus.TransactionFilter, orders []hibiscus.OrderFilter) {
	since := p.Today - HistoryDays
	textOnly := slices.ContainsFunc(p.Payments, func(o Payment) bool { return o.Booked && o.Name == "" && o.IBAN != "" && !o.Card })
	for _, bill := range bills {
		c := p.compare(bill)
		// A bank's line may end within the IBAN, but not within both of its halves.
		half := len(bill.IBAN) / 7 * 4
		if textOnly || !c.isKnown() {
			bookings = add(bookings, hibiscus.TransactionFilter{Mention: string(bill.IBAN[half:]), From: since, KeepOdd: true})
		}
		if textOnly {
			bookings = add(bookings, hibiscus.TransactionFilter{Mention: string(bill.IBAN[:half]), From: since, KeepOdd: true})
		}
		if old, _ := c.changedIBAN(); old == "" && !c.isKnown() && SearchablePart(bill.Name) != "" {
			orders = add(orders, hibiscus.OrderFilter{Name: SearchablePart(bill.Name), From: since})
			// A forged invoice may add a longer word to a known name: "Schmidt Bau Buchhaltung".
			if words := nameWords(bill.Name); len(words) > 1 {
				bookings = add(bookings, hibiscus.TransactionFilter{Name: SearchablePart(words[0]), From: since, KeepOdd: true})
			}
		}
		for _, other := range c.others { // a return may name no party
			if other.Paid && other.Amount > 0 && c.rule(other) != 0 {
				bookings = add(bookings, hibiscus.TransactionFilter{Amount: other.Amount, From: since, KeepOdd: true})
			}
		}
	}
	return bookings, orders
}

func add[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// unsafeToSearch is what Hibiscus may hold in another spelling.
var unsafeToSearch = regexp.MustCompile(`ae|oe|ue|ss|[^a-z0-9]`)

// SearchablePart gives the longest piece of a name that is the same in every spelling, or else its longest word.
func SearchablePart(name string) string {
	longest := func(words []string) string {
		return slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
	}
	// A letter with an accent is left out too, since a bank may keep it or not.
	plain := strings.Map(func(r rune) rune {
		if r > '~' || r == '\'' {
			return ' '
		}
		return r
	}, name)
	if part := longest(unsafeToSearch.Split(strings.Join(nameWords(plain), " "), -1)); len(part) >= 3 {
		return part
	}
	return strings.TrimSpace(longest(strings.Fields(name)))
}
