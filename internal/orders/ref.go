package orders

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Ref names a single order ("41"), a batch ("batch-3"), a booking ("booking-9") or a
// waiting bill ("request-7QK2M4"). "41" is also the first attempt of that order, and
// "41-2" its second. The zero Ref names nothing.
type Ref struct {
	Kind Kind
	ID   hibiscus.ID
	// Resends is the number of attempts before the one that is meant.
	Resends int
	// Request stands in place of the ID for a waiting bill.
	Request string
}

// Kind is what a Ref begins with.
type Kind string

// The kinds.
const (
	KindOrder   Kind = ""
	KindBatch   Kind = "batch-"
	KindBooking Kind = "booking-"
	KindRequest Kind = "request-"
)

var refShape = regexp.MustCompile(`^(?:(batch-|booking-)?(\d+)(?:\.0|-([1-9]\d{0,3}))?|request-([a-z\d]{1,40}))$`)

// ParseRef reads what String writes, in any letter case.
func ParseRef(text string) (Ref, error) {
	if part := refShape.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); part != nil {
		if part[4] != "" {
			return Ref{Kind: KindRequest, Request: strings.ToUpper(part[4])}, nil
		}
		attempt, _ := strconv.Atoi(part[3]) // none is the first
		if id, err := hibiscus.ParseID(part[2]); err == nil {
			return Ref{Kind: Kind(part[1]), ID: id, Resends: max(0, attempt-1)}, nil
		}
	}
	return Ref{}, fmt.Errorf(`%.40q is not an id; copy it from the result that named it, such as "41" or "booking-9"`, text)
}

// IsZero reports whether the Ref names nothing.
func (r Ref) IsZero() bool { return r.ID == 0 && r.Request == "" }

func (r Ref) String() string {
	text := string(r.Kind) + r.ID.String() + r.Request
	if r.Resends > 0 {
		text += "-" + strconv.Itoa(r.Resends+1)
	}
	return text
}

// MarshalJSON gives a string, or null for the zero Ref.
func (r Ref) MarshalJSON() ([]byte, error) {
	if r.IsZero() {
		return []byte("null"), nil
	}
	return json.Marshal(r.String())
}
