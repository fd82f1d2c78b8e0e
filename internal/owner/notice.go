package owner

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// tone is a notice's colour and sign, and its class in the style sheet.
type tone string

const (
	good    tone = "good"
	doubt   tone = "doubt"
	bad     tone = "bad"
	neutral tone = "neutral"
	working tone = "working"
)

// gravity is higher for a tone that the owner should see first.
func (t tone) gravity() int { return slices.Index([]tone{neutral, good, working, doubt, bad}, t) }

// notice tells the owner what is true, and claims no more than was seen.
type notice struct {
	Tone  tone
	Title string
	Lines []string
	// German is a detail that exists in no other language.
	German string
}

func (n *notice) add(line string) *notice {
	if line != "" {
		n.Lines = append(n.Lines, line)
	}
	return n
}

// notice fills the verbs of its line with the values.
func (l Lang) notice(t tone, englishTitle, germanTitle, englishLine, germanLine string, values ...any) *notice {
	n := &notice{Tone: t, Title: l.Say(englishTitle, germanTitle)}
	return n.add(l.In(lang.New(englishLine, germanLine).With(values...)))
}

// flag is a short remark beside a bill.
type flag struct {
	Tone tone
	Text string
}
