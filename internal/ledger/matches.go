package ledger

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// matches keeps the facts about the matches that Findings tell.
type matches struct {
	*reader
	accounts   []hibiscus.Account
	currencies map[hibiscus.ID]string
	phrases    []phrase

	count       int
	inCurrency  string
	totals      []PhraseTotal
	pendingSums Sums
	settlements *settlements
}

func newMatches(r *reader, accounts []hibiscus.Account, match *matcher) *matches {
	m := &matches{reader: r, accounts: accounts, currencies: map[hibiscus.ID]string{}, phrases: match.anyText, settlements: newSettlements(accounts, r.visible)}
	for _, account := range accounts {
		m.currencies[account.ID] = currencyOf(account)
	}
	for _, p := range m.phrases {
		m.totals = append(m.totals, PhraseTotal{Text: shorten(p.text, maxPhraseEcho)})
	}
	return m
}

// see looks at every booking that is read, match or not.
func (m *matches) see(t Transaction, v verdict, texts []spelling) {
	m.settlements.see(t)
	if v.anyText = true; v != passesAll {
		return
	}
	for i, p := range m.phrases {
		if p.wholeNumbers = false; m.totals[i].Count == 0 && (p.in(texts) || p.wordsIn(texts)) {
			m.totals[i].Similar++
		}
	}
}

// add counts a match, and marks it if it is pending.
func (m *matches) add(ctx context.Context, t *Transaction, texts []spelling) error {
	its := m.currencies[t.Account]
	if m.inCurrency = cmp.Or(m.inCurrency, its); its != m.inCurrency {
		return fmt.Errorf("The matches are in different currencies, which are never added up. Ask again with one account_id: %s.", m.choices())
	}
	m.count++
	m.settlements.match(*t)
	if t.Pending = m.isPending(ctx, *t); t.Pending {
		m.pendingSums.add(sumsOf(t.Amount))
	}
	for i, p := range m.phrases {
		if total := &m.totals[i]; p.in(texts) {
			total.Count, total.Total, total.Similar = total.Count+1, total.Total+t.Amount, 0
		}
	}
	return nil
}

func (m *matches) currency() string {
	if m.inCurrency == "" && len(m.accounts) > 0 {
		return currencyOf(m.accounts[0])
	}
	return cmp.Or(m.inCurrency, defaultCurrency)
}

// caveats says why the sums may mislead.
func (m *matches) caveats() string {
	note := m.settlements.note()
	if m.pendingSums.Count > 0 {
		note += fmt.Sprintf(" Pending bookings, which the bank may still change or drop, are in the figures: %d, together %s.", m.pendingSums.Count, m.pendingSums.Net)
	}
	return strings.TrimSpace(note)
}
