package transfer_test

import (
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// like gives an order for the IBAN and amount of invoice, due in some days.
func like(days hibiscus.Date, sent bool, marker string) hibiscus.Order {
	return hibiscus.Order{IBAN: anna, Amount: 12_50, Purpose: "in other words", Due: today + days, Executed: sent, PaymentInfoID: marker}
}

func TestWhatIsADuplicate(t *testing.T) {
	const (
		sent, unsent = true, false
		atOnce       = hibiscus.Date(0)
		madeToday    = "MCP1-270115-00000000-A"
		yesterday    = "MCP1-270114-00000000-A"
		dayBefore    = "MCP1-270113-00000000-A"
	)
	for _, test := range []struct {
		name   string
		order  hibiscus.Order
		date   hibiscus.Date
		window int
		twin   bool
	}{
		{"sent today by the owner", like(0, sent, ""), atOnce, 3, true},
		{"unsent", like(0, unsent, ""), atOnce, 3, true},
		{"from another account", hibiscus.Order{Account: savings, IBAN: anna, Amount: 12_50}, atOnce, 3, true},
		{"a cent more", hibiscus.Order{IBAN: anna, Amount: 12_51}, atOnce, 3, false},
		{"another IBAN, with ours in its purpose", hibiscus.Order{IBAN: landlord, Amount: 12_50, Purpose: string(anna)}, atOnce, 3, false},

		{"sent three days ago", like(-3, sent, ""), atOnce, 3, true},
		{"sent four days ago", like(-4, sent, ""), atOnce, 3, false},
		{"due in three days", like(3, unsent, ""), atOnce, 3, true},
		{"due in four days", like(4, unsent, ""), atOnce, 3, false},
		{"three days after the call's date", like(63, unsent, ""), today + 60, 3, true},
		{"four days before the call's date", like(56, unsent, ""), today + 60, 3, false},
		{"a call dated yesterday is due today", like(-4, sent, ""), today - 1, 3, false},
		{"a window of 90 days", like(-90, sent, ""), atOnce, 90, true},
		{"a window of 0, the same day", like(0, sent, ""), atOnce, 0, true},
		{"a window of 0, the day before", like(-1, sent, yesterday), atOnce, 0, false},
		{"a window of 0, made today while Hibiscus was in yesterday", like(-1, sent, madeToday), atOnce, 0, true},
		{"made and sent today, its date garbled into the past", like(-30, sent, madeToday), atOnce, 3, true},
		{"made and sent today, its date garbled into the future", like(30, sent, madeToday), atOnce, 3, true},
		{"made long ago, and sent a month ago", like(-30, sent, "MCP1-261001-00000000-A"), atOnce, 3, false},
		{"the guard is off", like(0, unsent, madeToday), atOnce, transfer.GuardOff, false},

		{"overdue for a year", like(-365, unsent, ""), atOnce, 3, true},
		{"overdue, the call due in three days", like(-365, unsent, ""), today + 3, 3, true},
		{"overdue, the call due in four days", like(-365, unsent, ""), today + 4, 3, false},

		{"the date dropped, made today", like(60, unsent, madeToday), atOnce, 3, true},
		{"the date changed to today", like(60, unsent, madeToday), today, 3, true},
		{"the date dropped, made yesterday", like(60, unsent, yesterday), atOnce, 3, true},
		{"the date dropped, made the day before", like(60, unsent, dayBefore), atOnce, 3, false},
		{"next month's, made today", like(30, unsent, madeToday), today + 60, 3, false},
	} {
		atCounter(t, test.name, func(c *counter) {
			c.add(test.order)
			c.caller.DuplicateDays = test.window
			c.expect(map[bool]string{true: "duplicate", false: "stored"}[test.twin], invoice(func(r *transfer.Payment) { r.Date = test.date }))
			equal(c.t, "a store was sent", len(c.last.sent[storeOrder]) > 0, !test.twin)
		})
	}
}

func TestTheRefusalOfADuplicate(t *testing.T) {
	for status, test := range map[string]struct {
		order  hibiscus.Order
		advice []string
	}{
		"sent":      {like(-2, true, ""), []string{"nothing more to do", "ask the user", `repeat_of "2"`}},
		"pending":   {like(-2, false, ""), []string{`repeat_of "2"`, "both would be paid", "A sync sends it"}},
		"scheduled": {like(2, false, ""), []string{`repeat_of "2"`, "both would be paid", "A sync on or after its date"}},
	} {
		atCounter(t, status, func(c *counter) {
			c.add(like(3, false, "")) // listed first, but with a lower id
			c.add(test.order)
			c.add(like(-10, true, "")) // a higher id, but no twin
			result := c.expect("duplicate", invoice())
			equal(c.t, "duplicate_of", asJSON(result.DuplicateOf), `{"id":"2","order_status":"`+status+`","purpose":"in other words","date":"`+test.order.Due.String()+`"}`)
			equal(c.t, "isError", result.IsError(), false)
			says(c.t, result.NextAction, test.advice...)
		})
	}
	atCounter(t, "on a hidden account", func(c *counter) {
		c.add(like(0, false, "")).Account = savings
		c.caller.Client.AccountIDs = []hibiscus.ID{checking}
		hidden := c.expect("duplicate", invoice())
		equal(c.t, "duplicate_of", asJSON(hidden.DuplicateOf), `{"id":"1"}`)
		c.records[0].Executed = true
		equal(c.t, "the answer once it is sent", asJSON(c.pay(invoice())), asJSON(hidden))
	})
}

func TestRepeatOf(t *testing.T) {
	atCounter(t, "pays once", func(c *counter) {
		c.expect("stored", invoice())
		c.expect("stored", invoice(repeating(1)))
		c.process = new(process)
		equal(c.t, "twin of the replay", c.expect("duplicate", invoice(repeating(1))).DuplicateOf.ID.ID, 2)
		c.expect("stored", invoice(repeating(2)))
		equal(c.t, "orders", len(c.records), 3)
	})
	atCounter(t, "must name a twin", func(c *counter) {
		c.add(like(0, true, ""))
		c.add(like(-10, true, ""))
		c.expect("duplicate", invoice(repeating(2)))
		c.expect("duplicate", invoice(repeating(3)))
	})
	atCounter(t, "cannot name the id that the order will get", func(c *counter) {
		says(c.t, c.expect("invalid", invoice(repeating(1))).NextAction, "repeat_of: ", "nothing to repeat")
	})
}

func TestAnUnclearStore(t *testing.T) {
	atCounter(t, "refuses its twin for ten minutes, whatever repeat_of says", func(c *counter) {
		c.add(like(0, true, ""))
		c.bend(storeOrder, 1, loseRequest)
		c.expect("unclear", invoice(repeating(1)))
		c.sleep(time.Until(c.last.storeOver.Add(10*time.Minute - time.Second)))
		equal(c.t, "duplicate_of", asJSON(c.expect("duplicate", invoice(repeating(1))).DuplicateOf), `{"id":null,"order_status":"unknown","purpose":"Rechnung 4711"}`)
		c.sleep(time.Second)
		c.expect("stored", invoice(repeating(1)))
	})
	atCounter(t, "or until it shows", func(c *counter) {
		c.bend(storeOrder, 1, func(t *trip) { t.out = time.Minute })
		c.expect("unclear", invoice())
		c.expect("duplicate", invoice(repeating(1)))
		c.sleep(time.Minute)
		equal(c.t, "twin", c.expect("duplicate", invoice()).DuplicateOf.ID.ID, 1)
		c.expect("stored", invoice(repeating(1)))
	})
	atCounter(t, "also past midnight and without its date", func(c *counter) {
		c.sleep(time.Until(utc(2027, 1, 15, 23)) - time.Minute)
		c.bend(storeOrder, 1, loseRequest)
		c.expect("unclear", invoice(dueIn(60)))
		c.sleep(2 * time.Minute)
		c.expect("duplicate", invoice())
	})
	atCounter(t, "lets other payments through", func(c *counter) {
		c.bend(storeOrder, 1, loseRequest)
		c.expect("unclear", invoice())
		c.expect("stored", invoice(func(r *transfer.Payment) { r.Amount++ }))
	})
	atCounter(t, "is also one that was confirmed and does not show", func(c *counter) {
		c.bend(storeOrder, 1, func(t *trip) { t.rolledBack = true })
		c.expect("stored", invoice())
		c.expect("duplicate", invoice())
	})
	atCounter(t, "is not one that was refused or never sent", func(c *counter) {
		c.bend(storeOrder, 1, func(t *trip) { t.refused = true })
		c.bend(storeOrder, 2, refuseConnection)
		c.expect("refused", invoice())
		c.expect("unreachable", invoice())
		c.expect("stored", invoice())
	})
}
