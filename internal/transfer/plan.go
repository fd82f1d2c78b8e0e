package transfer

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Plan is what a request would do now, and after Pay what it did.
type Plan struct {
	// Bills and Releases have one Bill for each of the request's, in its order.
	Bills, Releases []*Bill
	// Reason is set if the whole request was refused. Err then tells more, if there is more to tell.
	Reason Reason
	Err    error
	// Total is the sum of the bills that would be paid, or wait for the owner.
	Total sepa.Amount
	// AlsoDue is what a sync sends besides, as far as View shows it. InDoubt stops all syncs, on any account.
	AlsoDue, InDoubt []*orders.Order
	Unchecked        []orders.Unchecked
	View             policy.View

	// Sync is nil unless one was started or followed, and SchedulerStopped true if no other will come by itself.
	Sync             *synclog.Run
	SchedulerStopped bool
	// Book is the last reading, and nil if there was none.
	Book *orders.Book
}

// Bill is a payment, in its SEPA spelling, and the verdict on it.
type Bill struct {
	Payment
	// Verdict is WouldPay, or why not. Err is a *policy.Denial, a *hibiscus.Error, or names a wrong field.
	Verdict   Reason
	Err       error
	Duplicate *Duplicate
	Notes     []bills.Note
	// Alike are the payments that the notes are about. OldIBAN is where the payee's name was known before.
	Alike   []*orders.Order
	OldIBAN sepa.IBAN
	// Corrects is an older waiting bill with the same payee and purpose.
	Corrects *orders.Order
	// From is zero if the accounts cannot be read. MostPaid is the largest booking to this
	// IBAN so far: "paid before" alone says little, as a model can send one cent first.
	From     hibiscus.Account
	MostPaid sepa.Amount

	// Order is the bill's own, as it was last seen. It is nil if there is none, or it did not show.
	Order *orders.Order
	// Stored is true once a sync can send it, and Unclear if that is unknown.
	Stored, Unclear bool
	// Named is the id that Hibiscus answered the store with, if it names ids.
	Named hibiscus.ID

	marker orders.Marker
	// passed are the payments that it repeats on purpose.
	passed []orders.Match
}

// Reason is the verdict on a bill or a request.
type Reason string

// The verdicts.
const (
	WouldPay               Reason = "would_pay"
	ReasonInvalid          Reason = "invalid"
	ReasonRefused          Reason = "refused"
	ReasonForbidden        Reason = "forbidden"
	ReasonDuplicate        Reason = "duplicate"
	ReasonIBANChanged      Reason = "iban_changed"
	ReasonBusy             Reason = "busy"
	ReasonSyncRunning      Reason = "sync_running"
	ReasonUnreachable      Reason = "unreachable"
	ReasonApprovalRequired Reason = "approval_required"
	ReasonOrderInDoubt     Reason = "order_in_doubt"
	ReasonNotTried         Reason = "not_tried"
	// ReasonChanged means that a decision rests on what is no longer so: the attempt that it names, or what else is due.
	ReasonChanged Reason = "changed"
)

// Check is Pay's plan with no commit. It takes no turn, and so it looks at no
// hidden account: a question that costs nothing must tell nothing of them.
// Its error names a wrong field, or is Hibiscus's.
func (s *Service) Check(ctx context.Context, caller Caller, request Request) (Plan, error) {
	c := s.begin(caller)
	ctx, cancel := context.WithDeadline(ctx, c.Arrived.Add(lastRead))
	defer cancel()
	request, err := c.checked(request)
	if err != nil {
		return Plan{}, err
	}
	book, err := s.Read(ctx, c.Hibiscus, request.query(c.today))
	if err != nil {
		return Plan{}, err
	}
	plan, err := c.plan(ctx, book, request)
	for _, bill := range plan.goingAhead() {
		if book.Running {
			bill.Verdict = ReasonSyncRunning
		}
	}
	return plan, err
}

// planner judges bills by one Book.
type planner struct {
	*call
	ctx  context.Context
	book *orders.Book
	view policy.View
	// guard has the payments that a bill must not repeat, and shown those that the caller may hear of.
	guard, shown *orders.Past
	// spent has what the request's earlier bills take of each client's limits.
	spent, spentAlone map[string]sepa.Amount
	asked             int
	// noNames is true if the address book was needed, and made no sense.
	noNames bool

	addresses func() ([]hibiscus.Address, error)
	flags     func() map[hibiscus.ID]hibiscus.AccountFlags
	err       error
}

func (c *call) planner(ctx context.Context, book *orders.Book) *planner {
	p := &planner{call: c, ctx: ctx, book: book, view: c.Client.View(book.Accounts), spent: map[string]sepa.Amount{}, spentAlone: map[string]sepa.Amount{}}
	p.shown = book.Past(p.view.Sees, c.DuplicateDays)
	if p.guard = p.shown; c.turn != nil && c.Client.LimitsAccounts() {
		p.guard = book.Past(policy.View{}.Sees, c.DuplicateDays)
	}
	for i := range p.shown.Accounts {
		if !c.Client.Has(policy.Balance) {
			p.shown.Accounts[i].Balance = nil
		}
	}
	p.addresses = sync.OnceValues(func() ([]hibiscus.Address, error) { return c.Hibiscus.Addresses(ctx) })
	p.flags = sync.OnceValue(func() map[hibiscus.ID]hibiscus.AccountFlags {
		flags, _ := c.Hibiscus.AccountFlags(ctx) // a proxy may hide them
		return flags
	})
	if c.Client.LimitsAccounts() && slices.Contains(book.Unchecked, orders.UncheckedCurrency) {
		_, p.err = c.Hibiscus.Accounts(ctx) // for its words
	}
	return p
}

