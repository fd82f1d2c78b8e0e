package orders

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// Hibiscus is what orders and payments need of a [hibiscus.Client].
type Hibiscus interface {
	Accounts(context.Context) ([]hibiscus.Account, error)
	AccountFlags(context.Context) (map[hibiscus.ID]hibiscus.AccountFlags, error)
	Addresses(context.Context) ([]hibiscus.Address, error)
	Orders(context.Context, hibiscus.OrderFilter) ([]hibiscus.Order, error)
	OpenOrders(context.Context) ([]hibiscus.Order, error)
	UnsentOrders(context.Context) ([]hibiscus.Order, error)
	Batches(context.Context) ([]hibiscus.Batch, error)
	Transactions(context.Context, hibiscus.TransactionFilter) iter.Seq2[hibiscus.Transaction, error]
	Fetches(context.Context, hibiscus.ID) (hibiscus.Fetches, error)
	CreateOrder(context.Context, hibiscus.Order) (hibiscus.ID, error)
	DeleteOrder(context.Context, hibiscus.ID) error
	Started(context.Context) (time.Time, error)
	Status(context.Context) (*hibiscus.Page, error)
	StartSync(context.Context) (*hibiscus.Page, error)
}

const (
	// RecentDays is how far back orders are read without a reason to go further.
	RecentDays = 31
	// More than fewReads lists of one payee each, which would take over longReads, give way to one list of all.
	fewReads  = 3
	longReads = 10 * time.Second
)

// Query says what a Book must hold besides the recent orders, and all that is held or due.
// The zero Query reads no bookings.
type Query struct {
	// Paying reads afresh the payees of Bills, of the orders in Refs and of all that is due.
	// In a turn, it gives up early while a sync runs.
	Paying bool
	Bills  []bills.Payment
	Refs   []Ref

	// Listing reads what became of the orders that are due From a day To another, both optional.
	Listing  bool
	From, To hibiscus.Date
	// Unsent reads every unsent order as Hibiscus has it, however long that takes.
	Unsent bool

	// renew reads again what the shelf has kept for an hour.
	renew bool
}

// Read gives a Book. It changes nothing, but has the watcher look if it finds news.
func (w *Watcher) Read(ctx context.Context, from Hibiscus, q Query) (*Book, error) {
	w = w.meet(ctx, from)
	b, err := w.read(ctx, from, q, nil, false)
	if err == nil {
		w.notice(b, from)
	}
	return b, err
}

// ErrNoStatus wraps the error of an unreadable status page.
var ErrNoStatus = errors.New("the sync status is unreadable")

// read takes all but the page and the unsent orders from earlier, if that is given.
func (w *Watcher) read(ctx context.Context, from Hibiscus, q Query, earlier *Book, inTurn bool) (*Book, error) {
	b := &Book{query: q, rows: map[hibiscus.ID]hibiscus.Order{}}
	rowsOnly := q.Unsent && !inTurn
	if err := w.open(ctx, from, b); err != nil && !rowsOnly {
		return nil, errors.Join(ErrNoStatus, err)
	}
	if b.Running && q.Paying && inTurn && earlier == nil {
		return b, nil
	}
	r := reader{ctx: ctx, from: from, Book: b}
	switch {
	case earlier != nil:
		r.takeOver(earlier)
	case q.Paying || q.Listing:
		b.Accounts = orUnshared(&r, UncheckedCurrency, from.Accounts)
	}
	r.readOrders(earlier == nil)
	if earlier == nil && !rowsOnly || earlier != nil && slices.ContainsFunc(earlier.Orders, func(o *Order) bool { return o.Kind == KindBatch && b.Sends(o) }) {
		b.batches = orUnshared(&r, UncheckedBatches, from.Batches)
	}
	w.close(b, inTurn)
	if b.interpret(); earlier == nil && (q.Paying || q.Listing) && r.err == nil {
		r.readBookings(&w.shelf)
	}
	return b, r.err
}

// reader fills a Book. After its first error it reads no more.
type reader struct {
	*Book
	ctx  context.Context
	from Hibiscus
	done []hibiscus.OrderFilter
	// quickest is the time of a list of orders that has hardly any rows.
	quickest time.Duration
	err      error
}

func (r *reader) takeOver(earlier *Book) {
	r.Accounts, r.Unchecked, r.batches = earlier.Accounts, slices.Clip(earlier.Unchecked), earlier.batches
	r.transactions, r.checked, r.outdated = earlier.transactions, earlier.checked, earlier.outdated || r.run.MayHaveSynced()
	maps.Copy(r.rows, earlier.rows)
	maps.DeleteFunc(r.rows, func(_ hibiscus.ID, row hibiscus.Order) bool { return !row.Executed || row.Due >= r.Today-RecentDays })
}

