package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// checkAccounts names an account by its id alone.
func (e *exam) checkAccounts(context.Context) finding {
	if !e.accountsShared {
		return skip("Not checked: needs the service konto.")
	}
	var all findings
	for _, client := range e.Clients {
		const cure = "Correct it in `accounts`; the ids are %v."
		for _, id := range client.AccountIDs {
			if !slices.ContainsFunc(e.accounts, func(a hibiscus.Account) bool { return a.ID == id }) {
				all.add(fail("%q may use the account %s, which Hibiscus does not have. "+cure, client.Name, id, e.accountIDs(nil)))
			}
		}
		for i, iban := range client.AccountIBANs {
			if !slices.ContainsFunc(e.accounts, func(a hibiscus.Account) bool { return a.IBAN == iban }) {
				all.add(fail("IBAN number %d that %q may use is no account of Hibiscus. "+cure, i+1, client.Name, e.accountIDs(nil)))
			}
		}
	}
	if len(e.accounts) == 0 {
		all.add(warn("Hibiscus has none. Add yours under \"Konten verwalten\"."))
	}
	foreign := e.accountIDs(func(a hibiscus.Account) bool { return a.Currency != "" && !strings.EqualFold(a.Currency, "EUR") })
	if foreign != nil && e.granted(policy.Transfer) != "" {
		all.add(warn("Not in euros, so payments from them are refused: the ids %v.", foreign))
	}
	return all.or(ok("Hibiscus has %d.", len(e.accounts)))
}

// accountIDs gives the ids of the accounts that are chosen, or of all.
func (e *exam) accountIDs(chosen func(hibiscus.Account) bool) (ids []hibiscus.ID) {
	for _, account := range e.accounts {
		if chosen == nil || chosen(account) {
			ids = append(ids, account.ID)
		}
	}
	return ids
}
