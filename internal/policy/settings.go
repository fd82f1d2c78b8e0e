package policy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MaxBearer is the longest bearer in bytes.
const MaxBearer = 1024

// MaxDuplicateDays is the widest window for duplicates.
const MaxDuplicateDays = 365

// DefaultDuplicateDays is the window unless the owner sets one.
const DefaultDuplicateDays = 3

// ScopesOrDefault gives the client's scopes, or those that it gets if the owner names none.
func (c *Client) ScopesOrDefault() []Scope {
	switch {
	case len(c.Scopes) > 0:
		return c.Scopes
	case c.Named():
		return []Scope{Balance}
	}
	return []Scope{Balance, Transfer}
}

// ParseScopes reads scopes with spaces or commas between, and gives each once.
func ParseScopes(text string) (scopes []Scope, err error) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		scope, err := ParseScope(word)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	if scopes == nil {
		return nil, errors.New("is empty, which could mean none or all; list at least one, or leave the option out")
	}
	return scopes, nil
}

// ParseDuplicateDays gives -1 for "off". Its error reads on from the setting's name.
func ParseDuplicateDays(text string) (int, error) {
	if strings.EqualFold(text, "off") {
		return -1, nil
	}
	days, err := strconv.Atoi(text)
	if err != nil || days < 0 || days > MaxDuplicateDays {
		return 0, fmt.Errorf("is not a number of days: write 0 to %d, or off to pay repeated transfers again", MaxDuplicateDays)
	}
	return days, nil
}
