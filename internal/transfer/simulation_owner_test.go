package transfer_test

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const owner = "mara"

// process is one life of our server.
type process struct {
	service  transfer.Service
	requests *approval.Requests
	links    []*link
	killed   bool
	// seenUnsent is when it last called an order due and unsent.
	seenUnsent map[*record]time.Time
	// doubted is when it first named an order as in doubt.
	doubted map[*record]time.Time
}

// link is a request for approval, and what has been done about it.
type link struct {
	id       string
	client   *policy.Client
	bills    []*bill
	payments []transfer.Payment
	// ticked has the places of the bills that may be paid now, and stored those that were.
	ticked, stored []int
	ended          bool
}

func (w *world) newProcess() *process {
	in := &process{seenUnsent: map[*record]time.Time{}, doubted: map[*record]time.Time{}}
	in.requests = &approval.Requests{
		Queue: new(approval.Queue), Site: "http://127.0.0.1/approvals", Timeout: w.approvalTimeout, Trail: w.trail, Service: forOwner{w, in},
		Caller: func(_ context.Context, asker approval.Asker) transfer.Caller {
			time.Sleep(time.Nanosecond) // whoever has woken us goes first
			w.turn.Lock()
			defer w.turn.Unlock()
			client := w.clients[slices.IndexFunc(w.clients, func(c *policy.Client) bool { return c.Name == asker.Client })]
			return transfer.Caller{Client: client, Hibiscus: w.newCall(in, purpose{})}
		},
	}
	w.processes = append(w.processes, in)
	return in
}

// forOwner is the Service as approved requests use it.
type forOwner struct {
	*world
	in *process
}

func (w forOwner) Check(_ context.Context, caller transfer.Caller, request transfer.Request) (plan transfer.Plan, err error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	w.call(w.in, purpose{client: caller.Client, asOwner: true}, func(ctx context.Context, caller transfer.Caller) {
		plan, err = w.in.service.Check(ctx, caller, request)
	})
	return plan, err
}

func (w forOwner) Pay(_ context.Context, caller transfer.Caller, request transfer.Request) transfer.Results {
	w.turn.Lock()
	defer w.turn.Unlock()
	l := w.in.links[slices.IndexFunc(w.in.links, func(l *link) bool {
		r, _ := w.in.requests.Get(l.id)
		return r.State == approval.Paying
	})]
	p := purpose{client: caller.Client, asOwner: caller.Owner == owner, request: request}
	var places []int
	for _, payment := range request.Payments {
		place := slices.IndexFunc(l.payments, func(asked transfer.Payment) bool {
			asked.RepeatOf = payment.RepeatOf
			return asked == payment
		})
		if !slices.Contains(l.ticked, place) || slices.Contains(l.stored, place) || caller.Client != l.client {
			w.fail(approvedFirst, "the page pays what the owner has not approved, or no longer: %+v", payment)
		}
		places, p.bills = append(places, place), append(p.bills, l.bills[max(place, 0)])
	}
	results := w.payWith(w.in, p, caller.Stored).results
	for i, result := range results {
		if result.Stored == nil || *result.Stored {
			l.stored = append(l.stored, places[i])
		}
	}
	if reason := results[0].Reason; reason == transfer.ReasonBusy || reason == transfer.ReasonSyncRunning {
		w.reach("an approval waited its turn")
	} else {
		l.ticked = nil
	}
	return results
}

// askOwner hands the link to an owner who may be slow, undecided or heavy on the button.
func (w *world) askOwner(c *call, plan transfer.Plan) (string, error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	in := c.process
	address, _, err := in.requests.Of(approval.Asker{Client: c.client.Name}).File(plan)
	if err != nil || slices.ContainsFunc(in.links, func(l *link) bool { return l.id == path.Base(address) }) {
		return address, err
	}
	l := &link{id: path.Base(address), client: c.client}
	for _, filed := range plan.Bills {
		l.bills, l.payments = append(l.bills, c.bills[c.placeOf(filed.Payment, nil)]), append(l.payments, filed.Payment)
	}
	in.links = append(in.links, l)
	wait := w.span(time.Second, 20*time.Minute)
	for range w.random.IntN(5) {
		act := pick(w, w.approve, w.approve, w.approve, w.approve, w.takeBack, w.takeBack, w.reject, w.withdraw)
		w.after(wait, func() {
			if in == w.process { // a restart loses the request
				act(in.requests, l)
			}
		})
		wait += w.span(10*time.Millisecond, time.Minute)
	}
	return address, nil
}

