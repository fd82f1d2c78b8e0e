// Package hibiscus is a client for a Hibiscus Server: its XML-RPC services and
// its status page, as Go types.
//
// Every call ends by a deadline of its own, or earlier with its context. A
// write is sent at most once, and its error tells "never sent" from "may have
// arrived": see [NoEffect].
package hibiscus

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

// Config says how to reach a Hibiscus.
type Config struct {
	// URL is the server's address, with a path prefix if a proxy adds one.
	URL string
	// Pin is the SHA-256 fingerprint of the server's certificate, in hex.
	// Without it, a server at a public address needs a certificate that verifies.
	// At a private one any will do: Hibiscus's own is self-signed and names no host.
	Pin string
	// Queue must be shared by all clients of one Hibiscus. Default: a new one.
	Queue *Queue
	// Dial, if set, opens the connections, as through a tunnel.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Observe, if set, is told how long each request took.
	Observe func(call string, took time.Duration)
	// Names are what errors call these settings. Default: plain words.
	Names Names
}

// Names are a program's own words for the URL, the pin and the password.
type Names struct{ URL, Pin, Password string }

// Client talks to one Hibiscus with one password. It is safe for concurrent use.
type Client struct {
	*link
	password string
	urgent   bool
}

// link is what the copies of a Client share.
type link struct {
	base    string
	names   Names
	queue   *Queue
	observe func(string, time.Duration)
	cookies cookies
	// callTime is what the latest call with few rows took.
	callTime atomic.Int64
	// knownZone is Hibiscus's time zone, once Started has found it.
	knownZone atomic.Pointer[time.Location]
	// lastAccounts is the latest list of accounts.
	lastAccounts atomic.Pointer[[]Account]
	// Transports, not http.Clients: these follow no redirect.
	keptAlive, oneShot *http.Transport
}

// New makes a client that has no password yet. It does not contact Hibiscus.
func New(config Config) (*Client, error) {
	base, err := upstream.ParseURL(config.URL)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(config.Names.URL, "URL"), err)
	}
	dialer, err := newDialer(config, base)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(config.Names.Pin, "Pin"), err)
	}
	keptAlive := &http.Transport{ // with no Proxy: the password goes to Hibiscus alone
		DialContext:            dialer.plain,
		DialTLSContext:         dialer.secure,
		IdleConnTimeout:        20 * time.Second, // Hibiscus hangs up after 30
		DisableCompression:     true,
		MaxResponseHeaderBytes: 64 << 10,
	}
	// A kept-alive connection may close just as it is used, which would leave a
	// write unclear. net/http also never repeats a request on a fresh one.
	oneShot := keptAlive.Clone()
	oneShot.DisableKeepAlives = true

	shared := &link{base: base.String(), names: config.Names, queue: config.Queue, observe: config.Observe, keptAlive: keptAlive, oneShot: oneShot}
	if shared.queue == nil {
		shared.queue = new(Queue)
	}
	return &Client{link: shared}, nil
}

// WithPassword gives a client that shares c's connections and signs in with password.
func (c *Client) WithPassword(password string) *Client {
	return &Client{link: c.link, password: password, urgent: c.urgent}
}

// Urgent gives a client whose calls go before those that are waiting their turn.
// Reading all orders or transactions, of any payee and age, is never urgent.
func (c *Client) Urgent() *Client {
	return &Client{link: c.link, password: c.password, urgent: true}
}

// Close hangs up idle connections. Calls that are under way go on.
func (c *Client) Close() { c.keptAlive.CloseIdleConnections() }

// Identity gives the same text for the usual spellings of one server's URL.
func Identity(serverURL string) (string, error) {
	base, err := upstream.ParseURL(serverURL)
	if err != nil {
		return "", fmt.Errorf("the URL %w", err)
	}
	host, port := strings.TrimSuffix(strings.ToLower(base.Hostname()), "."), base.Port()
	if host == "localhost" || host == "::1" {
		host = "127.0.0.1"
	}
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[base.Scheme]
	}
	return net.JoinHostPort(host, port) + base.Path, nil
}
