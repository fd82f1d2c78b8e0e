package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	thenStop    = " Then stop: do not poll, do not wait for the bank, and do not repeat the call on your own."
	notResent   = "This call did not send the order again."
	doubtAdvice = "The bank may already have the orders in in_doubt, and any sync would send them again. Ask the user to check the account. " +
		"If it shows one as paid, delete it with pending_transfers, or the owner does. " +
		"Only if the user confirms that all that are left are unpaid, call again with all their ids in resend."
)

// refusal words a verdict: a message for the user, in German, and what the model should do.
func (c *call) refusal(bill *transfer.Bill, plan *transfer.Plan) (message, next string) {
	denial, _ := errors.AsType[*policy.Denial](bill.Err)
	failure, _ := errors.AsType[*hibiscus.Error](bill.Err)
	// Beside a resend, a new bill may have been stored, and the order may be paid.
	nothing, byThisCall, notYet := "Nothing was stored.", "This call stored nothing.", "Nothing is paid yet."
	if slices.Contains(plan.Releases, bill) {
		nothing, byThisCall, notYet = notResent, notResent, "The order is not sent again yet."
	}
	switch bill.Verdict {
	case transfer.ReasonInvalid:
		return "Ungültige Eingabe; kein Auftrag erstellt. " + bill.Err.Error(),
			nothing + " " + bill.Err.Error() + ". Correct that only from what the user has told you; otherwise report it and stop. Do not repeat the call unchanged."
	case transfer.ReasonForbidden:
		return denial.German + " Kein Auftrag erstellt.", denial.English + " " + nothing + " Report this to the user, and do not try to get around it."
	case transfer.ReasonRefused:
		message, next = "Hibiscus hat den Auftrag abgelehnt: "+failure.Words, "Hibiscus refused the order. "+nothing+" Report the message to the user."
		if strings.Contains(strings.ToLower(failure.Words), "limit") {
			message = strings.TrimSuffix(message, ".") + ". Das Auftragslimit lässt sich in Hibiscus unter „System-Einstellungen“ erhöhen."
		}
		return message, next
	case transfer.ReasonDuplicate:
		return c.duplicateWords(bill, plan)
	case transfer.ReasonIBANChanged:
		return "Dieser Empfänger ist mit einer anderen IBAN bekannt. Kein Auftrag erstellt.",
			"Nothing was stored: this payee is known with another IBAN, and that is how invoice fraud works. Have the user ask the payee, by a way that is not on the invoice. " +
				"Only if the user then confirms the new IBAN, call again with new_iban true."
	case transfer.ReasonBusy:
		return "Dieser MCP verarbeitet bereits eine Überweisung. Kein weiterer Auftrag wurde erstellt.",
			"Another transfer, delete or sync is under way; it may be an earlier call for this same payment. " + byThisCall + " Report the message to the user."
	case transfer.ReasonSyncRunning:
		return "Hibiscus synchronisiert bereits; kein Auftrag erstellt.", byThisCall + " Report the message to the user, who can ask again when the sync has ended."
	case transfer.ReasonApprovalRequired:
		return "Diese Überweisung braucht eine Freigabe; noch kein Auftrag erstellt.", fmt.Sprintf("%s Hand approval_url to the user: the owner signs in there within %s, "+
			"and approving makes the transfer. Do not open the link yourself, and do not split the payment.", notYet, inWords(time.Until(bill.Order.Until)))
	case transfer.ReasonOrderInDoubt:
		return "Die Bank hat einen offenen Auftrag womöglich schon; kein weiterer Auftrag erstellt.", nothing + " " + doubtAdvice
	case transfer.ReasonNotTried:
		why := whyNot(bill)
		return why.German + " Kein Auftrag erstellt.", why.English + " This bill was not stored. If the user asks for it, the same call again pays only what is missing."
	case transfer.ReasonChanged:
		return "Dieser Versuch ist schon entschieden; nichts wurde erneut gesendet.",
			notResent + " The attempt that resend names was sent again already, or is settled. Tell the user how the order stands now, as list_transfers shows it. " +
				"A further attempt needs their new decision."
	}
	if message = "Hibiscus nicht erreichbar oder nicht lesbar; kein Auftrag erstellt."; errors.Is(bill.Err, orders.ErrNoStatus) {
		message = "Sync-Status nicht lesbar; kein Auftrag erstellt."
	}
	return message, byThisCall + " Report the message and sync_detail to the user."
}

// whyNot explains a verdict that needs no advice.
func whyNot(bill *transfer.Bill) lang.Text {
	denial, forbidden := errors.AsType[*policy.Denial](bill.Err)
	switch {
	case forbidden:
		return denial.Text
	case errors.Is(bill.Err, transfer.ErrNoTime):
		return lang.New("There was no time left for this bill.", "Für diese Rechnung blieb keine Zeit.")
	case errors.Is(bill.Err, transfer.ErrAfterUnclear):
		return lang.New("The store of an earlier bill was unclear.", "Das Speichern einer früheren Rechnung war unklar.")
	case bill.Verdict == transfer.ReasonInvalid:
		return lang.New(bill.Err.Error(), bill.Err.Error())
	}
	return lang.Text{}
}

// detailOf gives Hibiscus's part in an error.
func detailOf(err error) (detail string, httpStatus int) {
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		return failure.Error(), failure.HTTPStatus
	}
	return err.Error(), 0
}

func inWords(wait time.Duration) string {
	switch {
	case wait >= 47*time.Hour:
		return fmt.Sprintf("%d days", wait.Round(24*time.Hour)/(24*time.Hour))
	case wait >= 119*time.Minute:
		return fmt.Sprintf("%d hours", wait.Round(time.Hour)/time.Hour)
	case wait >= 110*time.Second:
		return fmt.Sprintf("%d minutes", wait.Round(time.Minute)/time.Minute)
	}
	return fmt.Sprintf("%d seconds", wait.Round(time.Second)/time.Second)
}
