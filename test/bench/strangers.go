package main

import (
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func checkStalledStrangers(b *bench) error {
	head := "POST /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n"
	for n := range 2600 {
		head += strconv.FormatInt(int64(n), 36) + ":\r\n"
	}
	return b.withRig(simulator.Options{NoTransactions: true}, func(r *rig) error {
		return r.within(caps{30 * time.Second, 256 * mib}, "1,250 strangers stall after 2,600 headers, and a newcomer pays", func() error {
			for n := range 1250 {
				conn, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
				if err != nil {
					return err
				}
				defer conn.Close()
				_, _ = io.WriteString(conn, head) // the server may have hung up
				if n >= 250 {                     // the first stall inside their headers, the others before their body
					_, _ = io.WriteString(conn, "\r\n")
				}
			}
			newcomer, err := r.open(newLine())
			if err != nil {
				return err
			}
			defer newcomer.close()
			_, err = newcomer.pay(bill)
			return err
		})
	})
}
