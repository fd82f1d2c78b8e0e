package hibiscus

import (
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// disguised is a connection on loopback that names another peer.
type disguised struct {
	net.Conn
	peer net.IP
}

func (d disguised) RemoteAddr() net.Addr { return &net.TCPAddr{IP: d.peer} }

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func seemingAt(peer string) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return disguised{conn, net.ParseIP(peer)}, err
	}
}

func TestAtAPublicAddressThePasswordNeedsAPinOrAValidCertificate(t *testing.T) {
	secure, _ := onLoopback(t, simulator.Options{})
	plain, _ := onLoopback(t, simulator.Options{PlainHTTP: true})
	for peer, public := range map[string]bool{
		"203.0.113.7": true, "2001:db8::7": true, "::ffff:203.0.113.7": true,
		"127.0.0.1": false, "192.168.1.7": false, "10.89.100.3": false, "100.100.1.7": false, "fd00::7": false, "fe80::7": false,
	} {
		for _, sim := range []*simulator.Simulator{secure, plain} {
			sim.ResetStats()
			_, err := newClient(t, Config{URL: sim.URL(), Dial: seemingAt(peer)}).Accounts(t.Context())
			sent := len(sim.Calls(simulator.FindAccounts)) > 0
			if sent == public || public != (errors.Is(err, ErrCertificate) && NoEffect(err)) {
				t.Errorf("%s at %s: sent is %t, with %v", sim.URL(), peer, sent, err)
			}
		}
	}
	pinned := newClient(t, Config{URL: secure.URL(), Pin: secure.Fingerprint(), Dial: seemingAt("203.0.113.7")})
	if _, err := pinned.Accounts(t.Context()); err != nil {
		t.Errorf("with its pin: %v", err)
	}
}

func TestACertificateVerifiesOnlyForItsName(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	for host, want := range map[string]error{"example.com": nil, "other.test": ErrCertificate} {
		d := dialer{connect: seemingAt("203.0.113.7"), host: host, roots: roots}
		conn, err := d.secure(t.Context(), "tcp", server.Listener.Addr().String())
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", host, err, want)
		}
		if err == nil {
			conn.Close()
		}
	}
}
