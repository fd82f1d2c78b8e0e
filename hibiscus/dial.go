package hibiscus

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

const (
	connectTimeout   = 5 * time.Second
	handshakeTimeout = 10 * time.Second
)

// dialer gives only connections over which the password may go. It judges the
// address that has answered, since a name may lead elsewhere each time.
type dialer struct {
	connect   func(ctx context.Context, network, address string) (net.Conn, error)
	host, pin string
	names     Names
	roots     *x509.CertPool // if not the system's
}

func newDialer(config Config, base *url.URL) (d *dialer, err error) {
	d = &dialer{connect: config.Dial, host: base.Hostname(), names: config.Names}
	if d.connect == nil {
		d.connect = (&net.Dialer{Timeout: connectTimeout}).DialContext
	}
	if strings.TrimSpace(config.Pin) == "" {
		return d, nil
	}
	if d.pin, err = upstream.ParsePin(config.Pin); err == nil && base.Scheme != "https" {
		err = errors.New("is set, but there is no certificate to pin over http: use an https URL or drop the pin")
	}
	return d, err
}

func (d *dialer) plain(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := d.connect(ctx, network, address)
	if err == nil && isPublic(conn) {
		conn.Close()
		return nil, d.names.unverified()
	}
	return conn, err
}

func (d *dialer) secure(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := d.connect(ctx, network, address)
	if err != nil {
		return nil, err
	}
	secure := tls.Client(conn, &tls.Config{
		ServerName:         d.host,
		InsecureSkipVerify: true, // VerifyConnection decides
		VerifyConnection:   func(state tls.ConnectionState) error { return d.verify(conn, state) },
	})
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	if err := secure.HandshakeContext(ctx); err != nil {
		conn.Close()
		return nil, err
	}
	return secure, nil
}

func (d *dialer) verify(conn net.Conn, state tls.ConnectionState) error {
	switch {
	case d.pin != "" && d.pin != fmt.Sprintf("%x", sha256.Sum256(state.PeerCertificates[0].Raw)):
		return d.names.wrongCertificate()
	case d.pin == "" && isPublic(conn) && !upstream.Verifies(state, d.host, d.roots):
		return d.names.unverified()
	}
	return nil
}

// isPublic is false for a tunnel, whose connections have no address.
func isPublic(conn net.Conn) bool {
	peer, ok := conn.RemoteAddr().(*net.TCPAddr)
	return ok && peer.IP.IsGlobalUnicast() && !upstream.IsPrivate(peer.AddrPort().Addr())
}
