package hibiscus

import (
	"fmt"
	"strconv"
	"strings"
)

// ID is Hibiscus's number for an account, order, booking or address. Later
// records have higher ones. The zero ID means "none".
type ID uint64

// ParseID reads an id. Only such a number may reach Hibiscus: anything else
// causes an SQL error there, after which it skips its next backup.
func ParseID(text string) (ID, error) {
	id, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil || id == 0 {
		return 0, fmt.Errorf(`%.40q is not an id, which is a number from 1 up, such as "1"`, text)
	}
	return ID(id), nil
}

// String gives the digits, or "" for the zero ID.
func (id ID) String() string {
	if id == 0 {
		return ""
	}
	return strconv.FormatUint(uint64(id), 10)
}

// MarshalJSON gives the digits as a string, as Hibiscus does, or null for the zero ID.
func (id ID) MarshalJSON() ([]byte, error) { return quotedOrNull(id.String()), nil }

// UnmarshalJSON reads what MarshalJSON writes.
func (id *ID) UnmarshalJSON(data []byte) error { return unmarshal(data, id, (*uint64)(id), ParseID) }
