package transfer

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Ref names a single order ("41"), a batch ("batch-3") or a booking ("booking-9").
// Hibiscus counts each kind by itself. The zero Ref names nothing.
type Ref struct {
	Kind Kind
	ID   hibiscus.ID
}

// Kind is what a Ref begins with.
type Kind string

// The kinds.
const (
	KindOrder   Kind = ""
	KindBatch   Kind = "batch-"
	KindBooking Kind = "booking-"
)

// ParseRef reads what String writes, in any letter case.
func ParseRef(text string) (ref Ref, err error) {
	digits := strings.ToLower(strings.TrimSpace(text))
	for _, kind := range []Kind{KindBatch, KindBooking} {
		if rest, ok := strings.CutPrefix(digits, string(kind)); ok && ref.Kind == KindOrder {
			ref.Kind, digits = kind, rest
		}
	}
	if ref.ID, err = hibiscus.ParseID(strings.TrimSuffix(digits, ".0")); err != nil {
		return Ref{}, fmt.Errorf(`%.40q is not an id; copy it from the result that named it, such as "41" or "booking-9"`, text)
	}
	return ref, nil
}

func (r Ref) String() string { return string(r.Kind) + r.ID.String() }

// MarshalJSON gives a string, or null for the zero Ref.
func (r Ref) MarshalJSON() ([]byte, error) {
	if r.ID == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(r.String())
}
