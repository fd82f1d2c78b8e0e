package simulator

import (
	"crypto/sha256"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"testing"
	"testing/synctest"
)

func TestHTTPS(t *testing.T) {
	sim := New(Options{Password: "grün", PathPrefix: "bank/"})
	defer sim.Close()
	if sim.Listen("0.0.0.0:0") == nil {
		t.Fatal("it listens beyond loopback")
	}
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	w := wire{sim, t, &http.Client{}}
	w.client.Transport = &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			certificate := state.PeerCertificates[0]
			w.equal("fingerprint", fmt.Sprintf("%x", sha256.Sum256(certificate.Raw)), sim.Fingerprint())
			w.equal("names", len(certificate.DNSNames)+len(certificate.IPAddresses), 0)
			w.equal("protocol", state.NegotiatedProtocol, "")
			return nil
		},
	}}
	refused := w.request("/hibiscus/", "", "grün")
	w.equal("status for UTF-8", refused.status, http.StatusUnauthorized)
	w.expect(refused.body, "<html>")
	w.equal("status for ISO-8859-1", w.request("/hibiscus/", "", "gr\xfcn").status, http.StatusOK)

	sim.SetPassword("secret")
	w.client.Jar, _ = cookiejar.New(nil)
	w.page()
	w.page()
	w.expect(w.fetch("/simulator/stats", ""), `"sessions":2`, `"page_gets":3`, `"connections":1`, `"unauthorized":1`, `"orders":[]`)

	sim.Down()
	w.equal("broken while down", w.request("/hibiscus/", "", "secret").err != nil, true)
	if err := sim.Up(); err != nil {
		t.Fatal(err)
	}
	w.expect(w.fetch("/webadmin/rest/log/last/1", ""), "invalid password", "!scheduler")
}

func TestTLSInMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := New(Options{})
		defer sim.Close()
		w := wire{sim, t, &http.Client{Transport: sim.Transport()}}
		w.expect(logText(w.sync()), finished)
		sim.Down()
		w.equal("broken while down", w.request("/hibiscus/", "", "secret").err != nil, true)
		w.equal("error of Up", sim.Up(), nil)
		w.expect(logText(w.page()), finished)
	})
}
