package main

import (
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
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
