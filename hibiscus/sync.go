package hibiscus

import (
	"context"
	"time"
)

const (
	pagePath    = "/hibiscus/"
	maxPageMiB  = 2
	pageTimeout = 5 * time.Second
)

// Status reads the status page.
func (c *Client) Status(ctx context.Context) (*Page, error) {
	var now time.Time
	body, err := c.send(ctx, request{name: "page", path: pagePath, maxMiB: maxPageMiB, timeout: pageTimeout, clock: &now})
	if err != nil {
		return nil, err
	}
	return parsePage(body, now, c.zone())
}

// StartSync asks for a sync, once; a sync sends every due order. It returns the
// page that came as the answer, or nil if that was no status page. ctx can stop
// the call only while nothing has been sent.
func (c *Client) StartSync(ctx context.Context) (*Page, error) {
	var now time.Time
	body, err := c.send(ctx, request{
		name: "sync", path: pagePath, maxMiB: maxPageMiB, timeout: pageTimeout, write: true, clock: &now,
		contentType: "application/x-www-form-urlencoded", body: []byte("action=execute"),
	})
	if err != nil {
		return nil, err
	}
	page, _ := parsePage(body, now, c.zone()) // the log will tell whether a run began
	return page, nil
}
