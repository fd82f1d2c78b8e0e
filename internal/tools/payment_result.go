package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// paymentResult is the answer of create_transfer.
type paymentResult struct {
	billResult
	synclog.Report
	advice
	ApprovalURL string `json:"approval_url,omitempty" jsonschema:"The page where the owner approves this transfer."`
}

// billResult is what became of one bill.
type billResult struct {
	Stored      *bool         `json:"stored" jsonschema:"Whether Hibiscus has an order that a sync can send. Null: unknown, so never repeat the call."`
	ID          orders.Ref    `json:"id" jsonschema:"The order's id, where known."`
	RequestID   orders.Ref    `json:"request_id,omitzero" jsonschema:"The id of a bill that waits for the owner, with which it can be withdrawn."`
	Instant     bool          `json:"instant"`
	OrderStatus orders.Status `json:"order_status,omitempty" jsonschema:"sent, scheduled (due later), pending or unknown. Pending never means unpaid."`
	holding
	Transfer    *orderSummary `json:"transfer,omitempty" jsonschema:"The values as stored."`
	Cause       synclog.Cause `json:"cause,omitempty" jsonschema:"A word for the warning, if the cause is this order's own, such as bank_refused, payee_check or line_dropped."`
	Notes       []note        `json:"notes,omitempty" jsonschema:"Pass these on to the user."`
	DuplicateOf *duplicateOf  `json:"duplicate_of,omitempty"`
}

// advice is what a model should make of a transfer or a sync.
type advice struct {
	Reason     transfer.Reason `json:"reason,omitempty" jsonschema:"Why nothing was done: invalid, refused, forbidden, duplicate, iban_changed, busy, sync_running, unreachable, approval_required, order_in_doubt, changed or not_tried."`
	Message    string          `json:"message" jsonschema:"For the user, in German."`
	NextAction string          `json:"next_action" jsonschema:"What you should do now."`
	Warning    lang.Text       `json:"warning,omitzero" jsonschema:"Pass this on to the user."`
	besides
	Resent []resent `json:"resent,omitempty" jsonschema:"One for each id in resend."`
}

// resent is what became of an order that was to be sent again.
type resent struct {
	ID          orders.Ref      `json:"id"`
	Reason      transfer.Reason `json:"reason,omitempty" jsonschema:"Why it was not sent again."`
	OrderStatus orders.Status   `json:"order_status,omitempty"`
	holding
	Warning lang.Text `json:"warning,omitzero"`
}

// note is something that the user should know of a bill. It refuses nothing, and quotes neither a stranger nor a hidden account.
type note struct {
	Code string    `json:"code" jsonschema:"new_payee, money_came_from, came_back, iban_changed, other_name, paid_before, collects_by_debit, standing_order, exceeds_balance, not_bank_day, far_date, placeholder or similar_waiting."`
	Text lang.Text `json:"text"`
}

func notesOf(bill *transfer.Bill) (notes []note) {
	for _, n := range bill.Notes {
		notes = append(notes, note{n.Code, words.Note(n)})
	}
	if bill.Corrects != nil {
		notes = append(notes, note{"similar_waiting", lang.Text{English: fmt.Sprintf(
			"%s has the same payee and purpose, and still waits. If this bill corrects it, withdraw that one with pending_transfers.", bill.Corrects.Ref())}})
	}
	return notes
}

func (a *advice) warn(warning lang.Text) {
	if a.Warning.IsZero() && !warning.IsZero() {
		a.NextAction = "Pass the warning on to the user. " + a.NextAction
	}
	a.Warning = lang.Join(a.Warning, warning)
}

