package mcpcore

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// param is one argument of a tool: how it is described, and how it is read.
// Its schema has one plain type, since some clients reject type arrays and
// anyOf; the reader takes more than the schema promises.
type param struct {
	name     string
	schema   *jsonschema.Schema
	required bool
	cure     string // for a required one that is missing
	// read gets a string, json.Number, bool, []any or map[string]any.
	read func(any) (any, error)
}

func (p param) require(cure string) param {
	p.required, p.cure = true, cure
	return p
}

// parsedParam is a string that parse turns into a T.
func parsedParam[T any](name, doc string, parse func(string) (T, error)) param {
	return param{name: name, schema: &jsonschema.Schema{Type: "string", Description: doc}, read: func(value any) (any, error) {
		switch value := value.(type) {
		case string:
			return parse(strings.TrimSpace(value))
		case json.Number:
			return parse(value.String())
		}
		return nil, fmt.Errorf("must be a string, not %s", kindOf(value))
	}}
}

// textParam gives a string of at most limit characters.
func textParam(name string, limit int, doc string) param {
	p := parsedParam(name, doc, func(text string) (string, error) {
		if length := utf8.RuneCountInString(text); length > limit {
			return "", fmt.Errorf("has %d characters; shorten it to %d", length, limit)
		}
		return text, nil
	})
	p.schema.MaxLength = &limit
	return p
}

// sepaTextParam gives a string in SEPA spelling.
func sepaTextParam(name string, limit int, doc string) param {
	p := parsedParam(name, doc, func(text string) (string, error) { return sepa.Text(text, limit) })
	p.schema.MaxLength = &limit
	return p
}

// idParam gives a hibiscus.ID.
func idParam(name, doc string) param {
	return parsedParam(name, doc, func(text string) (hibiscus.ID, error) { return hibiscus.ParseID(strings.TrimSuffix(text, ".0")) })
}

// dateParam gives a hibiscus.Date.
func dateParam(name, doc string) param { return parsedParam(name, doc, hibiscus.ParseDate) }

// choiceParam gives one of choices, whatever the letter case it came in.
func choiceParam(name, doc string, choices ...string) param {
	p := parsedParam(name, doc, func(text string) (string, error) {
		if choice := strings.ToLower(text); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("%.40q is not known; choose from %s", text, strings.Join(choices, ", "))
	})
	for _, choice := range choices {
		p.schema.Enum = append(p.schema.Enum, choice)
	}
	return p
}

// countParam gives an int from least to most.
func countParam(name string, least, most int, doc string) param {
	p := parsedParam(name, doc, func(text string) (int, error) {
		count, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
		if err != nil || count < least || count > most {
			return 0, fmt.Errorf("%.40q is out of range; give a whole number from %d to %d", text, least, most)
		}
		return count, nil
	})
	p.schema.Type, p.schema.Minimum, p.schema.Maximum = "integer", new(float64(least)), new(float64(most))
	return p
}

// amountParam gives a sepa.Amount, which may be negative.
func amountParam(name, doc string) param {
	return param{name: name, schema: &jsonschema.Schema{Type: "number", Description: doc}, read: func(value any) (any, error) {
		switch value := value.(type) {
		case string:
			return sepa.ParseAmount(value)
		case json.Number:
			euros, _ := value.Float64() // too large is infinite, which FromEuros refuses
			return sepa.FromEuros(euros)
		}
		return nil, fmt.Errorf("must be a number of euros such as 12.5, not %s", kindOf(value))
	}}
}

// boolParam gives a bool.
func boolParam(name, doc string) param {
	return param{name: name, schema: &jsonschema.Schema{Type: "boolean", Description: doc}, read: func(value any) (any, error) {
		switch strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) {
		case "true", "1":
			return true, nil
		case "false", "0":
			return false, nil
		}
		return nil, errors.New("must be true or false")
	}}
}

func kindOf(value any) string {
	switch value.(type) {
	case bool:
		return "true or false"
	case []any:
		return "a list"
	}
	return "an object"
}
