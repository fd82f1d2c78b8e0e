package mcptest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Reply is an HTTP reply. Its Status is 0 if none came.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Decode reads the JSON-RPC result, from JSON or from the last event of a stream.
func (r Reply) Decode(result any) error {
	message := r.Body
	if r.Header.Get("Content-Type") == "text/event-stream" {
		for line := range strings.Lines(r.Body) {
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				message = data
			}
		}
	}
	var response struct{ Result json.RawMessage }
	if json.Unmarshal([]byte(message), &response) != nil || response.Result == nil {
		return fmt.Errorf("HTTP %d without a result: %s", r.Status, r.Body)
	}
	return json.Unmarshal(response.Result, result)
}

// Result is a tool's result.
type Result struct {
	t       testing.TB
	IsError bool
	Text    string
	// Object is the structured content.
	Object map[string]any
}

// Absent is what Get gives for a field that is not there.
const Absent = "(absent)"

// Get follows a path such as "accounts.0.balance", and gives the value as text: "null" for null.
func (r Result) Get(path string) string {
	var value any = r.Object
	for step := range strings.SplitSeq(path, ".") {
		var found bool
		switch parent := value.(type) {
		case map[string]any:
			value, found = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if found = err == nil && i < len(parent); found {
				value = parent[i]
			}
		}
		if !found {
			return Absent
		}
	}
	if value == nil {
		return "null"
	}
	return fmt.Sprint(value)
}

// Expect checks fields, each given as "path=value", or as "path~part" for a part of the value.
func (r Result) Expect(fields ...string) Result {
	r.t.Helper()
	for _, field := range fields {
		i := strings.IndexAny(field, "=~")
		got, want := r.Get(field[:i]), field[i+1:]
		if field[i] == '=' && got != want || field[i] == '~' && !strings.Contains(got, want) {
			r.t.Errorf("want %s, got %q in %s", field, got, r.Text)
		}
	}
	return r
}

// ExpectError checks that the result is an error whose text has every part.
func (r Result) ExpectError(parts ...string) Result {
	r.t.Helper()
	if !r.IsError {
		r.t.Errorf("want an error, got %s", r.Text)
	}
	for _, part := range parts {
		if !strings.Contains(r.Text, part) {
			r.t.Errorf("want an error with %q, got %s", part, r.Text)
		}
	}
	return r
}
