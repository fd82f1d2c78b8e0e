package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// The speeds of a simulated Hibiscus. realSpeed is that of a real one on a desktop computer.
var (
	quickHibiscus = simulator.Options{Latency: 5 * time.Millisecond, NoTransactions: true}
	realSpeed     = simulator.Options{Latency: 5 * time.Millisecond, RowLatency: 500 * time.Microsecond, SyncDuration: time.Second, NoTransactions: true}
	raspberryPi   = simulator.Options{Latency: 300 * time.Millisecond, RowLatency: 1300 * time.Microsecond, NoTransactions: true}
)

// otherToken is the bearer of a second client. The rig's own has the gateway token.
const otherToken = "the-token-of-the-other-client-0123456789abcdef"

// clientBlock is a named client with all scopes.
func clientBlock(name, token string) string {
	return fmt.Sprintf("client %s {\n token_sha256 %x\n scopes {$HIBISCUS_MCP_SCOPES}\n}\n", name, sha256.Sum256([]byte(token)))
}

// withGateway runs work on a fresh process that has named clients beside the rig's own.
func (b *bench) withGateway(options simulator.Options, admin, clients string, work func(*rig) error) error {
	caddyfile, err := b.writeCaddyfile(admin, `	log
	hibiscus_mcp {
		upstream {$HIBISCUS_MCP_UPSTREAM_URL}
		password {env.HIBISCUS_STORE_PASSWORD}
		gateway {env.HIBISCUS_MCP_GATEWAY}
		scopes {$HIBISCUS_MCP_SCOPES}
		`+clients+`
	}
	respond /healthz ok`)
	if err != nil {
		return err
	}
	return b.withRig(options, work, settings.EnvCaddyfile+"="+caddyfile, settings.EnvGateway+"="+password, settings.EnvPassword+"="+password)
}

func (b *bench) withTwoClients(options simulator.Options, work func(r *rig, other *client) error) error {
	return b.withGateway(options, "off", clientBlock("other", otherToken), func(r *rig) error {
		other, err := r.openAs(newLine(), otherToken)
		if err != nil {
			return err
		}
		defer other.close()
		return work(r, other)
	})
}

// meanwhile repeats work n times at once until stop, which does not wait for it.
func meanwhile(n int, work func(i int)) (stop func()) {
	var stopped atomic.Bool
	for i := range n {
		go func() {
			for !stopped.Load() {
				work(i)
			}
		}()
	}
	return func() { stopped.Store(true) }
}

// numberedBill is no duplicate of a bill with another number.
func numberedBill(n int) string {
	return billWith("recipient_iban", simulator.IBAN(9000+n), "recipient_name", fmt.Sprint("Handwerker ", n), "purpose", fmt.Sprint("Rechnung R-", n))
}

// pay fails unless the bill is stored.
func (c *client) pay(bill string) (time.Duration, error) {
	return c.expect("create_transfer", bill, `"stored":true`)
}

// audited gives the outcomes that the audit log has for an event.
func (s *server) audited(event string) (outcomes []string) {
	log, _ := os.ReadFile(s.log) // no log has no outcomes
	for line := range strings.Lines(string(log)) {
		var entry struct{ Logger, Event, Outcome string }
		if json.Unmarshal([]byte(line), &entry) == nil && strings.HasSuffix(entry.Logger, "audit") && entry.Event == event {
			outcomes = append(outcomes, entry.Outcome)
		}
	}
	return outcomes
}

// waitFor reports whether something comes true within grace.
func waitFor(happened func() bool) bool {
	for began := time.Now(); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > grace {
			return false
		}
	}
	return true
}
