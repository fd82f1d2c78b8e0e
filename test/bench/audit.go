package main

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func checkAuditLines(b *bench) error {
	options := simulator.Options{NoTransactions: true}
	slowSync := simulator.Options{NoTransactions: true, SyncDuration: 3 * time.Second} // long enough for progress to fill the connection
	return errors.Join(b.withRig(options, killAtTheStore), b.withRig(slowSync, payWithoutReading))
}

// killAtTheStore ends the server while Hibiscus has its order in hand.
func killAtTheStore(r *rig) error {
	r.hibiscus.OnRequest(func(endpoint string) {
		if endpoint == simulator.CreateOrder {
			r.stop()
		}
	})
	defer r.killAbove(smallCaps.memory)()
	answer, _ := r.client.request("create_transfer", bill)
	stored := waitFor(func() bool { return len(r.hibiscus.Orders()) == 1 })
	return report("SIGKILL at the store leaves a line in the audit log", inTime(answer.took), inTime(grace), errors.Join(
		unless(stored, "no order was stored"), unless(slices.Contains(r.audited("store"), "begun"), "no line"), unless(answer.took <= grace, "too slow")))
}

func payWithoutReading(r *rig) error {
	return r.within(caps{3*time.Second + 2*grace, smallCaps.memory}, "So does a payer with a huge progress token that never reads", func() error {
		call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"create_transfer","arguments":%s,"_meta":{"progressToken":%q}}}`,
			bill, strings.Repeat("<", 900*kib)) // JSON writes each as six bytes
		mcp := r.client.mcp
		mcp.HTTP = r.client.http
		unread, err := mcp.Start(http.MethodPost, call)
		if err != nil {
			return err
		}
		defer unread.Body.Close()
		if !waitFor(func() bool { return len(r.hibiscus.Payments()) == 1 }) {
			return errors.New("nothing was paid")
		}
		r.hibiscus.WaitIdle()
		return unless(waitFor(func() bool { return len(r.audited("transfer")) == 1 }), "no line")
	})
}
