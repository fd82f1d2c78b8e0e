package owner

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

type payment struct {
	asker   approval.Asker
	request transfer.Request
	owner   string
}

// service stands in for the transfer service, so that a test can choose any
// result. The browser tests have the real one behind the pages.
type service struct {
	transfer.Hibiscus
	// answer is the result of each bill that Pay gets. refuse makes exceptions, by amount.
	answer func(context.Context) transfer.Result
	refuse map[string]transfer.Result

	mu       sync.Mutex
	changed  chan struct{}
	verdicts map[transfer.Payment]transfer.Bill
	plan     transfer.Plan // but for its bills
	list     transfer.Transfers
	readErr  error

	payments      []payment
	syncs         []transfer.Request
	lists, checks int
}

func newService() *service {
	return &service{answer: func(context.Context) transfer.Result { return sent() }, verdicts: map[transfer.Payment]transfer.Bill{}, changed: make(chan struct{})}
}

// set makes a change, and signals it.
func (s *service) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *service) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *service) Status(context.Context) (*hibiscus.Page, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &hibiscus.Page{Running: s.list.SyncRunning}, nil
}

func (s *service) Transfers(context.Context, transfer.Caller, transfer.Period) (transfer.Transfers, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lists++
	list := s.list
	list.Transfers = slices.Clone(list.Transfers)
	return list, s.readErr
}

func (s *service) Check(_ context.Context, _ transfer.Caller, request transfer.Request) (transfer.Plan, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checks++
	plan := s.plan
	for _, payment := range request.Payments {
		plan.Bills = append(plan.Bills, new(s.verdicts[payment]))
	}
	return plan, nil
}

func (s *service) Pay(ctx context.Context, caller transfer.Caller, request transfer.Request) (results transfer.Results) {
	s.set(func() {
		s.payments = append(s.payments, payment{approval.Asker{ID: auth.ID(caller.Tool), Client: caller.Client.Name}, request, caller.Owner})
	})
	answer := s.answer(ctx)
	if page, _ := s.Status(ctx); page.Running {
		answer = notStored(transfer.ReasonSyncRunning)
	}
	for i, p := range request.Payments {
		result, refused := s.refuse[p.Amount.String()]
		if !refused {
			result = answer
		}
		if result.ID != 0 {
			row := transfer.Transfer{Status: result.OrderStatus, MadeBy: caller.Client.Name}
			row.Name, row.Amount, row.Purpose, row.IBAN = p.Name, p.Amount, p.Purpose, p.IBAN
			s.set(func() {
				result.ID += hibiscus.ID(len(s.list.Transfers))
				row.ID, row.Marker = transfer.Ref{ID: result.ID}, fmt.Sprint("marker ", result.ID)
				s.list.Transfers = append(s.list.Transfers, row)
			})
			caller.Stored(i, row.Marker)
		}
		results = append(results, result)
	}
	return results
}

func (s *service) Synchronize(_ context.Context, _ transfer.Caller, request transfer.Request) (result transfer.SyncResult) {
	s.set(func() { s.syncs = append(s.syncs, request) })
	return result
}

func (s *service) Delete(_ context.Context, _ transfer.Caller, id hibiscus.ID) (order hibiscus.Order, warning string, err error) {
	s.set(func() {
		s.list.Transfers = slices.DeleteFunc(s.list.Transfers, func(row transfer.Transfer) bool { return row.ID.ID == id })
	})
	return order, "", nil
}
