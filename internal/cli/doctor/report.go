package doctor

import (
	"fmt"
	"io"
)

type level string

const (
	levelOK   level = "ok"
	levelWarn level = "warn"
	levelFail level = "FAIL"
	levelSkip level = "skip"
)

// finding is what a check saw and, unless all is well, the cure.
type finding struct {
	level level
	text  string
}

func ok(format string, args ...any) finding { return finding{levelOK, fmt.Sprintf(format, args...)} }
func warn(format string, args ...any) finding {
	return finding{levelWarn, fmt.Sprintf(format, args...)}
}
func fail(format string, args ...any) finding {
	return finding{levelFail, fmt.Sprintf(format, args...)}
}
func skip(format string, args ...any) finding {
	return finding{levelSkip, fmt.Sprintf(format, args...)}
}

// report prints each finding as it comes, so that a slow check shows where it waits.
type report struct {
	out    io.Writer
	counts map[level]int
}

func (r report) print(check string, f finding) {
	r.counts[f.level]++
	fmt.Fprintf(r.out, "%-4s  %-16s  %s\n", f.level, check, f.text)
}

func (r report) conclude() (healthy bool) {
	fmt.Fprintf(r.out, "\nFaults: %d. Warnings: %d. Not checked: %d.\n", r.counts[levelFail], r.counts[levelWarn], r.counts[levelSkip])
	return r.counts[levelFail] == 0
}
