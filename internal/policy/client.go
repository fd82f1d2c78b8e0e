// Package policy says who may do what, and how much. It is pure: whatever it
// needs to know from Hibiscus or the clock is handed to it.
package policy

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Scope is a group of tools.
type Scope string

// The scopes.
const (
	Balance      Scope = "balance"
	Transactions Scope = "transactions"
	Transfer     Scope = "transfer"
	Sync         Scope = "sync"
)

// AllScopes lists the scopes.
var AllScopes = []Scope{Balance, Transactions, Transfer, Sync}

// ParseScope reads a scope in any letter case.
func ParseScope(text string) (Scope, error) {
	scope := Scope(strings.ToLower(text))
	if !slices.Contains(AllScopes, scope) {
		return "", fmt.Errorf("%.40q is not a scope; choose from balance, transactions, transfer and sync", text)
	}
	return scope, nil
}

// The names of the two callers that have no client block.
const (
	Gateway     = "gateway"
	Passthrough = "passthrough"
)

// TokenHash is the SHA-256 of a bearer.
type TokenHash [sha256.Size]byte

// Hash gives a bearer's TokenHash.
func Hash(bearer string) TokenHash { return sha256.Sum256([]byte(bearer)) }

// Equal compares in constant time.
func (h TokenHash) Equal(other TokenHash) bool {
	return subtle.ConstantTimeCompare(h[:], other[:]) == 1
}

// Client is a caller and what the owner allows it. A limit that is nil or empty does not apply.
type Client struct {
	Name   string
	Tokens []TokenHash
	// Apps allows OAuth apps to be connected as this client. It then needs no token.
	Apps bool
	// Expires is the last day on which the tokens work.
	Expires hibiscus.Date
	Scopes  []Scope

	// AccountIDs and AccountIBANs together are the accounts that it may use.
	AccountIDs   []hibiscus.ID
	AccountIBANs []sepa.IBAN

	MaxTransfer, MaxDaily, ApproveAbove, ApproveAboveDaily *sepa.Amount
	// MaxSyncs is how many syncs it may ask for in 24 hours, beside those of its payments.
	MaxSyncs int

	// Payees, and with AddressBook those in Hibiscus's, are whom it may pay.
	Payees      []sepa.IBAN
	AddressBook bool
	// AskOtherPayees lets a payment to anyone else wait for the owner, in place of a refusal.
	AskOtherPayees bool
}

// Named reports whether the client comes from a client block.
func (c *Client) Named() bool { return c.Name != Gateway && c.Name != Passthrough }

// Has reports whether the client may use the tools of a scope.
func (c *Client) Has(scope Scope) bool { return slices.Contains(c.Scopes, scope) }

// Holds reports whether a token is one of the client's.
func (c *Client) Holds(token TokenHash) bool { return slices.ContainsFunc(c.Tokens, token.Equal) }

// Expired reports whether the client's last day has passed.
func (c *Client) Expired(today hibiscus.Date) bool { return c.Expires != 0 && today > c.Expires }
