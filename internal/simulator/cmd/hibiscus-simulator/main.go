// Command hibiscus-simulator serves a simulated Hibiscus Server on loopback,
// for checks in other languages and for benchmarks. It prints its URL on the
// first line and its certificate's SHA-256 on the second, and runs until it is
// interrupted. GET /simulator/stats gives its counters, orders and payments as JSON.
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
	var options simulator.Options
	flags := flag.NewFlagSet("hibiscus-simulator", flag.ContinueOnError)
	listen := flags.String("listen", "127.0.0.1:0", "loopback `address` to listen on")
	flags.StringVar(&options.Password, "password", "", `master password (default $SIMULATOR_PASSWORD, or else "secret")`)
	flags.DurationVar(&options.Latency, "latency", 0, "time that each XML-RPC call takes")
	flags.DurationVar(&options.SyncDuration, "sync-duration", 0, "time that a sync takes (default 50ms)")
	transactions := flags.Int("transactions", 0, "serve `N` transactions over ten years instead of the household's year")
	orders := flags.Int("orders", 0, "start with `N` sent orders from the last ten years")
	bank := flags.String("bank", "ok", fmt.Sprint("how the bank behaves: one of ", simulator.Banks()))
	if err := flags.Parse(args); err != nil {
		return err
	}
	switch {
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: see --help", flags.Arg(0))
	case !slices.Contains(simulator.Banks(), simulator.Bank(*bank)):
		return fmt.Errorf("--bank %q is not one of %v", *bank, simulator.Banks())
	case min(*transactions, *orders) < 0 || max(*transactions, *orders) > maxRows:
		return fmt.Errorf("--transactions and --orders take 0 to %d", maxRows)
	}
	if options.Password == "" {
		options.Password = os.Getenv("SIMULATOR_PASSWORD")
	}

	sim := simulator.New(options)
	defer sim.Close()
	sim.SetBank(simulator.Bank(*bank))
	if *transactions > 0 {
		sim.SetTransactions(simulator.ManyTransactions(*transactions, sim.Today()))
	}
	for i := range *orders {
		sim.AddOrder(simulator.Order{Name: fmt.Sprint("Lieferant ", i%500), IBAN: simulator.IBAN(5000 + i%500), Cents: int64(100 + i%90_000),
			Purpose: fmt.Sprint("Rechnung ", i+1), Due: sim.Today().AddDate(0, 0, -1 - (*orders-1-i)*3650 / *orders), Executed: true})
	}
	if err := sim.Listen(*listen); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "%s\n%s\n", sim.URL(), sim.Fingerprint())
	<-ctx.Done()
	return nil
}
