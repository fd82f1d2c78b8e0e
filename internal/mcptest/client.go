// Package mcptest is a bare MCP client for tests. Unlike the SDK's, it can send
// what real clients get wrong, and it shows the HTTP side of a reply.
package mcptest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// StatelessVersion is the protocol without initialize and sessions.
const StatelessVersion = "2026-07-28"

// Args are a tool's arguments.
type Args = map[string]any

// Client sends requests as one MCP client. Its methods fail the test with
// Errorf, so any goroutine may call them.
type Client struct {
	T    testing.TB
	HTTP *http.Client
	URL  string
	// Bearer and Session are sent unless empty.
	Bearer, Session string
	// Stateless speaks StatelessVersion.
	Stateless bool
	// Header replaces the usual headers. A nil value leaves one out.
	Header http.Header
	// Context, if set, lets the client leave in the middle of a request.
	Context context.Context
}

var lastID atomic.Int64

// Open gives a copy of c with a session of its own.
func (c Client) Open() Client {
	c.T.Helper()
	c.Session = ""
	reply := c.Initialize()
	if c.Session = reply.Header.Get("Mcp-Session-Id"); reply.Status != http.StatusOK || c.Session == "" {
		c.T.Errorf("initialize: HTTP %d: %s", reply.Status, reply.Body)
	}
	c.Do(http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

// As gives a copy of c with another bearer.
func (c Client) As(bearer string) Client {
	c.Bearer = bearer
	return c
}

// With gives a copy of c with one header set, or with no values left out.
func (c Client) With(name string, values ...string) Client {
	header := http.Header{}
	maps.Copy(header, c.Header)
	header[name] = values
	c.Header = header
	return c
}

// Initialize sends initialize and nothing else.
func (c Client) Initialize() Reply {
	c.T.Helper()
	return c.Request("initialize", Args{"protocolVersion": "2025-06-18", "capabilities": Args{}, "clientInfo": Args{"name": "test", "version": "1"}})
}

// Call calls a tool. args may also be a json.RawMessage.
func (c Client) Call(tool string, args any) Result {
	c.T.Helper()
	reply := c.Request("tools/call", Args{"name": tool, "arguments": args})
	var wire struct {
		IsError           bool
		Content           []struct{ Text string }
		StructuredContent map[string]any
	}
	if err := reply.Decode(&wire); err != nil || len(wire.Content) != 1 {
		if c.Context == nil {
			c.T.Errorf("%s: no result (%v): HTTP %d: %s", tool, err, reply.Status, reply.Body)
		}
		return Result{t: c.T}
	}
	return Result{t: c.T, IsError: wire.IsError, Text: wire.Content[0].Text, Object: wire.StructuredContent}
}

// Tools gives the names of the listed tools, with spaces between.
func (c Client) Tools() string {
	c.T.Helper()
	var list struct{ Tools []struct{ Name string } }
	if err := c.Request("tools/list", Args{}).Decode(&list); err != nil {
		c.T.Errorf("tools/list: %v", err)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

// Request sends one JSON-RPC request under a new id.
func (c Client) Request(method string, params Args) Reply {
	c.T.Helper()
	if c.Stateless {
		params = maps.Clone(params)
		meta := Args{"io.modelcontextprotocol/protocolVersion": StatelessVersion, "io.modelcontextprotocol/clientCapabilities": Args{}}
		if given, ok := params["_meta"].(Args); ok {
			maps.Copy(meta, given)
		}
		params["_meta"] = meta
		c = c.With("Mcp-Protocol-Version", StatelessVersion).With("Mcp-Method", method)
		if name := cmp.Or(params["name"], params["uri"]); name != nil {
			c = c.With("Mcp-Name", fmt.Sprint(name))
		}
	}
	body, err := json.Marshal(Args{"jsonrpc": "2.0", "id": lastID.Add(1), "method": method, "params": params})
	if err != nil {
		c.T.Error(err)
	}
	return c.Do(http.MethodPost, string(body))
}

// Do sends any body, and reads the reply to its end.
func (c Client) Do(method, body string) Reply {
	c.T.Helper()
	resp, err := c.Start(method, body)
	if err == nil {
		defer resp.Body.Close()
		var all []byte
		if all, err = io.ReadAll(resp.Body); err == nil {
			return Reply{Status: resp.StatusCode, Header: resp.Header, Body: string(all)}
		}
	}
	if c.Context == nil {
		c.T.Errorf("%s %s: %v", method, c.URL, err)
	}
	return Reply{}
}

// Start sends any body, and returns as soon as the reply begins. It follows no redirect.
func (c Client) Start(method, body string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(cmp.Or(c.Context, context.Background()), method, c.URL, bytes.NewBufferString(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	if c.Bearer != "" {
		req.Header.Set("Authorization", "Bearer "+c.Bearer)
	}
	if c.Session != "" {
		req.Header.Set("Mcp-Session-Id", c.Session)
	}
	maps.Copy(req.Header, c.Header)
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	return c.HTTP.Transport.RoundTrip(req)
}
