package transfer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// world is one run of the simulation. Every wait is drawn to the nanosecond, so
// no two goroutines wake at once, and the seed alone decides their order.
type world struct {
	*model
	random *rand.Rand

	faultRate       float64
	slowDisk        bool // Hibiscus takes minutes over many a store
	latency         time.Duration
	duplicateDays   int
	syncTimeout     time.Duration
	clients         []*policy.Client
	approvalTimeout time.Duration
	trouble         float64 // how likely an order is to meet some at the bank
	calm            bool
	trail           *audit.Trail
	process         *process
	processes       []*process
	bills           []*bill

	calls   []*call
	reached map[string]bool
	broken  map[invariant]string
	story   *strings.Builder // nil if no one will read it
}

// hiddenWord is in all text that belongs to the savings account.
const hiddenWord = "Tresor"

func newWorld(seed int) *world {
	w := &world{
		model: newModel(), random: rand.New(rand.NewPCG(uint64(seed), 0)),
		reached: map[string]bool{}, broken: map[invariant]string{},
	}
	w.route, w.plan, w.trail = w.drawTrip, w.drawSync, w.newTrail()
	w.approvesLate = func() time.Duration { return pick(w, 0, w.span(time.Second, 10*time.Minute)) }
	return w
}

func (w *world) begin() {
	// Midnight in Berlin: in winter, in summer, at New Year and before each change of the clocks.
	midnight := pick(w, utc(2027, 1, 14, 23), utc(2027, 7, 14, 22), utc(2027, 12, 31, 23), utc(2027, 3, 27, 23), utc(2027, 10, 30, 22))
	w.sleep(time.Until(midnight) - pick(w, 12*time.Hour, w.span(time.Second, time.Minute)))

	w.faultRate = pick(w, 0, 0, 0.01, 0.04, 0.12)
	w.trouble = pick(w, 0, 0.2, 0.5)
	w.slowDisk = w.chance(0.2)
	w.latency = pick(w, 5*time.Millisecond, 20*time.Millisecond, 300*time.Millisecond, 3*time.Second)
	w.lag = pick(w, 0, w.span(time.Second, 10*time.Minute))
	w.optionOff = pick(w, 0, 0, 0, 0, checking, savings)
	w.locale = pick(w, simulator.German, simulator.English)
	w.servesREST, w.fetchesSavings = w.chance(0.7), w.chance(0.5)
	w.unshared = map[transfer.Unchecked]bool{transfer.UncheckedBookings: w.chance(0.15), transfer.UncheckedBatches: w.chance(0.15)}
	w.bookingDelay, w.bare = pick[hibiscus.Date](w, 0, 0, 1, 3), w.chance(0.4)
	w.approvalTimeout = pick(w, 15*time.Minute, 2*day)
	w.returnsIDs = w.chance(0.3)
	w.duplicateDays = pick(w, 3, 3, 3, 1, 0)
	w.syncTimeout = pick(w, transfer.MaxSyncTimeout, transfer.MaxSyncTimeout, 2*time.Second)
	w.clients = []*policy.Client{w.drawClient("household"), w.drawClient("shop"), {Name: policy.Gateway, Scopes: policy.AllScopes}}
	w.process = w.newProcess()
	w.tell("fault rate %v, latency %v, Hibiscus's clock %v behind, duplicate_days %d", w.faultRate, w.latency, w.lag, w.duplicateDays)
	w.tell("REST %t, unshared %v, bookings %d days late, bare %t, option off for %q", w.servesREST, w.unshared, w.bookingDelay, w.bare, w.optionOff)

	w.chat(pick(w, 0, 30, 200))
	w.add(hibiscus.Order{Account: savings, IBAN: dentist, Amount: 7_00, Name: hiddenWord, Purpose: hiddenWord, Due: w.today() - pick[hibiscus.Date](w, 0, 365)})
	w.add(hibiscus.Order{IBAN: savingsIBAN, Amount: 8_00, Purpose: "Sparrate", Due: w.today() + pick[hibiscus.Date](w, 0, 5)})

	if w.chance(0.1) {
		w.add(hibiscus.Order{IBAN: dentist, Amount: 9_00, Purpose: "Termin", Due: w.today() + 20, AtBank: true})
	}
	if w.chance(0.03) {
		w.add(hibiscus.Order{IBAN: landlord, Amount: hibiscusLimit + 1, Purpose: "Kaution"})
	}

	for range 1 + w.random.IntN(3) {
		w.drawDebts()
	}
	for range w.random.IntN(5) {
		w.after(w.span(100*time.Millisecond, 2*time.Minute), w.disturb)
	}
}

