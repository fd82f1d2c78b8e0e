// Package audit takes one record of each event. The audit log, the warning about
// a failed call, metrics and notifications all follow from that record.
package audit

import (
	"fmt"
	"runtime"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/backlog"
)

// Record is one event. It has no field for a secret or for bank data: the
// order's id leads to the rest in Hibiscus. docs/monitoring.md lists the words.
type Record struct {
	// Event is empty for a tool call that only read, which gets no line in the audit log.
	Event, Outcome string

	Client, Tool, Owner, ClientIP string
	// Grant names a connected app. It is no token.
	Grant string

	Order hibiscus.ID
	// Marker finds an order whose store has no end in the log. Resent has the ids of a call's resend.
	DuplicateOf, Marker, Resent    string
	OrderStatus, SyncStatus, Cause string
	// Problem is the kind of a failed call to Hibiscus.
	Problem hibiscus.Problem
	// Page is the path of the owner's page to which a notification links. It is not logged.
	Page string
}

// Trail is where the records of one handler go.
type Trail struct {
	log, auditLog *zap.Logger
	listeners     []func(Record)
	queue         backlog.Queue
	budget        budget
}

// NewTrail writes to log and its child "audit", and tells the listeners, which must not block.
func NewTrail(log *zap.Logger, listeners ...func(Record)) *Trail {
	t := &Trail{log: log, auditLog: log.Named("audit"), listeners: listeners}
	t.queue.Lost = func(lines int) { t.auditLog.Error(backlog.LostMessage, zap.Int("lost", lines)) }
	t.budget.leftOut = func(k kind, count int) {
		set := fields(Record{Event: k.event, Outcome: k.outcome})
		t.print(t.auditLog, zap.InfoLevel, k.event, append(set, zap.Int("left_out", count))...)
	}
	return t
}

// Write takes a record. A log that has stalled gets it later.
func (t *Trail) Write(r Record) {
	if r.Problem != "" && r.Problem != hibiscus.ErrCancelled {
		t.print(t.log, zap.WarnLevel, "a call to Hibiscus failed", fields(Record{Tool: r.Tool, Problem: r.Problem})...)
	}
	if r.Event != "" && t.budget.allows(r) {
		// Caddy may sample entries by message, and refused bearers must not crowd out transfers.
		t.print(t.auditLog, zap.InfoLevel, r.Event, fields(r)...)
	}
	for _, listen := range t.listeners {
		listen(r)
	}
}

// Panic logs a recovered value only if it is the runtime's: any other may hold bank data.
func (t *Trail) Panic(value any) {
	what := fmt.Sprintf("%T", value)
	if fault, ok := value.(runtime.Error); ok {
		what = fault.Error()
	}
	t.print(t.log, zap.ErrorLevel, "recovered from a panic", zap.String("panic", what), zap.Stack("stack"))
}

// Flush logs now how many records of strangers were left out.
func (t *Trail) Flush() { t.budget.settle() }

func (t *Trail) print(log *zap.Logger, level zapcore.Level, message string, set ...zap.Field) {
	if entry := log.Check(level, message); entry != nil {
		t.queue.Write(func() { entry.Write(set...) })
	}
}

func fields(r Record) (set []zap.Field) {
	for _, field := range [][2]string{
		{"event", r.Event}, {"client", r.Client}, {"outcome", r.Outcome}, {"owner", r.Owner}, {"tool", r.Tool},
		{"order_id", r.Order.String()}, {"duplicate_of", r.DuplicateOf}, {"marker", r.Marker}, {"resend", r.Resent},
		{"order_status", r.OrderStatus},
		{"sync_status", r.SyncStatus}, {"cause", r.Cause}, {"problem", string(r.Problem)}, {"client_ip", r.ClientIP},
		{"grant", r.Grant},
	} {
		if field[1] != "" {
			set = append(set, zap.String(field[0], field[1]))
		}
	}
	return set
}
