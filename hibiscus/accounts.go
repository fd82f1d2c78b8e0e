package hibiscus

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Account is one of the owner's accounts.
type Account struct {
	ID       ID
	Label    string
	Holder   string
	IBAN     sepa.IBAN // as stored, unchecked; may be empty
	Currency string
	// Balance and Available are nil where Hibiscus does not know them.
	Balance, Available *sepa.Amount
	// AsOf is the day of the balance, and zero for an account that was never synced.
	AsOf Date
	// Fields is the row as Hibiscus sent it. Do not modify it.
	Fields map[string]any
}

// Accounts lists all accounts.
func (c *Client) Accounts(ctx context.Context) ([]Account, error) {
	rows, err := c.list(ctx, "konto.find")
	if err != nil {
		return nil, err
	}
	accounts, err := readRows(rows, func(f *fields) Account {
		account := Account{
			ID: f.id("id"), Label: f.text("bezeichnung"), Holder: f.text("name"), IBAN: f.iban("iban"),
			Currency: f.text("waehrung"), AsOf: optional(f, "saldo_datum", f.date), Fields: f.row,
		}
		if account.AsOf != 0 { // without a date, Hibiscus's 0,00 is no balance
			known := func(name string) *sepa.Amount { return new(f.amount(name)) }
			account.Balance, account.Available = optional(f, "saldo", known), optional(f, "saldo_available", known)
		}
		return account
	})
	if err == nil {
		c.lastAccounts.Store(new(slices.Clone(accounts)))
	}
	return accounts, err
}

// LastAccounts gives what Accounts last listed, without a call. Do not modify it.
func (c *Client) LastAccounts() (accounts []Account, known bool) {
	if last := c.lastAccounts.Load(); last != nil {
		return *last, true
	}
	return nil, false
}

// Address is an entry of the address book.
type Address struct {
	// ID is zero for the owner's own accounts, which Hibiscus lists too.
	ID       ID
	Name     string
	IBAN     sepa.IBAN // as stored, unchecked; may be empty
	BIC      string
	Category string
	Comment  string
}

// Addresses lists the whole address book. One that Hibiscus has cut is an error.
func (c *Client) Addresses(ctx context.Context) ([]Address, error) {
	rows, err := c.list(ctx, "address.find", "")
	if err != nil {
		return nil, err
	}
	if len(rows) >= cutAt {
		return nil, cutList("addresses")
	}
	// The owner's own accounts, which have no id, come last. So a lower limit takes them first.
	if len(rows) > 0 && rows[len(rows)-1]["id"] != nil {
		cut, err := c.listsOwnAccount(ctx)
		if err != nil {
			return nil, err
		}
		if cut {
			return nil, &Error{Problem: ErrNonsense, text: fmt.Sprintf("Hibiscus has cut its address book after %d entries. "+
				"Raise xmlrpc.result.limit in its cfg/de.willuhn.jameica.hbci.xmlrpc.Plugin.properties.", len(rows))}
		}
	}
	return readRows(rows, func(f *fields) Address {
		return Address{
			ID: optional(f, "id", f.id), Name: f.text("name"), IBAN: f.iban("iban"), BIC: sepa.Compact(f.text("bic")),
			Category: f.text("kategorie"), Comment: f.text("kommentar"),
		}
	})
}

// listsOwnAccount reports whether the address book has any of the owner's
// accounts. It leaves out disabled ones, and XML-RPC does not say which those are.
func (c *Client) listsOwnAccount(ctx context.Context) (bool, error) {
	accounts, err := c.Accounts(ctx)
	if err != nil {
		return false, err
	}
	for _, account := range accounts {
		number, _ := account.Fields["kontonummer"].(string)
		rows, err := c.list(ctx, "address.find", likeName(cmp.Or(number, account.Holder)))
		if err != nil || slices.ContainsFunc(rows, func(r row) bool { return r["id"] == nil }) {
			return err == nil, err
		}
	}
	return false, nil
}