// drawDebts gives the user one bill or a month's end, and sessions that race to pay them.
func (w *world) drawDebts() {
	several := w.chance(0.35)
	bills := []*bill{w.drawBill()}
	for several && len(bills) < 4 && w.chance(0.7) {
		bills = append(bills, w.drawBill())
	}
	for _, b := range bills {
		switch w.random.IntN(12) {
		case 0, 1, 2:
			w.payElsewhere(b, pick[hibiscus.Date](w, 0, 0, 1, 2, 14, 14, 45, 390))
		case 3:
			w.after(w.span(time.Second, 2*day), func() { w.payElsewhere(b, 0) })
		case 4:
			w.refund(b)
		}
	}
	start := w.span(time.Millisecond, time.Minute)
	for range 1 + w.random.IntN(3) {
		w.after(start+w.span(time.Millisecond, 10*time.Second), func() { w.payUntilTired(bills, several) })
	}
	if w.chance(0.15) {
		next := []*bill{w.nextOf(bills[0])}
		w.after(start+pick(w, 7*day, 30*day), func() { w.payUntilTired(next, several) })
	}
}

func (w *world) drawClient(name string) *policy.Client {
	client := &policy.Client{Name: name, Scopes: policy.AllScopes}
	if w.chance(0.7) {
		client.MaxDaily = new(pick[sepa.Amount](w, 60_00, 100_00, 150_00, 400_00))
	}
	if w.chance(0.2) {
		client.MaxTransfer = new(sepa.Amount(70_00))
	}
	if w.chance(0.35) {
		client.ApproveAbove = new(pick[sepa.Amount](w, 0, 50_00))
	}
	if w.chance(0.2) {
		client.Payees, client.AddressBook = []sepa.IBAN{landlord}, w.chance(0.7)
		client.AskOtherPayees = w.chance(0.4)
	}
	if w.chance(0.4) {
		client.AccountIBANs = []sepa.IBAN{checkingIBAN}
	}
	return client
}

// drawTrip loses or delays any request or reply, and most often a write's.
func (w *world) drawTrip(to endpoint) trip {
	t := trip{out: w.span(w.latency/10, w.latency/2), back: w.span(w.latency/10, w.latency/2)}
	if w.calm {
		return trip{out: w.span(time.Millisecond, 2*time.Millisecond), back: time.Millisecond}
	}
	if c := w.asking; to == storeOrder && len(c.bills) > 1 && w.chance(0.1) { // a call of several bills is cut off at any of them
		w.after(w.span(w.latency/10, w.latency), pick(w, c.cancel, c.cancel, w.kill))
	}
	rate := w.faultRate
	if to == deleteOrder { // few get this far
		rate = 0.15
	}
	if to.write {
		rate *= 3
		if w.chance(0.2) { // the narrow windows are around a write
			w.after(w.span(w.latency/10, 2*time.Second), w.disturb)
		}
	}
	if w.chance(rate) {
		switch w.random.IntN(8) {
		case 0:
			t.noConnection = true
		case 1:
			t.wait = w.span(time.Second, 25*time.Second)
		case 2:
			t.lost, t.back = true, pick(w, t.back, forever)
		case 3:
			t.back = forever
		case 4:
			t.back = w.span(time.Second, 12*time.Second)
		case 5:
			t.out = w.span(time.Second, 20*time.Minute)
		case 6:
			t.breaks, t.out = t.back, pick(w, t.out, w.span(time.Second, 20*time.Minute))
		case 7:
			t.refused, t.rolledBack, t.swallowed = w.chance(0.5), true, true
		}
	}
	if to == storeOrder && w.slowDisk && w.chance(0.5) {
		t.out = w.span(10*time.Second, 20*time.Minute)
	}
	if w.story != nil {
		w.tell("    %s: %s", to.name, t)
	}
	return t
}

func (t trip) String() string {
	type fields trip
	if t == (trip{out: t.out, back: t.back}) {
		return fmt.Sprintf("out %v, back %v", t.out, t.back)
	}
	return fmt.Sprintf("%+v", fields(t))
}