// approve reads the page, unticks some bills, decides on duplicates and orders in doubt, and clicks.
func (w *world) approve(requests *approval.Requests, l *link) {
	shown, _ := requests.Get(l.id)
	choice := approval.Choice{Owner: owner, Again: map[int]transfer.Ref{}, Announced: &[]transfer.Ref{}}
	var plan transfer.Plan
	if shown.State == approval.Waiting {
		w.outside(func() { plan, _ = requests.Check(context.Background(), shown, owner) })
	}
	for i, place := range shown.WaitingBills() {
		if i < len(plan.Bills) && plan.Bills[i].DuplicateOf != nil && w.isAnotherBill(l.bills[place], plan.Bills[i].DuplicateOf.ID) {
			choice.Again[place] = plan.Bills[i].DuplicateOf.ID
		}
	}
	for place := range l.bills {
		if len(l.bills) == 1 || w.chance(0.6) {
			choice.Bills = append(choice.Bills, place)
		}
	}
	for _, due := range plan.AlsoDue {
		*choice.Announced = append(*choice.Announced, due.ID)
	}
	choice.Resend = w.resolve(w.theOwner(), plan.InDoubt)
	if !w.down && w.chance(0.3) {
		w.startSync()
	}
	for range pick(w, 1, 1, 2) {
		w.sleep(w.span(time.Millisecond, time.Second))
		before, _ := requests.Get(l.id)
		w.tell("the owner approves the places %v of a request that is %s", choice.Bills, before.State)
		if before.State == approval.Waiting && !l.ended {
			l.ticked = choice.Bills
			w.reachIf(len(choice.Bills) > 0 && len(choice.Bills) < len(l.bills), "owner unticked a bill")
			w.reachIf(len(choice.Again) > 0, "owner paid again")
		}
		w.reachIf(before.State == approval.Paying, "owner double-clicked")
		w.reachIf(l.ended, "owner approved after rejecting")
		requests.Approve(l.id, choice)
	}
	if w.chance(0.3) { // second thoughts
		w.sleep(w.span(10*time.Millisecond, 5*time.Second))
		pick(w, w.takeBack, w.takeBack, w.reject, w.withdraw)(requests, l)
	}
}

func (w *world) takeBack(requests *approval.Requests, l *link) {
	w.tell("the owner takes an approval back")
	l.ticked = nil
	w.reachIf(requests.TakeBack(l.id, owner).State == approval.Queued, "owner took an approval back")
}

func (w *world) reject(requests *approval.Requests, l *link) {
	w.tell("the owner rejects a request")
	l.ticked, l.ended = nil, true
	requests.Reject(l.id, owner)
}

func (w *world) withdraw(requests *approval.Requests, l *link) {
	client := pick(w, l.client, l.client, pick(w, w.clients...))
	var withdrawn bool
	w.outside(func() {
		withdrawn = requests.Of(approval.Asker{Client: client.Name}).Withdraw(transfer.RequestPrefix + l.id)
	})
	if w.tell("%s withdraws a request: %t", client.Name, withdrawn); withdrawn {
		w.reach("a request withdrawn")
		if l.ticked, l.ended = nil, true; client != l.client {
			w.fail(approvedFirst, "%s has withdrawn a request of %s", client.Name, l.client.Name)
		}
	}
}

func (w *world) theOwner() purpose {
	return purpose{client: &policy.Client{Scopes: policy.AllScopes}, asOwner: true}
}

// tidyUp is the owner on the start page, who deletes stuck orders or sends them again.
func (w *world) tidyUp() {
	p := w.theOwner()
	list := w.listTransfers(p)
	p.request.Announced = &[]transfer.Ref{}
	for _, due := range list.Due {
		*p.request.Announced = append(*p.request.Announced, due.ID)
	}
	var stuck []transfer.Doubt
	for _, t := range list.Transfers {
		if t.Stuck || t.Status == transfer.InDoubt {
			stuck = append(stuck, transfer.Doubt{ID: t.ID})
		}
	}
	if p.request.Resend = w.resolve(p, stuck); len(p.request.Resend) > 0 {
		w.sleep(w.span(time.Millisecond, 20*time.Second))
		w.reachIf(w.synchronize(p).Reason == "", "owner sent again")
	}
}
