package doctor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"net"
	"net/netip"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

// peer is who answered at the upstream URL, before any password was sent.
type peer struct {
	ip          netip.Addr
	fingerprint string // empty over plain HTTP
	verifies    bool
}

func (e *exam) checkReachability(ctx context.Context) finding {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// Host and port are all that is printed of the URL: its path may be a secret.
	address := net.JoinHostPort(e.upstream.Hostname(), cmp.Or(e.upstream.Port(), map[string]string{"http": "80", "https": "443"}[e.upstream.Scheme]))
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return e.block("needs a connection", e.cannotConnect(address, err))
	}
	defer conn.Close()
	e.peer.ip = conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()

	if e.upstream.Scheme == "https" {
		secure := tls.Client(conn, &tls.Config{ServerName: e.upstream.Hostname(), InsecureSkipVerify: true}) // only to see the certificate
		if err := secure.HandshakeContext(ctx); err != nil {
			return e.block("needs a connection", e.cannotShakeHands(address, err))
		}
		sum := sha256.Sum256(secure.ConnectionState().PeerCertificates[0].Raw)
		e.peer.fingerprint = hex.EncodeToString(sum[:])
		e.peer.verifies = !upstream.IsPrivate(e.peer.ip) && upstream.Verifies(secure.ConnectionState(), e.upstream.Hostname(), nil)
	}
	return ok("%s takes connections.", address)
}

func (e *exam) cannotConnect(address string, err error) finding {
	if _, isLookup := errors.AsType[*net.DNSError](err); isLookup {
		return fail("The name in %s is not known here. Check %s. A container's name is known only inside its network, so only a check from there finds it.", address, e.names.URL)
	}
	return fail("No connection to %s. Check that Hibiscus is running, that no firewall is in the way, and the host and port in %s.", address, e.names.URL)
}

func (e *exam) cannotShakeHands(address string, err error) finding {
	if errors.Is(err, context.DeadlineExceeded) {
		return fail("%s takes a connection but does not answer in %v. Hibiscus may be starting or hanging: wait, or restart it.", address, patience)
	}
	return fail("%s does not speak TLS. Check the port in %s, or write http:// if Hibiscus is set to plain HTTP.", address, e.names.URL)
}

func (e *exam) checkCertificate(context.Context) finding {
	switch seen := e.peer.fingerprint; {
	case seen == "" && upstream.IsPrivate(e.peer.ip):
		return ok("None: plain HTTP to a private address.")
	case seen == "":
		return e.block("needs a certificate",
			fail("None: plain HTTP to a public address, where the Hibiscus password is never sent unencrypted. Write https:// in %s.", e.names.URL))
	case e.Pin == "" && e.peer.verifies:
		return ok("It verifies for this name.")
	case e.Pin == "" && !upstream.IsPrivate(e.peer.ip):
		return e.block("needs a certificate",
			fail("It does not verify, and the address is public, so the password is not sent. If this is your Hibiscus, set %s", e.names.pinSetting(seen)))
	case e.Pin == "":
		return warn("Not pinned, so whoever answers at that address gets the password. If this is your Hibiscus, set %s", e.names.pinSetting(seen))
	case e.Pin != seen:
		return e.block("needs the pinned certificate",
			fail("It does not match the pin, so another server may be answering. Only if you know that Hibiscus has a new certificate, set %s", e.names.pinSetting(seen)))
	}
	return ok("It matches the pin.")
}
