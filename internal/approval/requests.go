// Package approval keeps the transfers that wait for the owner, and takes an
// approved one to be paid. It knows no HTTP.
package approval

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Requests is a Queue under one config; a reload makes new Requests on the same Queue.
type Requests struct {
	Queue *Queue
	// Site is the public URL of the owner's pages.
	Site  string
	Trail *audit.Trail
	// Pay runs the ordinary sequence as approved, under today's config, and writes its audit record.
	Pay func(ctx context.Context, asker Asker, request transfer.Payment, owner string) transfer.Result
}

// Ask files a transfer and gives the link to it. While it waits, the same
// request gets the same link, and its time starts again. The error names the
// cap that is reached.
func (rs *Requests) Ask(asker Asker, proposal transfer.Bill) (link string, err error) {
	id, err := rs.Queue.file(rs.Site, asker, proposal)
	if err != nil {
		return "", err
	}
	return rs.Site + "/" + id, nil
}

// Approve starts to pay a waiting request, and does not wait for the result.
func (rs *Requests) Approve(ctx context.Context, id, owner string) Request {
	asked, first := rs.Queue.begin(rs.Site, id, owner)
	if first {
		go rs.attempt(context.WithoutCancel(ctx), asked) // an owner who closes the tab stops nothing
	}
	return asked
}

// attempt counts a Pay that does not return as unclear: it may have stored.
func (rs *Requests) attempt(ctx context.Context, asked Request) {
	result := transfer.Unclear()
	defer close(asked.AttemptOver)
	defer func() {
		if recover() != nil { // its value may hold bank data
			rs.record("panicked", asked, asked.Approver)
		}
		if after, nowRejected := rs.Queue.finish(asked.site, asked.ID, result); nowRejected {
			rs.record("rejected", after, after.Rejecter)
		}
	}()
	result = rs.Pay(ctx, asked.Asker, asked.Proposal.Payment, asked.Approver)
}

// Reject ends a request that has stored nothing.
func (rs *Requests) Reject(id, owner string) Request {
	asked, nowRejected := rs.Queue.reject(rs.Site, id, owner)
	if nowRejected {
		rs.record("rejected", asked, owner)
	}
	return asked
}

func (rs *Requests) record(outcome string, r Request, owner string) {
	rs.Trail.Write(audit.Record{Event: "approval", Outcome: outcome, Client: r.Asker.Client, Owner: owner})
}
