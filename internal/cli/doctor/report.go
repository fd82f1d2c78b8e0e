package doctor

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// level is the same in every language, since scripts look for it.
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
	text  lang.Text
	// more get lines of their own.
	more findings
}

func ok(text lang.Text) finding   { return finding{level: levelOK, text: text} }
func warn(text lang.Text) finding { return finding{level: levelWarn, text: text} }
func fail(text lang.Text) finding { return finding{level: levelFail, text: text} }

func skip(why lang.Text) finding {
	return finding{level: levelSkip, text: lang.New("Not checked: %s.", "Nicht geprüft: %s.").With(why)}
}

// verbatim is for a name, or for words that are not ours.
func verbatim(text string) lang.Text { return lang.New(text, text) }

// err gives a fault as an error.
func (f finding) err(language string) error {
	if f.level != levelFail {
		return nil
	}
	return errors.New(f.text.In(language))
}

// findings are several of one check.
type findings []finding

func (all *findings) add(f finding) { *all = append(*all, f) }

// or joins them in one line at the gravest level, and gives fallback if there are none.
func (all findings) or(fallback finding) (joined finding) {
	if len(all) == 0 {
		return fallback
	}
	gravity := []level{levelOK, levelWarn, levelFail}
	var gravest int
	for _, f := range all {
		gravest, joined.text = max(gravest, slices.Index(gravity, f.level)), lang.Join(joined.text, f.text)
	}
	joined.level = gravity[gravest]
	return joined
}

// linesOr gives each a line of its own, and gives fallback if there are none.
func (all findings) linesOr(fallback finding) finding {
	if len(all) == 0 {
		return fallback
	}
	return finding{all[0].level, all[0].text, all[1:]}
}

// report prints each finding as it comes, so that a slow check shows where it waits.
type report struct {
	out      io.Writer
	language string
	counts   map[level]int
}

func (r report) print(check lang.Text, first finding) {
	for _, f := range append(findings{first}, first.more...) {
		r.counts[f.level]++
		fmt.Fprintf(r.out, "%-4s  %-16s  %s\n", f.level, check.In(r.language), f.text.In(r.language))
	}
}

func (r report) conclude() (healthy bool) {
	sums := lang.New("Faults: %d. Warnings: %d. Not checked: %d.", "Fehler (FAIL): %d. Warnungen (warn): %d. Nicht geprüft (skip): %d.")
	fmt.Fprintf(r.out, "\n%s\n", sums.With(r.counts[levelFail], r.counts[levelWarn], r.counts[levelSkip]).In(r.language))
	return r.counts[levelFail] == 0
}

// few lists the first ten of at least one name.
func few(names []lang.Text) lang.Text {
	const most = 10
	list := names[0]
	for _, name := range names[1:min(len(names), most)] {
		list = verbatim("%s, %s").With(list, name)
	}
	if len(names) > most {
		return lang.New("%s and %d more", "%s und %d weitere").With(list, len(names)-most)
	}
	return list
}
