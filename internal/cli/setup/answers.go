package setup

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"regexp"
)

// The words for the owner's choices. They are a stored format.
const (
	mayRead, mayAsk, mayPay             = "read", "approve", "alone"
	fromMachine, fromNetwork, fromPhone = "machine", "network", "phone"
	byProxy, byRouter, byTunnel         = "proxy", "router", "tunnel"
)

// answers are what the Caddyfile is made from. They stand in its last line, so
// that the two cannot come apart.
type answers struct {
	May       string `json:"may"`
	Alone     string `json:"alone,omitempty"`
	Daily     string `json:"daily,omitempty"`
	From      string `json:"from"`
	Way       string `json:"way,omitempty"`
	Name      string `json:"name,omitempty"`
	Proxy     string `json:"proxy,omitempty"`
	Port      string `json:"port"`
	Owner     string `json:"owner,omitempty"`
	TokenHash string `json:"token_sha256,omitempty"`

	// Above AloneDaily a payment waits, where above Daily it is refused. Only one is set.
	AloneDaily string `json:"alone_daily,omitempty"`
	Syncs      int    `json:"syncs,omitempty"`
	TAN        bool   `json:"tan,omitempty"`
	Language   string `json:"language,omitempty"`
}

// HasPages reports whether the owner has anything to approve or connect.
func (a answers) HasPages() bool { return a.May != mayRead || a.From == fromPhone }

// ServesTLS reports whether Caddy itself holds the certificate.
func (a answers) ServesTLS() bool { return a.From == fromNetwork || a.Way == byRouter }

// Origin is where clients and the owner's browser go, if the server listens on port.
func (a answers) Origin(port string) string {
	switch a.From {
	case fromPhone:
		return "https://" + a.Name
	case fromNetwork:
		return "https://" + a.Name + ":" + port
	}
	return "http://localhost:" + port
}

// host is the address to listen on.
func (a answers) host() string {
	proxy, err := netip.ParseAddr(a.Proxy)
	switch {
	case proxy.IsLoopback() && proxy.Is6():
		return a.Proxy
	case a.ServesTLS() || err == nil && !proxy.IsLoopback():
		return "0.0.0.0"
	}
	return "127.0.0.1"
}

// local is where a program on this machine finds a server without TLS.
func (a answers) local() string {
	host := a.host()
	if host == "0.0.0.0" {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, a.Port)
}

// edgeNetwork is the subnet of deploy/edge.network.
var edgeNetwork = netip.MustParsePrefix("10.89.100.0/24")

func (a answers) inEdgeNetwork() bool {
	proxy, _ := netip.ParseAddr(a.Proxy)
	return edgeNetwork.Contains(proxy)
}

// lastLine has the format's version, the answers, and a checksum of all before it.
var lastLine = regexp.MustCompile(`(?s)^(.*\n# setup 1 (\{[^\n]*\}) )([0-9a-f]{16})\n$`)

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content))[:16] }

// caddyfile gives the whole file. storage is the folder for passkeys and certificates.
func (a answers) caddyfile(storage string) ([]byte, error) {
	var content bytes.Buffer
	err := templates.ExecuteTemplate(&content, "Caddyfile.tmpl", map[string]any{
		"A": a, "Storage": storage, "Host": a.host(), "Port": "{$HIBISCUS_MCP_PORT:" + a.Port + "}",
	})
	record, _ := json.Marshal(a)
	fmt.Fprintf(&content, "# setup 1 %s ", record)
	return fmt.Appendf(content.Bytes(), "%s\n", checksum(content.Bytes())), err
}

// readAnswers gives nil unless setup wrote the file and nobody has changed it.
func readAnswers(caddyfile []byte) *answers {
	parts := lastLine.FindSubmatch(caddyfile)
	a := new(answers)
	if parts == nil || checksum(parts[1]) != string(parts[3]) || json.Unmarshal(parts[2], a) != nil {
		return nil
	}
	return a
}
