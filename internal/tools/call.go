package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Env is all that a call may use.
type Env struct {
	Client   *policy.Client
	Hibiscus *hibiscus.Client
	Reads    *inflight.Limiter
	Syncs    *policy.Syncs
	Trail    *audit.Trail

	// Link gives the address at which the owner gets a file. It is nil without the owner's pages.
	Link func(ledger.File) string

	Transfers *transfer.Service
	// Payer is the caller as Transfers needs it.
	Payer transfer.Caller
	// Site is the URL of the owner's pages, if there are any. Secrets are kept out of any text that is quoted from the log.
	Site    string
	Secrets []string
}

// Answer is what the model gets: one JSON object, or an error in plain text.
type Answer struct {
	Text              []byte
	IsObject, IsError bool
	// Problem is the kind of a failed call to Hibiscus.
	Problem hibiscus.Problem
}

// call is one use of a tool.
type call struct {
	Env
	// record gets a line in the audit log if the tool sets its event. Its outcome,
	// if the tool sets none, follows from the error.
	record audit.Record
	// recorded is true once package transfer has written the call's event.
	recorded bool
	// isError marks a result that is an object and yet an error.
	isError bool
	// added goes into the result beside the tool's own fields.
	added map[string]any
}

var errPanic = errors.New("The call failed because of a fault in this server. Its log has the details")

// Call is the way of every call: scope, arguments, the tool, the record, the answer.
func (t *Tool) Call(ctx context.Context, env Env, arguments json.RawMessage) (Answer, error) {
	c, in := &call{Env: env, added: map[string]any{}}, t.input()
	result, err := t.attempt(ctx, c, in, arguments)
	if in, ok := in.(explainer); ok && err != nil {
		result, err = in.failed(c, err)
	}
	c.writeRecord(t, err)
	attention := c.attention()
	if !attention.IsZero() {
		c.added["attention"] = attention
	}
	answer := Answer{IsObject: err == nil, IsError: err != nil || c.isError, Problem: c.record.Problem}
	switch {
	case err != nil && !attention.IsZero():
		answer.Text, err = []byte(err.Error()+"\nattention: "+attention.English), nil
	case err != nil:
		answer.Text, err = []byte(err.Error()), nil
	case len(c.added) == 0:
		answer.Text, err = encode(result)
	default:
		answer.Text, err = withFields(result, c.added)
	}
	return answer, err
}

func (t *Tool) attempt(ctx context.Context, c *call, in input, arguments json.RawMessage) (result any, err error) {
	defer func() {
		if value := recover(); value != nil {
			c.Trail.Panic(value)
			result, err = nil, errPanic
		}
	}()
	if !t.Allows(c.Client) {
		return nil, policy.NeedsScope(t.Name, t.Scopes[0])
	}
	ignored, err := readArguments(arguments, in.params(), t.Pays)
	if err != nil {
		return nil, err
	}
	if ignored != "" { // else the model would think that a misspelt filter was applied
		c.added["ignored"] = ignored
	}
	return in.run(ctx, c)
}

// writeRecord writes the call's event, if it has one, and then the one record
// without an event by which every call is counted.
func (c *call) writeRecord(t *Tool, err error) {
	outcome, problem := transfer.OutcomeOf(err, "ok")
	if errors.Is(err, errPanic) {
		outcome = "panic"
	}
	c.record.Problem = cmp.Or(problem, c.record.Problem)
	r := c.record
	r.Client, r.Tool, r.Outcome = c.Client.Name, t.Name, cmp.Or(r.Outcome, outcome)
	if r.Event == "" && r.Outcome == "forbidden" {
		r.Event = "call"
	}
	if r.Event != "" && !c.recorded {
		c.Trail.Write(r)
	}
	if r.Event != "" || c.recorded {
		r.Event, r.Problem = "", ""
	}
	c.Trail.Write(r)
}

// The time for a read, its wait included.
const (
	shortRead = 20 * time.Second
	longRead  = 45 * time.Second
)

// inTurn makes a large read once it is its turn.
func inTurn[T any](ctx context.Context, c *call, limit time.Duration, read func(context.Context) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	release, err := c.Reads.Acquire(ctx)
	if err != nil {
		return result, err
	}
	defer release()
	return read(ctx)
}
