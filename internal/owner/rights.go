package owner

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	namesKept = time.Minute
	// namesWait is short: an app can be connected while Hibiscus is down.
	namesWait = 2 * time.Second
)

var scopeWords = map[policy.Scope]lang.Text{
	policy.Balance:      phrase("rights.balance"),
	policy.Transactions: phrase("rights.transactions"),
	policy.Sync:         phrase("rights.sync"),
}

// Rights says in a line each what an app may do as a client.
func (v *visit) Rights(c *policy.Client) (lines []string) {
	add := func(applies bool, line lang.Text) {
		if applies {
			lines = append(lines, v.In(line))
		}
	}
	for _, scope := range policy.AllScopes {
		if words, plain := scopeWords[scope]; plain && c.Has(scope) {
			lines = append(lines, v.In(words))
		}
	}
	add(c.MaxSyncs > 0 && (c.Has(policy.Sync) || c.Has(policy.Transfer)), phrase("rights.max_syncs", c.MaxSyncs))
	if c.Has(policy.Transfer) {
		if above := c.ApproveAbove; above != nil && *above > 0 {
			add(true, phrase("rights.pays_up_to", v.Euros(*above)))
		} else {
			add(above != nil, phrase("rights.pays_approved"))
			add(above == nil && c.ApproveAboveDaily == nil, phrase("rights.pays_alone"))
		}
		if daily := c.ApproveAboveDaily; daily != nil && (c.ApproveAbove == nil || *c.ApproveAbove > 0) {
			add(true, phrase("rights.pays_daily", v.Euros(*daily)))
		}
		if c.MaxTransfer != nil {
			add(true, phrase("rights.max_transfer", v.Euros(*c.MaxTransfer)))
		}
		if c.MaxDaily != nil {
			add(true, phrase("rights.max_daily", v.Euros(*c.MaxDaily)))
		}
		add(c.MaxTransfer == nil && c.MaxDaily == nil, phrase("rights.no_limit"))
		listed := len(c.Payees) > 0 || c.AddressBook
		add(!listed, phrase("rights.any_payee"))
		add(listed && !c.AskOtherPayees, phrase("rights.listed_payees"))
		add(listed && c.AskOtherPayees, phrase("rights.other_payees"))
	}
	accounts := v.accountsOf(c)
	add(accounts == nil, phrase("rights.all_accounts"))
	add(accounts != nil, phrase("rights.accounts", strings.Join(accounts, ", ")))
	add(c.Expires != 0, phrase("rights.until", v.Day(c.Expires)))
	return lines
}

// accountsOf names a client's accounts. One that Hibiscus has not named stands as in the config.
func (v *visit) accountsOf(c *policy.Client) (names []string) {
	if !c.LimitsAccounts() {
		return nil
	}
	known := v.apps.accounts.get()
	add := func(inConfig string, is func(hibiscus.Account) bool) {
		name := inConfig
		if i := slices.IndexFunc(known, is); i >= 0 && known[i].Label != "" {
			name = known[i].Label
			if iban := string(known[i].IBAN); len(iban) > 4 { // two may have one name
				name += " (…" + iban[len(iban)-4:] + ")"
			}
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, id := range c.AccountIDs {
		add(v.T("rights.account_number", id.String()), func(a hibiscus.Account) bool { return a.ID == id })
	}
	for _, iban := range c.AccountIBANs {
		add(iban.Grouped(), func(a hibiscus.Account) bool { return a.IBAN == iban })
	}
	return names
}

// accountNames spares Hibiscus a call for each update of an open page.
type accountNames struct {
	read func(context.Context) ([]hibiscus.Account, error)

	mu    sync.Mutex
	asked time.Time
	known []hibiscus.Account
}

// get gives what was last read if Hibiscus does not answer.
func (n *accountNames) get() []hibiscus.Account {
	n.mu.Lock()
	defer n.mu.Unlock()
	if time.Since(n.asked) < namesKept {
		return n.known
	}
	ctx, cancel := context.WithTimeout(context.Background(), namesWait)
	defer cancel()
	n.asked = time.Now()
	if accounts, err := n.read(ctx); err == nil {
		n.known = nil
		for _, a := range accounts {
			n.known = append(n.known, hibiscus.Account{ID: a.ID, Label: a.Label, IBAN: a.IBAN})
		}
	}
	return n.known
}
