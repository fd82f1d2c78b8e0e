package transfer_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func suppliers(count int) (bills []transfer.Payment) {
	for n := range count {
		bills = append(bills, supplier(n))
	}
	return bills
}

func times(count int, outcome string) string {
	return strings.Join(slices.Repeat([]string{outcome}, count), " ")
}

func TestSeveralBills(t *testing.T) {
	atHome(t, "five take one sync, and each has its own fate", func(h *home) {
		h.SetBankFor(simulator.IBAN(9002), simulator.BankReject)
		all := h.payAll(times(5, "stored"), suppliers(5)...).Together()
		var fates []string
		for _, bill := range all.Results {
			fates = append(fates, strings.TrimSuffix(string(bill.OrderStatus)+":"+string(bill.Cause), ":"))
			equal(h.t, "a warning", !bill.Warning.IsZero(), bill.Cause != "")
		}
		equal(h.t, "fates", fmt.Sprint(fates), "[sent sent pending:bank_refused sent sent]")
		says(h.t, all.Message, "5 von 5", "Fehler")
		equal(h.t, "syncs", h.Stats().SyncPosts, 1)
		equal(h.t, "lines before the stores", h.events("store"), times(5, "begun"))
		h.payAll(times(5, "duplicate"), suppliers(5)...)
		equal(h.t, "syncs after the repeat", h.Stats().SyncPosts, 1)
	})
	atHome(t, "one invalid bill refuses all, and is named", func(h *home) {
		h.AddAccounts(simulator.DollarAccount())
		for want, change := range map[string]func(*transfer.Payment){
			"item 2: amount: ":                             over(0),
			"item 2: recipient_iban: TR is not":            to("TR330006100519786457841326"),
			"item 2: reference: ":                          withReference("a*b"),
			"item 2: repeat_of: ":                          repeating(7),
			"item 2: account_id: Hibiscus has no":          func(p *transfer.Payment) { p.Account = 99 },
			`item 2: account_id: this account is in "USD"`: func(p *transfer.Payment) { p.Account = 4 },
		} {
			all := h.payAll("invalid invalid", supplier(1), supplier(2, change)).Together()
			says(h.t, all.NextAction, want)
			equal(h.t, "reason", all.Reason, transfer.ReasonInvalid)
		}
		says(h.t, h.payAll("invalid")[0].NextAction, "transfers: has 0 bills")
		says(h.t, h.payAll(times(21, "invalid"), suppliers(21)...)[0].NextAction, "give 1 to 20")
		h.pay("invalid", invoice(func(p *transfer.Payment) { p.Account = 4 }))
		equal(h.t, "stores", h.Stats().Stores, 0)
	})
	atHome(t, "limits add up in order, and those that need the owner wait as one", func(h *home) {
		h.caller.Client = household(200_00)
		h.caller.Client.ApproveAbove = new(sepa.Amount(50_00))
		bills := []transfer.Payment{supplier(1, over(60_00)), supplier(2, over(50_00)), supplier(3, over(91_00)), supplier(4, over(70_00)), supplier(5, over(20_00))}
		equal(h.t, "total", h.check(bills...).Total, 200_00)
		equal(h.t, "what a check did", h.Stats().Stores+h.Stats().SyncPosts+len(h.filed), 0)
		all := h.payAll("approval_required stored forbidden approval_required stored", bills...).Together()
		equal(h.t, "link", all.ApprovalURL, "https://mcp.example/approvals/A")
		equal(h.t, "requests", len(h.filed), 1)
		h.caller.Owner = "mara"
		h.payAll("stored stored", h.filed[0].Request().Payments...)
	})
	atHome(t, "equal bills are one, unless their references differ", func(h *home) {
		results := h.payAll("stored duplicate duplicate", invoice(), invoice(withPurpose("anders")), invoice(withReference("A")))
		equal(h.t, "duplicate_of", asJSON(results[1].DuplicateOf), `{"id":"1","bill":1}`)
		h.payAll("stored stored duplicate", supplier(1), supplier(1, withReference("RE-2")), supplier(1, over(99_00)))
		h.payAll("stored stored", supplier(3, withReference("RE-3/2"), withPurpose("Rechnung RE-3/2")), supplier(3))
	})
	atHome(t, "after an unclear store nothing more happens, and a repeat pays what is missing", func(h *home) {
		bills := []transfer.Payment{supplier(1), supplier(1, withReference("RE-2")), supplier(1, withReference("RE-3"))}
		h.OnRequest(func(endpoint string) {
			if endpoint == simulator.CreateOrder && h.Stats().Stores == 2 {
				h.Inject(simulator.CreateOrder, simulator.DropAfter, simulator.Once)
			}
		})
		says(h.t, h.payAll("stored unclear not_tried", bills...)[0].Warning.English, "No sync was started")
		equal(h.t, "syncs", h.Stats().SyncPosts, 0)
		h.payAll("duplicate duplicate stored", bills...)
		h.expectPaid(3)
	})
	atHome(t, "no sync starts if nothing new is due", func(h *home) {
		h.payAll("stored stored", supplier(1, dueIn(1)), supplier(2, dueIn(9)))
		equal(h.t, "syncs", h.Stats().SyncPosts, 0)
	})
	atHome(t, "a bill that there was no time for says so", func(h *home) {
		h.SetLatency(750*time.Millisecond, 0)
		began := time.Now()
		results := h.payAll(times(5, "stored")+" "+times(15, "not_tried"), suppliers(20)...)
		says(h.t, results[19].NextAction, "no time left")
		equal(h.t, "in time", time.Since(began) <= 55*time.Second, true)
		h.expectPaid(5)
	})
	atHome(t, "the owner's click sends nothing that was not announced", func(h *home) {
		h.caller.Owner = "mara"
		h.AddOrder(simulator.Order{Name: "X", IBAN: string(landlord), Cents: 1})
		request := transfer.Request{Payments: suppliers(1), Announced: &[]transfer.Ref{}}
		equal(h.t, "pay", h.service.Pay(context.Background(), h.caller, request)[0].Reason, transfer.ReasonChanged)
		equal(h.t, "sync", h.service.Synchronize(context.Background(), h.caller, request).Reason, transfer.ReasonChanged)
		request.Announced = &[]transfer.Ref{orderRef(1)}
		equal(h.t, "announced", h.service.Pay(context.Background(), h.caller, request).Outcome(), "stored")
	})
	atHome(t, "with other_payees ask, a stranger is a question", func(h *home) {
		h.caller.Client = &policy.Client{Name: "household", Scopes: policy.AllScopes, AddressBook: true, AskOtherPayees: true, MaxTransfer: new(sepa.Amount(50_00))}
		h.payAll("stored approval_required forbidden", invoice(), supplier(1), supplier(2, over(50_01)))
		h.caller.Owner = "mara"
		h.payAll("stored", supplier(1))
	})
}

