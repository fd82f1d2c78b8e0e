package doctor

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// checkHeld lists our orders that no sync sends. It goes by their markers and sees
// no bookings, so its next step is always a place that knows more.
func (e *exam) checkHeld(ctx context.Context) finding {
	if !e.ordersShared {
		return skip(needsOrders)
	}
	var rows []hibiscus.Order
	if err := e.ask(ctx, orderService, func(ctx context.Context) (err error) {
		rows, err = e.client.Orders(ctx, hibiscus.OrderFilter{From: orders.HeldDate, To: orders.HeldDate})
		return err
	}); err != nil {
		return e.uncounted(err)
	}
	e.held, e.heldRead = heldAmong(rows), true

	var all findings
	var waiting, closed []lang.Text
	for _, o := range e.held {
		switch o.Marker.State {
		case orders.Waiting, orders.Asked:
			waiting = append(waiting, verbatim(o.Ref().String()))
		case orders.Closed:
			closed = append(closed, lang.New("order %s", "Auftrag %s").With(o.Ref()))
		default:
			all.add(warn(lang.Join(e.describeHeld(o), e.whereToDecide(o))))
		}
	}
	if waiting != nil {
		all.add(ok(lang.Join(lang.New("Waiting for your approval: %s.", "Wartet auf Ihre Freigabe: %s.").With(few(waiting)), e.whereToApprove())))
	}
	if closed != nil {
		all.add(ok(lang.New(
			"Closed, so counted as paid and never sent: %s. There is nothing to do.",
			"Abgeschlossen, gilt also als bezahlt und wird nie gesendet: %s. Es ist nichts zu tun.").With(few(closed))))
	}
	return all.linesOr(ok(none))
}

// heldAmong gives each order once, by its newest row: a move that is under way has two.
func heldAmong(rows []hibiscus.Order) []*orders.Order {
	held := map[string]*orders.Order{}
	for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b hibiscus.Order) int { return cmp.Compare(a.ID, b.ID) }) {
		if m, ours := orders.ParseMarker(row.PaymentInfoID, row.Due); ours && m.State != orders.Open && !row.Executed {
			row.ID = cmp.Or(m.FirstID, row.ID)
			held[m.Random] = &orders.Order{Order: row, Marker: m, Ours: true}
		}
	}
	return slices.SortedFunc(maps.Values(held), func(a, b *orders.Order) int { return cmp.Compare(a.ID, b.ID) })
}

func (e *exam) describeHeld(o *orders.Order) lang.Text {
	m := o.Marker
	if slices.ContainsFunc(e.orders, func(row hibiscus.Order) bool {
		other, _ := orders.ParseMarker(row.PaymentInfoID, row.Due)
		return other.Random == m.Random && (row.Executed || row.Due != orders.HeldDate)
	}) {
		return lang.New(
			"Order %s is held, but Hibiscus has a copy of it that is sent or will be. Do not send it again.",
			"Auftrag %s ist angehalten, aber Hibiscus hat eine Kopie davon, die gesendet ist oder wird. Senden Sie ihn nicht erneut.").With(o.Ref())
	}
	o.Finding = &synclog.Finding{Cause: m.Cause, Outcome: synclog.NotPaid, Own: true}
	if m.InDoubt {
		o.Finding.Outcome = synclog.MayHavePaid
	}
	text := lang.New("Order %s is held. %s.", "Auftrag %s ist angehalten. %s.").With(o.Ref(), words.Reader{}.Order(o).Heading)
	if m.InDoubt || m.Doubted {
		text = lang.Join(text, lang.New("Check first whether your account shows it.", "Prüfen Sie zuerst, ob Ihr Konto die Zahlung zeigt."))
	}
	return text
}

func (e *exam) whereToDecide(o *orders.Order) lang.Text {
	if e.Pages == nil {
		return lang.New("Ask your assistant about it.", "Fragen Sie Ihren Assistenten danach.")
	}
	return lang.New("Decide at %s", "Entscheiden Sie unter %s").With(e.Pages.URL.JoinPath(o.Page()))
}

func (e *exam) whereToApprove() lang.Text {
	if e.Pages == nil {
		return lang.New(
			"This set-up has no `approvals` page. Use that of the one which asked, or delete them in Hibiscus.",
			"Diese Einrichtung hat keine `approvals`-Seite. Nutzen Sie die der Einrichtung, die angefragt hat, oder löschen Sie sie in Hibiscus.")
	}
	return lang.New("Approve or reject at %s", "Freigeben oder ablehnen können Sie unter %s").With(e.Pages.URL)
}

// checkRemoval is for whoever removes the product, or goes back to a release that knows no held orders.
func (e *exam) checkRemoval(context.Context) finding {
	if !e.heldRead {
		return skip(needsList)
	}
	open := slices.DeleteFunc(slices.Clone(e.held), func(o *orders.Order) bool { return o.Marker.State == orders.Closed })
	text := lang.New(
		"Removing Hibiscus MCP, or going back a release, would leave no held order behind.",
		"Wenn Sie Hibiscus MCP entfernen oder zu einer älteren Version zurückgehen, bleibt kein angehaltener Auftrag zurück.")
	if len(open) > 0 {
		text = lang.New(
			"Before you remove Hibiscus MCP or go back a release, send, delete or reject the held and waiting orders above (%d). They would stay in Hibiscus, dated 31.12.2199, and never be sent.",
			"Bevor Sie Hibiscus MCP entfernen oder zu einer älteren Version zurückgehen: Erledigen Sie die angehaltenen und wartenden Aufträge oben (%d), also senden, löschen oder ablehnen. Sie blieben sonst mit dem Termin 31.12.2199 in Hibiscus und würden nie gesendet.").With(len(open))
	}
	if closed := len(e.held) - len(open); closed > 0 {
		text = lang.Join(text, lang.New(
			"Closed ones (%d) stay, dated 31.12.2199: delete them in Hibiscus afterwards, and do not send them.",
			"Abgeschlossene (%d) bleiben mit dem Termin 31.12.2199 stehen: Löschen Sie sie danach in Hibiscus, und senden Sie sie nicht.").With(closed))
	}
	if slices.ContainsFunc(e.orders, func(row hibiscus.Order) bool {
		_, ours := orders.ParseMarker(row.PaymentInfoID, row.Due)
		return ours && !row.Executed && row.Due != orders.HeldDate
	}) {
		text = lang.Join(text, lang.New(
			"The assistant's scheduled orders still go out, and every sync would send one again that fails.",
			"Vorgemerkte Aufträge des Assistenten gehen weiter hinaus; einen, der scheitert, würde jede Synchronisierung erneut senden."))
	}
	return ok(text)
}
