package mcpcore

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

// Metrics holds optional hooks. Their arguments come from small fixed sets.
type Metrics struct {
	ToolCalled     func(tool, outcome string)
	UpstreamCalled func(call string, took time.Duration)
	BearerRefused  func(reason string)
	// Audited is told of each line of the audit log.
	Audited func(event, outcome string)
}

func (m Metrics) count(r audit.Record) {
	if r.Event != "" && m.Audited != nil {
		m.Audited(r.Event, r.Outcome)
	}
	switch {
	case r.Event == "" && r.Tool != "" && m.ToolCalled != nil:
		m.ToolCalled(r.Tool, r.Outcome)
	case r.Event == "bearer" && m.BearerRefused != nil:
		m.BearerRefused(r.Outcome)
	}
}
