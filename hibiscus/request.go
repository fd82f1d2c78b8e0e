package hibiscus

import (
	"bytes"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// request is one HTTP exchange: a POST if it has a body, else a GET.
type request struct {
	name        string // for Config.Observe
	path        string
	contentType string
	body        []byte
	maxMiB      int64
	timeout     time.Duration
	// A write goes over a fresh connection. The caller's context can stop it
	// only until that is open; from then on the reply is worth waiting for.
	write bool
	// overdue, if set, is called instead of hanging up on a request that has left.
	// Hanging up would not stop Hibiscus, and only its answer tells that it is done.
	overdue func()
	// clock, if set, gets the time that the reply names, in Hibiscus's zone.
	clock *time.Time
}

func (c *Client) send(ctx context.Context, r request) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, transportError(ctx, ctx.Err(), false)
	}
	password, err := charmap.ISO8859_1.NewEncoder().String(norm.NFC.String(c.password))
	if err != nil { // Hibiscus reads ISO-8859-1, so it has no such password
		return nil, c.names.wrongPassword(0)
	}
	if c.observe != nil {
		defer func(start time.Time) { c.observe(r.name, time.Since(start)) }(time.Now())
	}

	exchange, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	var connected atomic.Bool
	giveUp := func(cause error) {
		if r.overdue != nil && connected.Load() {
			r.overdue()
		} else {
			cancel(cause)
		}
	}
	detach := context.AfterFunc(ctx, func() { giveUp(ctx.Err()) })
	defer detach()
	defer time.AfterFunc(r.timeout, func() { giveUp(context.DeadlineExceeded) }).Stop()
	defer time.AfterFunc(overdueLimit, func() { cancel(context.DeadlineExceeded) }).Stop()
	exchange = httptrace.WithClientTrace(exchange, &httptrace.ClientTrace{GetConn: func(string) {
		if !r.write {
			connected.Store(false) // a read that is repeated fails or succeeds with its last connection
		}
	}, GotConn: func(httptrace.GotConnInfo) {
		connected.Store(true)
		if r.write {
			detach()
		}
	}})

	req, transport, err := c.prepare(exchange, r)
	if err != nil {
		return nil, transportError(exchange, err, false)
	}
	req.SetBasicAuth("admin", password)
	resp, err := transport.RoundTrip(req)
	if untrusted, ok := errors.AsType[*Error](err); ok {
		return nil, untrusted
	}
	if err != nil {
		return nil, transportError(exchange, err, connected.Load())
	}
	defer resp.Body.Close()
	return c.receive(exchange, r, resp)
}

func (c *Client) prepare(ctx context.Context, r request) (*http.Request, *http.Transport, error) {
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, c.base+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, nil, err
	}
	if r.body != nil {
		req.Header.Set("Content-Type", r.contentType)
	}
	if cookie := c.cookies.get(r.path, c.password); cookie != nil {
		req.AddCookie(cookie)
	}
	if r.write {
		req.GetBody = nil // without it net/http cannot send the body again
		return req, c.oneShot, nil
	}
	req.Header["Idempotency-Key"] = nil // not sent; lets net/http repeat a read on a stale connection
	return req, c.keptAlive, nil
}

func (c *Client) receive(ctx context.Context, r request, resp *http.Response) ([]byte, error) {
	if resp.StatusCode == http.StatusUnauthorized {
		return nil, c.names.wrongPassword(resp.StatusCode)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, statusError(resp.StatusCode, r.path)
	}
	c.cookies.keep(r.path, c.password, resp)
	if now, err := http.ParseTime(resp.Header.Get("Date")); err == nil && r.clock != nil {
		*r.clock = now.In(c.zone())
	}

	limit := r.maxMiB << 20
	var body []byte
	if resp.ContentLength <= limit {
		var err error
		if body, err = readAtMost(resp, limit+1); err != nil {
			return nil, transportError(ctx, err, true)
		}
	}
	if max(resp.ContentLength, int64(len(body))) > limit {
		return nil, &Error{Problem: ErrNonsense, HTTPStatus: resp.StatusCode,
			text: fmt.Sprintf("Hibiscus's answer from %s is larger than the limit of %d MiB.", r.path, r.maxMiB)}
	}
	return body, nil
}

// readAtMost uses no bytes.Buffer, whose doubling takes up to four times the size of a reply.
func readAtMost(resp *http.Response, limit int64) ([]byte, error) {
	if resp.ContentLength < 0 {
		return io.ReadAll(io.LimitReader(resp.Body, limit))
	}
	body := make([]byte, resp.ContentLength)
	_, err := io.ReadFull(resp.Body, body)
	return body, err
}

func statusError(status int, path string) *Error {
	failure := nonsense("HTTP %d from %s", status, path)
	switch {
	case status/100 == 3:
		failure = nonsense("HTTP %d from %s, a redirect, which is never followed", status, path)
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		failure = &Error{Problem: ErrUnreachable, text: fmt.Sprintf("Hibiscus is unreachable (HTTP %d). Check that it is running.", status)}
	}
	failure.HTTPStatus = status
	return failure
}

// transportError leaves err's own text out: it can quote whatever the peer sent.
func transportError(ctx context.Context, err error, connected bool) *Error {
	failure := &Error{NoEffect: !connected}
	timeout, canTimeOut := errors.AsType[interface {
		error
		Timeout() bool
	}](err)
	switch {
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded), canTimeOut && timeout.Timeout():
		return timedOut(connected)
	case ctx.Err() != nil:
		failure.Problem, failure.text = ErrCancelled, "The call was cancelled before Hibiscus answered."
	case connected:
		failure.Problem, failure.text = ErrUnreachable, "The connection to Hibiscus broke before its answer was complete. Check that it is running."
	default:
		failure.Problem, failure.text = ErrUnreachable, "Hibiscus is unreachable: no connection could be made. Check that it is running, and the host, port and http or https of the configured URL."
	}
	return failure
}

// cookies keeps the session cookie of each of Hibiscus's web apps: a request
// without it leaves a session behind that lives for 30 minutes. A cookie goes
// out only with the password that earned it, so it can never stand in for one.
type cookies struct {
	mu       sync.Mutex
	password string
	byApp    map[string]*http.Cookie
}

func (j *cookies) get(path, password string) *http.Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	if subtle.ConstantTimeCompare([]byte(password), []byte(j.password)) != 1 {
		return nil
	}
	return j.byApp[webApp(path)]
}

func (j *cookies) keep(path, password string, resp *http.Response) {
	for _, cookie := range resp.Cookies() {
		if cookie.Name != "JSESSIONID" {
			continue
		}
		j.mu.Lock()
		if j.byApp == nil || j.password != password {
			j.password, j.byApp = password, map[string]*http.Cookie{}
		}
		j.byApp[webApp(path)] = cookie
		j.mu.Unlock()
	}
}

func webApp(path string) string {
	app, _, _ := strings.Cut(path[1:], "/")
	return app
}
