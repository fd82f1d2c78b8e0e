package mcpcore

import (
	"encoding/json"
	"maps"
)

// withFields encodes what we add to a row together with Hibiscus's own fields, as they came.
func withFields(added any, fields map[string]any) ([]byte, error) {
	ours, err := json.Marshal(added)
	if err != nil {
		return nil, err
	}
	row := make(map[string]any, len(fields)+4)
	maps.Copy(row, fields)
	if err := json.Unmarshal(ours, &row); err != nil {
		return nil, err
	}
	return json.Marshal(row)
}
