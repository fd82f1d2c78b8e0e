package hibiscus

import (
	"encoding/json"
	"testing"
)

func TestValuesReadBackFromTheirJSON(t *testing.T) {
	for _, want := range []Order{{}, {ID: 7, Account: 1, Amount: -1_234_00, Due: day("2027-01-15")}} {
		var got Order
		same(t, json.Unmarshal(must(json.Marshal(want)), &got), nil)
		same(t, got, want)
	}
	var got Order
	same(t, json.Unmarshal([]byte(`{"ID": 7, "Amount": 1250}`), &got), nil)
	same(t, got, Order{ID: 7, Amount: 12_50})
	for _, wrong := range []string{`{"ID": "x"}`, `{"ID": -1}`, `{"Due": "2027-02-31"}`, `{"Amount": "1.234"}`, `{"Amount": 12.5}`} {
		if json.Unmarshal([]byte(wrong), &got) == nil {
			t.Errorf("%s was read", wrong)
		}
	}
}
