// Command hibiscus-simulator serves a simulated Hibiscus Server on loopback,
// for checks in other languages and for benchmarks. It prints its URL on the
// first line and its certificate's SHA-256 on the second, and runs until it is
// interrupted. GET /simulator/stats gives its counters, orders and payments as
// JSON. POST /simulator/control, like --setup, steers it by a JSON object:
//
//	{"bank_for": {"Anna Lindqvist": "push-late"}, "add_orders": [{"name": "Anna Lindqvist", "cents": 500, "due": -3}]}
//	{"approve_push": true, "fetch_bookings": true}
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const maxRows = 1_000_000

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "hibiscus-simulator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	options := simulator.Options{Control: true}
	flags := flag.NewFlagSet("hibiscus-simulator", flag.ContinueOnError)
	listen := flags.String("listen", "127.0.0.1:0", "loopback `address` to listen on")
	flags.StringVar(&options.Password, "password", "", `master password (default $SIMULATOR_PASSWORD, or else "secret")`)
	flags.DurationVar(&options.Latency, "latency", 0, "time that each XML-RPC call takes")
	flags.DurationVar(&options.RowLatency, "row-latency", 0, "time that each row of a list takes")
	flags.BoolVar(&options.OldServer, "old", false, "be version 2.10.24, which ignores instant payments")
	english := flags.Bool("english", false, "write amounts and the log in English")
	setup := flags.String("setup", "{}", "`JSON` as for POST /simulator/control")
	flags.DurationVar(&options.SyncDuration, "sync-duration", 0, "time that a sync takes (default 50ms)")
	transactions := flags.Int("transactions", 0, "serve `N` transactions over ten years instead of the household's year")
	orders := flags.Int("orders", 0, "start with `N` sent orders from the last ten years")
	bank := flags.String("bank", "ok", fmt.Sprint("how the bank behaves: one of ", simulator.AllBanks()))
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: see --help", flags.Arg(0))
	case !slices.Contains(simulator.AllBanks(), simulator.Bank(*bank)):
		return fmt.Errorf("--bank %q is not one of %v", *bank, simulator.AllBanks())
	case min(*transactions, *orders) < 0 || max(*transactions, *orders) > maxRows:
		return fmt.Errorf("--transactions and --orders take 0 to %d", maxRows)
	}
	if options.Password == "" {
		options.Password = os.Getenv("SIMULATOR_PASSWORD")
	}
	if *english {
		options.Locale = simulator.English
	}

	sim := simulator.New(options)
	defer sim.Close()
	sim.SetBank(simulator.Bank(*bank))
	if *transactions > 0 {
		sim.SetTransactions(simulator.ManyTransactions(*transactions, sim.Today()))
	}
	sim.AddOrders(simulator.ManyOrders(*orders, sim.Today())...)
	if err := sim.Control(strings.NewReader(*setup)); err != nil {
		return fmt.Errorf("--setup: %w", err)
	}
	if err := sim.Listen(*listen); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "%s\n%s\n", sim.URL(), sim.Fingerprint())
	<-ctx.Done()
	return nil
}