func TestNotes(t *testing.T) {
	named := func(name string, iban sepa.IBAN) func(*simulator.Transaction) {
		return func(t *simulator.Transaction) { t.Name, t.IBAN = name, string(iban) }
	}
	heating := func(p *transfer.Payment) { p.Name = "Müller Heizungsbau GmbH" }
	for _, test := range []struct {
		name    string
		arrange func(*home)
		change  func(*transfer.Payment)
		want    string
	}{
		{"a stranger", func(*home) {}, heating, "new_payee"},
		{"paid from the bank's app", func(h *home) { h.paidOutside(200, 1_00, "x") }, heating, ""},
		{"the owner's savings", func(*home) {}, to(savingsIBAN), ""},
		{"another IBAN in a booking", func(h *home) { h.paidOutside(300, 1_00, "x", named("HEIZUNGSBAU MUELLER", dentist)) }, heating, "iban_changed new_payee"},
		{"another IBAN in an order", func(h *home) {
			h.AddOrder(simulator.Order{Name: "Müller Heizungsbau", IBAN: string(dentist), Cents: 1, Due: h.day(-90), Executed: true})
		}, heating, "iban_changed new_payee"},
		{"another name", func(h *home) { h.paidOutside(30, 1_00, "x", named("Heizungsbau Meier", dentist)) }, heating, "new_payee"},
		{"money that came in", func(h *home) { h.paidOutside(30, -1, "x", named("Müller Heizungsbau", anna)) }, heating, "new_payee"},
		{"a hidden account's booking", func(h *home) {
			h.caller.Client.AccountIDs = []hibiscus.ID{checking}
			h.paidOutside(30, 1_00, "x", named("Müller Heizungsbau", dentist), func(t *simulator.Transaction) { t.AccountID = simulator.SavingsID })
		}, heating, "new_payee"},
		{"a direct debit", func(h *home) {
			h.paidOutside(30, 1_00, "x", func(t *simulator.Transaction) { t.Kind = "Lastschrift" })
		}, heating, "collects_by_debit"},
		{"more than there is", func(*home) {}, over(simulator.CheckingBalance + 1), "new_payee exceeds_balance"},
		{"the same without the scope balance", func(h *home) { h.caller.Client.Scopes = []policy.Scope{policy.Transfer} }, over(simulator.CheckingBalance + 1), "new_payee"},
		{"a far date", func(*home) {}, dueIn(367), "new_payee far_date"},
		{"a placeholder", func(*home) {}, withPurpose("Miete $monat"), "new_payee placeholder"},
	} {
		atHome(t, test.name, func(h *home) {
			test.arrange(h)
			equal(h.t, "of the check", codes(h.check(invoice(test.change)).Bills[0].Notes), test.want)
			equal(h.t, "of the payment", codes(h.pay("stored", invoice(test.change)).Notes), test.want)
		})
	}
}

