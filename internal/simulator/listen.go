package simulator

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

// network is the part of a Simulator that accepts connections.
type network struct {
	mu          sync.Mutex
	address     string
	down        bool
	listener    net.Listener
	server      *http.Server
	connections sync.Map // of net.Conn

	certify     sync.Once
	certificate tls.Certificate
}

// Listen serves on a loopback address, such as "127.0.0.1:0". It speaks
// HTTP/1.1 and, unless PlainHTTP is set, TLS with a self-signed certificate that
// names no host.
func (s *Simulator) Listen(address string) error {
	if parsed, err := netip.ParseAddrPort(address); err != nil || !parsed.Addr().IsLoopback() {
		return fmt.Errorf("the simulator listens on a loopback address such as 127.0.0.1:0, not on %q", address)
	}
	n := &s.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.listener != nil || s.closed.Err() != nil {
		return errors.New("the simulator is closed or already listening")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	n.listener, n.address, n.down = listener, listener.Addr().String(), false
	s.serve(listener)
	return nil
}

// serve needs the network's lock.
func (s *Simulator) serve(listener net.Listener) {
	n := &s.network
	if n.server == nil {
		n.server = &http.Server{
			Handler:     s.withControl(),
			IdleTimeout: 30 * time.Second,
			ErrorLog:    log.New(io.Discard, "", 0), // a client that refuses the certificate is no news
			ConnState:   s.trackConnection,
		}
	}
	if !s.options.PlainHTTP {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{n.selfSigned()}})
	}
	go func(server *http.Server) { _ = server.Serve(listener) }(n.server)
}

func (s *Simulator) trackConnection(conn net.Conn, state http.ConnState) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn() // closing this one never waits for the peer
	}
	switch state {
	case http.StateNew:
		s.network.connections.Store(conn, true)
		defer s.lock()()
		s.stats.Connections++
	case http.StateClosed:
		s.network.connections.Delete(conn)
	}
}

func (n *network) closeConnections() {
	for conn := range n.connections.Range {
		_ = conn.(net.Conn).Close()
	}
}

// Down closes the port and every connection. A running sync goes on.
func (s *Simulator) Down() {
	n := &s.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.listener != nil {
		_ = n.listener.Close()
	}
	n.closeConnections()
	if n.server != nil {
		_ = n.server.Close()
	}
	n.down, n.listener, n.server = true, nil, nil
}

// Up listens again on the port that Down closed.
func (s *Simulator) Up() error {
	n := &s.network
	n.mu.Lock()
	address := n.address
	n.down = s.closed.Err() != nil
	n.mu.Unlock()
	if address == "" {
		return s.closed.Err()
	}
	return s.Listen(address)
}

// URL is what a client takes as its upstream. Before Listen it has port 1,
// which only DialContext reaches.
func (s *Simulator) URL() string {
	n := &s.network
	n.mu.Lock()
	defer n.mu.Unlock()
	scheme, address := "https://", n.address
	if s.options.PlainHTTP {
		scheme = "http://"
	}
	if address == "" {
		address = "127.0.0.1:1"
	}
	return scheme + address + s.options.PathPrefix
}

// Fingerprint is the SHA-256 of the certificate, in lower-case hex.
func (s *Simulator) Fingerprint() string {
	sum := sha256.Sum256(s.network.selfSigned().Certificate[0])
	return hex.EncodeToString(sum[:])
}

func (n *network) selfSigned() tls.Certificate {
	n.certify.Do(func() {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			panic(err) // no input reaches this
		}
		template := &x509.Certificate{
			Subject:   pkix.Name{CommonName: "hibiscus"},
			NotBefore: time.Now().Add(-time.Hour),
			NotAfter:  time.Now().AddDate(10, 0, 0),
		}
		der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		if err != nil {
			panic(err)
		}
		n.certificate = tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
	})
	return n.certificate
}

// DialContext connects to the simulator in memory, whatever the address, and
// needs no Listen. It works inside testing/synctest, and is refused while Down.
func (s *Simulator) DialContext(_ context.Context, _, _ string) (net.Conn, error) {
	n := &s.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.down {
		return nil, &net.OpError{Op: "dial", Net: "pipe", Err: errors.New("connection refused")}
	}
	client, server := net.Pipe()
	n.connections.Store(server, true) // Down may come before it is accepted
	s.serve(&oneConnection{server})
	return client, nil
}

// Transport returns a new transport that uses DialContext and takes the
// certificate unchecked.
func (s *Simulator) Transport() *http.Transport {
	return &http.Transport{DialContext: s.DialContext, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
}

// oneConnection is a listener that accepts once.
type oneConnection struct{ conn net.Conn }

func (l *oneConnection) Accept() (conn net.Conn, err error) {
	if conn, l.conn = l.conn, nil; conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (*oneConnection) Close() error   { return nil }
func (*oneConnection) Addr() net.Addr { return &net.TCPAddr{} }
