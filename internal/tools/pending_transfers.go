package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const ordersPerPage = 50

var pendingTransfers = &Tool{
	Name:  "pending_transfers",
	Title: "List, delete or resend pending transfers",
	Description: "Lists the transfers that wait in Hibiscus, deletes one, or sends a held one again. For what became of a transfer use list_transfers. " +
		"The status pending never means unpaid: the bank may have an order that Hibiscus does not mark as sent. Delete and resend only what the user asks you to.",
	Scopes:      []policy.Scope{policy.Transfer},
	Changes:     true,
	ReachesBank: true,
	input:       func() input { return new(pendingInput) },
	output: func() *jsonschema.Schema {
		schema := outputSchema[struct {
			pendingResult
			resendResult
		}]()
		schema.Required = nil // each action gives its own part
		return schema
	},
}

type pendingInput struct {
	action string
	id     orders.Ref
	offset int
}

func (in *pendingInput) params() []param {
	return []param{
		choiceParam(&in.action, "action", "list (the default): the unsent orders. recent: also the sent ones of the last 31 days. delete: remove one. resend: pay a held one, with real money.",
			"list", "delete", "recent", "resend"),
		parsedParam(&in.id, "id", "The order to delete, the request to withdraw, or the resend_id.", orders.ParseRef),
		countParam(&in.offset, "offset", 0, math.MaxInt32, "The next_offset of the page before."),
	}
}

func (in *pendingInput) run(ctx context.Context, c *call) (any, error) {
	switch {
	case in.action != "delete" && in.action != "resend":
		return in.listOrders(ctx, c)
	case in.id.IsZero():
		return nil, errors.New("id is required for " + in.action)
	case in.action == "resend":
		return in.resend(ctx, c), nil
	case in.id.Kind == orders.KindBatch || in.id.Kind == orders.KindBooking:
		return nil, errors.New("id: only a single order can be deleted here; the owner can delete a batch in Hibiscus")
	}
	return in.delete(ctx, c)
}

func (in *pendingInput) failed(c *call, err error) (any, error) {
	if in.action == "delete" { // also with an id that could not be read
		c.record.Event = "delete"
	}
	return nil, err
}

type pendingResult struct {
	Count      *int       `json:"count,omitempty" jsonschema:"For list and recent: the number of all such orders."`
	Transfers  []orderRow `json:"transfers,omitzero" jsonschema:"At most 50, the latest due date first. Each also has Hibiscus's own fields, such as id, konto (the account), name, kontonummer (the IBAN) and verwendungszweck (the purpose)."`
	NextOffset int        `json:"next_offset,omitempty" jsonschema:"Present if there are more: pass it as offset."`

	Deleted   bool       `json:"deleted,omitempty"`
	ID        orders.Ref `json:"id,omitzero"`
	Transfer  *orderRow  `json:"transfer,omitempty" jsonschema:"The deleted order."`
	Withdrawn string     `json:"withdrawn,omitempty" jsonschema:"The id of the request for approval that was withdrawn."`
	Warning   string     `json:"warning,omitempty" jsonschema:"Pass this on to the user."`
}

type orderRow struct {
	Amount      sepa.Amount   `json:"amount"`
	DueDate     hibiscus.Date `json:"due_date"`
	OrderStatus orders.Status `json:"order_status" jsonschema:"pending, scheduled (due later) or sent."`
	holding
	Unreadable string `json:"unreadable,omitempty" jsonschema:"Fields that Hibiscus holds in an odd form."`
	fields     map[string]any
}

func newOrderRow(o *orders.Order, view policy.View) orderRow {
	return orderRow{Amount: o.Amount, DueDate: o.Due, OrderStatus: orderStatus(o), holding: holdingOf(o), Unreadable: o.Unreadable, fields: view.Order(o.Order).Fields}
}

func (o orderRow) MarshalJSON() ([]byte, error) {
	type added orderRow
	return withFields(added(o), o.fields)
}

