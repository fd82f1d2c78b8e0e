package mcpcore

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// arguments holds what a call passed, each value in the type of its param.
type arguments map[string]any

// arg gives an argument, or the zero value if it was left out.
func arg[T any](c *call, name string) T {
	value, ok := c.args[name]
	if !ok {
		var zero T
		return zero
	}
	return value.(T)
}

// argumentError names each wrong argument and its cure.
type argumentError []string

func (e argumentError) Error() string { return strings.Join(e, "; ") }

// bookkeepingKeys are added by workflow tools, and never mean anything to a payment.
var bookkeepingKeys = []string{"toolCallId", "tool_call_id", "sessionId", "session_id", "chatInput", "_meta"}

const maxUnknownNamed = 5

// readArguments reads the arguments of every tool as they were meant. null and
// "" count as left out. Unknown keys are named in ignored, or if strict
// refused: a misspelt date must not pay today.
func readArguments(raw json.RawMessage, params []param, strict bool) (args arguments, ignored string, err error) {
	given, err := decodeObject(raw)
	if err != nil {
		return nil, "", argumentError{err.Error()}
	}
	if given["action"] == "sendMessage" { // n8n's chat trigger
		delete(given, "action")
	}
	args = arguments{}
	var wrong argumentError
	for _, p := range params {
		value := given[p.name]
		delete(given, p.name)
		if text, isText := value.(string); value == nil || isText && strings.TrimSpace(text) == "" {
			if p.required {
				wrong = append(wrong, p.name+": is required; "+p.cure)
			}
		} else if args[p.name], err = p.read(value); err != nil {
			wrong = append(wrong, p.name+": "+err.Error())
		}
	}
	if ignored = unknownKeys(given, params); strict && ignored != "" {
		wrong = append(wrong, ignored)
	}
	if wrong != nil {
		return args, "", wrong
	}
	return args, ignored, nil
}

func unknownKeys(given map[string]any, params []param) string {
	var unknown, known []string
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(bookkeepingKeys, key) && len(unknown) < maxUnknownNamed {
			unknown = append(unknown, fmt.Sprintf("%.40q", key))
		}
	}
	if unknown == nil {
		return ""
	}
	for _, p := range params {
		known = append(known, p.name)
	}
	return strings.Join(unknown, ", ") + ": unknown argument; use only " + strings.Join(known, ", ")
}

var errNoObject = errors.New("arguments: must be a JSON object of names and values")

// decodeObject also takes an object that was encoded twice, and refuses a key
// that comes twice: which value was meant would be a guess.
func decodeObject(raw json.RawMessage) (map[string]any, error) {
	var inner string
	if bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &inner) == nil {
		raw = []byte(strings.TrimSpace(inner))
	}
	object := map[string]any{}
	if len(raw) == 0 || string(raw) == "null" {
		return object, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if start, _ := decoder.Token(); start != json.Delim('{') || !json.Valid(raw) {
		return nil, errNoObject
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value any
		if decoder.Decode(&value) != nil {
			return nil, errNoObject
		}
		if _, twice := object[key]; twice {
			return nil, fmt.Errorf("%.40q: is given twice; give it once", key)
		}
		object[key] = value
	}
	return object, nil
}
