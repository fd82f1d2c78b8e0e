package transfer

import (
	"errors"
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

func notStored(reason Reason, message, advice string) Result {
	return Result{Stored: new(false), Report: synclog.NoSync(), Advice: Advice{Reason: reason, Message: message, NextAction: advice + thenStop}}
}

// invalid is the answer to a wrong argument. err names the field and the cure.
func invalid(err error) Result {
	result := notStored(ReasonInvalid, "Ungültige Eingabe; kein Auftrag erstellt. "+err.Error(), "")
	result.Why = lang.New(err.Error(), result.Message)
	result.NextAction = "Nothing was stored. " + err.Error() + ". Correct that only from what the user has told you; otherwise report it and stop. Do not repeat the call unchanged."
	return result
}

// Forbidden is the answer to what the owner has not allowed.
func Forbidden(denial *policy.Denial) Result {
	result := notStored(ReasonForbidden, denial.German+" Kein Auftrag erstellt.",
		denial.English+" Nothing was stored. Report this to the user, and do not try to get around it.")
	result.Why = lang.New(denial.English, result.Message)
	return result
}

func refused(err error) Result {
	result := notStored(ReasonRefused, "Hibiscus hat den Auftrag abgelehnt", "Hibiscus refused the order, and nothing was stored. Report the message to the user.")
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		result.Message += ": " + failure.Words
	}
	return result
}

func busy() Result {
	return notStored(ReasonBusy, "Dieser MCP verarbeitet bereits eine Überweisung. Kein weiterer Auftrag wurde erstellt.",
		"Another transfer, delete or sync is under way; it may be an earlier call for this same payment. This call stored nothing. Report the message to the user.")
}

func syncRunning() Result {
	return notStored(ReasonSyncRunning, "Hibiscus synchronisiert bereits; kein Auftrag erstellt.",
		"This call stored nothing. Report the message to the user, who can ask again when the sync has ended.")
}

func unreachable(err error) Result {
	result := notStored(ReasonUnreachable, "Hibiscus nicht erreichbar oder nicht lesbar; kein Auftrag erstellt.",
		"This call stored nothing. Report the message and sync_detail to the user.")
	result.SyncDetail, result.SyncHTTPStatus, result.Problem = describe(err)
	return result
}

func statusUnreadable(err error) Result {
	result := unreachable(err)
	result.Message = "Sync-Status nicht lesbar; kein Auftrag erstellt."
	return result
}

func approvalRequired(link string, wait time.Duration) Result {
	result := notStored(ReasonApprovalRequired, "Diese Überweisung braucht eine Freigabe; noch kein Auftrag erstellt.",
		fmt.Sprintf("Nothing is stored yet. Hand approval_url to the user: the owner signs in there within %s, and approving makes the transfer. Do not open the link yourself, and do not split the payment.", inWords(wait)))
	result.ApprovalURL = link
	return result
}

func inWords(wait time.Duration) string {
	switch {
	case wait >= 48*time.Hour:
		return fmt.Sprintf("%d days", wait/(24*time.Hour))
	case wait >= 2*time.Hour:
		return fmt.Sprintf("%d hours", wait/time.Hour)
	case wait >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", wait/time.Minute)
	}
	return fmt.Sprintf("%d seconds", wait/time.Second)
}

const doubtAdvice = "The bank may already have the orders in in_doubt, and any sync would send them again. Ask the user to check the account. " +
	"If it shows one as paid, delete it with pending_transfers, or the owner does in Hibiscus. " +
	"Only if the user confirms that all that are left are unpaid, call again with all their ids in resend. " +
	"Once a further attempt is made or seen, resend is refused for ten minutes, and the user must check anew."

func orderInDoubt() Result {
	return notStored(ReasonOrderInDoubt, "Die Bank hat einen offenen Auftrag womöglich schon; kein weiterer Auftrag erstellt.", "Nothing was stored. "+doubtAdvice)
}

func dueChanged() Result {
	return notStored(ReasonChanged, "Inzwischen sind weitere Aufträge fällig; kein Auftrag erstellt.", "Nothing was stored.")
}

var (
	noTime       = lang.New("There was no time left for this bill.", "Für diese Rechnung blieb keine Zeit.")
	afterUnclear = lang.New("The store of an earlier bill was unclear.", "Das Speichern einer früheren Rechnung war unklar.")
)

func notTried(why lang.Text) Result {
	result := notStored(ReasonNotTried, why.German+" Kein Auftrag erstellt.",
		why.English+" This bill was not stored. If the user asks for it, the same call again pays only what is missing.")
	result.Why = why
	return result
}

func duplicateOfUnclear(named *Duplicate) Result {
	result := notStored(ReasonDuplicate,
		"Ein gleicher Auftrag wurde eben übergeben, ohne eindeutige Antwort. Kein weiterer Auftrag wurde erstellt.",
		"An order for this bill was just handed to Hibiscus, and whether it was stored is still unclear. For up to ten minutes no such order is accepted, whatever repeat_of says. Tell the user to look at the pending transfers later.")
	result.DuplicateOf = named
	return result
}

func duplicateInCall(bill int, like likeness) Result {
	result := notStored(ReasonDuplicate,
		fmt.Sprintf("Gleicht Rechnung %d dieses Aufrufs. Kein weiterer Auftrag wurde erstellt.", bill),
		fmt.Sprintf("Bill %d of this call has %s. If the user says that they are two bills, give each its own reference.", bill, like))
	result.DuplicateOf = &Duplicate{Bill: bill}
	return result
}
