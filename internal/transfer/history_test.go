package transfer_test

import (
	"fmt"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func idsAndPayees(orders []transfer.Summary) (text string) {
	for _, order := range orders {
		text += fmt.Sprintf("%s:%s ", order.ID, order.IBAN)
	}
	return text
}

func TestAlsoDue(t *testing.T) {
	fill := func(c *counter) {
		c.add(hibiscus.Order{IBAN: landlord, Amount: 1, Due: today - 365})
		c.add(hibiscus.Order{IBAN: landlord, Amount: 2})
		c.add(hibiscus.Order{IBAN: landlord, Amount: 3, Due: today + 1})
		c.add(hibiscus.Order{IBAN: landlord, Amount: 4, Executed: true})
		c.add(hibiscus.Order{IBAN: dentist, Amount: 5, Account: savings})
		c.add(hibiscus.Order{IBAN: savingsIBAN, Amount: 6, Due: today - 31})
	}
	all := fmt.Sprintf("1:%s 2:%[1]s 5:%s 6:%s ", landlord, dentist, savingsIBAN)
	atCounter(t, "has every due order, also one that is overdue for a year", func(c *counter) {
		fill(c)
		result := c.expect("stored", invoice())
		equal(c.t, "also_due", idsAndPayees(result.AlsoDue), all)
		says(c.t, result.NextAction, "also_due")
	})
	atCounter(t, "of a sync", func(c *counter) {
		fill(c)
		equal(c.t, "also_due", idsAndPayees(c.synchronize().AlsoDue), all)
	})
	atCounter(t, "has nothing of a hidden account", func(c *counter) {
		fill(c)
		c.caller.Client.AccountIDs = []hibiscus.ID{checking}
		equal(c.t, "also_due", idsAndPayees(c.expect("stored", invoice()).AlsoDue), fmt.Sprintf("1:%s 2:%[1]s 6: ", landlord))
	})
	atCounter(t, "lists fifty and counts the rest", func(c *counter) {
		for range 53 {
			c.add(hibiscus.Order{IBAN: landlord, Amount: 1})
		}
		result := c.expect("stored", invoice())
		equal(c.t, "also_due, also_due_more", fmt.Sprint(len(result.AlsoDue), result.MoreDue), "50 3")
	})
	atCounter(t, "looks up ten payees of long overdue orders at most", func(c *counter) {
		for i := range 15 {
			c.add(hibiscus.Order{IBAN: sepa.IBAN(fmt.Sprint("DE", 100+i)), Amount: 1, Due: today - 32})
		}
		equal(c.t, "also_due", len(c.expect("stored", invoice()).AlsoDue), 10)
	})
}

func TestATransferReadsFewOf10000Orders(t *testing.T) {
	for _, limited := range []bool{false, true} {
		atCounter(t, fmt.Sprint("max_daily ", limited), func(c *counter) {
			if limited {
				c.caller.Client = household(100_00)
			}
			for i := range 10_000 { // two a day, to 100 payees in turn
				order := hibiscus.Order{IBAN: sepa.IBAN(fmt.Sprint("DE", 100+i%100)), Amount: 1, Due: today - hibiscus.Date(i/2), Executed: true}
				if i%100 == 0 {
					order.IBAN = anna
				}
				c.add(order)
			}
			c.expect("stored", invoice())
			const toThePayee, recent, lookUp = 100, 64, 65
			equal(c.t, "rows", c.last.rowsRead, toThePayee+recent+lookUp)
			equal(c.t, "lists", len(c.last.sent[readOrders]), 3)
		})
	}
}
