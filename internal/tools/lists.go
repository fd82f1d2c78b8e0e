package tools

import (
	"encoding/json"
	"fmt"
	"strings"
)

// listParam is a list of at most limit items, each read by the param that item
// binds. A list that was sent as a JSON string, or one item alone, is read as meant.
func listParam[T any](into *[]T, name string, limit int, doc string, item func(*T) param) param {
	one := item(new(T))
	return param{name: name, doc: doc, kind: "array", most: limit, parts: []param{one}, freeText: one.freeText, read: func(value json.RawMessage) error {
		var values []json.RawMessage
		if text := textOf(value); !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &values) != nil {
			values = []json.RawMessage{value}
		}
		if len(values) > limit {
			return fmt.Errorf("has %d items; give at most %d in one call", len(values), limit)
		}
		var wrong argumentError
		for i, value := range values {
			var read T
			// An object keeps its place, since results are matched to it by position.
			if p := item(&read); p.kind == "object" || !p.leftOut(value) {
				wrong.add(fmt.Sprint("item ", i+1), p.read(value))
				*into = append(*into, read)
			}
		}
		return wrong.orNil()
	}}
}

// objectParam is an item of a list. It refuses unknown keys, as the tools that pay do.
func objectParam(fields []param) param {
	return param{kind: "object", parts: fields, read: func(value json.RawMessage) error {
		_, err := readArguments(value, fields, true)
		return err
	}}
}
