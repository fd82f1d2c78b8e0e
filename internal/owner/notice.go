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
func (t tone) gravity() int { return slices.Index([]tone{good, neutral, working, doubt, bad}, t) }

// notice tells the owner what is true, and claims no more than was seen.
type notice struct {
	Tone  tone
	Title string
	Lines []string
}

func (n *notice) add(line string) *notice {
	if line != "" {
		n.Lines = append(n.Lines, line)
	}
	return n
}

// notice puts texts into the page's language.
func (l Lang) notice(t tone, title lang.Text, lines ...lang.Text) *notice {
	n := &notice{Tone: t, Title: l.In(title)}
	for _, line := range lines {
		n.add(l.In(line))
	}
	return n
}

// Unusual reports whether it deserves colour in a list.
func (t tone) Unusual() bool { return t != good && t != neutral }

// flag is a short remark beside a bill.
type flag struct {
	Tone tone
	Text string
}
