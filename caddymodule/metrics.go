package caddymodule

import (
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

// The collectors belong to the process, so counts go on across reloads.
var (
	toolCalls = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "caddy_hibiscus_mcp_tool_calls_total", Help: "Tool calls, by tool and outcome.",
	}, []string{"tool", "outcome"})
	upstreamLatency = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "caddy_hibiscus_mcp_upstream_duration_seconds", Help: "Time that requests to Hibiscus took, by call.",
	}, []string{"call"})
	refusedBearers = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "caddy_hibiscus_mcp_refused_bearers_total", Help: "Requests refused for their bearer, by reason.",
	}, []string{"reason"})
	auditEvents = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "caddy_hibiscus_mcp_audit_events_total", Help: "Lines of the audit log, by event and outcome.",
	}, []string{"event", "outcome"})
	openSessions = prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "caddy_hibiscus_mcp_sessions", Help: "Open MCP sessions.",
	}, sumOverStates((*mcpcore.State).Sessions))
	waitingRequests = prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "caddy_hibiscus_mcp_waiting_requests", Help: "Requests that wait for the owner.",
	}, sumOverStates((*mcpcore.State).WaitingRequests))
	stuckOrders = prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "caddy_hibiscus_mcp_stuck_orders", Help: "Orders that were stuck or in doubt when they were last read.",
	}, sumOverStates((*mcpcore.State).StuckOrders))
)

func sumOverStates(count func(*mcpcore.State) int) func() float64 {
	return func() (sum float64) {
		states.Range(func(_, state any) bool {
			sum += float64(count(state.(sharedState).State))
			return true
		})
		return sum
	}
}

// registerMetrics runs for every handler of every load, and each load has a new registry.
func registerMetrics(registry *prometheus.Registry) (mcpcore.Metrics, error) {
	for _, collector := range []prometheus.Collector{toolCalls, upstreamLatency, refusedBearers, auditEvents, openSessions, waitingRequests, stuckOrders} {
		err := registry.Register(collector)
		if _, again := errors.AsType[prometheus.AlreadyRegisteredError](err); err != nil && !again {
			return mcpcore.Metrics{}, err
		}
	}
	return mcpcore.Metrics{
		ToolCalled:     func(tool, outcome string) { toolCalls.WithLabelValues(tool, outcome).Inc() },
		UpstreamCalled: func(call string, took time.Duration) { upstreamLatency.WithLabelValues(call).Observe(took.Seconds()) },
		BearerRefused:  func(reason string) { refusedBearers.WithLabelValues(reason).Inc() },
		Audited:        func(event, outcome string) { auditEvents.WithLabelValues(event, outcome).Inc() },
	}, nil
}
