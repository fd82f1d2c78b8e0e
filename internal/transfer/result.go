package transfer

import (
	"errors"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Result is the answer of create_transfer.
type Result struct {
	Stored  *bool       `json:"stored" jsonschema:"Whether the order is in Hibiscus. Null: unknown, so never repeat the call."`
	ID      hibiscus.ID `json:"id" jsonschema:"The order's id, where known."`
	Instant bool        `json:"instant"`
	synclog.Report
	Advice

	OrderStatus OrderStatus   `json:"order_status,omitempty" jsonschema:"sent, scheduled (due later), pending or unknown. Pending never means unpaid."`
	Transfer    *Summary      `json:"transfer,omitempty" jsonschema:"The values as stored."`
	Cause       synclog.Cause `json:"cause,omitempty" jsonschema:"A word for the warning, if the cause is this order's own, such as bank_refused, payee_check or line_dropped."`
	Notes       []Note        `json:"notes,omitempty" jsonschema:"Pass these on to the user."`
	DuplicateOf *Duplicate    `json:"duplicate_of,omitempty"`
	ApprovalURL string        `json:"approval_url,omitempty" jsonschema:"The page where the owner approves this transfer."`

	// others is what the sync did to other orders, where Warning leaves that out.
	others lang.Text
}

// Advice is what a model should make of a transfer or a sync.
type Advice struct {
	Reason     Reason    `json:"reason,omitempty" jsonschema:"Why nothing was done: invalid, refused, forbidden, duplicate, busy, sync_running, unreachable, approval_required, order_in_doubt or not_tried."`
	Message    string    `json:"message" jsonschema:"For the user, in German."`
	NextAction string    `json:"next_action" jsonschema:"What you should do now."`
	Warning    lang.Text `json:"warning,omitzero" jsonschema:"Pass this on to the user."`
	Besides

	// Why tells the owner what is invalid or forbidden.
	Why lang.Text `json:"-"`
	// Problem is the kind of Hibiscus's failure, if any. It is safe to log.
	Problem hibiscus.Problem `json:"-"`
}

// Besides is what a call has to say of other orders, and of what it could not read.
type Besides struct {
	AlsoDue   []Summary   `json:"also_due,omitempty" jsonschema:"Other orders that were due when the sync started, so that it may have sent them too. At most 50."`
	MoreDue   int         `json:"also_due_more,omitempty" jsonschema:"How many more than those were due."`
	InDoubt   []Doubt     `json:"in_doubt,omitempty" jsonschema:"Unsent orders that the bank may have. While there is one, nothing is stored and no sync starts."`
	Unchecked []Unchecked `json:"unchecked,omitempty" jsonschema:"What could not be read, and so was not checked: bookings, batches, currency, orders, old_orders or payee_names."`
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
	ReasonOrderInDoubt     Reason = "order_in_doubt"
	ReasonNotTried         Reason = "not_tried"
	// ReasonChanged is for the owner alone: something is due that was not shown above the button.
	ReasonChanged Reason = "changed"
)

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

// ListDue fills in also_due.
func (a *Besides) ListDue(due []Summary) {
	a.AlsoDue, a.MoreDue = due[:min(len(due), maxAlsoDue)], max(0, len(due)-maxAlsoDue)
}

func storedAs(order Summary, status OrderStatus, cause synclog.Cause, sync synclog.Report, alsoDue []Summary) Result {
	result := Result{Stored: new(true), ID: order.ID.ID, Report: sync, OrderStatus: status, Transfer: &order}
	result.Message = map[synclog.Status]string{
		synclog.Completed:  "Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen.",
		synclog.Failed:     "Überweisung gespeichert; bei der Synchronisierung ist ein Fehler aufgetreten.",
		synclog.Unknown:    "Überweisung gespeichert; Abschluss der Synchronisierung derzeit nicht feststellbar.",
		synclog.NotStarted: "Überweisung gespeichert; keine Synchronisierung gestartet.",
	}[result.SyncStatus]
	result.NextAction = "Report the message to the user."
	switch {
	case status == Sent && result.SyncStatus != synclog.Completed && cause == "":
		result.NextAction += " Tell them that the order was sent all the same: Hibiscus marks it as executed."
	case status == Pending && result.SyncStatus == synclog.Unknown:
		result.NextAction += " If they ask later what became of it, list_transfers tells."
	case status == Scheduled:
		result.NextAction += " Tell them that the order waits in Hibiscus until a sync on or after its date."
	}
	if result.ListDue(alsoDue); len(alsoDue) > 0 {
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

func unclearButFound(order Summary, status OrderStatus) Result {
	result := Unclear()
	result.ID, result.OrderStatus, result.Transfer = order.ID.ID, status, &order
	result.NextAction = "Report the message to the user, and that the order does show in Hibiscus, as " + string(status) + ". No sync was started." + thenStop
	return result
}

func describe(err error) (detail string, httpStatus int, problem hibiscus.Problem) {
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		return failure.Error(), failure.HTTPStatus, failure.Problem
	}
	return err.Error(), 0, hibiscus.ErrUnreachable
}
