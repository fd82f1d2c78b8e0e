package payments_test

import (
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestMaxDaily(t *testing.T) {
	euros := func(n int, amount float64, changes ...any) args {
		return supplier(n, "amount", amount).with(changes...)
	}
	atHome(t, "holds across a restart, a future date and accounts, until midnight in Berlin", func(h *home) {
		h.pass(time.Until(h.day(1)) - 2*time.Minute)
		h.pay("stored", euros(1, 500)) // another client's
		h.household(maxDaily(100_00))
		h.pay("stored", euros(2, 60, "execution_date", inDays(400)))
		h.pay("stored", euros(3, 25, "account_id", simulator.SavingsID))
		h.restart()
		refusal := h.pay("forbidden", euros(4, 15.01))
		says(h.t, refusal.NextAction, "max_daily", "15.00 EUR is left")
		equal(h.t, "isError", refusal.isError, true)
		h.pay("stored", euros(4, 15))
		h.pay("duplicate", euros(4, 15)) // a retry hears that it was paid
		h.pass(time.Until(h.day(1)) - time.Millisecond)
		h.pay("forbidden", euros(5, 0.01))
		h.pass(time.Millisecond)
		h.pay("stored", euros(5, 100))
	})
	atHome(t, "counts an unclear store all day", func(h *home) {
		h.household(maxDaily(100_00))
		h.Inject(simulator.CreateOrder, simulator.DropBefore, simulator.Once)
		h.pay("unclear", euros(1, 60))
		h.pass(11 * time.Hour)
		h.pay("forbidden", euros(2, 40.01))
		h.pass(time.Hour)
		h.pay("stored", euros(2, 100))
	})
	atHome(t, "counts it once when it shows", func(h *home) {
		h.household(maxDaily(100_00))
		land := h.Inject(simulator.CreateOrder, simulator.StoreLate, simulator.Once)
		h.pay("unclear", euros(1, 60))
		land()
		h.pay("stored", euros(2, 40))
	})
	atHome(t, "gets back what a deleted order took", func(h *home) {
		h.household(maxDaily(100_00))
		h.pay("stored", euros(1, 100, "execution_date", inDays(5)))
		h.delete("1")
		h.pay("stored", euros(1, 100))
	})
	for _, bank := range []simulator.Bank{simulator.BankDrop, simulator.BankPushLate} {
		atHome(t, "but not after "+string(bank), func(h *home) {
			h.household(maxDaily(20_00))
			h.fail(bank)
			h.delete("1")
			h.restart()
			h.pay("forbidden", supplier(1))
		})
	}
	atHome(t, "leaves out the owner's copy", func(h *home) {
		h.household(maxDaily(20_00))
		h.pay("stored", invoice)
		h.SetTransferOption(simulator.CheckingID, false)
		h.CopyOrder("1")
		h.pay("stored", euros(1, 7.5))
	})
	atHome(t, "is not guessed if an own order has no amount", func(h *home) {
		h.household(maxDaily(100_00))
		h.pay("stored", supplier(1))
		h.SetField(simulator.FindOrders, "1", "betrag", "")
		says(h.t, h.pay("forbidden", supplier(2)).NextAction, "order 1 has no readable amount")
	})
}

func TestTheOwnerIsNeverAskedWhatCouldNotBePaid(t *testing.T) {
	atHome(t, "nor what needs no approval", func(h *home) {
		h.household(func(c *policy.Client) { c.ApproveAbove, c.MaxDaily = new(sepa.Amount(50_00)), new(sepa.Amount(200_00)) })
		h.paidOutside(0, 60_00, "Kino")
		h.pay("stored", supplier(1, "amount", 50))
		h.pay("duplicate", invoice.with("amount", 60))
		h.pay("forbidden", supplier(2, "amount", 150.01))
		h.SetLimit(70_00)
		h.pay("refused", supplier(2, "amount", 70.01))
		equal(h.t, "requests", h.events("approval"), "")
		equal(h.t, "isError", h.pay("approval_required", supplier(2, "amount", 50.01)).isError, false)
	})
}

func TestHiddenAccounts(t *testing.T) {
	atHome(t, "one is refused before its duplicate is told", func(h *home) {
		h.byHand(0, sent)
		h.caller.Client.AccountIBANs = []sepa.IBAN{simulator.SavingsIBAN}
		says(h.t, h.pay("forbidden", invoice).NextAction, "The limit accounts")
	})
	atHome(t, "the address book has none", func(h *home) {
		h.SetAddresses([]simulator.Address{{Name: simulator.AnnaName, IBAN: anna}})
		h.hideSavings()
		h.caller.Client.AddressBook = true
		h.payAll("stored forbidden forbidden", invoice, supplier(1), supplier(2, "recipient_iban", simulator.SavingsIBAN))
	})
	atHome(t, "an address book with only disabled accounts is empty, and not cut", func(h *home) {
		accounts := h.Accounts()
		for i := range accounts {
			accounts[i].Disabled = true
		}
		h.SetAccounts(accounts)
		h.caller.Client.AddressBook = true
		h.pay("forbidden", invoice)
	})
	for _, service := range []string{"konto", "address"} {
		atHome(t, "no order while a limit needs the unshared "+service, func(h *home) {
			h.hideSavings()
			h.caller.Client.AddressBook = true
			h.Share(service, false)
			h.pay("unreachable", invoice)
		})
	}

	onHidden := invoice.with("account_id", simulator.SavingsID)
	fails := func(bank simulator.Bank) func(*home) {
		return func(h *home) { h.SetBank(bank); h.pay("stored", onHidden); h.SetBank(simulator.BankOK) }
	}
	var first string
	for name, arrange := range map[string]func(*home){
		"scheduled":             func(h *home) { h.byHand(1, fromSavings) },
		"sent":                  func(h *home) { h.byHand(0, fromSavings, sent) },
		"paid under its number": func(h *home) { h.pay("stored", onHidden.with("amount", 99)) },
		"refused":               fails(simulator.BankReject),
		"in doubt":              fails(simulator.BankDrop),
		"closed":                func(h *home) { fails(simulator.BankDrop)(h); h.delete("1") },
	} {
		atHome(t, "an order there refuses by its id alone, in the same words: "+name, func(h *home) {
			arrange(h)
			h.hideSavings()
			result := h.pay("duplicate", invoice)
			if equal(h.t, "duplicate_of", string(result.DuplicateOf), `{"id":"1"}`); first == "" {
				first = result.text
			}
			equal(h.t, "the answer", result.text, first)
			checked := h.check(invoice).Results[0]
			equal(h.t, "a check", line(checked.Verdict, checked.codes()), "would_pay new_payee")
			equal(h.t, "the lists", line(h.list().Count, h.call("pending_transfers", args{"action": "recent"}).Count), "0 0")
			equal(h.t, "a delete", h.delete("1"), "Pending transfer not found: 1")
		})
	}
	atHome(t, "so does a booking, after the limits that it cannot bear on", func(h *home) {
		h.hideSavings()
		h.paidOutside(1, 12_50, "Kino", onSavings)
		result := h.pay("duplicate", invoice)
		equal(h.t, "duplicate_of", string(result.DuplicateOf), `{"id":"booking-1"}`)
		lacks(h.t, result.text, "Kino", "14.01.", "01-14")
		h.caller.Client.MaxTransfer = new(sepa.Amount(1))
		h.pay("forbidden", invoice)
	})
	atHome(t, "what was paid under a number leaves them out", func(h *home) {
		h.hideSavings()
		h.paidOutside(9, 7_77, "RE 4711", onSavings)
		h.paidOutside(8, 5_00, "RE 4711")
		says(h.t, h.pay("duplicate", invoice).text, `"paid_under_number":"5.00"`)
	})
	atHome(t, "a payment there holds a visible order, and is not described", func(h *home) {
		h.hideSavings()
		h.pay("stored", invoice.with("execution_date", inDays(9)))
		h.paidOutside(0, 7_77, "RE 4711", onSavings)
		h.pass(61 * time.Minute)
		h.expectRows("held")
		lacks(h.t, h.list().text, "7.77", "booking-1")
	})
	atHome(t, "the owner's order in doubt there is named by its id alone", func(h *home) {
		h.byHand(0, fromSavings)
		h.SetBank(simulator.BankDrop)
		h.sync()
		h.hideSavings()
		says(h.t, h.pay("order_in_doubt", supplier(1)).text, `"in_doubt":[{"id":"1"}]`)
		equal(h.t, "a check", ids(h.check(supplier(1)).InDoubt), "")
	})
}

func TestWhoMayDeleteWhat(t *testing.T) {
	const deleted, notFound, notOwn = `"deleted":true`, "Pending transfer not found: 1", "only orders that it made"
	var (
		gateway        = policy.Client{Name: policy.Gateway}
		limitedGateway = policy.Client{Name: policy.Gateway, MaxDaily: new(sepa.Amount(100_00))}
		named          = policy.Client{Name: "household"}
		limited        = policy.Client{Name: "household", MaxDaily: new(sepa.Amount(100_00))}
		savingsOnly    = policy.Client{Name: "household", AccountIDs: []hibiscus.ID{2}}

		owners = func(days int, changes ...func(*simulator.Order)) func(*home) {
			return func(h *home) { h.byHand(days, changes...) }
		}
		own     = func(h *home) { h.pay("stored", invoice.with("execution_date", inDays(1))) }
		ownDue  = func(h *home) { h.fail(simulator.BankUnreachable) }
		others  = func(h *home) { h.firstRelease(1) }
		earlier = owners(1, func(o *simulator.Order) { o.PmtInfID = "MCP1-270101-bbcd628c-7QK2M4XWJ5RBTA" })
	)
	for _, test := range []struct {
		name   string
		client policy.Client
		order  func(*home)
		want   []string
	}{
		{"the gateway, the owner's", gateway, owners(1), []string{deleted, "in other words"}},
		{"the gateway, the owner's due one", gateway, owners(-400), []string{deleted, "the bank may have it"}},
		{"the gateway, a sent one", gateway, owners(0, sent), []string{notFound, "That order was sent"}},
		{"the gateway, one sent long ago", gateway, owners(-200, sent), []string{notFound}},
		{"the gateway with max_daily, the owner's", limitedGateway, owners(0), []string{notOwn}},
		{"a named client, its own", named, own, []string{deleted}},
		{"a named client, its own from the last release", named, earlier, []string{deleted}},
		{"a named client, the owner's", named, owners(1), []string{notOwn}},
		{"a named client, another's", named, others, []string{notOwn}},
		{"max_daily, its own that reached no bank", limited, ownDue, []string{deleted}},
		{"a hidden account", savingsOnly, owners(1), []string{notFound}},
	} {
		atHome(t, test.name, func(h *home) {
			test.client.Scopes, h.caller.Client = policy.AllScopes, &test.client
			test.order(h)
			says(h.t, h.delete("1"), test.want...)
			equal(h.t, "gone", len(h.Orders()) == 0, test.want[0] == deleted)
		})
	}
	atHome(t, "the owner's copy of its own order, also long after", func(h *home) {
		h.household(func(*policy.Client) {})
		h.pay("stored", invoice)
		h.SetTransferOption(simulator.CheckingID, false)
		h.away(100)
		says(h.t, h.delete(h.CopyOrder("1")), notOwn)
		equal(h.t, "made by", h.list().Transfers[0].MadeBy, "Hibiscus")
	})
}

func TestWhenADeleteIsRefusedOrUnclear(t *testing.T) {
	for _, test := range []struct {
		name    string
		arrange func(*home)
		want    string
		rows    int
	}{
		{"a sync runs", (*home).slowSync, "is synchronizing", 1},
		{"a sync begins while the orders are read", during(simulator.FindOrders, (*home).slowSync), "is synchronizing", 1},
		{"a sync begins while they are read for the last time", func(h *home) {
			h.at(simulator.FindBatches, 1, h.slowSync)
		}, "is synchronizing", 1},
		{"a whole sync sends it while the orders are read", during(simulator.FindOrders, (*home).wholeSync), "That order was sent", 1},
		{"the page is unreadable", breaks(simulator.Page, simulator.HangAfter), "status is unreadable", 1},
		{"the orders are unreadable", breaks(simulator.FindOrders, simulator.HangAfter), "Nothing was deleted", 1},
		{"the request is lost, or may yet land", breaks(simulator.DeleteOrder, simulator.DropBefore), "is unknown", 1},
		{"the reply is lost, and a look tells", breaks(simulator.DeleteOrder, simulator.DropAfter), `"deleted":true`, 0},
		{"no look is possible", during(simulator.DeleteOrder, breaks(simulator.FindOrders, simulator.HTTP500)), "is unknown", 0},
	} {
		atHome(t, test.name, func(h *home) {
			h.byHand(0)
			test.arrange(h)
			says(h.t, h.delete("1"), test.want)
			equal(h.t, "rows", len(h.Orders()), test.rows)
		})
	}
}
