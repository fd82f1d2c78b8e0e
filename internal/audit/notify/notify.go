// Package notify tells the owner of the audit records that need a person, by
// webhook and by Web Push. A notification holds no bank data: its link leads to that.
package notify

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// Records of one kind are gathered, and go out as one notification if they are
// many. Each kind keeps its own pace, so that a client's requests cannot crowd out a TAN.
const (
	gathering = 500 * time.Millisecond
	// After burst notifications, the next comes after calmPace, or after urgentPace if it is soon over.
	burst      = 5
	calmPace   = 2 * time.Minute
	urgentPace = time.Second
	// Up to few items with pages of their own each get their link.
	few = 3
	// maxCounted is the most items that one notification tells apart.
	maxCounted = 1000
)

// Config says whom a [Notifier] tells. All but Log may be left out.
type Config struct {
	// Site is the URL of the owner's pages.
	Site    string
	Webhook *Webhook
	Push    *push.Site
	Log     *zap.Logger
}

// Notifier sends the notifications of one config.
type Notifier struct {
	Config
	stopped context.Context

	mu      sync.Mutex
	paces   map[*kind]*rate.Limiter
	pending map[*kind][]item
}

// New contacts nobody. Once stopped is done, nothing is held back any more.
func New(stopped context.Context, config Config) *Notifier {
	return &Notifier{Config: config, stopped: stopped, paces: map[*kind]*rate.Limiter{}, pending: map[*kind][]item{}}
}

// item is what a record is about.
type item struct {
	page, client, grant string
	order               hibiscus.ID
}

// shared gives the page and the client that all items have, if any. The start page has all that needs the owner.
func shared(items []item) (all item) {
	all = items[0]
	for _, it := range items {
		if it.page != all.page {
			all.page = ""
		}
		if it.client != all.client {
			all.client = ""
		}
	}
	return all
}

// Listen is a listener of an [audit.Trail]. It returns at once.
func (n *Notifier) Listen(r audit.Record) {
	k := kinds[[2]string{r.Event, r.Outcome}]
	if k == nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.pending[k] == nil {
		go n.sendAfter(n.pace(k).Reserve().Delay(), k)
	}
	if it := (item{r.Page, r.Client, r.Grant, r.Order}); len(n.pending[k]) < maxCounted && !slices.Contains(n.pending[k], it) {
		n.pending[k] = append(n.pending[k], it)
	}
}

// pace needs the lock.
func (n *Notifier) pace(k *kind) *rate.Limiter {
	if n.paces[k] == nil {
		every := calmPace
		if k.lifetime > 0 {
			every = urgentPace
		}
		n.paces[k] = rate.NewLimiter(rate.Every(every), burst)
	}
	return n.paces[k]
}

func (n *Notifier) sendAfter(pause time.Duration, k *kind) {
	select {
	case <-time.After(pause):
	case <-n.stopped.Done():
	}
	time.Sleep(gathering)
	n.mu.Lock()
	items := n.pending[k]
	delete(n.pending, k)
	all := shared(items)
	singly := all.page == "" && len(items) <= few && n.pace(k).AllowN(time.Now(), len(items)-1) // the first has had its turn
	n.mu.Unlock()

	if !singly {
		n.send(k, all, len(items)-1)
		return
	}
	for _, it := range items {
		n.send(k, it, 0)
	}
}

func (n *Notifier) send(k *kind, about item, more int) {
	m := n.word(k, about.page)
	if more > 0 {
		m.Title = andMore.With(m.Title, more)
	}
	receivers, err := n.receivers(m, about.client)
	if err != nil {
		n.Log.Warn("not every push subscription could be read", zap.Error(err))
	}
	for _, to := range receivers {
		go n.deliver(to, k.event)
	}
}

func (n *Notifier) word(k *kind, page string) push.Message {
	next := k.step
	if n.Site == "" {
		next = k.ask
	}
	return push.Message{Event: k.event, Title: k.title, Body: lang.Join(k.fact, next), Page: page, Lifetime: k.lifetime}
}
