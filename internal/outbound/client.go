// Package outbound calls addresses that come from outside the config: an app's
// document, or a browser's push service.
package outbound

import (
	"net"
	"net/http"
	"time"

	"code.dny.dev/ssrf"
)

const maxHeader = 16 << 10

// PublicOnly sees the address after the name is resolved, so no DNS answer leads into the owner's network.
var PublicOnly = ssrf.New(ssrf.WithPorts(443))

// NewClient uses no proxy and follows no redirect: either would pass the check by.
func NewClient(timeout time.Duration) *http.Client {
	return &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:       (&net.Dialer{Control: PublicOnly.Safe}).DialContext,
			DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeader,
		},
	}
}
