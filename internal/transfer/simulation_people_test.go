package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// simActs is what may happen at each step of a story. What stands twice is twice as likely.
var simActs = []func(*simWorld){
	(*simWorld).payBills, (*simWorld).retry, (*simWorld).retry, (*simWorld).retry, (*simWorld).replay, (*simWorld).replay, (*simWorld).replay,
	(*simWorld).clientLooks, (*simWorld).clientLooks, (*simWorld).clientLooks, (*simWorld).askForSync,
	(*simWorld).ownerLooks, (*simWorld).ownerLooks, (*simWorld).ownerLooks, (*simWorld).ownerLooks, (*simWorld).actInHibiscus, (*simWorld).payByHand,
	(*simWorld).killServer, (*simWorld).killServer, (*simWorld).reboot, (*simWorld).floodLog, (*simWorld).beginBadSpell, (*simWorld).syncBeside,
}

var (
	simPayees = []transfer.Payment{
		{Name: "Anna Albrecht", IBAN: "DE37999500000000002001"},
		{Name: "Hausverwaltung Nord", IBAN: "DE10999500000000002002"},
		{Name: "Praxis Zahn", IBAN: "DE53999500000000002004"},
	}
	simWordings = []string{"Rechnung %s", "RE %s", "Re-Nr. %s, danke", "Zahlung zu Rechnung Nr. %s"}
	simOwner    = &policy.Client{Name: "owner", Scopes: []policy.Scope{policy.Balance, policy.Transfer}}
)

// simAgain in a purpose marks an invoice that is paid once more on purpose, which is a bill of its own.
const simAgain = " nochmal"

type simPeople struct {
	clients []*policy.Client
	bills   []*simBill
	// asked has every request and form so far, to be sent once more.
	asked []simCall
	calls int
}

// simBill is something that is to be paid once.
type simBill struct {
	transfer.Payment
	number string
	again  bool
	client *policy.Client

	// promised is when people were last told that it is on its way, and told when they last heard that it is not.
	// offered is when the owner was last asked to approve it, which counts while Hibiscus has the bill.
	promised, told, offered time.Time
	// onceMore is when the owner saw its other payments, and chose to pay it all the same. extra is how often.
	onceMore time.Time
	extra    int
	// refusals are when Hibiscus refused a row for it, and erasures when one vanished behind our server's back.
	refusals []time.Time
	erasures []simErasure
}

type simErasure struct {
	at      time.Time
	knownTo *simServer
}

func (b *simBill) String() string {
	if b.again {
		return "bill " + b.number + simAgain
	}
	return "bill " + b.number
}

// simCall is a request or a form.
type simCall struct {
	client  *policy.Client
	request transfer.Request
	bills   []*simBill
	// end, if set, takes the order away. change gives it other terms.
	end    orders.Status
	change bool
	// early marks a resend of an order that was not shown as failed. Nothing tells its late arrival
	// from a decision, so it counts as one. If it is taken, its replay does not.
	early bool

	// decided is when someone saw how the order stood, and chose to send it again; sawDoubt, that it might be paid.
	// amount is what the owner agreed to, and limits is the client whose day it counts for.
	decided  time.Time
	sawDoubt bool
	amount   sepa.Amount
	limits   *policy.Client

	began  time.Time
	server *simServer
	stored []*simRow
	// unwarned is true if an answer came, and did not say that the bookings were unreadable.
	unwarned bool
	// delay is unique, and goes before each request, so that calls which wake at once have a fixed order.
	delay time.Duration
}

type simCallKey struct{}

func simCallOf(ctx context.Context) *simCall {
	call, _ := ctx.Value(simCallKey{}).(*simCall)
	return call
}

func (w *simWorld) billOf(purpose string) *simBill {
	return w.bills[slices.IndexFunc(w.bills, func(b *simBill) bool {
		return strings.Contains(purpose, b.number) && b.again == strings.HasSuffix(purpose, simAgain)
	})]
}

func (w *simWorld) newBill(client *policy.Client) *simBill {
	b := &simBill{Payment: simPick(w, simPayees), number: fmt.Sprint(47110 + 13*len(w.bills)), client: client}
	b.Account, b.Amount, b.Purpose = 1, simPick(w, []sepa.Amount{49_90, 120_00, 250_00, 250_00, 480_00, 480_00, 850_00}), "Rechnung "+b.number
	if w.oneIn(2) {
		b.Reference = b.number
	}
	if now := time.Now(); w.oneIn(3) && now.In(simBerlin).Hour() == 23 || w.oneIn(60) {
		b.Date = hibiscus.DateOf(now) + 1
	}
	w.bills = append(w.bills, b)
	return b
}

