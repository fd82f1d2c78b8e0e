package transfer_test

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// simPlots open some stories with steps that chance seldom puts in a row. The
// scheduler runs beside them, and the oracle knows nothing of them.
var simPlots = []func(*simWorld){
	func(w *simWorld) { // a resend is replayed after it has failed too, or came before the first attempt
		w.payAndMeet(simPick(w, []simulator.Bank{simulator.BankDrop, simulator.BankUnreachable}), simulator.BankDrop)
		w.clientAsks("")
		w.send(w.asked[len(w.asked)-1])
	},
	func(w *simWorld) { // an order in doubt is refused at its second attempt, deleted, and asked for anew
		w.payAndMeet(simulator.BankDrop, simulator.BankReject)
		w.clientAsks("")
		w.clientAsks(orders.Deleted)
		w.retry()
	},
	func(w *simWorld) { // a sync begins as a due order is deleted, and it is asked for anew
		w.payAndMeet(simulator.BankUnreachable, simulator.BankDrop, simulator.BankDrop)
		if w.trap(simDelete, 0, simSyncFirst); w.oneIn(2) {
			w.after(w.between(time.Second/2, 2*time.Second), func() { w.kill(time.Second) })
		}
		w.clientAsks(orders.Deleted)
		w.sleep(w.between(0, 10*time.Second))
		w.look(simOwner)
		w.retry()
	},
	func(w *simWorld) { // the bookings show a failed order's bill as paid, before it is sent again or meanwhile
		w.booksAfter = 0
		w.payAndMeet(simPick(w, []simulator.Bank{simulator.BankDrop, simulator.BankReject, simulator.BankReject}))
		if w.oneIn(2) {
			w.trap(simStore, 0, simPaidMeanwhile)
		} else {
			w.payByHand()
			w.askForSync()
			w.trap(simDelete, 1, simSyncFirst)
		}
		w.clientAsks("")
	},
	func(w *simWorld) { // a scheduled order goes out at Hibiscus's midnight, and the line drops
		b := w.newBill(w.clients[len(w.clients)-1])
		b.Date, w.fates = hibiscus.DateOf(time.Now())+1, []simulator.Bank{simulator.BankDrop}
		w.askFor(b.client, b, b.Payment)
		w.sleep(b.Date.Start().Sub(w.now()) + 3*time.Minute)
	},
	func(w *simWorld) { // Hibiscus loses a bill that is to wait for the owner, or they approve it on a page that is older than a change
		if w.clients[0].ApproveAbove = new(sepa.Amount(10_00)); w.oneIn(2) {
			w.trap(simStore, 0, simTakenBack)
		}
		w.payOne(w.clients[0])
		_, o, stale := w.ownerForm()
		if _, again, change := w.ownerForm(); o != nil && again != nil {
			change.change, change.request.Releases[0].Amount = true, change.amount-10_00
			w.send(change)
			w.send(stale)
		}
	},
}

func (w *simWorld) followPlot() {
	w.plotting = true
	w.sleep(time.Nanosecond) // the look at our start comes first
	simPick(w, simPlots)(w)
	w.plotting = false
}

// payAndMeet pays a bill, and sets how the bank answers the next syncs that carry an order.
func (w *simWorld) payAndMeet(fates ...simulator.Bank) {
	w.fates = fates
	w.payOne(w.clients[len(w.clients)-1])
	w.sleep(w.between(0, 5*time.Second))
}

func (w *simWorld) payOne(client *policy.Client) {
	b := w.newBill(client)
	b.Date = 0
	w.askFor(client, b, b.Payment)
}

// trap springs at a request of one kind, after so many others of that kind.
func (w *simWorld) trap(kind simEndpoint, after int, fault simFault) {
	w.traps = append(w.traps, &simTrap{fault: fault, requests: after, counts: func(to simEndpoint) bool { return to == kind }})
}
