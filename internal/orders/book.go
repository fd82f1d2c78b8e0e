package orders

import (
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Unchecked is something that could not be read, so that a guard or a note went without it.
type Unchecked string

// What can be unchecked.
const (
	UncheckedBookings  Unchecked = "bookings"
	UncheckedBatches   Unchecked = "batches"
	UncheckedCurrency  Unchecked = "currency"
	UncheckedOrders    Unchecked = "orders"
	UncheckedNames     Unchecked = "payee_names"
	UncheckedOldOrders Unchecked = "old_orders"
)

// Book is one reading of Hibiscus, and what follows from it. It never changes.
type Book struct {
	// Orders has single orders by rising id, then batch entries, then what only memory knows.
	Orders    []*Order
	Accounts  []hibiscus.Account
	Unchecked []Unchecked
	Page      *hibiscus.Page
	// Running is true while a sync is under way.
	Running bool
	// Today is Hibiscus's day or ours, whichever is ahead.
	Today hibiscus.Date

	// at is when the reading of the orders began.
	at      time.Time
	query   Query
	rows    map[hibiscus.ID]hibiscus.Order
	batches []hibiscus.Batch
	// transactions are whole for the orders in checked, by key.
	transactions map[hibiscus.ID]hibiscus.Transaction
	checked      map[string]bool

	// These are the watcher's, as they were at the reading. While
	// unsure, a sync or a payment may have come between the reads.
	run      *synclog.Run
	records  map[string]record
	stations []*Station
	fetched  map[hibiscus.ID]hibiscus.Date
	writes   int
	unsure   bool
	// outdated is true if a sync may have brought bookings since they were read.
	outdated bool

	bookings []*Order
	incoming []hibiscus.Transaction
	marked   map[string][]*Order
	newest   map[hibiscus.ID]hibiscus.Date
	past     func() *Past
}

// Find gives the single order or batch entry that ref names, or nil. An open one goes before its closed copy.
func (b *Book) Find(ref Ref) (found *Order) {
	for _, o := range b.Orders {
		if o.Is(ref) && (found == nil || found.Closed) {
			found = o
		}
	}
	return found
}

// Now gives the same order as this Book has it, or nil.
func (b *Book) Now(m Marker) *Order {
	if i := slices.IndexFunc(b.Orders, func(o *Order) bool { return o.Ours && o.key() == m.key() }); i >= 0 {
		return b.Orders[i]
	}
	return nil
}

// Where gives the orders that keep is true of.
func (b *Book) Where(keep func(*Order) bool) []*Order {
	return slices.DeleteFunc(slices.Clone(b.Orders), func(o *Order) bool { return !keep(o) })
}

// Sends reports whether the next sync would send the order.
func (b *Book) Sends(o *Order) bool { return b.isDue(o.live()) }

// Blocks reports whether no sync of ours may start, since it would send what the bank may have.
func (b *Book) Blocks(o *Order) bool {
	return b.Sends(o) && (o.Status == InDoubt || o.Failed() && o.Marker.Doubted) || slices.ContainsFunc(o.leftovers, b.isDue)
}

// Asking tells of the TAN that the running sync waits for, and gives its order if that is certain.
func (b *Book) Asking() (synclog.Prompt, *Order) {
	due := b.Where(b.Sends)
	var carried []hibiscus.Order
	for _, o := range due {
		carried = append(carried, asLogged(o, o.live()))
	}
	prompt := b.run.Asking(carried)
	if i := slices.IndexFunc(carried, func(row hibiscus.Order) bool { return row.ID != 0 && row.ID == prompt.Order }); i >= 0 {
		return prompt, due[i]
	}
	return prompt, nil
}

func (b *Book) isDue(row hibiscus.Order) bool {
	return !row.Executed && (row.AtBank || row.Due != 0 && row.Due <= b.Today)
}

func (b *Book) miss(what Unchecked) {
	if !slices.Contains(b.Unchecked, what) {
		b.Unchecked = append(b.Unchecked, what)
	}
}