// leaveOldOrder puts an order of the last release into Hibiscus.
func (w *simWorld) leaveOldOrder() {
	b := w.newBill(w.clients[len(w.clients)-1])
	order := b.Order()
	order.PaymentInfoID = fmt.Sprintf("MCP1-%s-%08X-7QK2M4ABCDEFGH", min(w.today(), hibiscus.DateOf(time.Now())).Format("060102"), orders.TagOf(b.client.Name))
	w.addRow(order).call, b.promised = &simCall{client: b.client, began: time.Now()}, time.Now()
	w.sleep(time.Second)
}

// call runs a request in the server, and reports whether an answer came.
func (w *simWorld) call(c *simCall, run func(context.Context, *transfer.Service, transfer.Caller)) bool {
	s := w.server
	if s.dead {
		return false
	}
	w.calls++
	c.began, c.server, c.delay = time.Now(), s, time.Duration(w.calls)
	caller := transfer.Caller{
		Client: c.client, Hibiscus: s.line, Trail: s.trail, Clients: w.clients, CanAsk: true,
		DuplicateDays: policy.DefaultDuplicateDays, SyncTimeout: transfer.MaxSyncTimeout,
	}
	if c.client == simOwner {
		caller.Owner = "owner"
	}
	w.outside(func() { run(context.WithValue(context.Background(), simCallKey{}, c), s.service, caller) })
	w.lend()
	answered := !s.dead
	w.sleep(c.delay) // a look that the call has set off comes first
	return answered
}

// send makes a call, and keeps it for a replay.
func (w *simWorld) send(c simCall) {
	if !c.early {
		w.asked = append(w.asked, c)
	}
	if len(c.request.Releases) > 0 && !w.calm && !w.plotting && w.oneIn(4) {
		w.setTrap()
	}
	if c.end != "" || c.change {
		w.sendEnd(&c)
		return
	}
	w.say("%s asks for %v: %s", c.client.Name, c.bills, simWords(c.request))
	var plan transfer.Plan
	if !w.call(&c, func(ctx context.Context, s *transfer.Service, caller transfer.Caller) {
		plan = s.Pay(ctx, caller, c.request)
	}) {
		return
	}
	c.unwarned = !slices.Contains(plan.Unchecked, orders.UncheckedBookings)
	for i, answer := range plan.All() {
		b := c.bills[i]
		w.say("%s hears of %s: %s %v %s", c.client.Name, b, answer.Outcome(), answer.Err, simOrder{answer.Order})
		w.count("answer: " + answer.Outcome())
		w.heed(&c, b, answer)
		if c.early && answer.Stored {
			w.asked = append(w.asked, simCall{client: c.client, limits: c.limits, request: c.request, bills: c.bills, decided: c.began})
		}
		if o := answer.Order; answer.Stored && o != nil && !o.Executed && w.oneIn(4) {
			w.soon(simPick(w, []func(){w.clientLooks, w.ownerLooks}))
		}
		if answer.Unclear && w.oneIn(2) || answer.Stored && w.oneIn(8) {
			w.soon(w.replay)
		}
		if d := answer.Duplicate; d != nil && !d.Latest.IsZero() && len(c.request.Payments) > 0 && c.unwarned && !b.again && w.oneIn(3) {
			w.confirmRepeat(b, d)
		}
	}
}

func (w *simWorld) sendEnd(c *simCall) {
	w.say("%s asks to end (%s) or change %s: %s", c.client.Name, c.end, c.bills[0], simWords(c.request))
	var err error
	answered := w.call(c, func(ctx context.Context, s *transfer.Service, caller transfer.Caller) {
		if c.change {
			err = s.Change(ctx, caller, c.request.Releases[0])
		} else {
			_, _, err = s.End(ctx, caller, c.end, c.request.Releases...)
		}
	})
	w.say("%s hears: %v (answered: %t)", c.client.Name, err, answered)
	if !c.change && c.server != nil && (!answered || err == nil || errors.Is(err, orders.ErrUnclear)) {
		if c.bills[0].told = time.Now(); !w.oneIn(3) {
			w.soon(func() { w.askAgain(c.bills[0]) })
		}
	}
}

