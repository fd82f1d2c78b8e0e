package mcpcore

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
)

// Storage keeps passkeys, connected apps and push subscriptions. Any storage of Caddy or CertMagic is one.
type Storage = storage.Storage

// ErrStorage is in a [ConfigError] if the Storage cannot be read or written.
var ErrStorage = storage.ErrFailed

// signIns is what a [State] holds for passkeys and OAuth.
type signIns struct {
	strangers auth.Strangers
	passkeys  sync.Map // of *passkey.Memory, by the URL of the pages
	storages  sync.Map // of *stored, by the name of the storage
}

func memoryOf[T any](memories *sync.Map, u *url.URL) *T {
	memory, _ := memories.LoadOrStore(u.String(), new(T))
	return memory.(*T)
}

// serveSignIns adds passkeys and OAuth to the owner's pages.
func (h *Handler) serveSignIns() error {
	if !h.config.Passkeys && h.config.OAuth == "" {
		return nil
	}
	if h.config.Storage == nil {
		return &ConfigError{Field: "Storage", Err: ErrMissing}
	}
	if err := h.serveApps(); err != nil {
		return blame("OAuth", err)
	}
	if err := h.usePasskeys(); err != nil {
		return blame("Passkeys", err)
	}
	return blame("Storage", h.probeStorage())
}

func blame(field string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, ErrStorage) {
		field = "Storage"
	}
	return &ConfigError{Field: field, Err: err}
}

func (h *Handler) usePasskeys() error {
	if !h.config.Passkeys {
		return nil
	}
	pages, kept := h.approvals, &h.state.signIns
	site, err := passkey.New(pages.URL, pages.Owners, h.config.Storage, memoryOf[passkey.Memory](&kept.passkeys, pages.URL))
	if err != nil {
		return err
	}
	h.passkeys = site
	h.trail.Damaged(site.Damaged()...)
	pages.UsePasskeys(site, &kept.strangers, h.config.ClientIP)
	return nil
}

func (h *Handler) serveApps() error {
	if h.config.OAuth == "" {
		return nil
	}
	resource, err := owner.ParseEndpointURL(h.config.OAuth)
	if err != nil {
		return err
	}
	pages, kept := h.approvals, &h.state.signIns
	switch {
	case oauth.CheckURL(resource) != nil:
		return oauth.CheckURL(resource)
	case oauth.CheckURL(pages.URL) != nil:
		return fmt.Errorf("%w, and they do so on the owner's pages; change the URL of those", oauth.CheckURL(pages.URL))
	case resource.Host == pages.URL.Host && pages.Serves(resource.Path):
		return errors.New("this is the address of the owner's pages; give that of the MCP endpoint")
	}
	config := oauth.Config{
		Resource: resource, Pages: pages.URL, Owners: pages.Owners, Storage: h.config.Storage,
		Trail: h.trail, Strangers: &kept.strangers, ClientIP: h.config.ClientIP, Ended: h.state.sessions.endAll,
	}
	for i := range h.config.Clients {
		if client := &h.config.Clients[i]; client.Apps {
			config.Clients = append(config.Clients, client)
		}
	}
	if h.apps, err = oauth.New(config, memoryOf[oauth.Memory](&h.stored().apps, resource)); err != nil {
		return err
	}
	pages.UseOAuth(h.apps, pages.Hibiscus.Accounts)
	h.routes = slices.Insert(h.routes, 0, route{h.apps.Serves, h.apps.ServeHTTP}) // the pages may have a path above these
	h.guard.Kinds = slices.Insert(h.guard.Kinds, 0, auth.Authenticator(h.apps))
	h.challenge = h.apps.Challenge
	return nil
}

// Start tells the Handler that its Config is in force, and not only checked. Apps
// whose client or owner it lacks are locked out in any case; now they are
// deleted, so that they stay out if the name comes back. So are push subscriptions.
// And the orders are watched from now on, and not only from the first call.
func (h *Handler) Start() {
	h.startPush()
	h.watch()
	if h.apps != nil {
		h.apps.Start()
	}
	if h.passkeys != nil {
		h.passkeys.Start()
	}
}
