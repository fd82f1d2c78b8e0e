package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
)

// client is the tests' MCP client, with a clock, and with errors in place of a test that fails.
type client struct {
	line
	mcp mcptest.Client
}

// noTest collects what mcptest would report to a test.
type noTest struct {
	testing.TB
	err error
}

func (*noTest) Helper()             {}
func (t *noTest) Error(args ...any) { t.Errorf("%v", args) }
func (t *noTest) Errorf(format string, args ...any) {
	t.err = errors.Join(t.err, fmt.Errorf(format, args...))
}

// do times one use of the MCP client.
func (c *client) do(use func(mcptest.Client) mcptest.Reply) (reply, error) {
	ctx, cancel := context.WithTimeout(context.Background(), c.http.Timeout)
	defer cancel()
	mcp, t := c.mcp, new(noTest)
	mcp.T, mcp.HTTP, mcp.Context = t, c.http, ctx
	began := time.Now()
	r := use(mcp)
	return reply{r.Status, r.Header, []byte(r.Body), time.Since(began)}, t.err
}

func (s *server) stateless(l line) *client {
	return &client{l, mcptest.Client{URL: s.url + "/mcp", Bearer: password, Stateless: true}}
}

func (s *server) open(l line) (*client, error) { return s.openAs(l, password) }

func (s *server) openAs(l line, bearer string) (*client, error) {
	c := &client{l, mcptest.Client{URL: s.url + "/mcp", Bearer: bearer}}
	_, err := c.do(func(mcp mcptest.Client) mcptest.Reply {
		c.mcp.Session = mcp.Open().Session
		return mcptest.Reply{}
	})
	return c, err
}

// header is for the requests that mcptest cannot make: those without an end.
func (c *client) header() http.Header {
	return http.Header{
		"Authorization": {"Bearer " + c.mcp.Bearer}, "Mcp-Session-Id": {c.mcp.Session},
		"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"},
	}
}

func (c *client) end() error {
	r, err := c.do(func(mcp mcptest.Client) mcptest.Reply { return mcp.Do(http.MethodDelete, "") })
	return errors.Join(err, r.expect(http.StatusNoContent, ""))
}

// request calls a tool with arguments in JSON.
func (c *client) request(tool, arguments string) (reply, error) {
	return c.do(func(mcp mcptest.Client) mcptest.Reply {
		return mcp.Request("tools/call", mcptest.Args{"name": tool, "arguments": json.RawMessage(arguments)})
	})
}

// expect calls a tool, and fails unless the reply has this part.
func (c *client) expect(tool, arguments, part string) (time.Duration, error) {
	r, err := c.request(tool, arguments)
	return r.took, errors.Join(err, r.expect(http.StatusOK, part))
}

func (c *client) balance() (time.Duration, error) {
	return c.expect("get_balance", "{}", `"balance":"2847.13"`)
}

// call decodes the text of a tool's result into result.
func (c *client) call(tool, arguments string, result any) (text string, took time.Duration, err error) {
	r, err := c.request(tool, arguments)
	var answer struct {
		IsError bool
		Content []struct{ Text string }
	}
	if err != nil || (mcptest.Reply{Header: r.header, Body: string(r.body)}).Decode(&answer) != nil || answer.IsError || len(answer.Content) != 1 {
		return "", 0, errors.Join(err, fmt.Errorf("%s gave no result: HTTP %d: %.600s", tool, r.status, r.body))
	}
	text = answer.Content[0].Text
	return text, r.took, json.Unmarshal([]byte(text), result)
}

// billWith gives the arguments of create_transfer, changed by pairs of name and value.
func billWith(changes ...any) string {
	text, _ := json.Marshal(mcptest.Bill(changes...)) // it holds only texts and numbers
	return string(text)
}

var bill = billWith()