// soon is for what people do in answer to what they have just seen.
func (w *simWorld) soon(act func()) {
	if !w.calm && !w.plotting {
		w.after(w.between(0, simPick(w, []time.Duration{time.Second, 10 * time.Second, time.Minute})), act)
	}
}

// confirmRepeat is a user who says that the bill is another one, or is owed once more.
func (w *simWorld) confirmRepeat(b *simBill, duplicate *transfer.Duplicate) {
	if slices.ContainsFunc(duplicate.All, func(o *orders.Order) bool { return strings.Contains(o.Purpose, b.number) }) {
		if slices.ContainsFunc(w.bills, func(other *simBill) bool { return other.again && other.number == b.number }) {
			return
		}
		b = &simBill{Payment: b.Payment, number: b.number, again: true, client: b.client}
		b.Purpose, w.bills = b.Purpose+simAgain, append(w.bills, b)
	}
	payment := b.Payment
	payment.RepeatOf = duplicate.Latest
	w.sleep(w.between(0, 20*time.Second))
	w.askFor(b.client, b, payment)
}

func (w *simWorld) payBills() {
	c := simCall{client: simPick(w, w.clients)}
	for range simPick(w, []int{1, 1, 1, 2, 3}) {
		b := w.newBill(c.client)
		c.bills, c.request.Payments = append(c.bills, b), append(c.request.Payments, b.Payment)
	}
	c.limits, c.request.Several = c.client, len(c.bills) > 1
	w.send(c)
}

func (w *simWorld) retry() { w.askAgain(simPick(w, w.bills)) }

// askAgain asks for a bill in other words, and perhaps through another client.
func (w *simWorld) askAgain(b *simBill) {
	payment, client := b.Payment, simPick(w, []*policy.Client{b.client, b.client, simPick(w, w.clients)})
	if payment.Account = simPick(w, w.accounts).ID; !b.again {
		payment.Purpose = fmt.Sprintf(simPick(w, simWordings), b.number)
	}
	if w.oneIn(2) {
		payment.Date, payment.Reference = 0, ""
	}
	w.askFor(client, b, payment)
}

func (w *simWorld) askFor(client *policy.Client, b *simBill, payment transfer.Payment) {
	w.send(simCall{client: client, limits: client, bills: []*simBill{b}, request: transfer.Request{Payments: []transfer.Payment{payment}}})
}

// replay sends an earlier request or form once more, most likely a recent one.
func (w *simWorld) replay() {
	if n := len(w.asked); n > 0 {
		w.send(w.asked[max(w.dice.IntN(n), w.dice.IntN(n))])
	}
}

func (w *simWorld) askForSync() {
	w.send(simCall{client: simPick(w, w.clients), request: transfer.Request{Sync: true}})
}

// look gives one of the unsent orders that someone is shown, and a call that names it.
func (w *simWorld) look(client *policy.Client) (list transfer.List, o *orders.Order, c simCall) {
	var err error
	looking := &simCall{client: client}
	if !w.call(looking, func(ctx context.Context, s *transfer.Service, caller transfer.Caller) {
		list, err = s.Transfers(ctx, caller, transfer.Period{})
	}) || err != nil {
		return list, nil, c
	}
	unsent := slices.DeleteFunc(list.Orders, func(o *orders.Order) bool { return o.Executed })
	if len(unsent) == 0 {
		return list, nil, c
	}
	for _, o := range unsent {
		if o.Held && o.Status == orders.Pending {
			w.checkShown(looking, w.billOf(o.Purpose))
		}
	}
	o = simPick(w, unsent)
	w.say("%s sees %s", client.Name, simOrder{o})
	c = simCall{client: client, bills: []*simBill{w.billOf(o.Purpose)}, request: transfer.Request{Releases: []transfer.Release{{Ref: o.AttemptRef()}}, Several: true}}
	if o.Status != orders.AwaitingApproval {
		c.decided, c.sawDoubt = time.Now(), o.Status == orders.InDoubt
	}
	return list, o, c
}

// hesitate lets a decision grow stale.
func (w *simWorld) hesitate() {
	if w.oneIn(4) {
		w.sleep(min(w.aWhile(), 5*time.Minute))
	}
}

func (w *simWorld) clientLooks() {
	w.clientAsks(simPick(w, []orders.Status{"", "", "", orders.Deleted}))
}

