package doctor

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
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

// err gives a fault as an error.
func (f finding) err() error {
	if f.level != levelFail {
		return nil
	}
	return errors.New(f.text)
}

// findings are several for one line.
type findings []finding

func (all *findings) add(f finding) { *all = append(*all, f) }

// or joins them at the gravest level, and gives fallback if there are none.
func (all findings) or(fallback finding) finding {
	if len(all) == 0 {
		return fallback
	}
	gravity := []level{levelOK, levelWarn, levelFail}
	var gravest int
	var texts []string
	for _, f := range all {
		gravest, texts = max(gravest, slices.Index(gravity, f.level)), append(texts, f.text)
	}
	return finding{gravity[gravest], strings.Join(texts, " ")}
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
