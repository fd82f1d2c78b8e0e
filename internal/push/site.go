package push

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
)

// MaxDevices is the most subscriptions of one owner.
const MaxDevices = 10

// ErrTooMany is for an owner who has [MaxDevices] already.
var ErrTooMany = errors.New("the owner has too many subscriptions")

// subscribing keeps two requests from passing the limit together.
var subscribing sync.Mutex

// Site is the subscriptions of the owner's pages under one config. They are
// read from the storage at each use, so they need no start and no memory.
type Site struct {
	owners []string
	folder storage.Folder[Subscription]
}

// New touches no storage. A subscription belongs to the pages' whole URL, as its service worker does.
func New(pages *url.URL, owners []string, store storage.Storage) *Site {
	return &Site{owners, storage.NewFolder[Subscription](store, "push", nameOf(pages.String()))}
}

// Subscribe stores what an owner's browser has made with [PublicKey].
func (s *Site) Subscribe(sub *Subscription) error {
	sub.Version, sub.Added, sub.ServerKey = storage.Version, time.Now().UTC(), encode(newKey().Bytes())
	if err := sub.check(); err != nil {
		return err
	}
	subscribing.Lock()
	defer subscribing.Unlock()
	earlier, err := s.get(sub.ID())
	if err != nil { // a damaged file is not overwritten
		return err
	}
	again := earlier != nil && earlier.Owner == sub.Owner
	if !again && len(s.Of(sub.Owner)) >= MaxDevices {
		return ErrTooMany
	}
	return s.folder.Put(sub.ID(), sub)
}

// get gives nil for a record that is not there.
func (s *Site) get(name string) (*Subscription, error) {
	sub, err := s.folder.Get(name)
	if sub != nil && (sub.check() != nil || sub.ID() != name) {
		return nil, fmt.Errorf("%w: the push subscription %s.json is damaged; delete it", storage.ErrFailed, name)
	}
	return sub, err
}

// stored gives the usable records, the oldest first, beside an error that names the others.
func (s *Site) stored() (list []*Subscription, err error) {
	names, err := s.folder.Names()
	for _, name := range names {
		sub, unusable := s.get(name)
		if err = errors.Join(err, unusable); sub != nil {
			list = append(list, sub)
		}
	}
	slices.SortFunc(list, func(a, b *Subscription) int { return cmp.Or(a.Added.Compare(b.Added), cmp.Compare(a.ID(), b.ID())) })
	return list, err
}

// All gives the subscriptions of today's owners. Those that it gives beside an error can be used.
func (s *Site) All() ([]*Subscription, error) {
	list, err := s.stored()
	return slices.DeleteFunc(list, s.orphaned), err
}

func (s *Site) orphaned(sub *Subscription) bool { return !slices.Contains(s.owners, sub.Owner) }

// Of gives an owner's subscriptions that can be used.
func (s *Site) Of(owner string) []*Subscription {
	list, _ := s.All() // the start and each notification log what cannot be read
	return slices.DeleteFunc(list, func(sub *Subscription) bool { return sub.Owner != owner })
}

// End deletes one of an owner's subscriptions.
func (s *Site) End(owner, id string) error {
	return s.end(func(sub *Subscription) bool { return sub.Owner == owner && sub.ID() == id })
}

// EndAll deletes all of an owner's subscriptions.
func (s *Site) EndAll(owner string) error {
	return s.end(func(sub *Subscription) bool { return sub.Owner == owner })
}

// Start deletes the subscriptions of owners who have left the config. They get
// nothing in any case; now they stay ended if the name comes back.
func (s *Site) Start() error {
	_, unusable := s.stored()
	return cmp.Or(s.end(s.orphaned), unusable)
}

// end passes over damaged records, which get nothing, and fails if the storage does.
func (s *Site) end(chosen func(*Subscription) bool) error {
	if _, err := s.folder.Names(); err != nil {
		return err
	}
	list, _ := s.stored()
	var err error
	for _, sub := range list {
		if chosen(sub) {
			err = errors.Join(err, s.folder.Delete(sub.ID()))
		}
	}
	return err
}
