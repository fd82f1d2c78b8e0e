package main

import (
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// line is one kept-alive HTTP/1.1 connection. The product and its baselines are all asked through one.
type line struct{ http *http.Client }

func newLine() line {
	return line{&http.Client{Timeout: 70 * time.Second, Transport: &http.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableCompression: true, // the simulator's certificate names no host
	}}}
}

func (l line) close() { l.http.CloseIdleConnections() }

type reply struct {
	status int
	header http.Header
	body   []byte
	took   time.Duration // up to the last byte, and before any parsing
}

func (l line) begin(method, url string, header http.Header, body io.Reader) (*http.Response, error) {
	req, err := http.NewRequest(method, url, body)
	if err != nil {
		return nil, err
	}
	if header != nil {
		req.Header = header
	}
	return l.http.Do(req)
}

func (l line) send(method, url string, header http.Header, body io.Reader) (reply, error) {
	began := time.Now()
	resp, err := l.begin(method, url, header, body)
	if err != nil {
		return reply{}, err
	}
	defer resp.Body.Close()
	all, err := io.ReadAll(resp.Body)
	return reply{resp.StatusCode, resp.Header, all, time.Since(began)}, err
}

func (r reply) expect(status int, part string) error {
	if r.status != status || !bytes.Contains(r.body, []byte(part)) {
		return fmt.Errorf("want HTTP %d with %q, got %d: %.300s", status, part, r.status, r.body)
	}
	return nil
}

// askHibiscus makes the XML-RPC call that get_balance makes.
func (l line) askHibiscus(url string) (time.Duration, error) {
	return l.direct(http.MethodPost, url+"/xmlrpc/",
		`<?xml version="1.0" encoding="UTF-8"?><methodCall><methodName>hibiscus.xmlrpc.konto.find</methodName></methodCall>`, "2847,13")
}

func (l line) direct(method, url, body, want string) (time.Duration, error) {
	r, err := l.send(method, url, http.Header{
		"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte("admin:"+password))},
		"Content-Type":  {"text/xml; charset=utf-8"},
	}, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	return r.took, r.expect(http.StatusOK, want)
}

const (
	sessionVersion   = "2025-06-18"
	statelessVersion = "2026-07-28"
)

// client speaks MCP, one request at a time. Without a session it speaks statelessVersion.
type client struct {
	line
	url, session string
	lastID       int
}

func (s *server) stateless(l line) *client { return &client{line: l, url: s.url + "/mcp"} }

// open sends initialize and its notification.
func (s *server) open(l line) (*client, error) {
	c := s.stateless(l)
	r, err := c.post(strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` +
		sessionVersion + `","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`))
	if err != nil {
		return nil, err
	}
	if c.session = r.header.Get("Mcp-Session-Id"); r.status != http.StatusOK || c.session == "" {
		return nil, fmt.Errorf("initialize gave no session: HTTP %d: %.300s", r.status, r.body)
	}
	if r, err = c.post(strings.NewReader(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)); err != nil {
		return nil, err
	}
	return c, r.expect(http.StatusAccepted, "")
}

func (c *client) header() http.Header {
	header := http.Header{
		"Authorization": {"Bearer " + password},
		"Accept":        {"application/json, text/event-stream"},
		"Content-Type":  {"application/json"},
	}
	if c.session != "" {
		header.Set("Mcp-Session-Id", c.session)
		header.Set("Mcp-Protocol-Version", sessionVersion)
	}
	return header
}

func (c *client) post(body io.Reader) (reply, error) {
	return c.send(http.MethodPost, c.url, c.header(), body)
}

func (c *client) end() error {
	r, err := c.send(http.MethodDelete, c.url, c.header(), nil)
	if err != nil {
		return err
	}
	return r.expect(http.StatusNoContent, "")
}

// request calls a tool with arguments in JSON.
func (c *client) request(tool, arguments string) (reply, error) {
	header, meta := c.header(), ""
	if c.session == "" {
		header.Set("Mcp-Protocol-Version", statelessVersion)
		header.Set("Mcp-Method", "tools/call")
		header.Set("Mcp-Name", tool)
		meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + statelessVersion + `","io.modelcontextprotocol/clientCapabilities":{}}`
	}
	c.lastID++
	return c.send(http.MethodPost, c.url, header, strings.NewReader(fmt.Sprintf(
		`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s%s}}`, c.lastID, tool, arguments, meta)))
}

// expect calls a tool, and fails unless the reply has this part.
func (c *client) expect(tool, arguments, part string) (time.Duration, error) {
	r, err := c.request(tool, arguments)
	if err != nil {
		return 0, err
	}
	return r.took, r.expect(http.StatusOK, part)
}

func (c *client) balance() (time.Duration, error) {
	return c.expect("get_balance", "{}", `"balance":"2847.13"`)
}

// call decodes the text of a tool's result into result.
func (c *client) call(tool, arguments string, result any) (text string, took time.Duration, err error) {
	r, err := c.request(tool, arguments)
	if err != nil {
		return "", 0, err
	}
	_, event, _ := bytes.Cut(r.body, []byte("data: "))
	var message struct {
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	if json.Unmarshal(event, &message) != nil || message.Result.IsError || len(message.Result.Content) != 1 {
		return "", 0, fmt.Errorf("%s gave no result: HTTP %d: %.300s", tool, r.status, r.body)
	}
	text = message.Result.Content[0].Text
	return text, r.took, json.Unmarshal([]byte(text), result)
}

var bill = fmt.Sprintf(`{"account_id":%q,"recipient_name":%q,"recipient_iban":%q,"amount":12.5,"purpose":"Kinokarten"}`,
	simulator.CheckingID, simulator.AnnaName, simulator.AnnaIBAN)
