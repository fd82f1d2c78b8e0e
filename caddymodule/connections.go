package caddymodule

import (
	"container/list"
	"context"
	"maps"
	"net"
	"net/http"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/caddyserver/caddy/v2/modules/caddyhttp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
)

// Caddy limits the size of a request's headers, but not the number of
// connections, and 16 KiB of tiny headers take half a MiB once they are parsed.
const (
	// maxStrangers is how many may be connected. The next waits until the oldest has had leastTime.
	maxStrangers = 100
	leastTime    = 500 * time.Millisecond
	// Those inside a request may be visitors of other sites, and count only while the heap is over tightHeap.
	tightHeap = 48 << 20
)

// connections are those of every server that has a handler of ours, under any config.
var connections = connectionTable{heapSize: heapSize}

// connectionTable closes the oldest connections of strangers when there are too
// many. A connection is a stranger's until a request on it has shown a token.
type connectionTable struct {
	heapSize func() uint64

	mu              sync.Mutex
	all             map[net.Conn]*connection
	waiting, served list.List // of *connection, the oldest first
}

type connection struct {
	net.Conn
	since time.Time
	in    *list.List // nil once it is vouched for or closed
	place *list.Element
}

// watch may be called for one server by each of its handlers.
func (t *connectionTable) watch(server *caddyhttp.Server) {
	server.RegisterConnState(t.changed)
	server.RegisterConnContext(func(ctx context.Context, conn net.Conn) context.Context {
		return auth.OnVouch(ctx, sync.OnceFunc(func() { t.vouch(conn) }))
	})
}

func (t *connectionTable) vouch(conn net.Conn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if c := t.all[conn]; c != nil {
		c.moveTo(nil)
	}
}

// changed runs in the server's accept loop for a new connection, so a flood waits in the kernel.
func (t *connectionTable) changed(conn net.Conn, state http.ConnState) {
	for waits := t.note(conn, state); waits; {
		oldest, tooYoung := t.takeSurplus()
		switch {
		case oldest != nil:
			hangUp(oldest)
		case tooYoung:
			time.Sleep(leastTime / 100)
		default:
			return
		}
	}
}

// note reports whether a stranger has begun to wait for a request.
func (t *connectionTable) note(conn net.Conn, state http.ConnState) (waits bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.all == nil {
		t.all = map[net.Conn]*connection{}
	}
	switch c := t.all[conn]; {
	case c == nil && state == http.StateNew:
		t.all[conn] = &connection{Conn: conn}
		t.all[conn].moveTo(&t.waiting)
		return true
	case c == nil:
	case state == http.StateClosed, state == http.StateHijacked:
		delete(t.all, conn)
		c.moveTo(nil)
	case c.in == nil:
	case state == http.StateActive:
		c.moveTo(&t.served)
	default:
		c.moveTo(&t.waiting)
		return true
	}
	return false
}

func (c *connection) moveTo(to *list.List) {
	if c.in != nil {
		c.in.Remove(c.place)
	}
	if c.in, c.since = to, time.Now(); to != nil {
		c.place = to.PushBack(c)
	}
}

func (t *connectionTable) takeSurplus() (surplus net.Conn, tooYoung bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	count, oldest := t.waiting.Len(), first(&t.waiting)
	if served := first(&t.served); served != nil && count+t.served.Len() > maxStrangers && t.heapSize() > tightHeap {
		if count += t.served.Len(); oldest == nil || !served.since.After(oldest.since) {
			oldest = served
		}
	}
	if count <= maxStrangers || time.Since(oldest.since) < leastTime {
		return nil, count > maxStrangers
	}
	oldest.moveTo(nil)
	return oldest.Conn, false
}

func first(of *list.List) *connection {
	if of.Len() == 0 {
		return nil
	}
	return of.Front().Value.(*connection)
}

func (t *connectionTable) closeAll() {
	t.mu.Lock()
	all := slices.Collect(maps.Keys(t.all))
	t.mu.Unlock()
	for _, conn := range all {
		hangUp(conn)
	}
}

// hangUp goes past TLS, whose goodbye would wait for a peer that does not read.
func hangUp(conn net.Conn) {
	if secure, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secure.NetConn()
	}
	conn.Close()
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
