package bills

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Check refuses a bill whose fields are each well-formed, but that would not reach its payee rightly.
// Its error names the tool's argument. accounts are the owner's, and may be nil.
func Check(bill Payment, accounts []hibiscus.Account) error {
	if bill.IBAN.IsQR() {
		return errors.New("recipient_iban: is a Swiss QR-IBAN, which takes no SEPA transfer; ask the payee for their ordinary IBAN, or pay the QR bill in the bank's own app")
	}
	if slices.ContainsFunc(accounts, func(a hibiscus.Account) bool { return a.ID == bill.Account && a.IBAN == bill.IBAN }) {
		return errors.New("recipient_iban: is that of the paying account itself; take the payee's IBAN from the bill")
	}
	if err := sepa.CheckCreditorReference(bill.Reference); err != nil {
		return fmt.Errorf("reference: %w", err)
	}
	if err := sepa.CheckCreditorReference(bill.Purpose); err != nil {
		return fmt.Errorf("purpose: %w", err)
	}
	return nil
}
