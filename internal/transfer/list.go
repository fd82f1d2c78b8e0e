package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// MaxPeriod is the most days that one list of transfers covers.
const MaxPeriod = 400

// Period limits a list by due date, both ends included. The zero Period is the
// last 31 days, and all that is open.
type Period struct{ From, To hibiscus.Date }

// List is the orders and batch entries that a caller sees, the latest due date first.
type List struct {
	Orders []*orders.Order
	View   policy.View
	Book   *orders.Book
	// Bills has, for the owner, what sending each waiting or held order would meet now.
	Bills map[*orders.Order]*Bill
}

// Unsent gives the single orders that are unsent, and do not wait for their first approval. With recent it adds
// the sent ones that were due in the last 31 days. It reads no bookings.
func (s *Service) Unsent(ctx context.Context, caller Caller, recent bool) (list List, err error) {
	if caller.Client.LimitsAccounts() {
		accounts, err := caller.Hibiscus.Accounts(ctx)
		if list.View = caller.Client.View(accounts); err != nil {
			return list, err
		}
	}
	if list.Book, err = s.Read(ctx, caller.Hibiscus, orders.Query{Unsent: true}); err == nil {
		list.fill(func(o *orders.Order) bool {
			return o.InHibiscus() && o.Ref().Kind == orders.KindOrder && !o.Closed && (!o.Executed || recent && list.Book.Listed(o))
		})
	}
	return list, err
}

// Transfers tells what became of each order in a period.
func (s *Service) Transfers(ctx context.Context, caller Caller, period Period) (list List, err error) {
	c := s.begin(caller)
	if period != (Period{}) {
		period.From = cmp.Or(period.From, min(period.To, c.today)-orders.RecentDays)
	}
	switch days := cmp.Or(period.To, c.today) - period.From; {
	case period.To != 0 && days < 0:
		return list, fmt.Errorf("from: %s is after to (%s); swap them", period.From, period.To)
	case period.From != 0 && days > MaxPeriod:
		return list, fmt.Errorf("from: the period has more than %d days; ask for a shorter one", MaxPeriod)
	}
	if list.Book, err = s.Read(ctx, c.Hibiscus, orders.Query{Listing: true, From: period.From, To: period.To}); err != nil {
		return list, err
	}
	p := c.planner(ctx, list.Book)
	list.View = p.view
	list.fill(func(o *orders.Order) bool {
		return list.Book.Listed(o) && (o.Ref().Kind != orders.KindRequest || c.Owner != "" || made(c.Client, o))
	})
	if c.Owner == "" {
		return list, p.err
	}
	list.Bills = map[*orders.Order]*Bill{}
	for _, o := range list.Orders {
		if o.Asked || o.Held || o.Closed {
			clear(p.spent)
			clear(p.shown.Spent)
			list.Bills[o] = p.judgeRelease(Release{Ref: o.AttemptRef(), Version: o.Version()}, nil)
		}
	}
	return list, nil // what could not be read for these is read again when the owner decides
}

func (l *List) fill(listed func(*orders.Order) bool) {
	l.Orders = l.Book.Where(func(o *orders.Order) bool { return l.View.Sees(o.Account) && listed(o) })
	slices.SortStableFunc(l.Orders, func(a, b *orders.Order) int { return cmp.Or(cmp.Compare(b.Due, a.Due), cmp.Compare(b.ID, a.ID)) })
}

// Wrong gives what is wrong with what a client may see, the gravest first. It asks nothing of Hibiscus.
func (s *Service) Wrong(client *policy.Client) []orders.Trouble {
	troubles, accounts := s.Troubles()
	view, seesOrders := client.View(accounts), client.Has(policy.Transfer) || client.Has(policy.Transactions)
	return slices.DeleteFunc(troubles, func(t orders.Trouble) bool {
		return t.Need == orders.NeedsApproval || t.Need != orders.Stalled && !seesOrders || t.Account != 0 && !view.Sees(t.Account)
	})
}
