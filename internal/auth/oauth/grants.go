package oauth

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const idPrefix = "grant "

// grantIndex is the grants as they are stored. A change makes a new one.
type grantIndex struct {
	byID     map[string]*grant
	byAccess map[string]access
}

type access struct {
	grant *grant
	id    auth.ID
	until time.Time
}

func (m *Memory) publish(grants map[string]*grant) {
	index := &grantIndex{byID: grants, byAccess: map[string]access{}}
	for _, g := range grants {
		for _, p := range g.Pairs {
			index.byAccess[p.Access] = access{g, auth.ID(idPrefix + g.id), p.Issued.Add(accessLife)}
		}
	}
	m.live.Store(index)
}

func (s *Server) live() *grantIndex { return s.memory.live.Load() }

// Identify makes the Server an [auth.Authenticator]. Its tokens are too long to
// guess, so they pass the throttle by, as they must: many users share a hosted app's addresses.
func (s *Server) Identify(_ context.Context, bearer string) (id auth.ID, ours bool, err error) {
	if !strings.HasPrefix(bearer, accessPrefix) {
		return "", false, nil
	}
	hash := hashOf(bearer)
	if a, now := s.live().byAccess[hash], time.Now(); now.Before(a.until) {
		a.grant.used.at.Store(now.Unix())
		if hash == a.grant.newest().Access {
			a.grant.used.access.Store(hash)
		}
		return a.id, true, nil
	}
	return "", true, nil
}

// Find gives a grant's rights under this config, or nil.
func (s *Server) Find(_ context.Context, id auth.ID) *policy.Client {
	name, ours := strings.CutPrefix(string(id), idPrefix)
	if g := s.live().byID[name]; ours && g != nil {
		return s.rights(g.Owner, g.Client)
	}
	return nil
}

func (s *Server) load() error {
	m := s.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	grants, damaged, err := s.grants.All()
	if err != nil {
		return err
	}
	s.config.Trail.Damaged(damaged...)
	if m.live.Load() == nil {
		m.undeleted, m.codes, m.awaited = map[string]*grant{}, map[policy.TokenHash]*code{}, map[string]awaited{}
		m.publish(nil)
	}
	maps.DeleteFunc(grants, func(id string, _ *grant) bool { return m.undeleted[id] != nil })
	for id, g := range grants {
		g.id, g.used = id, usedAt(g.newest().Issued)
		if known := s.live().byID[id]; known != nil {
			g.used = known.used
		}
	}
	m.publish(grants)
	return nil
}

func grantsOf(store storage.Storage, resource *url.URL) storage.Folder[grant] {
	return storage.NewFolder[grant](store, "grants", nameOf(resource.String()))
}

// Damaged names the files of an endpoint's grants that cannot be used.
func Damaged(store storage.Storage, resource *url.URL) (damaged []error, err error) {
	_, damaged, err = grantsOf(store, resource).All()
	return damaged, err
}

// Start is for when the config runs. It ends for good the grants whose client or owner it lacks.
func (s *Server) Start() {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	for _, g := range s.live().byID {
		if s.rights(g.Owner, g.Client) == nil {
			_ = s.end(g, "removed") // it is logged, and tried again
		}
	}
	s.memory.forget(func(owner string) bool { return !slices.Contains(s.config.Owners, owner) })
	s.tidy()
}

// tidy deletes what has lapsed, and what could not be deleted earlier. Like write and end, it needs the lock.
func (s *Server) tidy() {
	for id := range s.memory.undeleted {
		if s.delete(id) != nil {
			return
		}
	}
	for _, g := range s.live().byID {
		if g.lapsed(time.Now()) && s.end(g, "lapsed") != nil {
			return
		}
	}
}

// write makes a grant live only once it is stored.
func (s *Server) write(g *grant) error {
	if err := s.grants.Put(g.id, g); err != nil {
		s.config.Trail.StorageFailed(err)
		return err
	}
	grants := maps.Clone(s.live().byID)
	grants[g.id] = g
	s.memory.publish(grants)
	s.tidy()
	return nil
}

// end takes effect at once. After an error, a restart could bring the grant back.
func (s *Server) end(g *grant, outcome string) error {
	grants := maps.Clone(s.live().byID)
	delete(grants, g.id)
	s.memory.publish(grants)
	s.memory.undeleted[g.id] = g
	s.config.Ended(auth.ID(idPrefix + g.id))
	s.config.Trail.Write(g.record(outcome))
	return s.delete(g.id)
}

// delete finishes the end of a grant, if that is not yet written.
func (s *Server) delete(id string) error {
	if s.memory.undeleted[id] == nil {
		return nil
	}
	if err := s.grants.Delete(id); err != nil {
		s.config.Trail.StorageFailed(err)
		return err
	}
	delete(s.memory.undeleted, id)
	return nil
}

func (g *grant) record(outcome string) audit.Record {
	return audit.Record{Event: "app", Outcome: outcome, Client: g.Client, Owner: g.Owner, Grant: g.id, Page: AppsPage}
}

// Connection is a grant as its owners see it.
type Connection struct {
	ID, Owner, Client string
	// Passkey is empty if none connected the app, or an earlier release did not note it.
	Passkey             string
	App                 App
	Connected, LastUsed time.Time
}

// Connections gives the apps of all owners, the newest first.
func (s *Server) Connections() (list []Connection) {
	for _, g := range s.live().byID {
		if !g.lapsed(time.Now()) && s.rights(g.Owner, g.Client) != nil {
			list = append(list, Connection{g.id, g.Owner, g.Client, g.Passkey, g.App, g.Connected, time.Unix(g.used.at.Load(), 0)})
		}
	}
	slices.SortFunc(list, func(a, b Connection) int { return cmp.Or(b.Connected.Compare(a.Connected), cmp.Compare(a.ID, b.ID)) })
	return list
}

// Disconnect ends a grant at once. After an error it must be called again, or a restart brings the grant back.
func (s *Server) Disconnect(owner, id string) error {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	g := s.live().byID[id]
	if g == nil {
		return s.delete(id)
	}
	by := *g
	by.Owner = owner
	return s.end(&by, "disconnected")
}
