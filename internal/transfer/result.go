package transfer

import (
	"errors"
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Result is the answer of create_transfer.
type Result struct {
	Stored  *bool       `json:"stored" jsonschema:"Whether the order is in Hibiscus. Null: unknown, so never repeat the call."`
	ID      hibiscus.ID `json:"id" jsonschema:"The order's id, where known."`
	Instant bool        `json:"instant"`
	synclog.Report
	Advice

	OrderStatus OrderStatus `json:"order_status,omitempty" jsonschema:"sent, scheduled (due later), pending or unknown. Pending never means unpaid."`
	Transfer    *Summary    `json:"transfer,omitempty" jsonschema:"The values as stored."`
	DuplicateOf *Duplicate  `json:"duplicate_of,omitempty"`
	ApprovalURL string      `json:"approval_url,omitempty" jsonschema:"The page where the owner approves this transfer."`
}

// Results has a Result for each bill of a request, in its order.
type Results []Result

// answerAll gives each bill the same answer.
func (r Request) answerAll(result Result) (results Results) {
	for _, payment := range r.Payments {
		result.Instant = payment.Instant
		results = append(results, result)
	}
	return results
}

// Advice is what a model should make of a transfer or a sync.
type Advice struct {
	Reason     Reason    `json:"reason,omitempty" jsonschema:"Why nothing was done: invalid, refused, forbidden, duplicate, busy, sync_running, unreachable or approval_required."`
	Message    string    `json:"message" jsonschema:"For the user, in German."`
	NextAction string    `json:"next_action" jsonschema:"What you should do now."`
	Warning    lang.Text `json:"warning,omitzero" jsonschema:"Pass this on to the user."`
	AlsoDue    []Summary `json:"also_due,omitempty" jsonschema:"Other orders that were due when the sync started, so that it may have sent them too. At most 50."`
	MoreDue    int       `json:"also_due_more,omitempty" jsonschema:"How many more than those were due."`

	// Why tells the owner what is invalid or forbidden.
	Why lang.Text `json:"-"`
	// Problem is the kind of Hibiscus's failure, if any. It is safe to log.
	Problem hibiscus.Problem `json:"-"`
}

// Reason is why nothing was stored or started.
type Reason string

// The reasons.
const (
	ReasonInvalid          Reason = "invalid"
	ReasonRefused          Reason = "refused"
	ReasonForbidden        Reason = "forbidden"
	ReasonDuplicate        Reason = "duplicate"
	ReasonBusy             Reason = "busy"
	ReasonSyncRunning      Reason = "sync_running"
	ReasonUnreachable      Reason = "unreachable"
	ReasonApprovalRequired Reason = "approval_required"
)

// OrderStatus is what Hibiscus shows of an order.
type OrderStatus string

// The states of an order.
const (
	Sent      OrderStatus = "sent"
	Scheduled OrderStatus = "scheduled"
	Pending   OrderStatus = "pending"
	Unknown   OrderStatus = "unknown"
)

// StatusOf gives the state of an order that Hibiscus has listed.
func StatusOf(order hibiscus.Order, today hibiscus.Date) OrderStatus {
	switch {
	case order.Executed:
		return Sent
	case order.Due > today:
		return Scheduled
	}
	return Pending
}

// Summary is an order under the names of create_transfer's arguments.
type Summary struct {
	ID      hibiscus.ID   `json:"id"`
	Account hibiscus.ID   `json:"account_id"`
	Name    string        `json:"recipient_name"`
	IBAN    sepa.IBAN     `json:"recipient_iban"`
	BIC     sepa.BIC      `json:"recipient_bic,omitempty"`
	Amount  sepa.Amount   `json:"amount"`
	Purpose string        `json:"purpose"`
	Date    hibiscus.Date `json:"execution_date"`
	Instant bool          `json:"instant"`
}

func summarize(o hibiscus.Order) Summary {
	return Summary{ID: o.ID, Account: o.Account, Name: o.Name, IBAN: o.IBAN, BIC: o.BIC, Amount: o.Amount, Purpose: o.Purpose, Date: o.Due, Instant: o.Instant}
}

// IsError is true only where a retry cannot pay twice and a correction may
// help: clients retry errors.
func (r Result) IsError() bool {
	return r.Reason == ReasonInvalid || r.Reason == ReasonRefused || r.Reason == ReasonForbidden
}

// Outcome is one word for logs and metrics: "stored", "unclear" or the reason.
func (r Result) Outcome() string {
	switch {
	case r.Stored == nil:
		return "unclear"
	case *r.Stored:
		return "stored"
	}
	return string(r.Reason)
}

const (
	thenStop     = " Then stop: do not poll, do not wait for the bank, and do not repeat the call on your own."
	passOnAdvice = "Pass the warning on to the user. "
)

func (a *Advice) warn(warning lang.Text) {
	if !warning.IsZero() {
		a.Warning, a.NextAction = warning, passOnAdvice+a.NextAction
	}
}

// maxAlsoDue keeps a result short enough that no client cuts it.
const maxAlsoDue = 50

func (a *Advice) listDue(due []Summary) {
	a.AlsoDue, a.MoreDue = due[:min(len(due), maxAlsoDue)], max(0, len(due)-maxAlsoDue)
}

func storedAs(order hibiscus.Order, status OrderStatus, sync synclog.Report, alsoDue []Summary) Result {
	result := Result{Stored: new(true), ID: order.ID, Report: sync, OrderStatus: status, Transfer: new(summarize(order))}
	result.Message = map[synclog.Status]string{
		synclog.Completed: "Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen.",
		synclog.Failed:    "Überweisung gespeichert; bei der Synchronisierung ist ein Fehler aufgetreten.",
		synclog.Unknown:   "Überweisung gespeichert; Abschluss der Synchronisierung derzeit nicht feststellbar.",
	}[result.SyncStatus]
	result.NextAction = "Report the message to the user."
	switch {
	case status == Sent && result.SyncStatus != synclog.Completed:
		result.NextAction += " Tell them that the order was sent all the same: Hibiscus marks it as executed."
	case status == Scheduled:
		result.NextAction += " Tell them that the order waits in Hibiscus until a sync on or after its date."
	}
	if result.listDue(alsoDue); len(alsoDue) > 0 {
		result.NextAction += " Mention that the orders in also_due were due too."
	}
	result.NextAction += thenStop
	return result
}

// Unclear is the answer when the order may or may not be in Hibiscus.
func Unclear() Result {
	return Result{Report: synclog.NoSync(), Advice: Advice{
		Message:    "Keine eindeutige Antwort beim Speichern des Auftrags.",
		NextAction: "Report the message to the user: the order may be in Hibiscus, where the next sync would send it, so they should look at the pending transfers before paying again." + thenStop,
	}}
}

func unclearButFound(order hibiscus.Order, status OrderStatus) Result {
	result := Unclear()
	result.ID, result.OrderStatus, result.Transfer = order.ID, status, new(summarize(order))
	result.NextAction = "Report the message to the user, and that the order does show in Hibiscus, as " + string(status) + ". No sync was started." + thenStop
	return result
}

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
		fmt.Sprintf("Nothing is stored yet. Hand approval_url to the user: the owner signs in there within %.0f minutes, and approving makes the transfer. Do not open the link yourself, and do not split the payment.", wait.Minutes()))
	result.ApprovalURL = link
	return result
}

func describe(err error) (detail string, httpStatus int, problem hibiscus.Problem) {
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		return failure.Error(), failure.HTTPStatus, failure.Problem
	}
	return err.Error(), 0, hibiscus.ErrUnreachable
}
