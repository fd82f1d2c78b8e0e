package tools

import (
	"encoding/json"
	"testing"
)

// A model pays for these bytes on every turn.
func TestTheTableStaysSmall(t *testing.T) {
	size := 0
	for _, tool := range All {
		schema, err := json.Marshal(tool.Definition().InputSchema)
		if err != nil {
			t.Fatal(err)
		}
		size += len(tool.Name) + len(tool.Description) + len(schema)
	}
	if t.Log(len(All), "tools take", size, "bytes"); size >= 12_000 {
		t.Error("names, descriptions and input schemas must stay under 12,000 bytes")
	}
}
