package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// checkAccounts names an account by its id alone.
func (e *exam) checkAccounts(context.Context) finding {
	if !e.accountsShared {
		return skip(lang.New("needs the service konto", "der Dienst konto fehlt"))
	}
	var all findings
	cure := lang.New("Correct it in `accounts`; the ids are %v.", "Korrigieren Sie das bei `accounts`; die Nummern sind %v.").With(e.accountIDs(nil))
	for _, client := range e.Clients {
		for _, id := range client.AccountIDs {
			if !slices.ContainsFunc(e.accounts, func(a hibiscus.Account) bool { return a.ID == id }) {
				all.add(fail(lang.New(
					"%q may use the account %s, which Hibiscus does not have. %s",
					"%q darf das Konto %s nutzen, das Hibiscus nicht hat. %s").With(client.Name, id, cure)))
			}
		}
		for i, iban := range client.AccountIBANs {
			if !slices.ContainsFunc(e.accounts, func(a hibiscus.Account) bool { return a.IBAN == iban }) {
				all.add(fail(lang.New(
					"IBAN number %d that %q may use is no account of Hibiscus. %s",
					"Die %d. IBAN, die %q nutzen darf, ist kein Konto in Hibiscus. %s").With(i+1, client.Name, cure)))
			}
		}
	}
	if len(e.accounts) == 0 {
		all.add(warn(lang.New(
			"Hibiscus has none. Add yours under \"Konten verwalten\".",
			"Hibiscus hat keine. Legen Sie Ihre unter „Konten verwalten“ an.")))
	}
	foreign := e.accountIDs(func(a hibiscus.Account) bool { return a.Currency != "" && !strings.EqualFold(a.Currency, "EUR") })
	if foreign != nil && e.granted(policy.Transfer) != "" {
		all.add(warn(lang.New(
			"Not in euros, so payments from them are refused: the ids %v.",
			"Nicht in Euro, daher werden Zahlungen davon abgewiesen: die Nummern %v.").With(foreign)))
	}
	return all.or(ok(lang.New("Hibiscus has %d.", "Hibiscus hat %d.").With(len(e.accounts))))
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