// orUnshared goes on without a service that Hibiscus does not share.
func orUnshared[T any](r *reader, service Unchecked, read func(context.Context) (T, error)) (value T) {
	if r.err == nil {
		if value, r.err = read(r.ctx); errors.Is(r.err, hibiscus.ErrNotShared) {
			r.err = nil
			r.miss(service)
		}
	}
	return value
}

// toRead gives the filters that are not done, or whole in their place.
func toRead[F comparable](r *reader, filters, done []F, whole F) []F {
	filters = slices.DeleteFunc(filters, func(f F) bool { return slices.Contains(done, f) || slices.Contains(done, whole) })
	if len(filters) > fewReads && time.Duration(len(filters))*r.quickest > longReads {
		return []F{whole}
	}
	return filters
}

func (r *reader) list(filters ...hibiscus.OrderFilter) {
	for _, filter := range toRead(r, filters, r.done, hibiscus.OrderFilter{}) {
		if r.err != nil {
			return
		}
		var rows []hibiscus.Order
		began := time.Now()
		rows, r.err = r.from.Orders(r.ctx, filter)
		r.done, r.quickest = append(r.done, filter), min(time.Since(began), cmp.Or(r.quickest, time.Hour))
		r.add(rows)
	}
}

// add keeps the better of two readings of a row: other programs' calls can garble a date.
func (r *reader) add(rows []hibiscus.Order) {
	for _, row := range rows {
		earlier, known := r.rows[row.ID]
		if known && misfits(row) {
			row.Due = earlier.Due
		}
		row.AtBank = row.AtBank || earlier.AtBank
		r.rows[row.ID] = row
	}
}

func misfits(row hibiscus.Order) bool {
	m, ok := ParseMarker(row.PaymentInfoID, row.Due)
	return ok && !m.fits(row.Due)
}

func (r *reader) readOrders(first bool) {
	q, recent := r.query, r.Today-RecentDays
	r.list(hibiscus.OrderFilter{From: recent - 2*bookingDays})
	if q.Listing && first && q.From != 0 && q.From < recent { // an order near the period may have a claim to a booking in it
		r.list(hibiscus.OrderFilter{From: q.From - 2*bookingDays, To: min(recent, cmp.Or(q.To, recent)+bookingDays)})
	}
	if first {
		r.list(bills.OrderReads(q.Bills)...)
	}
	payees := r.readOld()

	// Whatever we remember and miss may be old. A row may be a copy of an old one, or its date garbled.
	for _, known := range r.records {
		_, listed := r.rows[known.live.ID]
		if known.kind == KindOrder && known.live.Amount != 0 && !listed && known.live.Due < recent && (known.marker.Made != 0 || known.need == Unheld || known.ended != "") {
			payees = append(payees, known.order.IBAN)
		}
		if _, read := r.rows[known.order.ID]; q.Listing && !read && known.seenUnsent >= recent && known.order.Due < recent { // it went out late
			payees = append(payees, known.order.IBAN)
		}
	}
	for _, row := range r.rows {
		m, marked := ParseMarker(row.PaymentInfoID, row.Due)
		mayBeCopy := strings.HasPrefix(row.PaymentInfoID, "MCP1") && m.Made < recent && row.Due > m.Made && row.Due >= recent && (q.Listing || r.isDue(row))
		if marked && (mayBeCopy || !row.Executed && misfits(row)) {
			payees = append(payees, row.IBAN)
		}
	}
	slices.Sort(payees)
	var filters []hibiscus.OrderFilter
	for _, payee := range slices.Compact(payees) {
		filters = append(filters, hibiscus.OrderFilter{IBAN: payee})
	}
	r.list(filters...)
}

// readOld adds the unsent orders that are long overdue, if they matter. It gives the payees whose orders are still to be read.
func (r *reader) readOld() (payees []sepa.IBAN) {
	q := r.query
	switch {
	case r.err != nil:
		return nil
	case q.Unsent:
		var rows []hibiscus.Order
		rows, r.err = r.from.UnsentOrders(r.ctx)
		r.add(rows)
		return nil
	case r.Page.ListsJobs && len(r.Page.Payees) == 0 && !q.Listing:
		return nil
	}
	open, err := r.from.OpenOrders(r.ctx)
	if err != nil { // a proxy may hide that route, and the page names only the payees
		if q.Listing || !r.Page.ListsJobs {
			r.miss(UncheckedOldOrders)
		}
		for id, row := range r.rows {
			row.AtBank = row.PaymentInfoID == "" && !row.Executed && row.Due > r.Today && slices.Contains(r.Page.AtBank, row.IBAN)
			r.rows[id] = row
		}
		return slices.Clone(r.Page.Payees)
	}
	for _, row := range open {
		_, marked := ParseMarker(row.PaymentInfoID, row.Due)
		switch listed, known := r.rows[row.ID]; {
		case known:
			listed.AtBank = row.AtBank
			r.rows[row.ID] = listed
		case marked: // that route does not give the whole row
			payees = append(payees, row.IBAN)
		default:
			r.rows[row.ID] = row
		}
	}
	return payees
}