// result words one bill as if it had been the only one, but for what concerns the whole call.
func (c *call) result(bill *transfer.Bill, plan *transfer.Plan) paymentResult {
	r := paymentResult{Report: synclog.NoSync()}
	r.Stored, r.Instant, r.Notes, r.DuplicateOf = new(bill.Stored), bill.Instant, notesOf(bill), c.duplicateOf(bill, plan)
	o := bill.Order
	if o != nil && (bill.Stored || bill.Unclear) {
		r.ID, r.Instant, r.OrderStatus, r.Transfer = o.Ref(), o.Instant, orderStatus(o), new(summary(o, plan.View))
		r.Cause, r.holding = o.Cause(), holdingOf(o)
	}
	switch {
	case bill.Unclear:
		r.Stored, r.Message = nil, "Keine eindeutige Antwort beim Speichern des Auftrags."
		r.NextAction = "Report the message to the user: the order may be in Hibiscus, where the next sync would send it, so they should look at the pending transfers before paying again."
		if o != nil {
			r.NextAction = "Report the message to the user, and that the order does show in Hibiscus, as " + string(r.OrderStatus) + ". No sync was started."
			r.warn(c.warning(bill, plan))
		}
	case bill.Stored:
		if o == nil {
			r.ID.ID, r.OrderStatus, r.Transfer = bill.Named, orders.Unknown, new(summary(&orders.Order{Order: bill.Payment.Order()}, plan.View))
		}
		r.Report = plan.Report()
		r.Message, r.NextAction = storedWords(r)
		r.warn(c.warning(bill, plan))
	default:
		r.Reason = bill.Verdict
		if r.Message, r.NextAction = c.refusal(bill, plan); r.Reason == transfer.ReasonApprovalRequired {
			r.RequestID, r.ApprovalURL = o.Ref(), c.link(o.Page())
		}
		if r.Reason == transfer.ReasonUnreachable {
			r.SyncDetail, r.SyncHTTPStatus = detailOf(bill.Err)
		}
	}
	if len(r.Notes) > 0 && (bill.Stored || r.Reason == transfer.ReasonApprovalRequired) {
		r.NextAction = "Pass the notes on to the user. " + r.NextAction
	}
	return r
}

func storedWords(r paymentResult) (message, next string) {
	message = map[synclog.Status]string{
		synclog.Completed:  "Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen.",
		synclog.Failed:     "Überweisung gespeichert; bei der Synchronisierung ist ein Fehler aufgetreten.",
		synclog.Unknown:    "Überweisung gespeichert; Abschluss der Synchronisierung derzeit nicht feststellbar.",
		synclog.NotStarted: "Überweisung gespeichert; keine Synchronisierung gestartet.",
	}[r.SyncStatus]
	next = "Report the message to the user."
	switch {
	case r.Held:
		next += " " + heldAdvice
	case r.OrderStatus == orders.Sent && r.SyncStatus != synclog.Completed && r.Cause == "":
		next += " Tell them that the order was sent all the same: Hibiscus marks it as executed."
	case r.OrderStatus == orders.Pending && r.SyncStatus == synclog.Unknown:
		next += " If they ask later what became of it, list_transfers tells."
	case r.OrderStatus == orders.Scheduled:
		next += " Tell them that the order waits in Hibiscus until a sync on or after its date."
	}
	return message, next
}

const heldAdvice = "A held order is not sent again by itself. Only if the user then says that it is unpaid and should go out, pass its resend_id to the action resend of pending_transfers."

var (
	stillThere = lang.New(
		"The order is still in Hibiscus, not marked as sent, and the next sync may send it.",
		"Der Auftrag liegt noch in Hibiscus, nicht als gesendet markiert; die nächste Synchronisierung kann ihn senden.")
	noSyncStarted = lang.New("No sync was started for it.", "Für ihn wurde keine Synchronisierung gestartet.")
	checkAccount  = lang.New("The bank may have it all the same: check the account before that.", "Die Bank kann ihn trotzdem haben: vorher das Konto prüfen.")
	stateUnknown  = lang.New(
		"Hibiscus confirmed the order, but it could not be found there afterwards, so it may or may not have been sent. Look in Hibiscus and check the account before paying again.",
		"Hibiscus hat den Auftrag bestätigt, danach war er dort aber nicht abrufbar; ob er gesendet wurde, ist offen. Vor einer erneuten Zahlung in Hibiscus nachsehen und das Konto prüfen.")
	noInstant = lang.New(
		"This Hibiscus is too old for instant payments, so it is an ordinary transfer. Do not pay again; update Hibiscus for the next time.",
		"Dieses Hibiscus ist zu alt für Echtzeitüberweisungen; es ist eine normale Überweisung. Nicht erneut zahlen; Hibiscus für das nächste Mal aktualisieren.")
	noBookings = lang.New(
		"Hibiscus's bookings could not be read, so a payment of the same bill that was made elsewhere would have gone unnoticed.",
		"Die Umsätze in Hibiscus waren nicht lesbar; eine anderswo geleistete Zahlung derselben Rechnung wäre unbemerkt geblieben.")
)

