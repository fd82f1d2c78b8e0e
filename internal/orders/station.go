package orders

import (
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// DefaultApprovalTimeout is how long a bill waits for the owner.
const DefaultApprovalTimeout = 30 * 24 * time.Hour

// Station is a handler as the watcher needs it.
type Station struct {
	// Audience is whom its Trail notifies. Of several stations with one, only one is told.
	Audience string
	// Hibiscus is nil in passthrough mode, where only calls bring the password.
	Hibiscus        Hibiscus
	Trail           *audit.Trail
	Clients         []string
	DuplicateDays   int
	ApprovalTimeout time.Duration

	ctx context.Context
}

// Attach has the watcher work for a station until ctx ends. It looks once at the first.
func (w *Watcher) Attach(ctx context.Context, s Station) {
	w, s.ctx = w.self(), ctx
	w.locked(func() {
		w.stations = append(slices.DeleteFunc(w.stations, func(old *Station) bool { return old.ctx.Err() != nil }), &s)
		if !w.watched || w.idle {
			w.lookIn(0, nil)
		}
	})
}

// Lend hands the watcher a password for its first look, if it has had none.
func (w *Watcher) Lend(from Hibiscus) {
	w = w.self()
	w.locked(func() {
		if !w.watched || w.idle {
			w.lookIn(0, from)
		}
	})
}

// liveStations gives the latest first. It needs the lock.
func (w *Watcher) liveStations() (live []*Station) {
	for _, s := range slices.Backward(w.stations) {
		if s.ctx.Err() == nil {
			live = append(live, s)
		}
	}
	return live
}

// source gives the way to Hibiscus, or nil if there is no station or no password. It needs the lock.
func (w *Watcher) source() (from Hibiscus) {
	for _, s := range w.liveStations() {
		if from = w.lent; s.Hibiscus != nil {
			return s.Hibiscus
		}
	}
	return from
}

func (s *Station) nameOf(client Tag) string {
	if i := slices.IndexFunc(s.Clients, func(name string) bool { return TagOf(name) == client }); i >= 0 {
		return s.Clients[i]
	}
	return ""
}

// station gives the settings that hold for an order.
func (b *Book) station(o *Order) *Station {
	if i := slices.IndexFunc(b.stations, func(s *Station) bool { return s.nameOf(o.Marker.Client) != "" }); i >= 0 {
		return b.stations[i]
	}
	return &Station{DuplicateDays: policy.DefaultDuplicateDays, ApprovalTimeout: DefaultApprovalTimeout}
}
