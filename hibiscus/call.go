package hibiscus

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kolo/xmlrpc"
)

const (
	servicePrefix = "hibiscus.xmlrpc."
	maxReplyMiB   = 64
	readTimeout   = 20 * time.Second // waiting for the turn included
	writeTimeout  = 10 * time.Second // from the start of its turn
	// overdueLimit is how long after its start a call that timed out is taken to be still running.
	overdueLimit = 60 * time.Second

	// cutAt is the length from which a list may be incomplete: Hibiscus ends it
	// after 10,001 rows and does not say so.
	cutAt = 10_000
)

// mayBeCut also knows the length that a lower xmlrpc.result.limit leaves, if
// that is a round number: Hibiscus sends one row more than its limit.
func mayBeCut(rows int) bool { return rows >= cutAt || rows > 100 && rows%100 == 1 }

// list calls a method that changes nothing and returns rows. Other callers may
// get the same rows, so they must not be modified.
func (c *Client) list(ctx context.Context, method string, args ...any) ([]row, error) {
	reply, err := c.listIn(ctx, c.lane(), method, args...)
	return reply.rows, err
}

// listing is a list, and how long it took once its turn had come.
type listing struct {
	rows []row
	took time.Duration
}

func (c *Client) listIn(ctx context.Context, lane int, method string, args ...any) (listing, error) {
	r, err := encodeCall(method, args)
	if err != nil {
		return listing{}, err
	}
	r.timeout = readTimeout
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	reply, err := c.queue.do(ctx, job{
		key: c.keyOf(r), lane: lane, alone: c.urgent || strings.HasPrefix(method, "sepa"), // a garbled due date could cost money
		run: func(turn context.Context, overdue func()) (any, error) {
			start := time.Now()
			reply, err := c.call(turn, r, overdue)
			if err != nil {
				return nil, err
			}
			rows, err := rowsOf(reply)
			took := time.Since(start)
			if err == nil && len(rows) < 50 {
				c.callTime.Store(int64(took))
			}
			return listing{rows, took}, err
		},
	})
	list, _ := reply.(listing)
	return list, err
}

func (c *Client) keyOf(r request) readKey {
	return sha256.Sum256(fmt.Appendf(nil, "%p %q %s %s", c.link, c.password, r.path, r.body))
}

// write calls create or delete, once. It returns the id if Hibiscus names one.
func (c *Client) write(ctx context.Context, method string, args ...any) (ID, error) {
	r, err := encodeCall(method, args)
	if err != nil {
		return 0, err
	}
	r.timeout, r.write = writeTimeout, true
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	reply, err := c.queue.do(ctx, job{lane: c.lane(), alone: true, run: func(_ context.Context, overdue func()) (any, error) {
		return c.call(ctx, r, overdue)
	}})
	if err != nil {
		return 0, err
	}
	// Success is nil, or the id with xmlrpc.supports.null=false. Other text is a refusal.
	if reply == nil {
		return 0, nil
	}
	text, _ := reply.(string)
	if id, err := ParseID(text); err == nil {
		return id, nil
	}
	if strings.Trim(text, "-0123456789 \t\r\n") == "" {
		return 0, nonsense("neither a success nor a refusal")
	}
	return 0, refusal(strings.TrimSpace(text))
}

func encodeCall(method string, args []any) (request, error) {
	body, err := xmlrpc.EncodeMethodCall(servicePrefix+method, args...)
	return request{name: method, path: "/xmlrpc/", contentType: "text/xml; charset=utf-8", body: body, maxMiB: maxReplyMiB}, err
}

func (c *Client) call(ctx context.Context, r request, overdue func()) (any, error) {
	r.overdue = overdue
	body, err := c.send(ctx, r)
	if err != nil {
		return nil, err
	}
	reply, err := decodeReply(body)
	if f, ok := errors.AsType[fault](err); ok {
		return nil, f.asError(r.name)
	}
	return reply, err
}

// asError takes Java's wrapping off the words of a fault.
func (f fault) asError(method string) *Error {
	words := string(f)
	if strings.HasPrefix(words, "xmlrpc service ") || strings.HasPrefix(words, "No such handler") {
		service, _, _ := strings.Cut(method, ".")
		return notShared(servicePrefix + service)
	}
	if strings.HasPrefix(words, "Failed to invoke method") {
		_, words, _ = strings.Cut(words, ": ")
	}
	words, _, _ = strings.Cut(words, "; nested exception is")
	return refusal(strings.TrimSpace(words))
}
