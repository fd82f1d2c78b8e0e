package hibiscus

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

var locales = []simulator.Locale{simulator.German, simulator.English, simulator.Grouped}

func day(text string) Date { return must(ParseDate(text)) }

func ids(orders []Order) (ids []ID) {
	for _, order := range orders {
		ids = append(ids, order.ID)
	}
	return ids
}

func TestAnOrderComesBackAsStoredInEveryLocaleAndReplyStyle(t *testing.T) {
	for _, locale := range locales {
		for returnIDs, wantID := range map[bool]ID{false: 0, true: 1} {
			sim, client := inMemory(t, simulator.Options{Locale: locale, ReturnIDs: returnIDs})
			want := Order{
				Account: 2, Name: "O'Neill & Söhne", IBAN: simulator.AnnaIBAN, BIC: "MARKDEF1100", Amount: 1234_56,
				Purpose: "Maß 1/2 (50%)", Due: day("2031-02-03"), Instant: true, PaymentInfoID: "marker", EndToEndID: "RE-1",
			}
			if id := must(client.CreateOrder(t.Context(), want)); id != wantID {
				t.Errorf("got the id %d, want %d", id, wantID)
			}
			got := must(client.Orders(t.Context(), OrderFilter{}))[0]
			want.ID, want.Fields = 1, got.Fields
			if !reflect.DeepEqual(got, want) || got.Fields["termin"] != "03.02.2031" {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if err := client.DeleteOrder(t.Context(), 1); err != nil || len(sim.Orders()) > 0 {
				t.Errorf("delete gave %v and left %v", err, sim.Orders())
			}

			tooMuch := rent
			tooMuch.Amount = 10_000_01
			_, err := client.CreateOrder(t.Context(), tooMuch)
			wantFailure(t, err, ErrRefused, true)
			if !strings.HasPrefix(err.Error(), "Hibiscus refused: Auftragslimit") || !strings.HasSuffix(err.Error(), "EUR") {
				t.Errorf("got %q, want Hibiscus's words alone", err)
			}
			wantFailure(t, client.DeleteOrder(t.Context(), 1), ErrRefused, true)
		}
	}
}

func TestCreateSendsExactCentsAndLeavesOutWhatIsNotSet(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	for amount, euros := range map[sepa.Amount]float64{1: 0.01, 29: 0.29, 19_99: 19.99, sepa.MaxAmount: 999999999.99} {
		sim.ResetStats()
		_, _ = client.CreateOrder(t.Context(), Order{Account: 1, Name: "</string>&", IBAN: rent.IBAN, Amount: amount})
		want := []any{map[string]any{
			"konto": "1", "name": "</string>&", "kontonummer": simulator.LandlordIBAN, "betrag": euros,
			"verwendungszweck": "", "instantpayment": false, "pmtinfid": "",
		}}
		if got := sim.Calls(simulator.CreateOrder)[0].Args; !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAnUnclearAnswerToAStoreIsNeitherSuccessNorRefusal(t *testing.T) {
	for _, value := range []string{"", " \n", "0", "-1", "99999999999", "1 2", "<boolean>0</boolean>", "<struct/>", arrayOf("1")} {
		wantFailure(t, errorOf(answering(t, replyOf(value)).CreateOrder(t.Context(), rent)), ErrNonsense, false)
	}
}

func TestTheWordsOfARefusal(t *testing.T) {
	for reply, want := range map[string]string{
		replyOf(" Nein: 42 "):             "Nein: 42",
		replyOf(strings.Repeat("ü", 999)): strings.Repeat("ü", 300),
		faultOf("No method matching"):     "No method matching",
		faultOf("Failed to invoke method create in class X: Nein: 42; nested exception is: \n\tY: Nein"): "Nein: 42",
		faultOf("Failed to invoke method create in class X: in 'xmlrpc service not enabled'"):            "in 'xmlrpc service not enabled'",
	} {
		_, err := answering(t, reply).CreateOrder(t.Context(), rent)
		if failure, _ := errors.AsType[*Error](err); !errors.Is(err, ErrRefused) || failure.Words != want {
			t.Errorf("got %#v, want %q", err, want)
		}
	}
}

func TestAServiceThatIsNotSharedIsNamed(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	sim.Share("sepaueberweisung", false)
	unknown := answering(t, faultOf("xmlrpc service unknown: hibiscus.xmlrpc.sepaueberweisung"))
	for _, c := range []*Client{client, unknown} {
		_, err := c.CreateOrder(t.Context(), rent)
		wantFailure(t, err, ErrNotShared, true)
		if !strings.Contains(err.Error(), "hibiscus.xmlrpc.sepaueberweisung.shared=true") {
			t.Errorf("no cure in %q", err)
		}
	}
}

func TestOrderFilters(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	for i, iban := range []string{simulator.AnnaIBAN, simulator.LandlordIBAN, " " + strings.ToLower(simulator.AnnaIBAN) + " "} {
		sim.AddOrder(simulator.Order{IBAN: iban, Due: simulator.Day(2026, time.March, 1+i)})
	}
	for filter, want := range map[OrderFilter][]ID{
		{}:                         {3, 2, 1},
		{IBAN: simulator.AnnaIBAN}: {3, 1},
		{From: day("2026-03-02")}:  {3, 2},
		{To: day("2026-03-02")}:    {2, 1},
		{From: day("2026-03-04")}:  nil,
	} {
		if got := ids(must(client.Orders(t.Context(), filter))); !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", filter, got, want)
		}
	}
	if got := must(client.Orders(t.Context(), OrderFilter{}))[0].IBAN; got != simulator.AnnaIBAN {
		t.Errorf("got the IBAN %q, want it compact", got)
	}
}

func TestOrdersBeyondTheCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // so that a slow machine meets no deadline
		sim, client := inMemory(t, simulator.Options{})
		var want []ID
		for i := range 10_050 { // the cut falls into the middle of a day
			sim.AddOrder(simulator.Order{Due: simulator.Day(2026, time.January, 1+i/30)})
			want = append(want, ID(10_050-i))
		}
		if got := ids(must(client.Orders(t.Context(), OrderFilter{}))); !slices.Equal(got, want) {
			t.Errorf("got %d orders, want each of %d once", len(got), len(want))
		}
	})
}

