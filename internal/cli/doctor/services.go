package doctor

import (
	"context"
	"errors"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

var errSyncBegan = errors.New("a sync has begun")

// ask makes an XML-RPC call, unless a sync has begun since checkSync.
func (e *exam) ask(ctx context.Context, call func(context.Context) error) (err error) {
	if e.page != nil {
		if e.page, err = e.client.Status(ctx); err != nil {
			e.blocker = "the status page no longer answers"
			return err
		}
		if e.page.Running {
			e.blocker = syncRuns
			return errSyncBegan
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err = call(ctx); errors.Is(err, hibiscus.ErrTimeout) {
		e.blocker = needsAnswer
	}
	return err
}

// service judges the answer of a service that the scopes may need.
func (e *exam) service(err error, scopes ...string) finding {
	switch {
	case err == nil:
		return ok("The XML-RPC service is shared.")
	case errors.Is(err, errSyncBegan):
		return skip("Not checked: a sync has begun. Run doctor again afterwards.")
	case e.blocker != "":
		return fail("%s", describe(err))
	}
	return e.lacking(describe(err), scopes...)
}

func today() hibiscus.Date { return hibiscus.DateOf(time.Now()) }

func (e *exam) readAccounts(ctx context.Context) error {
	_, err := e.client.Accounts(ctx)
	return err
}

// A transfer needs the id of an account, and sums need its currency.
func (e *exam) checkAccounts(ctx context.Context) finding {
	return e.service(e.ask(ctx, e.readAccounts), "balance", "transfer", "transactions")
}

func (e *exam) checkOrders(ctx context.Context) finding {
	err := e.ask(ctx, func(ctx context.Context) error {
		_, err := e.client.Orders(ctx, hibiscus.OrderFilter{From: today(), To: today()})
		return err
	})
	e.ordersShared = err == nil
	return e.service(err, "transfer")
}

func (e *exam) checkTransactions(ctx context.Context) finding {
	return e.service(e.ask(ctx, func(ctx context.Context) error {
		for _, err := range e.client.Transactions(ctx, hibiscus.TransactionFilter{From: today(), To: today()}) {
			return err
		}
		return nil
	}), "transactions")
}

func (e *exam) checkAddresses(ctx context.Context) finding {
	return e.service(e.ask(ctx, func(ctx context.Context) error {
		_, err := e.client.Addresses(ctx)
		return err
	}), "transactions")
}
