package hibiscus

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Transaction is a booking on an account. Its texts are written by strangers.
type Transaction struct {
	ID      ID
	Account ID
	Date    Date
	Amount  sepa.Amount
	// ValueDate is from when interest runs, and zero if it is unknown.
	ValueDate Date
	// Balance is the account's after this booking. Hibiscus has zero also where the bank gave none.
	Balance sepa.Amount
	// Name, IBAN and BankCode are the other party's, unchecked. IBAN and
	// BankCode may also be a national account number and its bank's code.
	Name     string
	IBAN     sepa.IBAN
	BankCode string
	// TaggedIBAN is what the text gives as the IBAN, where the field is empty. A stranger may have written it.
	TaggedIBAN sepa.IBAN
	// Purpose is in one piece, without SEPA tags.
	Purpose  string
	Category string
	// Kind is the bank's word for the booking, such as "Lastschrift".
	Kind string
	// UltimateParty is on whose behalf the money was paid or received (ABWA and
	// ABWE). Many banks name a card payment's merchant only here.
	UltimateParty string
	// EndToEndID (EREF) travels with the money. CustomerRef (KREF) does not; for
	// an order of Hibiscus it is the PaymentInfoID. Both are empty for NOTPROVIDED.
	EndToEndID, CustomerRef string
	// MandateID (MREF) and CreditorID (CRED) are known only where the bank
	// writes them into the text.
	MandateID, CreditorID string
	// Card marks a payment or withdrawal by card. DirectDebit marks money that the
	// other party collected, other than for a card payment.
	Card, DirectDebit bool
	// Returned marks money that the bank's code calls a transfer sent back. Not every bank sends one.
	Returned bool
	// Unreadable is as in an [Order], and set only with [TransactionFilter.KeepOdd].
	Unreadable string
}

func readTransaction(f *fields) Transaction {
	text := readBookingText(f)
	t := Transaction{
		ID: f.id("id"), Account: f.id("konto_id"), Date: f.date("datum"), Amount: f.amount("betrag"),
		Name: f.text("empfaenger_name"), IBAN: f.iban("empfaenger_konto"), BankCode: sepa.Compact(f.text("empfaenger_blz")),
		Purpose: text.purpose, Category: f.text("umsatz_typ"), Kind: f.text("art"), UltimateParty: cmp.Or(text.party, cardMerchant(f)),
		EndToEndID: reference(f.text("endtoendid"), text.endToEnd), CustomerRef: reference(f.text("customer_ref"), text.customer),
		MandateID: reference("", text.mandate), CreditorID: text.creditor,
	}
	aside := fields{row: f.row} // a booking is readable without these
	t.ValueDate, t.Balance = optional(&aside, "valuta", aside.date), optional(&aside, "saldo", aside.double)
	if t.IBAN == "" {
		t.TaggedIBAN = text.iban
	}
	code, kind := f.text("gvcode"), strings.ToLower(t.Kind)
	says := func(word string) bool { return strings.Contains(kind, word) }
	reads := func(phrase string) bool { return strings.Contains(t.Purpose, phrase) }
	t.Card = slices.Contains(cardCodes, code) || slices.ContainsFunc(cardWords, says) || slices.ContainsFunc(cardPhrases, reads)
	t.DirectDebit = t.Amount < 0 && !t.Card &&
		(slices.Contains(debitCodes, code) || slices.ContainsFunc(debitWords, says) || t.MandateID != "" || t.CreditorID != "")
	t.Returned = t.Amount > 0 && slices.Contains(returnCodes, code)
	return t
}

// The codes are German banks' business transaction codes (GVC). Not every bank sends them.
var (
	cardCodes = []string{"083", "106", "107"}
	cardWords = []string{"kartenzahl", "kartenverf", "karteneinsatz", "kartenumsatz", "debitkarte", "girocard", "card payment", "bargeld", "geldautomat", "elv-"}
	// cardPhrases are in the purpose, at banks that book card payments as direct debits.
	cardPhrases = []string{" Debitk.", "Debitkartenumsatz", "KAUFUMSATZ", "Kartenzahlung girocard"}
	debitCodes  = []string{"004", "005", "104", "105"}
	debitWords  = []string{"lastschr", "direct debit"}
	returnCodes = []string{"059", "159", "160"}
)

var maskedCard = regexp.MustCompile(`\b\d{4}[\d ]{0,3}[*Xx][*Xx ]{3,}\d{3,4}\b`)

// cardMerchant reads a booking that names no party: the merchant is its first line, before the card's masked number.
func cardMerchant(f *fields) string {
	if f.text("empfaenger_name") != "" || !maskedCard.MatchString(f.joined("zweck_raw")) {
		return ""
	}
	return strings.TrimSpace(maskedCard.Split(f.lines("zweck_raw")[0], 2)[0])
}

// reference chooses between Hibiscus's field and the tag in the text. The field
// may be the tag cut short, or run on into the next tag.
func reference(field, tagged string) string {
	given := func(id string) string {
		if id = strings.TrimSpace(id); slices.Contains([]string{"NOTPROVIDED", "NONREF", "KREF+"}, id) {
			return ""
		}
		return id
	}
	field, tagged = given(field), given(tagged)
	if strings.HasPrefix(field, tagged) || strings.HasPrefix(tagged, field) {
		return cmp.Or(tagged, field)
	}
	return field
}
