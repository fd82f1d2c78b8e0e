package auth

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// passwordCheckTimeout and the longest call together stay under a client's minute.
const passwordCheckTimeout = 5 * time.Second

// Passthrough takes any bearer for Hibiscus's password, and asks Hibiscus whether it is.
type Passthrough struct {
	Memory   *Memory
	Rights   *policy.Client
	Hibiscus *hibiscus.Client
}

// Identify implements [Authenticator].
func (Passthrough) Identify(_ context.Context, bearer string) (ID, bool, error) {
	return idOf("password ", policy.Hash(bearer)), true, nil
}

// Find implements [Authenticator]. Hibiscus checks the password again with each call.
func (p Passthrough) Find(_ context.Context, id ID) *policy.Client {
	if !strings.HasPrefix(string(id), "password ") {
		return nil
	}
	return p.Rights
}

func (p Passthrough) admit(ctx context.Context, a Attempt, who Principal) *Refusal {
	return p.Memory.admit(a.Address, who.ID, func(v verdict, lately bool) (bool, error) {
		if lately || v == knownWrong {
			return lately, nil
		}
		ctx, cancel := context.WithTimeout(ctx, passwordCheckTimeout)
		defer cancel()
		switch _, err := p.Hibiscus.WithPassword(a.Bearer).Accounts(ctx); {
		case errors.Is(err, hibiscus.ErrPassword):
			return false, nil
		case err == nil, errors.Is(err, hibiscus.ErrNotShared), errors.Is(err, hibiscus.ErrRefused):
			return true, nil // Hibiscus checks the password before it says either
		default:
			return false, err
		}
	})
}
