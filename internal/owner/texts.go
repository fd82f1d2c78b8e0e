package owner

import (
	"maps"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// table holds texts by key. A key is "page.what", and is always written out
// where it is used, so that a test finds those that are missing or unused.
type table map[string]lang.Text

// tables has a line for each file of texts.
var tables = []table{
	frameTexts,
	paymentTexts,
	signInTexts,
	appTexts,
	downloadTexts,
	pushTexts,
	stepTexts,
}

var texts = func() table {
	all := table{}
	for _, t := range tables {
		maps.Copy(all, t)
	}
	return all
}()

// phrase gives the text of a key, its verbs filled with the values.
func phrase(key string, values ...any) lang.Text {
	if len(values) == 0 {
		return texts[key]
	}
	return texts[key].With(values...)
}

// T is phrase in the page's language. A template writes {{$.T "page.what" .Value}}.
func (l Lang) T(key string, values ...any) string { return l.In(phrase(key, values...)) }