// clientAsks has a client end an order that it sees, or else send it again.
func (w *simWorld) clientAsks(end orders.Status) {
	_, o, c := w.look(simPick(w, []*policy.Client{simPick(w, w.bills).client, simPick(w, w.bills).client, simPick(w, w.clients)}))
	if o == nil {
		return
	}
	c.limits, c.end = c.client, end
	c.early = c.end == "" && (o.Need == "" || !o.Held && o.Status != orders.InDoubt)
	w.hesitate()
	w.send(c)
}

// ownerForm is look, with the form that sends the order as the owner is shown it.
func (w *simWorld) ownerForm() (list transfer.List, o *orders.Order, c simCall) {
	if list, o, c = w.look(simOwner); o == nil {
		return list, nil, c
	}
	if c.request.Releases[0].Version, c.amount = o.Version(), o.Amount; o.Asked {
		c.limits = transfer.Caller{Client: simOwner, Clients: w.clients}.Maker(o)
	}
	return list, o, c
}

func (w *simWorld) ownerLooks() {
	list, o, c := w.ownerForm()
	if o == nil {
		return
	}
	form := &c.request.Releases[0]
	switch shown := list.Bills[o]; {
	case w.oneIn(4):
		if c.end = orders.Deleted; o.Asked {
			c.end = orders.Rejected
		}
	case o.Status == orders.AwaitingApproval && w.oneIn(6):
		c.change, form.Amount = true, o.Amount-10_00
	case shown != nil && shown.Duplicate != nil && !shown.Duplicate.Latest.IsZero() && w.oneIn(2):
		form.Again, c.decided, c.bills[0].onceMore = shown.Duplicate.Latest, time.Now(), time.Now()
		c.bills[0].extra++
	case o.Status == orders.Scheduled:
		form.Date = hibiscus.DateOf(time.Now())
	case time.Now().In(simBerlin).Hour() == 23 && w.oneIn(4):
		form.Date = hibiscus.DateOf(time.Now()) + 1
	}
	w.hesitate()
	w.send(c)
}

// actInHibiscus is an owner who executes, copies, redates or deletes a held order there.
func (w *simWorld) actInHibiscus() {
	held := w.where(func(r *simRow) bool { return !r.Executed && !r.sendable() })
	if len(held) == 0 || w.down {
		return
	}
	switch r := simPick(w, held); w.dice.IntN(4) {
	case 0:
		w.startSync("for row "+r.ID.String()+", the owner", &simSync{byOwner: true}, []*simRow{r})
	case 1:
		w.say("the owner copies row %s in Hibiscus", r.ID)
		order := r.Order
		order.Due = 0
		w.addRow(order).isCopy = true
	case 2:
		w.say("the owner makes row %s due in Hibiscus", r.ID)
		r.Due, r.isCopy, r.landed = w.today(), true, time.Now()
	default:
		w.say("the owner deletes row %s in Hibiscus", r.ID)
		w.erase(r)
		r.bill.told = time.Now()
	}
}

// payByHand pays a bill in the bank's app, unless the owner has done so or it is paid.
func (w *simWorld) payByHand() {
	if len(w.bills) == 0 {
		return
	}
	b := simPick(w, w.bills)
	if b.again || len(w.payments(b)) > 0 {
		return
	}
	a := &simAttempt{bill: b, order: b.Order(), at: time.Now()}
	a.order.Account, a.order.EndToEndID, a.order.Purpose = simPick(w, w.accounts).ID, "", fmt.Sprintf(simPick(w, simWordings), b.number)
	w.say("the owner pays %s by hand", b)
	w.ledger = append(w.ledger, a)
	w.pay(a)
}

// simWords and simOrder word the trace.
type (
	simWords transfer.Request
	simOrder struct{ *orders.Order }
)

func (r simWords) String() (words string) {
	for _, p := range r.Payments {
		words += fmt.Sprintf("[%s to %s from %s, reference %q, date %q, repeat_of %q]", p.Amount, p.Name, p.Account, p.Reference, p.Date, p.RepeatOf)
	}
	for _, release := range r.Releases {
		words += fmt.Sprintf("[order %s, date %q, again %q]", release.Ref, release.Date, release.Again)
	}
	return words
}

func (o simOrder) String() string {
	if o.Order == nil {
		return ""
	}
	return fmt.Sprintf("order %s (%s, held: %t, cause: %q)", o.AttemptRef(), o.Status, o.Held, o.Cause())
}
