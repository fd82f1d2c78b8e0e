package mcpcore

import (
	"fmt"
	"runtime"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// entry is a line of the audit log. It has no field for bank data: the order's
// id leads to the rest in Hibiscus.
type entry struct {
	event, client, outcome string
	owner                  string
	order, twin            hibiscus.ID
	orderStatus            transfer.OrderStatus
	syncStatus             transfer.SyncStatus
	problem                hibiscus.Problem
}

func transferEntry(result transfer.Result) entry {
	e := entry{
		event: "transfer", outcome: result.Outcome(), order: result.ID,
		orderStatus: result.OrderStatus, syncStatus: result.SyncStatus, problem: result.Problem,
	}
	if result.DuplicateOf != nil {
		e.twin = result.DuplicateOf.ID
	}
	return e
}

func (h *Handler) audit(e entry, more ...zap.Field) {
	var fields []zap.Field
	for _, field := range [][2]string{
		{"event", e.event}, {"client", e.client}, {"outcome", e.outcome}, {"owner", e.owner},
		{"order_id", e.order.String()}, {"duplicate_of", e.twin.String()},
		{"order_status", string(e.orderStatus)}, {"sync_status", string(e.syncStatus)}, {"problem", string(e.problem)},
	} {
		if field[1] != "" {
			fields = append(fields, zap.String(field[0], field[1]))
		}
	}
	// Caddy may sample entries by message, and refused bearers must not crowd out transfers.
	h.auditLog.Info(e.event, append(fields, more...)...)
}

// logPanic logs a panic's value only if it is the runtime's: any other may hold bank data.
func (h *Handler) logPanic(value any) {
	what := fmt.Sprintf("%T", value)
	if fault, ok := value.(runtime.Error); ok {
		what = fault.Error()
	}
	h.config.Logger.Error("recovered from a panic", zap.String("panic", what), zap.Stack("stack"))
}
