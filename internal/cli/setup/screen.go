package setup

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

const screenWidth = 79

// screen talks to the owner in their language.
type screen struct {
	out      io.Writer
	language string
}

func (s screen) say(english, german string, values ...any) {
	s.show(lang.New(english, german).With(values...))
}

// show breaks long lines, but none that is indented by two: those are there to be copied.
func (s screen) show(text lang.Text) {
	for line := range strings.SplitSeq(text.In(s.language), "\n") {
		words := strings.TrimLeft(line, " ")
		if indent := line[:len(line)-len(words)]; indent != "  " {
			line = indent
			for word := range strings.FieldsSeq(words) {
				if line != indent && utf8.RuneCountInString(line+word) > screenWidth {
					fmt.Fprintln(s.out, strings.TrimRight(line, " "))
					line = indent
				}
				line += word + " "
			}
		}
		fmt.Fprintln(s.out, strings.TrimRight(line, " "))
	}
}
