package doctor

import (
	"net/url"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// marker is that of an order which was due three days ago.
func marker(state orders.State, cause synclog.Cause, inDoubt bool) orders.Marker {
	m := orders.NewMarker(orders.TagOf("household"), state, 0, today()-3)
	m.Cause, m.InDoubt = cause, inDoubt
	return m
}

func (s setUp) addRow(m orders.Marker, due hibiscus.Date, executed bool) (id string) {
	return s.AddOrder(simulator.Order{
		Name: simulator.AnnaName, IBAN: simulator.AnnaIBAN, Cents: 47_11, Purpose: "Miete", PmtInfID: m.String(), Due: due.Start(), Executed: executed,
	})
}

func TestHeldOrdersAreListedAndAreNotOverdue(t *testing.T) {
	s := newSetUp(t, true)
	s.AddOrder(simulator.Order{Due: orders.HeldDate.Start()}) // the owner's own
	s.expect(t.Context(), t, "ok held orders: None", "ok removal: would leave no held order behind")

	closed := s.addRow(marker(orders.Closed, "", true), orders.HeldDate, false)
	s.expect(t.Context(), t, "ok held orders: counted as paid and never sent: order "+closed+".", "ok removal: no held order behind. Closed ones (1) stay")

	moved, waiting := marker(orders.Held, synclog.BankRefused, false), marker(orders.Waiting, "", false)
	moved.FirstID = 7
	s.addRow(moved, orders.HeldDate, false)
	s.addRow(moved, orders.HeldDate, false)
	doubt := s.addRow(marker(orders.Held, synclog.LineDropped, true), orders.HeldDate, false)
	s.addRow(waiting, orders.HeldDate, false)
	s.expect(t.Context(), t, "ok overdue orders: None",
		"warn held orders: Order "+doubt+" is held. The line dropped: the bank may have paid. Check first whether your account shows it.",
		"warn held orders: Order 7 is held. The bank refused. Ask your assistant about it.",
		"ok held orders: Waiting for your approval: request-"+waiting.Random+".",
		"ok removal: the held and waiting orders above (3)")
}

func TestRemovalLeavesScheduledOrdersUnwatched(t *testing.T) {
	s := newSetUp(t, true)
	s.addRow(orders.NewMarker(orders.TagOf("household"), orders.Open, today()+7, today()), today()+7, false)
	s.expect(t.Context(), t, "ok held orders: None", "ok removal: no held order behind. The assistant's scheduled orders still go out")
}

func TestAHeldOrderWithACopyIsNotCalledUnpaid(t *testing.T) {
	for _, executed := range []bool{false, true} {
		s, m := newSetUp(t, true), marker(orders.Held, synclog.BankRefused, false)
		s.addRow(m, orders.HeldDate, false)
		s.addRow(m, today(), executed)
		want := []string{"warn overdue orders: 1 due", "warn held orders: a copy of it that is sent or will be. Do not send it again."}
		if executed {
			want = want[1:]
		}
		s.expect(t.Context(), t, want...)
	}
}

func TestEachCauseOfAHoldHasWordsAndALink(t *testing.T) {
	e := exam{Handler: Handler{Pages: &Route{URL: &url.URL{Scheme: "https", Host: "bank.example.org", Path: "/approvals"}}}}
	blank, seen := marker(orders.Held, "", false).String(), 0
	for _, digit := range "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		for _, flags := range "01" {
			for _, o := range heldAmong([]hibiscus.Order{{ID: 41, PaymentInfoID: blank[:32] + string(digit) + "1" + string(flags)}}) {
				seen++
				if text := e.describeHeld(o); strings.Contains(text.English+text.German, ". .") || strings.Contains(text.English+text.German, "%") {
					t.Errorf("%+v: %v", o.Marker, text)
				}
				if got := e.whereToDecide(o).English; got != "Decide at https://bank.example.org/approvals/orders/41" {
					t.Error(got)
				}
			}
		}
	}
	if seen < 40 {
		t.Errorf("only %d markers were read", seen)
	}
}
