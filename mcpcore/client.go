package mcpcore

import (
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Client is a caller and what the owner allows it: Name, Tokens, Apps, Expires
// and Scopes, and the limits AccountIDs, AccountIBANs, MaxTransfer, MaxDaily,
// ApproveAbove, ApproveAboveDaily, MaxSyncs, Payees, AddressBook and
// AskOtherPayees. One that is nil or empty does not apply.
type Client = policy.Client

// Scope is a group of tools.
type Scope = policy.Scope

// The scopes.
const (
	ScopeBalance      = policy.Balance
	ScopeTransactions = policy.Transactions
	ScopeTransfer     = policy.Transfer
	ScopeSync         = policy.Sync
)

// TokenHash is the SHA-256 of a bearer.
type TokenHash = policy.TokenHash

// HashToken gives a bearer's TokenHash.
func HashToken(bearer string) TokenHash { return policy.Hash(bearer) }
