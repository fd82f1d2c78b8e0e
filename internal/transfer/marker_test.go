package transfer

import (
	"regexp"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Orders in Hibiscus carry markers for good. Never change these examples.
func TestTheMarkerIsAStoredFormat(t *testing.T) {
	day := hibiscus.DateOf(time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC))
	for client, tag := range map[string]string{"household": "bbcd628c", "gateway": "4ea5ee68", "passthrough": "f534b141"} {
		marker := newMarker(day, client)
		if !regexp.MustCompile(`^MCP1-270115-` + tag + `-[A-Z2-7]{14}$`).MatchString(marker) {
			t.Errorf("%s got the marker %s", client, marker)
		}
		if marker == newMarker(day, client) {
			t.Errorf("%s got the marker %s twice", client, marker)
		}
	}
	for marker, want := range map[string]string{
		"MCP1-270115-bbcd628c-7QK2M4XWJ5RBTA": "2027-01-15 bbcd628c",
		"MCP1-280229-4ea5ee68-A":              "2028-02-29 4ea5ee68",
		"MCP1-270229-bbcd628c-7QK2M4XWJ5RBTA": " ",
		"MCP2-270115-bbcd628c-7QK2M4XWJ5RBTA": " ",
		"MCP1-270115-bbcd628c-":               " ",
		"xMCP1-270115-bbcd628c-7QK2M4XWJ5RBT": " ",
		"NOTPROVIDED":                         " ",
		"":                                    " ",
	} {
		made, tag := origin(hibiscus.Order{PaymentInfoID: marker})
		if got := made.String() + " " + tag; got != want {
			t.Errorf("%q is read as %q, want %q", marker, got, want)
		}
	}
}
