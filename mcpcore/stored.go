package mcpcore

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
)

// stored is what a [State] remembers of one storage. A config that names another,
// and may yet fail to load, does not touch it.
type stored struct {
	apps     sync.Map // of *oauth.Memory, by the URL of the endpoint
	hasTaken atomic.Bool
}

func (h *Handler) stored() *stored {
	name := fmt.Sprintf("%T", h.config.Storage)
	if named, ok := h.config.Storage.(fmt.Stringer); ok {
		name += named.String()
	}
	memory, _ := h.state.signIns.storages.LoadOrStore(name, new(stored))
	return memory.(*stored)
}

// probeStorage refuses only a storage that has never taken a write. Else a full
// disk would stop the reload that removes a token.
func (h *Handler) probeStorage() error {
	switch err := storage.Probe(h.config.Storage); {
	case err == nil:
		h.stored().hasTaken.Store(true)
	case h.stored().hasTaken.Load():
		h.trail.StorageFailed(err)
	default:
		return err
	}
	return nil
}
