package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger/recurring"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
)

// comingOrders gives, by account, the orders that its balance does not hold yet.
// One to another of the owner's accounts comes twice: as going out and as coming in.
func (r *reader) comingOrders(ctx context.Context, asked []hibiscus.Account, history map[hibiscus.ID][]Transaction) (coming map[hibiscus.ID][]Payment, notes []string, err error) {
	listed, notes, err := r.readOrders(ctx)
	if err != nil {
		return nil, nil, err
	}
	coming, booked, odd := map[hibiscus.ID][]Payment{}, map[hibiscus.ID]bool{}, 0
	for _, order := range listed {
		from := slices.IndexFunc(r.visible, func(a hibiscus.Account) bool { return a.ID == order.Account })
		if from < 0 {
			continue
		}
		if order.Unreadable != "" {
			count(&odd, !order.Executed)
			continue
		}
		if order.Due == orders.HeldDate {
			continue
		}
		payer, shown := r.visible[from], r.view.Order(order)
		// isBooked finds a booking that no other order has taken.
		isBooked := func(account hibiscus.ID, p Payment) bool {
			ordered := bills.OfOrder(shown)
			ordered.Name, ordered.IBAN = p.Counterparty, sepa.IBAN(p.iban)
			bookings := history[account]
			for _, t := range bookings[sort.Search(len(bookings), func(i int) bool { return bookings[i].Date <= p.Date+transitDays }):] {
				if t.Date < p.Date {
					break
				}
				if t.Amount == p.Amount && !booked[t.ID] && bills.SamePayee(ordered, t.payment()) && !bills.ToldApart(ordered, t.payment()) {
					booked[t.ID] = true
					return true
				}
			}
			return false
		}
		add := func(account hibiscus.ID, p Payment) {
			if !isBooked(account, p) && (!order.Executed || order.Due >= payer.AsOf) {
				p.Counterparty, p.Source = shorten(r.text(p.Counterparty), maxSeriesText), "order"
				p.about = recurring.PlainWords(bills.Fold(shown.Purpose))
				coming[account] = append(coming[account], p)
			}
		}
		add(order.Account, Payment{Date: order.Due, Counterparty: shown.Name, Amount: -order.Amount, iban: string(shown.IBAN)})
		if own := r.own[string(order.IBAN)]; len(own) == 1 && own[0] != order.Account {
			add(own[0], Payment{Date: order.Due, Counterparty: payer.Holder, Amount: order.Amount, iban: string(payer.IBAN)})
		}
	}
	notes = append(notes, undecidedNotes(asked, listed)...)
	if odd > 0 {
		notes = append(notes, fmt.Sprintf("Left out, because Hibiscus holds no readable date or amount for them: %d unsent orders.", odd))
	}
	return coming, notes, nil
}

// undecidedNotes give the sum that may yet leave each account, at the owner's word.
func undecidedNotes(accounts []hibiscus.Account, listed []hibiscus.Order) (notes []string) {
	undecided := map[hibiscus.ID]Sums{}
	for _, order := range listed {
		marker, _ := orders.ParseMarker(order.PaymentInfoID, order.Due)
		if order.Due == orders.HeldDate && !order.Executed && marker.State != orders.Closed {
			sums := undecided[order.Account]
			sums.add(sumsOf(-order.Amount))
			undecided[order.Account] = sums
		}
	}
	for _, account := range accounts {
		if sums := undecided[account.ID]; sums.Count > 0 {
			notes = append(notes, fmt.Sprintf("Left out of account %s, because they are held or wait for approval: %d orders, together %s.", account.ID, sums.Count, sums.Net))
		}
	}
	return notes
}

// readOrders gives the recently sent orders, and then the unsent ones, with the entries of unsent batches.
func (r *reader) readOrders(ctx context.Context) (orders []hibiscus.Order, notes []string, err error) {
	recent, err := r.Hibiscus.Orders(ctx, hibiscus.OrderFilter{From: r.Today - 2*transitDays})
	if errors.Is(err, hibiscus.ErrNotShared) {
		return nil, []string{"Orders are left out: Hibiscus does not share the service sepaueberweisung."}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	unsent, err := r.Hibiscus.UnsentOrders(ctx)
	if err != nil {
		return nil, nil, err
	}
	// An order that is sent between the two reads is in the first alone, still unsent.
	orders = slices.DeleteFunc(recent, func(o hibiscus.Order) bool {
		return slices.ContainsFunc(unsent, func(u hibiscus.Order) bool { return u.ID == o.ID })
	})
	orders = append(orders, unsent...)

	batches, err := r.Hibiscus.Batches(ctx)
	if errors.Is(err, hibiscus.ErrNotShared) {
		return orders, []string{"Batches are left out: Hibiscus does not share the service sepasammelueberweisung."}, nil
	}
	for _, batch := range batches {
		if !batch.Executed {
			orders = append(orders, batch.Entries...)
		}
	}
	return orders, nil, err
}
