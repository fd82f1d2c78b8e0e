package simulator

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Account is one of the owner's accounts.
type Account struct {
	ID          string
	Label       string // bezeichnung
	Holder      string // name
	IBAN, BIC   string
	Number      string // kontonummer, for an account without an IBAN
	Currency    string // the default is EUR
	Balance     int64
	Available   *int64    // nil if the bank tells none
	BalanceDate time.Time // zero if it was never synced
	Comment     string
	// Offline and disabled accounts take orders and never send them.
	Offline, Disabled bool
	// TransferOption is "Überfällige SEPA-Überweisungen absenden".
	TransferOption bool
	// FetchStatements puts the account into every sync, with about 110 log rows,
	// and books its payments. Without it the account joins only for a due order,
	// and logs only the telling rows.
	FetchStatements bool
}

// Address is an entry of the address book.
type Address struct {
	ID, Name, IBAN, BIC, Category, Comment string
}

// Accounts returns the accounts.
func (s *Simulator) Accounts() []Account {
	defer s.lock()()
	return slices.Clone(s.accounts)
}

// SetAccounts replaces the accounts, and their protocols.
func (s *Simulator) SetAccounts(accounts []Account) {
	defer s.lock()()
	s.accounts = slices.Clone(accounts)
	clear(s.protocols)
}

// AddAccounts adds accounts.
func (s *Simulator) AddAccounts(accounts ...Account) {
	defer s.lock()()
	s.accounts = append(s.accounts, accounts...)
}

// DollarAccount is account 4. Its orders reach the bank as dollars.
func DollarAccount() Account {
	return Account{ID: "4", Label: "Dollarkonto", Holder: holder, IBAN: IBAN(1004), BIC: householdBIC, Currency: "USD",
		Balance: 900_00, BalanceDate: dayOf(time.Now()), TransferOption: true}
}

// CardAccount is account 5, a credit card: it has no IBAN, so it takes no order.
func CardAccount() Account {
	return Account{ID: "5", Label: "Kreditkarte", Holder: holder, Number: "4998000011112222", Currency: "EUR",
		Balance: -310_50, BalanceDate: dayOf(time.Now()), Offline: true}
}

// SetTransferOption decides whether a sync sends an account's due orders. An
// unknown account panics.
func (s *Simulator) SetTransferOption(accountID string, on bool) {
	defer s.lock()()
	s.account(accountID).TransferOption = on
}

// Addresses returns the address book, without the owner's accounts.
func (s *Simulator) Addresses() []Address {
	defer s.lock()()
	return slices.Clone(s.addresses)
}

// SetAddresses replaces the address book. An entry without an ID gets one.
func (s *Simulator) SetAddresses(addresses []Address) {
	defer s.lock()()
	s.addresses = slices.Clone(addresses)
	for i := range s.addresses {
		s.addresses[i].ID = cmp.Or(s.addresses[i].ID, fmt.Sprint(i+1))
	}
}

func (s *Simulator) account(id string) *Account {
	if i := slices.IndexFunc(s.accounts, func(a Account) bool { return a.ID == id }); i >= 0 {
		return &s.accounts[i]
	}
	return nil
}

// nationalParts splits a German IBAN into bank code and account number.
func nationalParts(iban string) (bankCode, number string) {
	if len(iban) != 22 {
		return "", ""
	}
	return iban[4:12], strings.TrimLeft(iban[12:], "0")
}

func (a Account) national() (bankCode, number string) {
	if a.IBAN == "" && a.Number != "" {
		return "99950000", a.Number
	}
	return nationalParts(a.IBAN)
}

func (a Account) currency() string { return cmp.Or(a.Currency, "EUR") }

func (a Account) longName() string {
	iban := a.IBAN
	if len(iban) > 12 {
		iban = iban[:6] + ".." + iban[len(iban)-6:]
	}
	return a.Label + ", IBAN " + iban + " [Musterbank]"
}

func (s *Simulator) findAccounts(call invocation, out *encoder) error {
	writeList(s, out, each(s.accounts), func(a *Account) {
		available := ""
		if a.Available != nil {
			available = s.options.Locale.format(*a.Available)
		}
		bankCode, number := a.national()
		out.members("saldo_available", available, "bezeichnung", a.Label, "saldo", s.options.Locale.format(a.Balance),
			"unterkonto", "", "blz", bankCode, "kundennummer", "7654321", "kontonummer", number, "iban", a.IBAN,
			"name", a.Holder, "waehrung", a.currency(), "saldo_datum", call.date(a.BalanceDate),
			"id", a.ID, "bic", a.BIC, "kommentar", a.Comment)
	})
	return nil
}

func (s *Simulator) findAddresses(call invocation, out *encoder) error {
	matches := like(asText(call.args[0]))
	rows := slices.DeleteFunc(slices.Clone(s.addresses), func(a Address) bool {
		return !slices.ContainsFunc([]string{a.IBAN, a.Category, a.Name, a.Comment}, matches)
	})
	slices.SortStableFunc(rows, func(a, b Address) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	for _, a := range s.accounts {
		if bankCode, number := a.national(); !a.Disabled && slices.ContainsFunc([]string{number, bankCode, a.Holder, a.Comment}, matches) {
			rows = append(rows, Address{Name: a.Holder, IBAN: a.IBAN, BIC: a.BIC, Category: "Eigenes Konto", Comment: a.Label})
		}
	}
	writeList(s, out, each(rows), func(a *Address) {
		var bankCode, number string
		if a.ID == "" {
			bankCode, number = nationalParts(a.IBAN)
		}
		out.members("blz", bankCode, "kontonummer", number, "iban", a.IBAN, "kategorie", a.Category, "name", a.Name)
		if a.ID != "" {
			out.members("id", a.ID)
		}
		out.members("bic", a.BIC, "kommentar", a.Comment)
	})
	return nil
}
