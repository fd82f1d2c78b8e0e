package mcpcore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// call is one use of a tool.
type call struct {
	*caller
	request *mcp.CallToolRequest
	args    arguments
	// ignored names unknown arguments, or a misspelt filter would pass for an applied one.
	ignored string
	// entry goes into the audit log if the tool sets its event. Its outcome, if
	// the tool sets none, follows from the error.
	entry entry
	// isError marks a result that is an object and yet an error.
	isError bool
}

var errPanic = errors.New("The call failed because of a fault in this server. Its log has the details")

// handle is the way of every call: scope, arguments, the tool, the record, the result.
func (t *tool) handle(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c := &call{caller: callerOf(req), request: req}
	if t.changes {
		c.handler.state.changing.RLock()
		defer c.handler.state.changing.RUnlock()
	}
	result, err := t.attempt(ctx, c)
	if err != nil && t.failed != nil {
		result, err = t.failed(c, err)
	}
	c.record(t, err)
	if err != nil {
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: err.Error()}}}, nil
	}
	var object []byte
	if c.ignored == "" {
		object, err = encode(result)
	} else {
		object, err = withFields(result, map[string]any{"ignored": c.ignored})
	}
	if err != nil {
		return nil, err
	}
	// Some clients show the model only the one, some only the other.
	return &mcp.CallToolResult{
		IsError: c.isError, Content: []mcp.Content{&mcp.TextContent{Text: string(object)}}, StructuredContent: json.RawMessage(object),
	}, nil
}

func (t *tool) attempt(ctx context.Context, c *call) (result any, err error) {
	defer func() {
		if value := recover(); value != nil {
			c.handler.logPanic(value)
			result, err = nil, errPanic
		}
	}()
	if !c.client.Has(t.scope) {
		return nil, &policy.Denial{
			English: fmt.Sprintf("%s needs the scope %s, which the owner has not given to this client.", t.name, t.scope),
			German:  fmt.Sprintf("Diesem Client fehlt die Berechtigung %s (scopes).", t.scope),
		}
	}
	if c.args, c.ignored, err = readArguments(c.request.Params.Arguments, t.params, t.pays); err != nil {
		return nil, err
	}
	return t.run(ctx, c)
}

func (c *call) record(t *tool, err error) {
	h, e := c.handler, c.entry
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		e.problem = failure.Problem
	}
	e.client, e.outcome = c.client.Name, cmp.Or(e.outcome, outcomeOf(err))
	if e.problem == hibiscus.ErrPassword && h.config.passthrough() {
		h.state.throttle.forget(c.id)
	}
	if e.problem != "" && e.problem != hibiscus.ErrCancelled {
		h.config.Logger.Warn("a call to Hibiscus failed", zap.String("tool", t.name), zap.String("problem", string(e.problem)))
	}
	h.config.Metrics.ToolCalled(t.name, e.outcome)
	if e.event == "" && e.outcome == "forbidden" {
		e.event = "call"
	}
	if e.event != "" {
		h.audit(e, zap.String("tool", t.name))
	}
}

func outcomeOf(err error) string {
	_, denied := errors.AsType[*policy.Denial](err)
	_, upstream := errors.AsType[*hibiscus.Error](err)
	switch {
	case err == nil:
		return "ok"
	case denied:
		return "forbidden"
	case errors.Is(err, errPanic):
		return "panic"
	case errors.Is(err, transfer.ErrDeleteUnclear):
		return "unclear"
	case errors.Is(err, transfer.ErrBusy):
		return "busy"
	case errors.Is(err, transfer.ErrSyncRunning):
		return "sync_running"
	case errors.Is(err, transfer.ErrNotFound):
		return "not_found"
	case errors.Is(err, hibiscus.ErrRefused):
		return "refused"
	case upstream:
		return "unreachable"
	}
	return "invalid"
}

// atDesk gives the caller as package transfer needs it. Its calls go before waiting reads.
func (c *caller) atDesk() transfer.Caller {
	config := &c.handler.config
	return transfer.Caller{
		Hibiscus: c.hibiscus().Urgent(), Client: c.client, SyncTimeout: config.SyncTimeout, Arrived: c.arrived,
		DuplicateDays: max(*config.DuplicateDays, transfer.GuardOff), Secrets: []string{config.Password, c.bearer},
	}
}

// seated makes a heavy read once it has a seat, so that many at once neither
// multiply our memory nor crowd Hibiscus.
func seated[T any](ctx context.Context, c *call, read func(context.Context) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	leave, err := c.handler.state.reads.Acquire(ctx)
	if err != nil {
		return result, err
	}
	defer leave()
	return read(ctx)
}
