package hibiscus

import "github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"

// Transaction is a booking on an account. Its texts are written by strangers.
type Transaction struct {
	ID      ID
	Account ID
	Date    Date
	Amount  sepa.Amount
	// Name, IBAN and BankCode are the other party's, unchecked. IBAN and
	// BankCode may also be a national account number and its bank's code.
	Name     string
	IBAN     sepa.IBAN
	BankCode string
	// Purpose is in one piece, without SEPA tags.
	Purpose  string
	Category string
}

func readTransaction(f *fields) Transaction {
	return Transaction{
		ID: f.id("id"), Account: f.id("konto_id"), Date: f.date("datum"), Amount: f.amount("betrag"),
		Name: f.text("empfaenger_name"), IBAN: f.iban("empfaenger_konto"), BankCode: sepa.Compact(f.text("empfaenger_blz")),
		Purpose: readPurpose(f), Category: f.text("umsatz_typ"),
	}
}
