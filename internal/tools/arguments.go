package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// argumentError names each wrong argument and its cure.
type argumentError []string

func (e argumentError) Error() string { return strings.Join(e, "; ") }

// add notes err, if there is one, under the name of the argument or item that it is about.
func (e *argumentError) add(name string, err error) {
	problems, several := errors.AsType[argumentError](err)
	if err != nil && !several {
		problems = argumentError{err.Error()}
	}
	for _, problem := range problems {
		*e = append(*e, name+": "+problem)
	}
}

func (e argumentError) orNil() error {
	if e == nil {
		return nil
	}
	return e
}

// bookkeepingKeys are added by workflow tools, and never mean anything to a payment.
var bookkeepingKeys = []string{"toolCallId", "tool_call_id", "sessionId", "session_id", "chatInput", "_meta"}

const maxUnknownNamed = 5

// readArguments reads the arguments of every tool, as they were meant, into the
// fields that params are bound to. Unknown keys are named in ignored, or if strict refused.
func readArguments(raw json.RawMessage, params []param, strict bool) (ignored string, err error) {
	given, err := decodeObject(raw)
	if err != nil {
		return "", argumentError{err.Error()}
	}
	if textOf(given["action"]) == "sendMessage" { // n8n's chat trigger
		delete(given, "action")
	}
	var wrong argumentError
	for _, p := range params {
		if value := given[p.name]; !p.leftOut(value) {
			wrong.add(p.name, p.read(value))
		} else if p.cure != "" {
			wrong = append(wrong, p.name+": is required; "+p.cure)
		}
		delete(given, p.name)
	}
	if ignored = unknownKeys(given, params); strict && ignored != "" {
		wrong = append(wrong, ignored)
	}
	return ignored, wrong.orNil()
}

// nothing is what some languages print for a value that is not there.
var nothing = []string{"null", "none", "undefined"}

// leftOut reports whether a value is a client's way to give none.
func (p param) leftOut(value json.RawMessage) bool {
	text := textOf(value)
	return text == "" || string(value) == "null" || p.kind == "array" && isEmptyList(text) ||
		!p.freeText && slices.Contains(nothing, strings.ToLower(text))
}

func isEmptyList(text string) bool {
	return strings.HasPrefix(text, "[") && strings.TrimSpace(text[1:]) == "]"
}

// textOf gives a string's text without the space around it, and any other value as it was written.
func textOf(value json.RawMessage) (text string) {
	if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	return strings.TrimSpace(text)
}

func unknownKeys(given map[string]json.RawMessage, params []param) string {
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
func decodeObject(raw json.RawMessage) (map[string]json.RawMessage, error) {
	text, object := textOf(raw), map[string]json.RawMessage{}
	if text == "" || text == "null" || text == "{}" || isEmptyList(text) { // in PHP and Lua an empty map is a list
		return object, nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if start, _ := decoder.Token(); start != json.Delim('{') || !json.Valid([]byte(text)) {
		return nil, errNoObject
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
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
