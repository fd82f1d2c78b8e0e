package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// checkRows names the rows that cannot be read by their ids, and their odd fields by name.
func (e *exam) checkRows(context.Context) finding {
	const mostNamed = 10
	var odd []string
	note := func(kind string, id hibiscus.ID, fields string) {
		if fields != "" {
			odd = append(odd, fmt.Sprintf("%s %s (%s)", kind, id, fields))
		}
	}
	for _, order := range e.orders {
		note("order", order.ID, order.Unreadable)
	}
	for _, batch := range e.batches {
		fields := batch.Unreadable
		for _, entry := range batch.Entries {
			fields = cmp.Or(fields, entry.Unreadable)
		}
		note("batch", batch.ID, fields)
	}
	for _, booking := range e.oddBookings {
		note("booking", booking.ID, booking.Unreadable)
	}
	switch {
	case len(odd) > 0:
		return warn("%d cannot be read, and may stop a payment or a search: %s. Correct or delete them in Hibiscus.",
			len(odd), strings.Join(odd[:min(len(odd), mostNamed)], ", "))
	case !e.ordersRead:
		return skip("Not checked: needs the list of orders.")
	}
	return ok("Those that were read are in order.")
}

// checkVersion needs the orders where a proxy hides the versions: an old Hibiscus leaves a field out.
func (e *exam) checkVersion(ctx context.Context) finding {
	const old = "is older than 2.12, so it sends an instant payment as an ordinary one, and cannot answer the bank's check of the payee. Update it."
	var major, minor int
	if e.hasREST {
		versions, _ := e.client.Versions(ctx)
		_, _ = fmt.Sscanf(versions["hibiscus"], "%d.%d", &major, &minor) // zero is unknown
	}
	switch {
	case major > 0 && slices.Compare([]int{major, minor}, []int{2, 12}) < 0:
		return warn("Hibiscus %d.%d %s", major, minor, old)
	case major > 0:
		return ok("Hibiscus %d.%d.", major, minor)
	case slices.ContainsFunc(e.orders, func(o hibiscus.Order) bool { return o.InstantUnknown }):
		return warn("Hibiscus %s", old)
	}
	return skip("Not checked: /webadmin/rest/ does not tell; a proxy may hide it.")
}
