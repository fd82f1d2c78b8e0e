package caddymodule

import (
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/caddyserver/caddy/v2"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

// claims holds a claim for each *Handler, from its Provision to its Cleanup.
var claims sync.Map

// claim is the names under which one handler's clients pay. An order's marker
// has only the name, so limits and the right to delete go by that alone.
type claim struct {
	config   <-chan struct{} // the same for all handlers of one load
	hibiscus string
	// proof is equal for two names of one Hibiscus, and zero without a pin.
	proof  proof
	payers map[string]payer
}

// proof tells a Hibiscus without asking it. One proxy may have the same certificate for several.
type proof struct {
	pin, path string
	password  policy.TokenHash
}

func proofOf(identity string, config mcpcore.Config) proof {
	pin, err := upstream.ParsePin(config.UpstreamPin)
	if err != nil {
		return proof{}
	}
	_, path, _ := strings.Cut(identity, "/")
	return proof{pin, path, policy.Hash(config.Password)}
}

type payer struct {
	// ways are its tokens, and the endpoint of its apps.
	ways map[any]bool
	// countsByName is false for a gateway without a daily limit, whose name decides nothing.
	countsByName bool
}

// claimNames refuses a paying client whose name another handler of its Hibiscus gives to someone else.
func (h *Handler) claimNames(ctx caddy.Context, hibiscus string, config mcpcore.Config) (err error) {
	own := claim{ctx.Done(), hibiscus, proofOf(hibiscus, config), payersOf(config)}
	claims.Range(func(_, other any) bool {
		err = own.clashWith(other.(claim))
		return err == nil
	})
	claims.Store(h, own)
	return err
}

func (c claim) clashWith(other claim) error {
	sameHibiscus := c.hibiscus == other.hibiscus || c.proof != (proof{}) && c.proof == other.proof
	if c.config != other.config || !sameHibiscus {
		return nil
	}
	for name, ours := range c.payers {
		theirs, taken := other.payers[name]
		switch {
		case !taken || maps.Equal(ours.ways, theirs.ways) || !ours.countsByName && !theirs.countsByName:
		case name == policy.Gateway:
			return fmt.Errorf("gateway: another %s block of this Hibiscus has another one, and both would count towards one daily limit; make one of them a named client", directive)
		default:
			return fmt.Errorf("client %q: another %s block of this Hibiscus gives this name to other tokens or apps, "+
				"and each could use the other's limits and delete its orders; rename one", name, directive)
		}
	}
	return nil
}

func payersOf(config mcpcore.Config) map[string]payer {
	payers := map[string]payer{}
	for _, client := range clientsOf(config.Gateway, config.Rights, config.Clients) {
		ways := map[any]bool{}
		if client.Name == policy.Gateway {
			ways[policy.Hash(config.Gateway)] = true
		}
		for _, token := range client.Tokens {
			ways[token] = true
		}
		if client.Apps {
			ways[config.OAuth] = true
		}
		if client.Has(policy.Transfer) {
			payers[client.Name] = payer{ways, client.Named() || client.MaxDaily != nil || client.ApproveAboveDaily != nil}
		}
	}
	return payers
}
