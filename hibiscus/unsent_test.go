package hibiscus

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestOldUnsentOrdersAreFoundWithAndWithoutREST(t *testing.T) {
	t.Parallel()
	const sent = 4_000
	for hidden, mostRows := range map[bool]int{false: sent / 4, true: sent + 100} {
		synctest.Test(t, func(t *testing.T) {
			sim, client := inMemory(t, raspberryPi)
			sim.HideREST(hidden)
			sim.AddOrders(simulator.ManyOrders(sent, sim.Today())...)
			var want []ID
			for i, daysAgo := range []int{-20, 3, 10, 100, 300, 340, 700, 1500, 2500, 5000, 0} {
				order := simulator.Order{IBAN: simulator.IBAN(i), Cents: 100, Due: sim.Today().AddDate(0, 0, -daysAgo), AtBank: i == 0}
				if daysAgo == 0 {
					order.Due = simulator.Day(20277, time.January, 15)
				}
				want = append(want, must(ParseID(sim.AddOrder(order))))
			}
			defer keepDoing(t, 1, func(ctx context.Context, _ int) {
				if took := timeOf(func() { _, _ = client.Urgent().Accounts(ctx) }); took > 3*time.Second {
					t.Errorf("hidden %v: an urgent call took %v", hidden, took)
				}
				time.Sleep(2 * time.Second)
			})()

			got := must(client.Urgent().UnsentOrders(t.Context()))
			same(t, ids(got), want)
			same(t, []any{got[0].AtBank, got[1].AtBank, got[0].Fields["betrag"], got[10].Unreadable}, []any{!hidden, false, "1,00", "termin"})
			if rows := sim.Stats().Rows; rows > mostRows {
				t.Errorf("hidden %v: read %d rows", hidden, rows)
			}
		})
	}
}

func TestFindOrder(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			sim, client := inMemory(t, simulator.Options{})
			sim.HideREST(hidden)
			sim.AddOrders(simulator.ManyOrders(500, sim.Today())...)
			sim.AddOrder(simulator.Order{IBAN: simulator.AnnaIBAN, Due: sim.Today().AddDate(-7, 0, 0), AtBank: true})
			for id, oneCall := range map[ID]bool{1: false, 500: true, 501: !hidden, 502: false} {
				sim.ResetStats()
				got, found, err := client.FindOrder(t.Context(), id)
				if err != nil || found != (id != 502) || found && got.ID != id || got.AtBank != (id == 501 && !hidden) || (len(methods(sim)) == 1) != oneCall {
					t.Errorf("hidden %v, id %d: got %+v, %v, %v in %d calls", hidden, id, got, found, err, len(methods(sim)))
				}
			}
			sim.Share("sepaueberweisung", false)
			_, _, err := client.FindOrder(t.Context(), 501)
			wantFailure(t, err, ErrNotShared, true)
		})
	}
}

func TestAnOrderIsFoundByAnIBANThatItHoldsWithSpaces(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	for _, iban := range []string{"DE37 9995 0000 0000 0020 01", "de37\u00a09995\u00a00000\u00a00000\u00a00020\u00a001", "DE37 9995 0000 0100 0020 01"} {
		sim.AddOrder(simulator.Order{Name: "Anna B_", IBAN: iban})
	}
	same(t, ids(must(client.Orders(t.Context(), OrderFilter{IBAN: simulator.AnnaIBAN}))), []ID{2, 1})
	same(t, ids(must(client.Orders(t.Context(), OrderFilter{Name: `anna b\`}))), []ID{3, 2, 1})
}

func TestAnOddBatchIsNamedAndTheRestIsRead(t *testing.T) {
	entry := func(euros string) string { return structOf("betrag", "<double>"+euros+"</double>") }
	batch := func(due, entries string) string {
		return structOf("id", "1", "konto", "1", "ausgefuehrt", "true", "termin", due, "buchungen", entries)
	}
	got := must(answering(t, replyOf(arrayOf(
		batch("15.01.2027", arrayOf(entry("19.99"), entry("1.0E7"), entry("NaN"))), batch("15.01.20277", arrayOf(entry("0.07"))), batch("15.01.2027", ""),
	))).Batches(t.Context()))
	var seen []string
	for _, b := range got {
		seen = append(seen, "batch "+b.Unreadable)
		for _, e := range b.Entries {
			seen = append(seen, e.Amount.String()+" "+e.Unreadable)
		}
	}
	same(t, seen, []string{"batch ", "19.99 ", "10000000.00 ", "0.00 betrag", "batch termin", "0.07 termin", "batch buchungen"})
}

func TestThePageListsBatchesAndBankScheduledOrdersInEveryLocale(t *testing.T) {
	for _, locale := range locales {
		sim, client := inMemory(t, simulator.Options{Locale: locale})
		sim.AddOrder(simulator.Order{Name: "Anna", IBAN: simulator.AnnaIBAN, Cents: 100, Due: sim.Today().AddDate(0, 1, 0), AtBank: true})
		must(client.CreateOrder(t.Context(), rent))
		sim.AddBatch(simulator.Batch{Name: "Löhne (Mai)", Due: sim.Today(), Entries: []simulator.Order{{Cents: 1200_00}, {Cents: 34_56}}})
		page := must(client.Status(t.Context()))
		same(t, []any{len(page.Payees), page.AtBank, page.Batches}, []any{2, []sepa.IBAN{simulator.AnnaIBAN}, []sepa.Amount{1234_56}})
		same(t, must(client.Batches(t.Context()))[0].Entries[1].Amount, 34_56)
	}
}

func TestAnAddressBookThatALowerLimitHasCutIsAnError(t *testing.T) {
	entries := slices.Repeat([]string{structOf("id", "1")}, 101)
	for _, disabled := range []bool{false, true} {
		sim := newSimulator(t, simulator.Options{})
		sim.SetAccounts([]simulator.Account{{ID: "1", IBAN: simulator.IBAN(1), Disabled: true}, {ID: "2", IBAN: simulator.IBAN(2), Disabled: disabled}})
		first := true
		_, err := servedBy(t, func(w http.ResponseWriter, r *http.Request) {
			if first {
				first = false
				_, _ = io.WriteString(w, replyOf(arrayOf(entries[:51]...)))
				return
			}
			sim.ServeHTTP(w, r)
		}).Addresses(t.Context())
		if errors.Is(err, ErrNonsense) == disabled || disabled && err != nil {
			t.Errorf("with every account disabled %v: got %v", disabled, err)
		}
	}
	entries[100] = structOf("kategorie", "Eigenes Konto")
	same(t, len(must(answering(t, replyOf(arrayOf(entries...))).Addresses(t.Context()))), 101)
}
