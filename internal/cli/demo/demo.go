// Package demo serves a simulated Hibiscus on loopback, and walks through the
// tools as an MCP client would.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// The demo's bearer, and its owner's user name and password.
const (
	bearer       = "demo"
	owner        = "demo"
	approveAbove = 1000
)

// Options is the command's flags, and what the demo needs of Caddy.
type Options struct {
	// Listen is a loopback address. Default: 127.0.0.1:8000, or a free port if that is taken.
	Listen string
	// Once ends the demo after the walk; otherwise it ends with its context.
	Once bool
	Out  io.Writer

	Serve func(caddyfile []byte) error
	Stop  func() error
	// Invite gives the link with which an owner adds a passkey.
	Invite func(storage, pages, owner string) (string, error)
}

// Run runs the demo. It reads no HIBISCUS_* variable, and leaves no file behind.
func Run(ctx context.Context, o Options) (err error) {
	address, err := freeAddress(o.Listen)
	if err != nil {
		return err
	}
	hibiscus := simulator.New(simulator.Options{SyncDuration: 400 * time.Millisecond})
	defer hibiscus.Close()
	if err := hibiscus.Listen("127.0.0.1:0"); err != nil {
		return err
	}
	phone, err := startPhone(hibiscus)
	if err != nil {
		return err
	}
	defer phone.Close()
	storage, err := os.MkdirTemp("", "hibiscus-mcp-demo-")
	if err != nil {
		return fmt.Errorf("the demo needs a temporary folder; set TMPDIR to one: %w", err)
	}
	defer os.RemoveAll(storage)
	site, apps := "http://"+address.String(), apps{address, storage}
	if err := o.Serve(caddyfile(address, site, hibiscus, phone.url, apps)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, o.Stop()) }()

	fmt.Fprintln(o.Out, "Hibiscus MCP demo: a simulated Hibiscus with invented data. No bank is involved.")
	if err := walk(ctx, site, hibiscus, phone, o.Out); err != nil {
		return err
	}
	fmt.Fprintf(o.Out, `
Connect a client:
  URL     %[1]s/mcp
  Header  Authorization: Bearer %[2]s
  e.g.    claude mcp add --transport http hibiscus %[1]s/mcp --header "Authorization: Bearer %[2]s"
Transfers above %[3]d EUR wait at %[1]s/approve (user and password: %[4]s).
`, site, bearer, approveAbove, owner)
	if o.Once {
		fmt.Fprintln(o.Out, "Without --once the demo stays up for that, and for passkeys and OAuth.")
		return nil
	}
	if err := apps.offer(o); err != nil {
		return err
	}
	fmt.Fprintln(o.Out, "Ctrl-C ends the demo.")
	for {
		select {
		case n := <-phone.notifications:
			fmt.Fprintf(o.Out, "The owner's phone: %s: %s\n", n.Title, n.URL)
		case <-ctx.Done():
			return nil
		}
	}
}

// freeAddress tries the address first, because Caddy would share a port with another Caddy.
func freeAddress(listen string) (netip.AddrPort, error) {
	if listen = strings.TrimSpace(listen); listen == "" {
		if address, err := freeAddress("8000"); err == nil {
			return address, nil
		}
		return freeAddress("0")
	}
	port := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(listen), "localhost"), ":")
	address, err := netip.ParseAddrPort("127.0.0.1:" + port)
	if err != nil {
		address, err = netip.ParseAddrPort(listen)
	}
	if err != nil || !address.Addr().IsLoopback() {
		return address, fmt.Errorf("--listen: %.60q is not a loopback address, and the demo's bearer is no secret; write it like 127.0.0.1:8000", listen)
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return address, fmt.Errorf("--listen: %w; choose another port", err)
	}
	return netip.AddrPortFrom(address.Addr(), listener.Addr().(*net.TCPAddr).AddrPort().Port()), listener.Close()
}

// ownerHash is the bcrypt of the owner's password.
const ownerHash = "$2a$08$FF8cN11bu7njV/3lBpCiz.rdxArlNi7ggS1aSLOL0qY.v/16Gmd6O"

func caddyfile(address netip.AddrPort, site string, hibiscus *simulator.Simulator, webhook string, apps apps) []byte {
	return fmt.Appendf(nil, `{
	admin off
	persist_config off
	storage_clean_interval off
	storage file_system %[12]q
	log {
		level ERROR
	}
}
http://:%[1]d {
	bind %s
	basic_auth /approve* {
		%s %s
	}
	hibiscus_mcp {
		upstream %s
		upstream_pin %s
		password secret
		gateway %s
		scopes balance transactions transfer sync
		approve_above %d
		approvals %s/approve %[3]s
		notify %[10]s
		tan_handler %s
	}
	%[13]s
	respond /healthz ok
	respond "Not found" 404
}
`, address.Port(), address.Addr(), owner, ownerHash, hibiscus.URL(), hibiscus.Fingerprint(), bearer, approveAbove, site, webhook, tanSecret,
		apps.storage, apps.directive(hibiscus))
}