func TestASlowHibiscusHoldsUpNoPayment(t *testing.T) {
	atHome(t, "5.9 s a call, which left time for the two reads of the first release", func(h *home) {
		h.SetLatency(5900*time.Millisecond, 0)
		h.AddOrder(simulator.Order{Name: "X", IBAN: string(landlord), Cents: 1})
		h.pay("stored", invoice())
	})
	atHome(t, "ten bills at 300 ms a call", func(h *home) {
		h.SetLatency(300*time.Millisecond, 0)
		h.payAll(times(10, "stored"), suppliers(10)...)
	})
	for _, hidden := range []bool{false, true} {
		atHome(t, fmt.Sprint("ten old overdue orders at 1.1 s a call, REST hidden: ", hidden), func(h *home) {
			h.SetLatency(1100*time.Millisecond, 0)
			h.HideREST(hidden)
			for n := range 10 {
				h.AddOrder(simulator.Order{Name: "X", IBAN: simulator.IBAN(n + 1), Cents: 1, Due: h.day(-100 - n*30)})
			}
			equal(h.t, "also_due", len(h.pay("stored", invoice()).AlsoDue), 10)
		})
	}
	for name, loop := range map[string]func(*home, transfer.Caller){
		"deleting a missing id": func(h *home, c transfer.Caller) { _, _, _ = h.service.Delete(context.Background(), c, 999) },
		"syncing":               func(h *home, c transfer.Caller) { h.service.Synchronize(context.Background(), c, transfer.Request{}) },
		"paying one bill":       func(h *home, c transfer.Caller) { h.service.Pay(context.Background(), c, one(invoice())) },
	} {
		atHome(t, "a client that loops on "+name+" keeps nobody out", func(h *home) {
			h.SetLatency(400*time.Millisecond, 0)
			looper := h.caller
			looper.Client = household(100_00)
			stop, stopped := make(chan struct{}), make(chan struct{})
			go func() {
				defer close(stopped)
				for {
					select {
					case <-stop:
						return
					case <-time.After(100 * time.Millisecond):
						loop(h, looper)
					}
				}
			}()
			defer func() { close(stop); <-stopped }()
			for n := range 3 {
				time.Sleep(time.Second)
				h.pay("stored", supplier(n))
			}
		})
	}
}
