package lang

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestAnErrorKeepsBothLanguages(t *testing.T) {
	empty := Errorf("is empty", "ist leer")
	for want, err := range map[Text]error{
		{"EOF", "EOF"}:                          io.EOF,
		{"Line 3 is empty", "Zeile 3 ist leer"}: Errorf("Line %d %s", "Zeile %d %s", 3, empty),
		{"is empty\nEOF", "ist leer\nEOF"}:      errors.Join(empty, nil, io.EOF),
		{"is empty at EOF", "is empty at EOF"}:  fmt.Errorf("%w at %w", empty, io.EOF),
	} {
		if got := Of(err); got != want || err.Error() != want.English {
			t.Errorf("%q gives %q, want %q", err, got, want)
		}
	}
}
