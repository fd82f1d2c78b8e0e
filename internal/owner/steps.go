package owner

import (
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// step is one of a new owner's first steps. Nothing is stored of them: each follows from what is there.
type step struct {
	Name, Title string
	Done        bool
}

// firstSteps gives those that this config has, or none once all are done.
// Notifications alone keep no list open, since their control stays on the page.
func (v *visit) firstSteps(now present) (steps []step) {
	if now.err != nil {
		return nil
	}
	pays := slices.ContainsFunc(v.Desk.Caller.Clients, func(c *policy.Client) bool { return c.Has(policy.Transfer) })
	paid := pays && v.hasPaid(now)
	if v.guard != nil {
		steps = append(steps, step{"passkey", v.T("steps.passkey"), v.guard.knows(v.Owner)})
	}
	if v.HasPush() {
		steps = append(steps, step{"push", v.T("steps.push"), v.push.Of(v.Owner) != nil})
	}
	// Only a payment shows that a token is in use.
	onlyApps := v.HasApps() && !slices.ContainsFunc(v.Desk.Caller.Clients, func(c *policy.Client) bool { return len(c.Tokens) > 0 })
	if pays || onlyApps {
		steps = append(steps, step{"connect", v.T("steps.connect"), paid || v.HasApps() && v.apps.server.Connections() != nil})
	}
	if pays {
		steps = append(steps, step{"pay", v.T("steps.pay"), paid})
	}
	if !slices.ContainsFunc(steps, func(s step) bool { return !s.Done && s.Name != "push" }) {
		return nil
	}
	return steps
}

// HasApps reports whether an app can be connected.
func (p *Pages) HasApps() bool { return p.apps != nil && len(p.apps.server.Clients()) > 0 }

// hasPaid reports whether an assistant has made an order, or may have. If none
// is recent, it looks further back, once an hour.
func (v *visit) hasPaid(now present) bool {
	if slices.ContainsFunc(now.Book.Orders, func(o *orders.Order) bool { return o.InHibiscus() && isMarked(o.Order) }) {
		return true
	}
	rs, from := &v.readings, v.Hibiscus
	rs.mu.Lock()
	if !rs.paid.serves(time.Now().Add(-time.Hour)) {
		rs.paid = read(v.Pages, func(ctx context.Context) (bool, error) {
			rows, err := from.Orders(ctx, hibiscus.OrderFilter{From: now.Book.Today - transfer.MaxPeriod, To: now.Book.Today - orders.RecentDays})
			return slices.ContainsFunc(rows, isMarked), err
		})
	}
	r := rs.paid
	rs.mu.Unlock()
	return !r.await(v.r.Context(), glance) || r.err != nil || r.value
}

func isMarked(row hibiscus.Order) bool {
	_, marked := orders.ParseMarker(row.PaymentInfoID, row.Due)
	return marked
}
