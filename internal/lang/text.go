// Package lang holds a text in both of our languages, so that neither can be missing.
package lang

import (
	"fmt"
	"strings"
)

// Text is one statement in English and in German. The zero Text says nothing.
type Text struct{ English, German string }

// New pairs two texts as they are.
func New(english, german string) Text { return Text{english, german} }

// With fills the verbs of both texts, as fmt.Sprintf does. A value that is a
// Text or an error is put in in the same language.
func (t Text) With(values ...any) Text {
	english, german := make([]any, len(values)), make([]any, len(values))
	for i, value := range values {
		english[i], german[i] = value, value
		if err, ok := value.(error); ok {
			value = Of(err)
		}
		if text, ok := value.(Text); ok {
			english[i], german[i] = text.English, text.German
		}
	}
	return Text{fmt.Sprintf(t.English, english...), fmt.Sprintf(t.German, german...)}
}

// Join puts sentences one after another, and skips those that say nothing.
func Join(sentences ...Text) (joined Text) {
	for _, s := range sentences {
		joined = Text{strings.TrimSpace(joined.English + " " + s.English), strings.TrimSpace(joined.German + " " + s.German)}
	}
	return joined
}

// In gives the German for the language "de", and else the English.
func (t Text) In(language string) string {
	if language == "de" {
		return t.German
	}
	return t.English
}

// IsZero reports whether the text says nothing.
func (t Text) IsZero() bool { return t == Text{} }

// MarshalText gives the English, which is what a model reads.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.English), nil }
