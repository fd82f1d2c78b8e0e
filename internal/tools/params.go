package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// param is one argument of a tool: how it is described, and how it is read into
// its field. It has one plain kind, since some clients reject type arrays and
// anyOf; the reader takes more than the schema promises.
type param struct {
	name, doc, kind string
	// cure is set for a required argument, and says what to give.
	cure string
	// least and most bound a number; most also the length of a text or a list.
	least, most int
	choices     []string
	// freeText takes a word such as "None" as it is.
	freeText bool
	// parts are an object's fields, or a list's one item.
	parts []param
	read  func(json.RawMessage) error
}

func (p param) require(cure string) param {
	p.cure = cure
	return p
}

// parsedParam is a string that parse turns into a T.
func parsedParam[T any](into *T, name, doc string, parse func(string) (T, error)) param {
	return param{name: name, doc: doc, kind: "string", read: func(value json.RawMessage) error {
		if other := otherKinds[value[0]]; other != "" {
			return fmt.Errorf("must be a string, not %s", other)
		}
		parsed, err := parse(textOf(value))
		if err == nil {
			*into = parsed
		}
		return err
	}}
}

// otherKinds names what is neither string nor number, by its first byte.
var otherKinds = map[byte]string{'t': "true or false", 'f': "true or false", '[': "a list", '{': "an object"}

// textParam is a string of at most limit characters.
func textParam(into *string, name string, limit int, doc string) param {
	p := parsedParam(into, name, doc, func(text string) (string, error) {
		if length := utf8.RuneCountInString(text); length > limit {
			return "", fmt.Errorf("has %d characters; shorten it to %d", length, limit)
		}
		return text, nil
	})
	p.most, p.freeText = limit, true
	return p
}

// sepaTextParam is a string in SEPA spelling.
func sepaTextParam(into *string, name string, limit int, doc string) param {
	p := parsedParam(into, name, doc, func(text string) (string, error) { return sepa.Text(text, limit) })
	p.most, p.freeText = limit, true
	return p
}

// wordParam is a string that its receiver checks, such as a cursor.
func wordParam(into *string, name, doc string) param {
	return parsedParam(into, name, doc, func(text string) (string, error) { return text, nil })
}

func idParam(into *hibiscus.ID, name, doc string) param {
	return parsedParam(into, name, doc, func(text string) (hibiscus.ID, error) { return hibiscus.ParseID(strings.TrimSuffix(text, ".0")) })
}

var timeOfDay = regexp.MustCompile(`(?i)[T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:?(\d\d)?)?$`)

// dateParam takes a timestamp for its day as written, whatever its zone.
func dateParam(into *hibiscus.Date, name, doc string) param {
	return parsedParam(into, name, doc, func(text string) (hibiscus.Date, error) {
		return hibiscus.ParseDate(timeOfDay.ReplaceAllString(text, ""))
	})
}

// choiceParam is one of choices, in any letter case.
func choiceParam[T ~string](into *T, name, doc string, choices ...T) param {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	p := parsedParam(into, name, doc, func(text string) (T, error) {
		if choice := strings.ToLower(text); slices.Contains(words, choice) {
			return T(choice), nil
		}
		return "", fmt.Errorf("%.40q is not known; choose from %s", text, strings.Join(words, ", "))
	})
	p.choices = words
	return p
}

func countParam(into *int, name string, least, most int, doc string) param {
	p := parsedParam(into, name, doc, func(text string) (int, error) {
		count, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
		if err != nil || count < least || count > most {
			return 0, fmt.Errorf("%.40q is out of range; give a whole number from %d to %d", text, least, most)
		}
		return count, nil
	})
	p.kind, p.least, p.most = "integer", least, most
	return p
}

// amountParam may be negative.
func amountParam(into *sepa.Amount, name, doc string) param {
	return param{name: name, doc: doc, kind: "number", read: func(value json.RawMessage) (err error) {
		switch other := otherKinds[value[0]]; {
		case other != "":
			err = fmt.Errorf("must be a number of euros such as 12.5, not %s", other)
		case value[0] == '"':
			*into, err = sepa.ParseAmount(textOf(value))
		default:
			euros, _ := json.Number(value).Float64() // too large is infinite, which FromEuros refuses
			*into, err = sepa.FromEuros(euros)
		}
		return err
	}}
}

// optionalAmountParam tells zero from left out.
func optionalAmountParam(into **sepa.Amount, name, doc string) param {
	amount := new(sepa.Amount)
	p := amountParam(amount, name, doc)
	read := p.read
	p.read = func(value json.RawMessage) error {
		*into = amount
		return read(value)
	}
	return p
}

func boolParam(into *bool, name, doc string) param {
	return param{name: name, doc: doc, kind: "boolean", read: func(value json.RawMessage) error {
		word := strings.ToLower(textOf(value))
		if *into = word == "true" || word == "1"; !*into && word != "false" && word != "0" {
			return errors.New("must be true or false")
		}
		return nil
	}}
}
