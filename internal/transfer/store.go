package transfer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// unclearStore is an order that Hibiscus may still be writing.
type unclearStore struct {
	order hibiscus.Order
	at    time.Time
}

// unclearFor is how long an unclear store that has not shown refuses its duplicates.
const unclearFor = 10 * time.Minute

// store counts the order as unclear until it shows in a list, or certainly was
// not stored. Not even a panic, or a success that Hibiscus then rolls back for
// another program's error, lets a duplicate through.
func (c *call) store(ctx context.Context, order *hibiscus.Order) (err error) {
	s := c.service
	s.unclear = append(s.unclear, unclearStore{order: *order, at: time.Now()})
	order.ID, err = c.Hibiscus.CreateOrder(ctx, *order)
	if last := len(s.unclear) - 1; hibiscus.NoEffect(err) {
		s.unclear = s.unclear[:last]
	} else {
		s.unclear[last].at = time.Now()
	}
	return err
}

func isRefusal(err error) bool { return errors.Is(err, hibiscus.ErrRefused) }

// settle forgets the unclear stores that are among orders, and those too old
// to be a duplicate or to count towards today's limit.
func (s *Service) settle(orders []hibiscus.Order, now time.Time) {
	s.unclear = slices.DeleteFunc(s.unclear, func(u unclearStore) bool {
		_, shows := withMarker(orders, u.order.PaymentInfoID)
		return shows || now.Sub(u.at) >= unclearFor && hibiscus.DateOf(u.at) < hibiscus.DateOf(now)
	})
}

func (c *call) shows(ctx context.Context, order hibiscus.Order) bool {
	orders, _ := c.Hibiscus.Orders(ctx, hibiscus.OrderFilter{IBAN: order.IBAN, From: c.today - recentDays})
	_, shows := withMarker(orders, order.PaymentInfoID)
	return shows
}

// lookUp answers for each stored bill by what Hibiscus shows of its order now.
func (c *call) lookUp(ctx context.Context, stored []*Bill, sync *synclog.Run, alsoDue []Summary) {
	for _, bill := range stored {
		orders, _ := c.Hibiscus.Orders(ctx, hibiscus.OrderFilter{IBAN: bill.IBAN, From: c.today - recentDays})
		c.service.settle(orders, c.now)
		order, status := bill.order, Unknown
		order.Due = max(order.Due, c.today)
		if listed, shows := withMarker(orders, order.PaymentInfoID); shows {
			order, status = listed, StatusOf(listed, hibiscus.DateOf(time.Now()))
		}
		switch {
		case bill.result.Stored != nil:
			bill.result = storedAs(order, status, sync.Report(), alsoDue)
		case status != Unknown:
			bill.result = unclearButFound(order, status)
		default:
			continue
		}
		bill.result.warn(c.warning(ctx, order, status, sync))
	}
}
