package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// checkRows names the rows that cannot be read by their ids, and their odd fields by name.
func (e *exam) checkRows(context.Context) finding {
	var odd []lang.Text
	note := func(kind lang.Text, id hibiscus.ID, fields string) {
		if fields != "" {
			odd = append(odd, verbatim("%s %s (%s)").With(kind, id, fields))
		}
	}
	for _, order := range e.orders {
		note(lang.New("order", "Auftrag"), order.ID, order.Unreadable)
	}
	for _, batch := range e.batches {
		fields := batch.Unreadable
		for _, entry := range batch.Entries {
			fields = cmp.Or(fields, entry.Unreadable)
		}
		note(lang.New("batch", "Sammelüberweisung"), batch.ID, fields)
	}
	for _, booking := range e.oddBookings {
		note(lang.New("booking", "Umsatz"), booking.ID, booking.Unreadable)
	}
	switch {
	case len(odd) > 0:
		return warn(lang.New(
			"%d cannot be read, and may stop a payment or a search: %s. Correct or delete them in Hibiscus.",
			"%d sind nicht lesbar und können eine Zahlung oder Suche aufhalten: %s. Korrigieren oder löschen Sie sie in Hibiscus.").With(len(odd), few(odd)))
	case !e.ordersRead:
		return skip(needsList)
	}
	return ok(lang.New("Those that were read are in order.", "Die gelesenen sind in Ordnung."))
}

// checkVersion needs the orders where a proxy hides the versions: an old Hibiscus leaves a field out.
func (e *exam) checkVersion(ctx context.Context) finding {
	old := lang.New(
		"%s is older than 2.12, so it sends an instant payment as an ordinary one, and cannot answer the bank's check of the payee. Update it.",
		"%s ist älter als 2.12: Es sendet eine Echtzeitüberweisung als gewöhnliche und kann die Empfängerprüfung der Bank nicht beantworten. Aktualisieren Sie es.")
	var major, minor int
	if e.hasREST {
		versions, _ := e.client.Versions(ctx)
		_, _ = fmt.Sscanf(versions["hibiscus"], "%d.%d", &major, &minor) // zero is unknown
	}
	switch {
	case major > 0 && slices.Compare([]int{major, minor}, []int{2, 12}) < 0:
		return warn(old.With(fmt.Sprintf("Hibiscus %d.%d", major, minor)))
	case major > 0:
		return ok(verbatim("Hibiscus %d.%d.").With(major, minor))
	case slices.ContainsFunc(e.orders, func(o hibiscus.Order) bool { return o.InstantUnknown }):
		return warn(old.With("Hibiscus"))
	}
	return skip(hiddenREST)
}
