package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// transitDays is how far apart the two bookings of one transfer may be dated.
const transitDays = 5

// nationalName is how bookings from before SEPA name an account.
func nationalName(number, bankCode string) string {
	if number = strings.TrimLeft(number, "0"); number == "" || bankCode == "" {
		return ""
	}
	return bankCode + " " + number
}

// accountsNamedBy gives the owner's accounts that a booking names as its other party.
func (r *reader) accountsNamedBy(t hibiscus.Transaction) []hibiscus.ID {
	if accounts := r.own[string(t.IBAN)]; accounts != nil {
		return accounts
	}
	return r.own[nationalName(string(t.IBAN), t.BankCode)]
}

// holdsOneOf reports whether an account's holder also holds one of the others. A
// relative's account may be in Hibiscus too, and money from there is income.
func (r *reader) holdsOneOf(account hibiscus.ID, others []hibiscus.ID) bool {
	return slices.ContainsFunc(others, func(other hibiscus.ID) bool {
		a, b := r.byID[account].Holder, r.byID[other].Holder
		return a == b || a == "" || b == "" || bills.SameName(a, b)
	})
}

// subAccountMoves knows the transfers of a period between sub-accounts that share one IBAN.
type subAccountMoves struct {
	*reader
	period
	// paired has, for each shared IBAN that came up, the bookings that have a counterpart.
	paired map[sepa.IBAN]map[hibiscus.ID]bool
}

// isOwnTransfer reports whether the other party is another of the owner's
// accounts. Some banks name the account itself as the other party of fees and
// interest, so between sub-accounts it takes the bank's word or the opposite booking.
func (m *subAccountMoves) isOwnTransfer(ctx context.Context, t hibiscus.Transaction) (bool, error) {
	named := m.accountsNamedBy(t)
	if !slices.Contains(named, t.Account) {
		return m.holdsOneOf(t.Account, named), nil
	}
	if len(named) == 1 {
		return false, nil
	}
	if kind := bills.Fold(t.Kind); strings.Contains(kind, "umbuchung") || strings.Contains(kind, "uebertrag") {
		return true, nil
	}
	if m.paired[t.IBAN] == nil {
		if err := m.pair(ctx, t.IBAN, named); err != nil {
			return false, err
		}
	}
	return m.paired[t.IBAN][t.ID], nil
}

func (m *subAccountMoves) pair(ctx context.Context, iban sepa.IBAN, accounts []hibiscus.ID) error {
	filter := hibiscus.TransactionFilter{IBAN: iban, KeepOdd: true}
	if m.from != 0 {
		filter.From = m.from - transitDays
	}
	if m.to != 0 && m.to < m.Today {
		filter.To = m.to + transitDays
	}
	paired, single := map[hibiscus.ID]bool{}, map[sepa.Amount][]hibiscus.Transaction{}
	for t, err := range m.Hibiscus.Transactions(ctx, filter) {
		if err != nil {
			return err
		}
		if t.IBAN != iban || t.Unreadable != "" || !slices.Contains(accounts, t.Account) {
			continue
		}
		opposite := slices.DeleteFunc(single[-t.Amount], func(later hibiscus.Transaction) bool { return later.Date > t.Date+transitDays })
		if i := slices.IndexFunc(opposite, func(other hibiscus.Transaction) bool { return other.Account != t.Account }); i >= 0 {
			paired[t.ID], paired[opposite[i].ID] = true, true
			single[-t.Amount] = slices.Delete(opposite, i, i+1)
		} else {
			single[-t.Amount] = opposite
			single[t.Amount] = append(single[t.Amount], t)
		}
	}
	if m.paired == nil {
		m.paired = map[sepa.IBAN]map[hibiscus.ID]bool{}
	}
	m.paired[iban] = paired
	return nil
}