func (in *pendingInput) listOrders(ctx context.Context, c *call) (any, error) {
	list, err := inTurn(ctx, c, longRead, func(ctx context.Context) (transfer.List, error) {
		return c.Transfers.Unsent(ctx, c.reader(), in.action == "recent")
	})
	if err != nil {
		return nil, err
	}
	result := pendingResult{Count: new(len(list.Orders)), Transfers: []orderRow{}}
	list.Orders, result.NextOffset = pageOf(list.Orders, in.offset)
	var budget rowBudget
	for _, o := range list.Orders {
		if err := budget.spend(o.Fields); err != nil {
			return nil, err
		}
		result.Transfers = append(result.Transfers, newOrderRow(o, list.View))
	}
	return result, nil
}

// pageOf gives a page of a list, and the offset of the next, or 0.
func pageOf[T any](all []T, offset int) (page []T, next int) {
	start := min(offset, len(all))
	end := min(start+ordersPerPage, len(all))
	if end < len(all) {
		next = end
	}
	return append([]T{}, all[start:end]...), next
}

func (in *pendingInput) delete(ctx context.Context, c *call) (any, error) {
	how := orders.Deleted
	if in.id.Kind == orders.KindRequest {
		how = orders.Withdrawn
	}
	c.recorded = true
	ended, view, err := c.Transfers.End(ctx, c.Payer, how, transfer.Release{Ref: in.id})
	switch {
	case errors.Is(err, orders.ErrUnclear):
		return nil, fmt.Errorf("Whether the order was deleted is unknown; list the pending transfers to see. %w", err)
	case errors.As(err, new(*policy.Denial)) && c.Site != "":
		return nil, fmt.Errorf("%w The owner's page is %s", err, c.link(""))
	case errors.Is(err, transfer.ErrNotFound), errors.As(err, new(*policy.Denial)):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("Nothing was deleted: %w", err)
	}
	c.record.Outcome = string(how)
	o := ended[0]
	if how == orders.Withdrawn {
		return pendingResult{Deleted: true, Withdrawn: in.id.String()}, nil
	}
	result := pendingResult{Deleted: true, ID: o.Ref(), Transfer: new(newOrderRow(o, view))}
	result.Transfer.holding = holding{}
	switch {
	case o.Status == orders.InDoubt && !o.Marker.InDoubt && len(o.Twins) > 0:
		result.Warning = "Another payment seems to be for this bill, so it now counts as paid. If that was for another bill, pay anew with repeat_of."
	case o.Status == orders.InDoubt:
		result.Warning = "The bank may have this order, and deleting it does not call it back. It now counts as paid. If the account shows that it was not, pay anew with repeat_of."
	case o.Held:
		result.Warning = "The last sync did not get this order paid, so its bill is still open."
	case o.Status != orders.Scheduled && !o.Ours:
		result.Warning = "This order was already due, so the bank may have it, and deleting it in Hibiscus does not call it back. Check the account before paying again."
	}
	return result, nil
}

// resendResult is a payment's result, without what only a new bill has.
type resendResult struct {
	Stored      *bool         `json:"stored" jsonschema:"For resend: whether it was released. Null: unknown, so never repeat the call."`
	OrderStatus orders.Status `json:"order_status,omitempty"`
	holding
	Cause       synclog.Cause `json:"cause,omitempty"`
	DuplicateOf *duplicateOf  `json:"duplicate_of,omitempty"`
	synclog.Report
	advice
	ApprovalURL string `json:"approval_url,omitempty"`
}

func (in *pendingInput) resend(ctx context.Context, c *call) any {
	plan := c.pay(ctx, transfer.Request{Releases: []transfer.Release{{Ref: in.id}}})
	plan.Releases[0].Notes = nil // they were told with the bill
	r := c.result(plan.Releases[0], plan)
	plan.Bills, plan.Releases = plan.Releases, nil // it is the call's own bill
	c.conclude(&r.advice, plan, nil)
	if id := cmp.Or(r.ID, r.RequestID); !id.IsZero() {
		c.added["id"] = id
	}
	return resendResult{r.Stored, r.OrderStatus, r.holding, r.Cause, r.DuplicateOf, r.Report, r.advice, r.ApprovalURL}
}