func (w *world) drawSync() syncPlan {
	if w.calm {
		return syncPlan{takes: w.span(100*time.Millisecond, time.Second)}
	}
	plan := syncPlan{
		takes:   pick(w, w.span(time.Millisecond, 2*time.Second), w.span(50*time.Millisecond, 2*time.Second), w.span(time.Second, 2*time.Minute)),
		chatter: pick(w, 0, 0, 0, 0, 20, 220),
		appWait: pick(w, w.span(time.Second, 10*time.Second), w.span(2*time.Minute, 121*time.Second)),
		fates: func(r *record) (fate simulator.Bank) {
			if w.chance(w.trouble) {
				fate = pick(w, orderFates...)
			}
			w.tell("  with %s %s", r.name(), fate)
			return fate
		},
	}
	if w.chance(w.trouble / 5) {
		plan.failure = pick(w, accountFailures...)
	}
	if w.chance(0.1) { // then only who has followed the sync knows its end
		w.after(plan.takes+plan.appWait+w.span(15*time.Second, time.Minute), func() {
			w.tell("the log is flooded")
			w.chat(250)
		})
	}
	w.tell("Hibiscus starts a sync of %v %s", plan.takes, plan.failure)
	return plan
}

// fetchAll is the owner, who fetches the bookings in Hibiscus and sends nothing.
func (w *world) fetchAll() {
	w.tell("the owner fetches the bookings")
	w.fetch(checking)
	w.fetch(savings)
	w.chat(pick(w, 100, 220))
}

func (w *world) kill() {
	w.tell("our server is killed, and starts again")
	old := w.process
	old.killed, w.process = true, w.newProcess()
	w.outside(func() {
		old.service.Close() // or it would follow its sync for an hour, in vain
		time.Sleep(2 * time.Nanosecond)
	})
}

// disturb does one of the things that go on around a payment.
func (w *world) disturb() {
	switch w.random.IntN(18) {
	case 0, 1, 2:
		w.tell("the scheduler asks for a sync")
		if !w.down {
			w.startSync()
		}
	case 3:
		w.tell("the log is flooded")
		w.chat(pick(w, 150, 197, 250))
	case 4:
		w.tell("another program causes an error")
		w.write("ERROR", "UmsatzServiceImpl", "error while parsing parameter")
	case 5:
		w.tell("Hibiscus crashes")
		w.crash(w.span(10*time.Millisecond, 20*time.Second))
	case 6:
		w.kill()
	case 7:
		w.tell("our server is stopped")
		old := w.process
		w.outside(func() {
			old.service.Close()
			time.Sleep(2 * time.Nanosecond) // whatever it has woken gets its own instant
		})
		if old.killed = true; w.process == old {
			w.process = w.newProcess()
		}
	case 8, 9:
		_ = w.delete(purpose{client: pick(w, w.clients...)}, pick(w, w.records...).ID)
	case 10, 11:
		w.synchronize(purpose{client: pick(w, w.clients...)})
	case 12:
		w.listUnsent(pick(w, w.clients...))
	case 13:
		w.listTransfers(purpose{client: pick(w, w.clients...)})
	case 14, 15:
		w.tidyUp()
	case 16:
		w.fetchAll()
	case 17:
		if original := pick(w, w.records...); original.store != nil && original.removed.IsZero() {
			order := original.Order
			order.Executed, order.Due = false, w.today()+pick[hibiscus.Date](w, 0, 30)
			w.tell("the owner copies %s to %s", original.name(), w.add(order).name())
		}
	}
}

func (w *world) tell(format string, args ...any) {
	if w.story != nil {
		fmt.Fprintf(w.story, "%s  %s\n", time.Now().UTC().Format("Jan 02 15:04:05.000000"), fmt.Sprintf(format, args...))
	}
}

func (w *world) chance(p float64) bool { return w.random.Float64() < p }

// span draws a time of which each order of magnitude is as likely as the next.
func (w *world) span(shortest, longest time.Duration) time.Duration {
	return time.Duration(float64(shortest) * math.Pow(float64(longest)/float64(shortest), w.random.Float64()))
}

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }

func utc(year int, month time.Month, day, hour int) time.Time {
	return time.Date(year, month, day, hour, 0, 0, 0, time.UTC)
}
