package tools

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

func TestListsAreReadAsMeant(t *testing.T) {
	type bill struct {
		name   string
		amount sepa.Amount
	}
	for arguments, want := range map[string]string{
		`{"ids":[1,"2",null,""]}`:                            "[1 2] [] []",
		`{"ids":"[1, 2]"}`:                                   "[1 2] [] []",
		`{"ids":7,"texts":"[draft] rent"}`:                   "[7] [[draft] rent] []",
		`{"ids":[ ],"texts":"[]"}`:                           "[] [] []",
		`{"bills":{"name":"A"}}`:                             "[] [] [{A 0}]",
		`{"bills":"[{\"name\":\"A\",\"amount\":\"1,50\"}]"}`: "[] [] [{A 150}]",
		`{"bills":["{\"name\":\"A\"}"]}`:                     "[] [] [{A 0}]",
		`{"ids":[1,2,3,4,5]}`:                                "ids: has 5 items; give at most 4 in one call",
		`{"ids":[[1]]}`:                                      "ids: item 1: must be a string, not a list",
		`{"bills":[{"name":"A"},null]}`:                      "bills: item 2: name: is required; give it",
		`{"bills":[{"name":"A","name":"B"}]}`:                `bills: item 1: "name": is given twice`,
		`{"bills":[{"name":"A","date":"x","amount":[]}]}`:    `bills: item 1: amount: must be a number of euros such as 12.5, not a list; bills: item 1: "date": unknown argument`,
	} {
		var (
			ids   []hibiscus.ID
			texts []string
			bills []bill
		)
		_, err := readArguments(json.RawMessage(arguments), []param{
			listParam(&ids, "ids", 4, "", func(id *hibiscus.ID) param { return idParam(id, "", "") }),
			listParam(&texts, "texts", 4, "", func(text *string) param { return textParam(text, "", 20, "") }),
			listParam(&bills, "bills", 4, "", func(b *bill) param {
				return objectParam([]param{textParam(&b.name, "name", 20, "").require("give it"), amountParam(&b.amount, "amount", "")})
			}),
		}, false)
		got := fmt.Sprint(ids, texts, bills)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}
