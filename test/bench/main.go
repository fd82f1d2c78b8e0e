// Command bench measures the built binary against the simulator, on loopback.
//
//	go run ./test/bench [--binary PATH] [--quick]   speed and memory
//	go run ./test/bench [--binary PATH] --load      a slow or hanging Hibiscus, and the limits of size
//	go run ./test/bench [--binary PATH] --profile FILE   a CPU profile of get_balance
//
// A missed speed target is printed and leaves the exit code alone. A wrong
// answer, a failed step or a failed check of --load gives exit code 1.
// Memory is read from /proc, so it needs Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
)

const module = "github.com/hibiscus-mcp/hibiscus-mcp"

// bench is one run of the command.
type bench struct {
	ctx         context.Context // its end kills every process that the run has started
	binary, dir string
	quick       bool
}

type step struct {
	name string
	run  func(*bench) error
}

var speedSteps = []step{
	{"calls", measureCalls},
	{"token", measureAccessToken},
	{"sessions", measureIdleSessions},
	{"sync", measureSyncEnd},
	{"quiet", measureQuietWait},
	{"history", measureLargeHistory},
	{"bills", measureSeveralBills},
	{"judging", measureJudging},
	{"hold", measureHold},
	{"idle", measureIdleWatcher},
	{"owner", measureOwner},
	{"start", measureStart},
	{"summaries", measureSummaries},
	{"pages", measurePages},
	{"recurring", measureRecurring},
	{"phrases", measurePhrases},
	{"newest", measureNewest},
	{"file", measureFile},
}

var loadSteps = []step{
	{"hang", checkHang},
	{"flood", checkFlood},
	{"strangers", checkStalledStrangers},
	{"body", checkBodyLimit},
	{"sessions", checkSessionLimit},
	{"slow", checkSlowSummaries},
	{"orders", checkOldOrders},
	{"overdue", checkOverdueOrders},
	{"loop", checkLoopingClient},
	{"audit", checkAuditLines},
	{"status", checkStatusPageLimit},
	{"reply", checkReplyLimit},
	{"pages", checkPageLimit},
}

func main() {
	binary := flag.String("binary", "", "the `path` of hibiscus-mcp (default: build it)")
	quick := flag.Bool("quick", false, "take few samples, and end within a few minutes")
	load := flag.Bool("load", false, "run the checks under load in place of the measurements")
	only := flag.String("only", "", "run only the steps whose name matches this `pattern`")
	profile := flag.String("profile", "", "only write a CPU profile of get_balance to this `file`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	steps, heading := speedSteps, speedHeading
	if *load {
		steps, heading = loadSteps, loadHeading
	}
	if *profile != "" {
		steps, heading = []step{{"profile", func(b *bench) error { return b.profileBalance(*profile) }}}, "Profiling for 40 s."
	}
	steps, err := choose(steps, *only)
	if err == nil {
		err = (&bench{binary: *binary, quick: *quick}).run(heading, steps)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func choose(steps []step, pattern string) (chosen []step, err error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	var names []string
	for _, s := range steps {
		if names = append(names, s.name); wanted.MatchString(s.name) {
			chosen = append(chosen, s)
		}
	}
	if chosen == nil {
		return nil, fmt.Errorf("--only: %q matches none of %v", pattern, names)
	}
	return chosen, nil
}

func (b *bench) run(heading string, steps []step) (err error) {
	var stop context.CancelFunc
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if b.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.findBinary(); err != nil {
		return err
	}
	fmt.Printf("%s\n\n%s\n", machine(), heading)
	var failures []error
	for _, s := range steps {
		if err := s.run(b); b.ctx.Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		}
	}
	return errors.Join(failures...)
}

func (b *bench) findBinary() (err error) {
	if b.binary != "" {
		if b.binary, err = filepath.Abs(b.binary); err == nil {
			_, err = exec.LookPath(b.binary)
		}
		return err
	}
	b.binary = filepath.Join(b.dir, "hibiscus-mcp")
	fmt.Fprintln(os.Stderr, "Building the binary; --binary PATH takes one that is built.")
	if output, err := exec.CommandContext(b.ctx, "go", "build", "-o", b.binary, module).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// samples gives the number for this kind of run.
func (b *bench) samples(full, quick int) int {
	if b.quick {
		return quick
	}
	return full
}
