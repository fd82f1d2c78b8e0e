package tools

import (
	"bytes"
	"encoding/json"
)

// encode leaves & as it is: a model that reads "M\u0026M" may copy it into a payee's name.
func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// withFields encodes one object: fields, such as Hibiscus's own as they came,
// and then those of the struct added. Neither is ever empty.
func withFields(added any, fields map[string]any) ([]byte, error) {
	theirs, err := encode(fields)
	if err != nil {
		return nil, err
	}
	ours, err := encode(added)
	if err != nil {
		return nil, err
	}
	theirs[len(theirs)-1] = ','
	return append(theirs, ours[1:]...), nil
}