// plan judges each bill, and adds the limits up in the order given. It changes nothing.
func (c *call) plan(ctx context.Context, book *orders.Book, request Request) (Plan, error) {
	p := c.planner(ctx, book)
	plan := Plan{Book: book, View: p.view, Unchecked: book.Unchecked}
	for _, release := range request.Releases {
		plan.Releases = append(plan.Releases, p.judgeRelease(release, plan.Releases))
	}
	for i := range request.Payments {
		plan.Bills = append(plan.Bills, p.judgePayment(request, i, plan.Bills))
	}
	if len(plan.blocking(book)) > 0 { // the next call must name them all
		plan.InDoubt = book.Where(func(o *orders.Order) bool { return book.Blocks(o) && (c.turn != nil || p.view.Sees(o.Account)) })
	}
	due := book.Where(func(o *orders.Order) bool { return book.Sends(o) && !plan.releases(o) })
	plan.AlsoDue = slices.DeleteFunc(slices.Clone(due), func(o *orders.Order) bool { return !p.view.Sees(o.Account) })
	unannounced := request.Announced != nil && slices.ContainsFunc(due, func(o *orders.Order) bool { return !slices.ContainsFunc(*request.Announced, o.Is) })
	early := slices.IndexFunc(plan.Releases, func(b *Bill) bool { return b.Order != nil && b.Order.Ours && b.Verdict == ReasonInvalid })
	switch invalid := slices.IndexFunc(plan.Bills, func(b *Bill) bool { return b.Verdict == ReasonInvalid }); {
	case invalid >= 0 && c.turn != nil:
		plan.refuse(ReasonInvalid, plan.Bills[invalid].Err)
	case c.Owner == "" && early >= 0:
		plan.refuse(ReasonInvalid, plan.Releases[early].Err)
	case len(plan.InDoubt) > 0:
		plan.stop(ReasonOrderInDoubt, request)
	case unannounced:
		plan.stop(ReasonChanged, request)
	}
	if p.noNames {
		plan.Unchecked = append(slices.Clip(plan.Unchecked), orders.UncheckedNames)
	}
	for _, bill := range plan.goingAhead() {
		plan.Total += bill.Amount
	}
	return plan, p.err
}

// blocking gives the orders in doubt that a sync would send, and that the request does not send on purpose.
func (p *Plan) blocking(book *orders.Book) []*orders.Order {
	return book.Where(func(o *orders.Order) bool { return book.Blocks(o) && (o.Ours || !p.releases(o)) })
}

func (p *Plan) releases(o *orders.Order) bool {
	return slices.ContainsFunc(p.Releases, func(b *Bill) bool { return b.Verdict == WouldPay && b.Order.AttemptRef() == o.AttemptRef() })
}

// All gives the releases, and then the new bills.
func (p *Plan) All() []*Bill { return slices.Concat(p.Releases, p.Bills) }

func (b *Bill) goesAhead() bool { return b.Verdict == WouldPay || b.Verdict == ReasonApprovalRequired }

func (p *Plan) goingAhead() []*Bill {
	return slices.DeleteFunc(p.All(), func(b *Bill) bool { return !b.goesAhead() })
}

// stop is the verdict on all that would have gone ahead.
func (p *Plan) stop(reason Reason, request Request) {
	if request.Sync {
		p.Reason = reason
	}
	for _, bill := range p.goingAhead() {
		bill.Verdict = reason
	}
}

// refuse gives every bill the same verdict.
func (p *Plan) refuse(reason Reason, err error) {
	p.Reason, p.Err, p.AlsoDue, p.InDoubt = reason, err, nil, nil
	for _, bill := range p.All() {
		*bill = Bill{Payment: bill.Payment, Verdict: reason, Err: err}
	}
}

// refusal answers a request that has no plan. An empty reason means that its end is unknown.
func refusal(request Request, reason Reason, err error) (plan Plan) {
	for _, payment := range request.Payments {
		plan.Bills = append(plan.Bills, &Bill{Payment: payment})
	}
	for range request.Releases {
		plan.Releases = append(plan.Releases, new(Bill))
	}
	plan.refuse(reason, err)
	for _, bill := range plan.All() {
		bill.Unclear = reason == ""
	}
	return plan
}

// Unclear is the answer to a request that may or may not have been carried out.
func Unclear(request Request) Plan { return refusal(request, "", nil) }

// reasonOf gives the verdict that an error stands for.
func reasonOf(err error) Reason {
	switch {
	case errors.As(err, new(*policy.Denial)):
		return ReasonForbidden
	case errors.Is(err, hibiscus.ErrRefused):
		return ReasonRefused
	case errors.Is(err, orders.ErrSyncRunning):
		return ReasonSyncRunning
	case errors.As(err, new(*hibiscus.Error)), errors.Is(err, orders.ErrNotKept), errors.Is(err, orders.ErrUnclear):
		return ReasonUnreachable
	}
	return ReasonInvalid
}
