package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// measureFile gets its link while the ledger is small, so that the peak is the file's.
func measureFile(b *bench) error {
	const rows = 60_000
	return b.withOwner(func(r ownersRig) error {
		var result struct {
			Link string `json:"download_url"`
		}
		_, _, err := r.client.call("list_transactions", `{"limit":1}`, &result)
		before, memoryErr := r.memory(resident)
		if err := errors.Join(err, memoryErr); err != nil {
			return err
		}
		r.hibiscus.SetTransactions(simulator.ManyTransactions(rows, r.hibiscus.Today()))
		file, err := r.client.send(http.MethodGet, result.Link, nil, nil)
		peak, memoryErr := r.memory(peakResident)
		if err := errors.Join(err, memoryErr); err != nil {
			return err
		}
		fmt.Println(figure{
			work: "Memory that a file of 60,000 bookings adds", measured: inMiB(peak), baseline: inMiB(before) + " before",
			value: float64(peak-before) / mib, format: "%.0f MiB", under: 50,
		})
		lines := bytes.Count(file.body, []byte("\r\n"))
		return unless(lines == rows+1, "the file has %d lines", lines)
	})
}
