package auth

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

type tokens struct {
	memory  *Memory
	clients map[ID]*policy.Client
}

// Tokens knows the bearers whose hashes are in the config. Each token is a
// principal of its own. It takes any bearer for one, so it is asked last.
func Tokens(memory *Memory, clients []policy.Client) Authenticator {
	t := tokens{memory, map[ID]*policy.Client{}}
	for _, client := range clients {
		for _, hash := range client.Tokens {
			t.clients[idOf("token ", hash)] = &client
		}
	}
	return t
}

func (tokens) Identify(_ context.Context, bearer string) (ID, bool, error) {
	return idOf("token ", policy.Hash(bearer)), true, nil
}

func (t tokens) Find(_ context.Context, id ID) *policy.Client { return t.clients[id] }

func (t tokens) admit(_ context.Context, a Attempt, p Principal) *Refusal {
	if p.Client != nil && p.Client.Named() { // its token is too long to guess
		return nil
	}
	return t.memory.admit(a.Address, p.ID, func(verdict, bool) (bool, error) { return p.Client != nil, nil })
}
