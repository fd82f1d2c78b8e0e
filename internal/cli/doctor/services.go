package doctor

import (
	"context"
	"errors"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var errSyncBegan = errors.New("a sync has begun")

// bookingDays is how far back bookings are read, to find odd ones.
const bookingDays = 25

// service is the name of one of Hibiscus's XML-RPC services.
type service string

const (
	accountService service = "konto"
	orderService   service = "sepaueberweisung"
	batchService   service = "sepasammelueberweisung"
	bookingService service = "umsatz"
	addressService service = "address"
)

// notShared is [hibiscus.ErrNotShared] with the service's name.
type notShared struct {
	error
	service service
}

func (n notShared) Unwrap() error { return n.error }

// answers is what the services gave, for the later checks.
type answers struct {
	accounts                     []hibiscus.Account
	accountsShared, ordersShared bool
	orders                       []hibiscus.Order
	held                         []*orders.Order
	ordersRead, heldRead         bool
	batches                      []hibiscus.Batch
	oddBookings                  []hibiscus.Transaction
}

// ask makes an XML-RPC call, unless a sync has begun since checkSync.
func (e *exam) ask(ctx context.Context, s service, call func(context.Context) error) (err error) {
	if e.page != nil {
		if e.page, err = e.client.Status(ctx); err != nil {
			e.blocker = lang.New("the status page no longer answers", "die Statusseite antwortet nicht mehr")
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
	} else if errors.Is(err, hibiscus.ErrNotShared) {
		return notShared{err, s}
	}
	return err
}

// service judges the answer of a service that the scopes may need.
func (e *exam) service(err error, scopes ...policy.Scope) finding {
	switch {
	case err == nil:
		return ok(lang.New("The XML-RPC service is shared.", "Der XML-RPC-Dienst ist freigegeben."))
	case errors.Is(err, errSyncBegan):
		return skip(lang.New(
			"a sync has begun. Run doctor again afterwards",
			"eine Synchronisierung hat begonnen. Führen Sie doctor danach erneut aus"))
	case e.blocked():
		return fail(e.describe(err))
	}
	return e.lacking(e.describe(err), scopes...)
}

// guard judges a service without which payments go on, but are compared with less.
func (e *exam) guard(err error, unseen lang.Text, scopes ...policy.Scope) finding {
	if err != nil && !e.blocked() && e.granted(scopes...) == "" && e.granted(policy.Transfer) != "" {
		return warn(lang.New(
			"Without it, a bill that was paid %s can be paid again. %s",
			"Ohne ihn kann eine Rechnung, die %s bezahlt wurde, erneut bezahlt werden. %s").With(unseen, e.describe(err)))
	}
	return e.service(err, append(scopes, policy.Transfer)...)
}

func today() hibiscus.Date { return hibiscus.DateOf(time.Now()) }

func (e *exam) readAccounts(ctx context.Context) (err error) {
	e.accounts, err = e.client.Accounts(ctx)
	e.accountsShared = err == nil
	return err
}

func (e *exam) readTodaysOrders(ctx context.Context) error {
	_, err := e.client.Orders(ctx, hibiscus.OrderFilter{From: today(), To: today()})
	e.ordersShared = err == nil
	return err
}

func (e *exam) readBatches(ctx context.Context) (err error) {
	e.batches, err = e.client.Batches(ctx)
	return err
}

func (e *exam) readBookings(ctx context.Context) error {
	for booking, err := range e.client.Transactions(ctx, hibiscus.TransactionFilter{From: today() - bookingDays, To: today(), KeepOdd: true}) {
		if err != nil {
			return err
		}
		if booking.Unreadable != "" {
			e.oddBookings = append(e.oddBookings, booking)
		}
	}
	return nil
}

func (e *exam) readAddresses(ctx context.Context) error {
	_, err := e.client.Addresses(ctx)
	return err
}

// A transfer needs the id of an account, and sums need its currency.
func (e *exam) checkAccountService(ctx context.Context) finding {
	return e.service(e.ask(ctx, accountService, e.readAccounts), policy.Balance, policy.Transfer, policy.Transactions)
}

func (e *exam) checkOrders(ctx context.Context) finding {
	return e.service(e.ask(ctx, orderService, e.readTodaysOrders), policy.Transfer)
}

func (e *exam) checkBatches(ctx context.Context) finding {
	return e.guard(e.ask(ctx, batchService, e.readBatches), lang.New("in a batch", "per Sammelüberweisung"))
}

func (e *exam) checkTransactions(ctx context.Context) finding {
	return e.guard(e.ask(ctx, bookingService, e.readBookings), lang.New("outside Hibiscus", "außerhalb von Hibiscus"), policy.Transactions)
}

func (e *exam) checkAddresses(ctx context.Context) finding {
	err := e.ask(ctx, addressService, e.readAddresses)
	for _, client := range e.Clients {
		if err != nil && !e.blocked() && client.AddressBook && client.Has(policy.Transfer) {
			return fail(lang.New("`payees addressbook` of %q needs it. %s", "`payees addressbook` von %q braucht ihn. %s").With(client.Name, e.describe(err)))
		}
	}
	return e.service(err, policy.Transactions)
}