func TestAListOfALengthThatALowerLimitLeavesIsReadOn(t *testing.T) {
	for perDay, calls := range map[int]int{10: 3, 101: 4} {
		synctest.Test(t, func(t *testing.T) {
			sim, client := inMemory(t, simulator.Options{})
			for i := range 101 {
				sim.AddOrder(simulator.Order{IBAN: simulator.AnnaIBAN, Due: simulator.Day(2026, time.January, 1+i/perDay)})
			}
			if got := must(client.Orders(t.Context(), OrderFilter{IBAN: simulator.AnnaIBAN})); len(got) != 101 || len(methods(sim)) != calls {
				t.Errorf("%d a day: %d orders in %d calls, want 101 in %d", perDay, len(got), len(methods(sim)), calls)
			}
		})
	}
}

func orderRow(overrides ...string) string {
	return structOf(append([]string{"id", "1", "konto", "1", "betrag", "1,00", "termin", "14.03.2026", "ausgefuehrt", "false"}, overrides...)...)
}

func TestACutListThatCannotBeReadOnIsAnError(t *testing.T) {
	t.Parallel()
	oneDay := slices.Repeat([]string{orderRow()}, 10_001)
	unsorted := append([]string{orderRow("termin", "01.01.2020")}, oneDay[1:]...)
	for _, rows := range [][]string{oneDay, unsorted} {
		got, err := answering(t, replyOf(arrayOf(rows...))).Orders(t.Context(), OrderFilter{})
		if got != nil || !strings.Contains(fmt.Sprint(err), "cannot be read whole") {
			t.Errorf("got %d orders and %v", len(got), err)
		}
	}
}

func TestAnOddOrderIsNamedAndTheRestIsRead(t *testing.T) {
	for _, field := range [][]string{
		{"konto", "x"}, {"betrag", "1,0"}, {"betrag", ""}, {"betrag", "<ex:nil/>"}, {"termin", "31.02.2026"}, {"termin", "15.01.20277"},
		{"ausgefuehrt", ""}, {"ausgefuehrt", "1"}, {"instantpayment", "ja"},
	} {
		got := must(answering(t, replyOf(arrayOf(orderRow("id", "2"), orderRow(field...)))).Orders(t.Context(), OrderFilter{}))
		if len(got) != 2 || got[0].Unreadable != "" || got[1].Unreadable != field[0] ||
			(got[1].Amount == 0) != (field[0] == "betrag") || (got[1].Due == 0) != (field[0] == "termin") {
			t.Errorf("%q: got %+v", field, got)
		}
	}
	got := must(answering(t, replyOf(arrayOf(orderRow("betrag", "", "termin", "")))).Orders(t.Context(), OrderFilter{}))
	same(t, got[0].Unreadable, "betrag, termin")
}

func TestWhatIsNoListOfOrdersIsAnError(t *testing.T) {
	got, err := answering(t, replyOf(arrayOf(orderRow(), orderRow("id", "")))).Orders(t.Context(), OrderFilter{})
	if got != nil || !strings.Contains(fmt.Sprint(err), "readable id") {
		t.Errorf("got %v, %v", got, err)
	}
	for _, value := range []string{"<ex:nil/>", "text", orderRow(), arrayOf(orderRow(), "<ex:nil/>")} {
		wantFailure(t, errorOf(answering(t, replyOf(value)).Orders(t.Context(), OrderFilter{})), ErrNonsense, false)
	}
}

func TestNoFarOrderIsLostToACut(t *testing.T) {
	for _, farLast := range []bool{false, true} {
		for _, count := range [][2]int{{10_020, 30}, {71, 30}, {0, 101}} {
			if near, far := count[0], count[1]; farLast || near < cutAt {
				synctest.Test(t, func(t *testing.T) {
					sim, client := inMemory(t, simulator.Options{})
					sim.SortFarDatesLast(farLast)
					var want []ID
					for i := range near + far {
						due := simulator.Day(2199, time.December, 31)
						if i < near {
							due = sim.Today().AddDate(0, 0, i/30)
						}
						sim.AddOrder(simulator.Order{Due: due})
						want = append(want, ID(near+far-i))
					}
					if got := ids(must(client.Orders(t.Context(), OrderFilter{}))); !slices.Equal(got, want) || len(methods(sim)) > 12 {
						t.Errorf("far dates last %v: got %d of %v orders in %d calls", farLast, len(got), count, len(methods(sim)))
					}
				})
			}
		}
	}
}
