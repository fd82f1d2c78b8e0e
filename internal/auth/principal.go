// Package auth finds out who is calling. It has one [Authenticator] for each
// kind of bearer, and a [Guard] that asks them and slows guessing.
package auth

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// ID stands for a principal across requests and reloads, and holds no secret.
// Each kind of bearer begins its IDs with a word of its own.
type ID string

// Principal is who is calling. Sessions and approvals belong to its ID.
type Principal struct {
	ID ID
	// Client has the rights under today's config.
	Client *policy.Client
}

// Authenticator knows one kind of bearer.
type Authenticator interface {
	// Identify reports whether a bearer is of this kind, and whose it would be.
	// It gives no ID for one that is not valid, and an error if it cannot tell.
	Identify(ctx context.Context, bearer string) (id ID, ours bool, err error)
	// Find gives the rights of one of its own IDs, or nil.
	Find(ctx context.Context, id ID) *policy.Client
}

// guessable is an Authenticator whose bearers a person may have chosen.
type guessable interface {
	// admit decides, under the throttle, on a bearer that has no open session.
	admit(context.Context, Attempt, Principal) *Refusal
}
