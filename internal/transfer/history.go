package transfer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const (
	// recentDays is how far back orders are read without a reason to go further.
	recentDays = 31
	// referenceDays is how far back a payee's bookings are read, and a reference counts.
	referenceDays = 400
)

// Unchecked is something that could not be read, so that a guard or a note went without it.
type Unchecked string

// What can be unchecked.
const (
	UncheckedBookings  Unchecked = "bookings"
	UncheckedBatches   Unchecked = "batches"
	UncheckedCurrency  Unchecked = "currency"
	UncheckedOrders    Unchecked = "orders"
	UncheckedOldOrders Unchecked = "old_orders"
	UncheckedNames     Unchecked = "payee_names"
)

// history is the part of Hibiscus's records that one call has read. All of them would be years of rows.
type history struct {
	*call
	// at is when the reading began, and pageAt when the page had come.
	at, pageAt time.Time
	page       *hibiscus.Page
	logs       map[int]*synclog.Run // what the page's newest rows say, by their number

	accounts    []hibiscus.Account
	addressBook []hibiscus.Address
	// view is what may be shown: the client's accounts, or to the owner all.
	view      policy.View
	entries   []*entry
	known     map[Ref]*entry
	unchecked []Unchecked

	orderReads []hibiscus.OrderFilter
	// bookingsOf has the payees whose bookings were read for the whole of referenceDays.
	bookingsOf  []sepa.IBAN
	batchesRead bool
	// These are nil until Hibiscus was asked.
	openRead, schedulerRuns *bool
}

// openHistory begins with the status page.
func (c *call) openHistory(ctx context.Context) (h *history, err error) {
	h = c.emptyHistory()
	h.page, err = c.look(ctx)
	h.pageAt = time.Now()
	return h, err
}

func (c *call) emptyHistory() *history {
	return &history{call: c, at: time.Now(), page: new(hibiscus.Page), logs: map[int]*synclog.Run{}, known: map[Ref]*entry{}}
}

func (h *history) miss(what Unchecked) {
	if !slices.Contains(h.unchecked, what) {
		h.unchecked = append(h.unchecked, what)
	}
}

func (h *history) add(e *entry) {
	if earlier := h.known[e.ref()]; earlier != nil {
		earlier.AtBank = earlier.AtBank || e.AtBank
		return
	}
	h.known[e.ref()], h.entries = e, append(h.entries, e)
}

func (h *history) addOrders(orders ...hibiscus.Order) {
	for _, order := range orders {
		h.add(orderEntry(order))
	}
}

func (h *history) where(keep func(*entry) bool) (found []*entry) {
	for _, e := range h.entries {
		if keep(e) {
			found = append(found, e)
		}
	}
	return found
}

// find gives the listed order that is the same as one that we hold, or nil.
func (h *history) find(order *entry) *entry {
	if order.made == 0 {
		return h.known[order.ref()]
	}
	var first *entry // a copy has a higher id
	for _, e := range h.entries {
		if e.made != 0 && !e.unclear && e.PaymentInfoID == order.PaymentInfoID && (first == nil || e.ID < first.ID) {
			first = e
		}
	}
	return first
}

// readView reads the accounts only for a client that has hidden ones.
func (h *history) readView(ctx context.Context) error {
	if !h.Client.LimitsAccounts() {
		return nil
	}
	return h.readAccounts(ctx)
}

func (h *history) readAccounts(ctx context.Context) (err error) {
	if h.accounts, err = h.Hibiscus.Accounts(ctx); h.Owner == "" {
		h.view = h.Client.View(h.accounts)
	}
	return err
}

func (h *history) readOrders(ctx context.Context, filter hibiscus.OrderFilter) error {
	if slices.Contains(h.orderReads, filter) {
		return nil
	}
	orders, err := h.Hibiscus.Orders(ctx, filter)
	if err == nil {
		h.addOrders(orders...)
		h.orderReads = append(h.orderReads, filter)
	}
	return err
}

// readRecent reads the orders of the last weeks, and all that are due later.
func (h *history) readRecent(ctx context.Context) error {
	return h.readOrders(ctx, hibiscus.OrderFilter{From: h.today - recentDays})
}

// readOpen adds all unsent orders, and reports whether it could: a proxy may hide that route.
func (h *history) readOpen(ctx context.Context) bool {
	if h.openRead == nil {
		open, err := h.Hibiscus.OpenOrders(ctx)
		h.addOrders(open...)
		h.openRead = new(err == nil)
	}
	return *h.openRead
}

// allOpenRead reports whether readOpen has succeeded. It asks nothing of Hibiscus.
func (h *history) allOpenRead() bool { return h.openRead != nil && *h.openRead }

// wouldShow reports whether the reads so far would have found an entry, were it still there.
func (h *history) wouldShow(kind Kind, payee sepa.IBAN, due hibiscus.Date) bool {
	if kind == KindBatch {
		return h.batchesRead
	}
	return slices.ContainsFunc(h.orderReads, func(f hibiscus.OrderFilter) bool {
		return f.Name == "" && (f.IBAN == "" || f.IBAN == payee) && due >= f.From && (f.To == 0 || due <= f.To)
	})
}

func (h *history) readBatches(ctx context.Context) error {
	return h.ifShared(UncheckedBatches, func() error {
		batches, err := h.Hibiscus.Batches(ctx)
		h.batchesRead = err == nil
		for _, batch := range batches {
			for _, part := range batch.Entries {
				part.ID = batch.ID
				h.entries = append(h.entries, &entry{Order: part, kind: KindBatch})
			}
		}
		return err
	})
}

// readBookings keeps the outgoing ones.
func (h *history) readBookings(ctx context.Context, filter hibiscus.TransactionFilter) error {
	filter.KeepOdd = true
	return h.ifShared(UncheckedBookings, func() error {
		for t, err := range h.Hibiscus.Transactions(ctx, filter) {
			if err != nil {
				return err
			}
			if e := bookingEntry(t); e.Amount > 0 || e.amountUnknown() {
				h.add(e)
			}
		}
		return nil
	})
}

// ifShared goes on without a service that Hibiscus does not share, and asks
// for it rarely: each try logs an error there.
func (h *history) ifShared(service Unchecked, read func() error) error {
	memory := &h.service.memory
	if !memory.isUnshared(service) {
		err := read()
		if !errors.Is(err, hibiscus.ErrNotShared) {
			return err
		}
		memory.noteUnshared(service)
	}
	h.miss(service)
	return nil
}

// interpret says of each entry what follows from all that was read, from the log and from memory.
func (h *history) interpret() {
	h.disownCopies()
	h.markScheduledAtBank()
	h.recall()
	h.matchBookings()
}
