package mcpcore

import (
	"net/url"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit/notify"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// openTrail makes the trail of audit records, from which metrics and notifications follow.
func (h *Handler) openTrail() (err error) {
	config := h.config
	receivers := notify.Config{Log: config.Logger}
	if config.Approvals != "" {
		var pages *url.URL
		if pages, err = owner.ParseURL(config.Approvals); err != nil {
			return &ConfigError{Field: "Approvals", Err: err}
		}
		if config.Storage != nil {
			h.push = push.New(pages, config.Owners, config.Storage)
		}
		receivers.Site, receivers.Push = pages.String(), h.push
	}
	if config.Notify != "" {
		if receivers.Webhook, err = notify.NewWebhook(config.Notify, config.Language); err != nil {
			return &ConfigError{Field: "Notify", Err: err}
		}
	}
	listeners := []func(audit.Record){config.Metrics.count}
	if receivers.Webhook != nil || receivers.Push != nil {
		listeners = append(listeners, notify.New(h.stopped, receivers).Listen)
	}
	h.trail = audit.NewTrail(config.Logger, listeners...)
	return nil
}

func (h *Handler) startPush() {
	if h.push == nil {
		return
	}
	if err := h.push.Start(); err != nil {
		h.config.Logger.Warn("not every push subscription could be read or ended", zap.Error(err))
	}
}
