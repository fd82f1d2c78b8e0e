package ledger

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

var (
	cardLabel  = regexp.MustCompile(`(?i)\bvisa|master ?card|\bamex\b|american express|kreditkarte|credit ?card`)
	cardNumber = regexp.MustCompile(`^[3-5]\d{3}[\dXx*]{8,9}\d{3}$`)
)

// isCardAccount goes by label and number, since few banks tell Hibiscus an account's type.
func isCardAccount(account hibiscus.Account) bool {
	number, _ := account.Fields["kontonummer"].(string)
	return cardLabel.MatchString(account.Label) || cardNumber.MatchString(number)
}

// settlements finds where a card account is paid off from another of the
// owner's. Such bookings rarely name each other's account, so they count as an
// expense and an income beside the card's own payments.
type settlements struct {
	cards map[hibiscus.ID]bool
	// onlyCard is set if the question is about a card account alone, and the owner has others.
	onlyCard bool

	credits, debits []movement
	// matched has the ids of the matches, and matchesIn those of their accounts.
	matched, matchesIn map[hibiscus.ID]bool
}

type movement struct {
	id, account hibiscus.ID
	date        hibiscus.Date
	amount      sepa.Amount
}

func newSettlements(asked, all []hibiscus.Account) *settlements {
	s := &settlements{cards: map[hibiscus.ID]bool{}, matched: map[hibiscus.ID]bool{}, matchesIn: map[hibiscus.ID]bool{}}
	for _, account := range asked {
		if isCardAccount(account) {
			s.cards[account.ID] = true
		}
	}
	s.onlyCard = len(asked) == 1 && len(all) > 1 && len(s.cards) == 1
	return s
}

func (s *settlements) see(t Transaction) {
	switch m := (movement{t.ID, t.Account, t.Date, t.Amount}); {
	case len(s.cards) == 0:
	case s.cards[t.Account] && t.Amount > 0:
		s.credits = append(s.credits, m)
	case !s.cards[t.Account] && t.Amount < 0:
		s.debits = append(s.debits, m)
	}
}

func (s *settlements) reset() {
	clear(s.matched)
	clear(s.matchesIn)
}

func (s *settlements) match(t Transaction) {
	if len(s.cards) > 0 && !t.OwnTransfer {
		s.matched[t.ID], s.matchesIn[t.Account] = true, true
	}
}

// note is empty unless a settlement counts as income, or as an expense beside the card's payments.
func (s *settlements) note() string {
	debits := map[sepa.Amount][]movement{}
	for _, debit := range s.debits {
		debits[-debit.amount] = append(debits[-debit.amount], debit)
	}
	var sums Sums
	var card hibiscus.ID
	for _, credit := range s.credits {
		if s.onlyCard && s.matched[credit.id] {
			return fmt.Sprintf("Account %s is a card account. Money that comes in there is mostly its settlement from another account, and no income.", credit.account)
		}
		same := debits[credit.amount]
		i := slices.IndexFunc(same, func(debit movement) bool { return abs(debit.date-credit.date) <= transitDays })
		if i < 0 {
			continue
		}
		if debit := same[i]; s.matched[credit.id] || s.matched[debit.id] && s.matchesIn[credit.account] {
			card = credit.account
			if s.matched[credit.id] {
				sums.add(sumsOf(credit.amount))
			}
			if s.matched[debit.id] {
				sums.add(sumsOf(debit.amount))
			}
		}
		debits[credit.amount] = slices.Delete(same, i, i+1)
	}
	if sums.Count == 0 {
		return ""
	}
	return fmt.Sprintf("The card account %s is settled from another of the user's accounts, so its payments count twice: "+
		"%s of the expenses and %s of the income look like such settlements, and are neither.", card, sums.Expenses, sums.Income)
}
