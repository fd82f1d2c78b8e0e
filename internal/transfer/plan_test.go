package transfer_test

import (
	"errors"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func over(amount sepa.Amount) func(*transfer.Payment) {
	return func(r *transfer.Payment) { r.Amount = amount }
}

func to(payee sepa.IBAN) func(*transfer.Payment) {
	return func(r *transfer.Payment) { r.IBAN = payee }
}

func household(maxDaily sepa.Amount) *policy.Client {
	return &policy.Client{Name: "household", Scopes: policy.AllScopes, MaxDaily: &maxDaily}
}

func TestMaxDaily(t *testing.T) {
	atCounter(t, "holds across a restart, a future date and accounts, until midnight in Berlin", func(c *counter) {
		c.expect("stored", invoice(over(500_00))) // another client's
		c.caller.Client = household(100_00)
		c.expect("stored", invoice(over(60_00), to(landlord), dueIn(400)))
		c.expect("stored", invoice(over(25_00), to(dentist), func(r *transfer.Payment) { r.Account = savings }))
		c.process = new(process)
		refusal := c.expect("forbidden", invoice(over(15_01)))
		says(c.t, refusal.NextAction, "max_daily", "15.00 EUR is left")
		equal(c.t, "isError", refusal.IsError(), true)
		c.expect("stored", invoice(over(15_00)))
		c.expect("duplicate", invoice(over(15_00))) // a retry hears that it was paid
		c.sleep(time.Until(utc(2027, 1, 15, 23)) - time.Millisecond)
		c.expect("forbidden", invoice(over(1)))
		c.expect("stored", invoice(over(100_00)))
	})
	atCounter(t, "counts an unclear store all day", func(c *counter) {
		c.caller.Client = household(100_00)
		c.bend(storeOrder, 1, loseRequest)
		c.expect("unclear", invoice(over(60_00)))
		c.sleep(11 * time.Hour)
		c.expect("forbidden", invoice(over(40_01)))
		c.sleep(time.Hour)
		c.expect("stored", invoice(over(100_00)))
	})
	atCounter(t, "counts it once when it shows", func(c *counter) {
		c.caller.Client = household(100_00)
		c.bend(storeOrder, 1, func(t *trip) { t.out = time.Minute })
		c.expect("unclear", invoice(over(60_00)))
		c.sleep(time.Minute)
		c.expect("stored", invoice(over(40_00), to(landlord)))
	})
	atCounter(t, "gets back what a deleted order took", func(c *counter) {
		c.caller.Client = household(100_00)
		c.expect("stored", invoice(over(100_00), dueIn(5)))
		_, _, err := c.delete(1)
		equal(c.t, "error", err, nil)
		c.expect("stored", invoice(over(100_00)))
	})
}

func TestAccountsAndPayees(t *testing.T) {
	atCounter(t, "a hidden account is refused before its twin is told", func(c *counter) {
		c.add(like(0, true, ""))
		c.caller.Client.AccountIBANs = []sepa.IBAN{savingsIBAN}
		says(c.t, c.expect("forbidden", invoice()).NextAction, "The limit accounts")
	})
	atCounter(t, "the address book has no hidden account", func(c *counter) {
		c.caller.Client.AddressBook, c.caller.Client.AccountIDs = true, []hibiscus.ID{checking}
		c.expect("stored", invoice())
		c.expect("forbidden", invoice(to(landlord)))
		c.expect("forbidden", invoice(to(savingsIBAN)))
	})
	for _, unreadable := range []endpoint{readAccounts, readAddresses} {
		atCounter(t, "no order with unreadable "+unreadable.name, func(c *counter) {
			c.caller.Client.AddressBook, c.caller.Client.AccountIDs = true, []hibiscus.ID{checking}
			c.bend(unreadable, 1, refuseConnection)
			c.expect("unreachable", invoice())
		})
	}
}

func TestApproveAbove(t *testing.T) {
	asking := func(c *counter) *[]transfer.Bill {
		var asked []transfer.Bill
		c.caller.Client = household(200_00)
		c.caller.Client.ApproveAbove = new(sepa.Amount(50_00))
		c.caller.Approvals = filing(func(p transfer.Plan) (string, error) {
			asked = append(asked, *p.Bills[0])
			return "https://mcp.example/approvals/A", nil
		})
		return &asked
	}
	atCounter(t, "asks, and checks everything again once approved", func(c *counter) {
		asked := asking(c)
		result := c.expect("approval_required", invoice(over(50_01), dueIn(0), func(r *transfer.Payment) { r.Purpose = "5 €" }))
		equal(c.t, "link", result.ApprovalURL, "https://mcp.example/approvals/A")
		equal(c.t, "isError", result.IsError(), false)
		equal(c.t, "orders", len(c.records), 0)
		proposal := (*asked)[0]
		equal(c.t, "request", proposal.Payment, invoice(over(50_01), func(r *transfer.Payment) { r.Purpose = "5 EUR" }))
		equal(c.t, "account", proposal.From.IBAN, checkingIBAN)

		c.caller.Owner = owner
		c.expect("stored", proposal.Payment)
		c.expect("duplicate", proposal.Payment)
		c.expect("forbidden", invoice(over(150_00)))
	})
	atCounter(t, "never asks for what needs no approval, or could not be paid", func(c *counter) {
		asked := asking(c)
		c.add(hibiscus.Order{IBAN: anna, Amount: 60_00})
		c.expect("stored", invoice(over(50_00)))
		c.expect("duplicate", invoice(over(60_00)))
		c.expect("forbidden", invoice(over(150_01)))
		c.expect("invalid", invoice(over(70_00), func(r *transfer.Payment) { r.Account = 99 }))
		equal(c.t, "requests", len(*asked), 0)
	})
	atCounter(t, "tells whether the IBAN was ever paid", func(c *counter) {
		asked := asking(c)
		c.add(like(-2000, true, ""))
		c.add(hibiscus.Order{IBAN: landlord, Amount: 1})
		c.add(hibiscus.Order{IBAN: dentist, Amount: 1, Purpose: string(landlord), Executed: true})
		c.pay(invoice(over(70_00)))
		c.pay(invoice(over(70_00), to(landlord)))
		equal(c.t, "paid before", [2]bool{(*asked)[0].MostPaid > 0, (*asked)[1].MostPaid > 0}, [2]bool{true, false})
	})
	atCounter(t, "stores nothing if the owner cannot be asked", func(c *counter) {
		asking(c)
		c.caller.Approvals = filing(func(transfer.Plan) (string, error) { return "", errors.New("too many are waiting") })
		says(c.t, c.expect("forbidden", invoice(over(70_00))).NextAction, "approve_above", "too many are waiting")
	})
}
