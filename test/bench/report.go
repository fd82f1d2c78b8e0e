package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	speedColumns = "%-46s %-14s %-30s %-11s %-12s %s"
	loadColumns  = "%-62s %-22s %-22s %s"
)

var (
	speedHeading = fmt.Sprintf(speedColumns, "WORK", "MEASURED", "BASELINE", "FIGURE", "TARGET", "")
	loadHeading  = fmt.Sprintf(loadColumns, "CHECK", "SEEN", "CAP", "")
)

// figure is a line of the speed table. value is what the target speaks of.
type figure struct {
	work, measured, baseline string
	value                    float64
	format                   string // of value, with its unit
	// With none of these the figure has no target.
	atMost, atLeast, under float64
}

func (f figure) target() (text string, holds bool) {
	_, unit, _ := strings.Cut(f.format, "f")
	switch {
	case f.atMost != 0:
		return fmt.Sprintf("≤ %g%s", f.atMost, unit), f.value <= f.atMost
	case f.atLeast != 0:
		return fmt.Sprintf("≥ %g%s", f.atLeast, unit), f.value >= f.atLeast
	case f.under != 0:
		return fmt.Sprintf("< %g%s", f.under, unit), f.value < f.under
	}
	return "", false
}

func (f figure) String() string {
	target, holds := f.target()
	verdict := "MISSED"
	if holds {
		verdict = "holds"
	} else if target == "" {
		verdict = ""
	}
	return strings.TrimRight(fmt.Sprintf(speedColumns, f.work, f.measured, f.baseline, fmt.Sprintf(f.format, f.value), target, verdict), " ")
}

// report prints a line of the load table, and hands its failure on.
func report(check, seen, limit string, failure error) error {
	if failure != nil {
		fmt.Printf(loadColumns+"\n", check, seen, limit, "FAILED")
		return fmt.Errorf("%s: %w", check, failure)
	}
	fmt.Printf(loadColumns+"\n", check, seen, limit, "ok")
	return nil
}

// unless gives an error if ok is false.
func unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func inTime(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f ms", ratio(d, time.Millisecond))
}

func inMiB(bytes int) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/mib) }

// machine names the hardware, and the load that other programs put on it.
func machine() string {
	text := fmt.Sprintf("%s/%s, %s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.Version(), runtime.NumCPU())
	cpus, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpus); model != nil {
		text += " of " + string(model[1])
	}
	if load, err := os.ReadFile("/proc/loadavg"); err == nil {
		lastMinute, _, _ := strings.Cut(string(load), " ")
		text += ", load average " + lastMinute
	}
	return text
}
