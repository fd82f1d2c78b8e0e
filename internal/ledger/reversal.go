package ledger

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// reversalDays covers the eight weeks in which a direct debit can be sent back.
const reversalDays = 62

var stornoWord = regexp.MustCompile(`(?i)\bstorn(o|ierung|obuchung)\b`)

// saysReversal reports whether a booking calls itself the undoing of another.
func saysReversal(t hibiscus.Transaction) bool {
	text := strings.ToLower(t.Kind + " " + t.Purpose)
	storno := strings.Contains(text, "storn")
	if t.Amount < 0 && !storno && !strings.Contains(text, "cklastschr") { // money goes out again only as a Storno or a Rücklastschrift
		return false
	}
	return storno && stornoWord.MatchString(text) || bills.SaysReturn(t)
}

// reversals pairs each reversal with the booking that it undoes. It must see them newest first.
type reversals struct {
	open []Transaction
	// paired has both bookings of each pair.
	paired map[hibiscus.ID]bool
}

// see looks at the bookings of one day, which are in no certain order.
func (rs *reversals) see(day []Transaction) {
	rs.open = slices.DeleteFunc(rs.open, func(t Transaction) bool { return t.Date > day[0].Date+reversalDays })
	for _, t := range day {
		if t.reversal {
			rs.open = append(rs.open, t)
		}
	}
	for i, t := range day {
		if found := slices.IndexFunc(rs.open, t.isUndoneBy); found >= 0 && !t.reversal {
			rs.paired[t.ID], rs.paired[rs.open[found].ID], day[i].Reversed = true, true, true
			rs.open = slices.Delete(rs.open, found, found+1)
		}
	}
}

func (t *Transaction) isUndoneBy(reversal Transaction) bool {
	switch {
	case t.Account != reversal.Account || t.Amount != -reversal.Amount:
		return false
	case t.IBAN != "" && reversal.IBAN != "":
		return t.IBAN == reversal.IBAN
	case reversal.IBAN == "" && reversal.Date <= t.Date+transitDays:
		return true
	}
	name := bills.Fold(t.party())
	return name == bills.Fold(reversal.party()) || name != "" && strings.Contains(bills.Fold(reversal.Purpose), name)
}
