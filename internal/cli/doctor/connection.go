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

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

var (
	needsConnection  = lang.New("needs a connection", "es gibt keine Verbindung")
	needsCertificate = lang.New("needs a certificate", "ein vertrauenswürdiges Zertifikat fehlt")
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
		return e.block(needsConnection, e.cannotConnect(address, err))
	}
	defer conn.Close()
	e.peer.ip = conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()

	if e.upstream.Scheme == "https" {
		secure := tls.Client(conn, &tls.Config{ServerName: e.upstream.Hostname(), InsecureSkipVerify: true}) // only to see the certificate
		if err := secure.HandshakeContext(ctx); err != nil {
			return e.block(needsConnection, e.cannotShakeHands(address, err))
		}
		sum := sha256.Sum256(secure.ConnectionState().PeerCertificates[0].Raw)
		e.peer.fingerprint = hex.EncodeToString(sum[:])
		e.peer.verifies = !upstream.IsPrivate(e.peer.ip) && upstream.Verifies(secure.ConnectionState(), e.upstream.Hostname(), nil)
	}
	return ok(lang.New("%s takes connections.", "%s nimmt Verbindungen an.").With(address))
}

func (e *exam) cannotConnect(address string, err error) finding {
	if _, isLookup := errors.AsType[*net.DNSError](err); isLookup {
		return fail(lang.New(
			"The name in %s is not known here. Check %s. A container's name is known only inside its network, so only a check from there finds it.",
			"Der Name in %s ist hier unbekannt. Prüfen Sie die Schreibweise in %s. Den Namen eines Containers kennt nur dessen Netz; nur eine Prüfung von dort findet ihn.").With(address, e.names.URL))
	}
	return fail(lang.New(
		"No connection to %s. Check that Hibiscus is running, that no firewall is in the way, and the host and port in %s.",
		"Keine Verbindung zu %s. Prüfen Sie, ob Hibiscus läuft, ob eine Firewall im Weg ist, und Rechner und Port in %s.").With(address, e.names.URL))
}

func (e *exam) cannotShakeHands(address string, err error) finding {
	if errors.Is(err, context.DeadlineExceeded) {
		return fail(lang.New(
			"%s takes a connection but does not answer in %v. Hibiscus may be starting or hanging: wait, or restart it.",
			"%s nimmt die Verbindung an, antwortet aber nicht binnen %v. Vielleicht startet oder hängt Hibiscus: Warten Sie, oder starten Sie es neu.").With(address, patience))
	}
	return fail(lang.New(
		"%s does not speak TLS. Check the port in %s, or write http:// if Hibiscus is set to plain HTTP.",
		"%s spricht kein TLS. Prüfen Sie den Port in %s, oder schreiben Sie http://, falls Hibiscus auf einfaches HTTP eingestellt ist.").With(address, e.names.URL))
}

func (e *exam) checkCertificate(context.Context) finding {
	switch seen := e.peer.fingerprint; {
	case seen == "" && upstream.IsPrivate(e.peer.ip):
		return ok(lang.New("None: plain HTTP to a private address.", "Keines: einfaches HTTP zu einer privaten Adresse."))
	case seen == "":
		return e.block(needsCertificate,
			fail(lang.New(
				"None: plain HTTP to a public address, where the Hibiscus password is never sent unencrypted. Write https:// in %s.",
				"Keines: einfaches HTTP zu einer öffentlichen Adresse; dorthin geht das Hibiscus-Passwort nie unverschlüsselt. Schreiben Sie https:// in %s.").With(e.names.URL)))
	case e.Pin == "" && e.peer.verifies:
		return ok(lang.New("It verifies for this name.", "Es ist für diesen Namen gültig."))
	case e.Pin == "" && !upstream.IsPrivate(e.peer.ip):
		return e.block(needsCertificate,
			fail(lang.New(
				"It does not verify, and the address is public, so the password is not sent. If this is your Hibiscus, set %s",
				"Es lässt sich nicht bestätigen, und die Adresse ist öffentlich; daher wird das Passwort nicht gesendet. Wenn das Ihr Hibiscus ist, setzen Sie %s").With(e.names.pinSetting(seen))))
	case e.Pin == "":
		return warn(lang.New(
			"Not pinned, so whoever answers at that address gets the password. If this is your Hibiscus, set %s",
			"Kein Zertifikat ist gemerkt: Wer immer unter dieser Adresse antwortet, erhält das Passwort. Wenn das Ihr Hibiscus ist, setzen Sie %s").With(e.names.pinSetting(seen)))
	case e.Pin != seen:
		return e.block(lang.New("needs the pinned certificate", "das Zertifikat ist nicht das gemerkte"),
			fail(lang.New(
				"It does not match the pin, so another server may be answering. Only if you know that Hibiscus has a new certificate, set %s",
				"Es ist nicht das gemerkte; vielleicht antwortet ein anderer Server. Nur wenn Sie wissen, dass Hibiscus ein neues Zertifikat hat, setzen Sie %s").With(e.names.pinSetting(seen))))
	}
	return ok(lang.New("It matches the pin.", "Es ist das gemerkte."))
}