// warning is for an order that this call has stored or released.
func (c *call) warning(bill *transfer.Bill, plan *transfer.Plan) (warning lang.Text) {
	o := bill.Order
	if o == nil {
		return lang.Join(c.aboutSync(plan).Happened, stateUnknown)
	}
	if bill.Instant && !o.Instant {
		warning = noInstant
	}
	switch news := c.news(o, plan.View); {
	case !news.Happened.IsZero():
		warning = lang.Join(warning, news.Warning())
	case o.Status == orders.Pending && plan.Sync == nil:
		warning = lang.Join(warning, stillThere, noSyncStarted)
	case o.Status == orders.Pending:
		warning = lang.Join(warning, stillThere, checkAccount)
	}
	if plan.SchedulerStopped && !o.Executed {
		warning = lang.Join(warning, words.SchedulerStopped)
	}
	return warning
}

// aboutSync tells a sync's trouble, and names the order if it is one's own.
func (c *call) aboutSync(plan *transfer.Plan) words.News {
	if plan.Report().SyncStatus == synclog.Completed || plan.Sync == nil || plan.Sync.Trouble().Cause == "" {
		return words.News{}
	}
	trouble := plan.Sync.Trouble()
	for _, due := range plan.AlsoDue {
		if o := plan.Book.Find(due.Ref()); o != nil && o.Cause() == trouble.Cause && c.mayHearOf(o, plan.View) {
			news := c.news(o, plan.View)
			news.Happened = lang.Join(lang.New("About order %s:", "Zu Auftrag %s:").With(o.Ref()), news.Happened)
			return news
		}
	}
	return c.reading(plan.View).Finding(trouble, false)
}

// conclude adds what concerns the whole call.
func (c *call) conclude(a *advice, plan *transfer.Plan, releases []transfer.Release) {
	a.besides = c.besides(plan)
	told := false // of the sync's trouble, as a bill's own
	for _, bill := range plan.All() {
		told = told || bill.Stored && (bill.Order == nil || bill.Order.Finding != nil)
	}
	if !told {
		a.warn(c.aboutSync(plan).Warning())
	}
	goesAhead := func(b *transfer.Bill) bool {
		return b.Stored || b.Unclear || b.Verdict == transfer.ReasonApprovalRequired
	}
	if slices.Contains(plan.Unchecked, orders.UncheckedBookings) && slices.ContainsFunc(plan.All(), goesAhead) {
		a.warn(noBookings)
	}
	for i, bill := range plan.Releases {
		r := c.result(bill, plan)
		if r.Reason != "" {
			r.Warning = lang.New(r.NextAction+" "+r.ApprovalURL, r.Message)
		}
		a.Resent = append(a.Resent, resent{releases[i].Ref, r.Reason, r.OrderStatus, r.holding, lang.Join(r.Warning)})
	}
	if len(a.Resent) > 0 {
		a.NextAction += " Tell what resent says of each order."
	}
	if len(a.AlsoDue) > 0 {
		a.NextAction += " Mention that the orders in also_due were due too."
	}
	if a.Reason == transfer.ReasonOrderInDoubt && slices.ContainsFunc(plan.InDoubt, func(o *orders.Order) bool { return o.Ours && c.mayHearOf(o, plan.View) }) {
		a.NextAction += " resend does not pass one that could not be held: if that is unpaid, leave it to Hibiscus's next sync."
	}
	if wrong := c.Transfers.Wrong(c.Client); len(wrong) > 0 {
		// Without this, "A payment has come back" would pass for the fate of the bill that was just paid.
		if a.Message = strings.TrimSuffix(a.Message, ".") + "."; isAnothers(wrong[0], plan) {
			a.Message, a.NextAction = a.Message+" Zu einem anderen Auftrag:", a.NextAction+" attention is about another order."
		}
		c.withAttention(&a.Message)
	}
	if a.Reason != transfer.ReasonInvalid {
		a.NextAction += thenStop
	}
}

// isAnothers reports whether a call has paid or refused bills, and a trouble is certainly none of theirs.
func isAnothers(trouble orders.Trouble, plan *transfer.Plan) bool {
	is := func(o *orders.Order) bool { return o != nil && o.Page() == trouble.Page }
	return trouble.Page != "" && len(plan.All()) > 0 && !slices.ContainsFunc(plan.All(), func(b *transfer.Bill) bool {
		if b.Duplicate != nil {
			return is(b.Order) || slices.ContainsFunc(b.Duplicate.All, is)
		}
		return b.Order == nil || is(b.Order)
	})
}
