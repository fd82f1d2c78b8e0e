package simulator

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Options describe a Hibiscus. The zero value is a German server with a
// household's accounts, address book and year of transactions, and no orders.
type Options struct {
	// Password is the master password. The default is "secret".
	Password string
	// Locale decides how amounts are written and read, and the log's language.
	Locale Locale
	// ReturnIDs is xmlrpc.supports.null=false: create and delete answer with
	// the id, and refuse with a fault.
	ReturnIDs bool
	// Latency is added to every XML-RPC call.
	Latency time.Duration
	// RowLatency is added for every row of a list. A real server needs about 0.5 ms.
	RowLatency time.Duration
	// OldServer is version 2.10.24: it ignores instantpayment, its orders lack
	// that key, and its bookings endtoendid.
	OldServer bool
	// Control serves POST /simulator/control: see [Simulator.Control].
	Control bool
	// TANTransport reaches the TAN handler in memory, as testing/synctest needs.
	TANTransport http.RoundTripper
	// SyncDuration is the time over which a sync spreads its rows. The default
	// is 50 ms.
	SyncDuration time.Duration
	// PlainHTTP turns TLS off.
	PlainHTTP bool
	// PathPrefix, such as "/bank", goes before every path and is part of URL.
	PathPrefix string
	// NoTransactions leaves out the household's year, which makes New cheap.
	NoTransactions bool
	// Now is Hibiscus's clock. The default is time.Now.
	Now func() time.Time
}

// Simulator is one Hibiscus Server. It is safe for concurrent use.
type Simulator struct {
	options Options
	closed  context.Context
	cancel  context.CancelFunc
	network network
	workdir string       // tells two simulators apart in their logs
	ahead   atomic.Int64 // how far the clock is

	mu           sync.Mutex
	changed      *sync.Cond // a sync was held or has ended
	password     string
	sessions     map[string]bool
	unshared     map[string]bool
	accounts     []Account
	addresses    []Address
	transactions []Transaction // oldest first
	lastBooking  int           // the highest id among them
	orders       []Order
	lastOrderID  int
	unsaved      []*change // oldest first
	farLast      bool
	batches      []Batch
	others       []*otherJob
	protocols    map[string][]event // by account
	odd          map[rowKey]map[string]string
	limit        int64
	restHidden   bool

	bank      Bank
	bankFor   map[string]Bank
	tan       TAN
	pushes    []*push
	bookings  Bookings
	payments  []Payment
	unfetched []movement

	latency, rowLatency time.Duration
	working             int // calls that are spending their latency

	log       []LogRow // oldest first
	banner    LogRow
	flooded   int
	started   time.Time
	scheduler scheduler
	oddity    Oddity
	hold      chan struct{}
	release   func() // ends that hold
	run       *run
	injected  []*injection
	onRequest func(endpoint string)
	inFlight  map[*http.Request]bool // XML-RPC calls, and whether each met another
	stats     Stats
	calls     []Call
}

// New returns a Hibiscus that is ready for ServeHTTP or Listen. It starts no
// goroutine.
func New(options Options) *Simulator {
	options.SyncDuration = cmp.Or(options.SyncDuration, 50*time.Millisecond)
	options.PathPrefix = strings.TrimSuffix("/"+strings.Trim(options.PathPrefix, "/"), "/")
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Simulator{
		options:    options,
		password:   cmp.Or(options.Password, "secret"),
		workdir:    "/srv/hibiscus-" + rand.Text()[:8],
		protocols:  map[string][]event{},
		limit:      10_000_00,
		latency:    options.Latency,
		rowLatency: options.RowLatency,
		odd:        map[rowKey]map[string]string{},
		bankFor:    map[string]Bank{},
		sessions:   map[string]bool{},
		unshared:   map[string]bool{},
		inFlight:   map[*http.Request]bool{},
		stats:      Stats{Calls: map[string]int{}},
		addresses:  householdAddresses(),
	}
	s.changed = sync.NewCond(&s.mu)
	s.closed, s.cancel = context.WithCancel(context.Background())
	s.accounts = householdAccounts(s.Today())
	if !options.NoTransactions {
		s.SetTransactions(householdYear(s.Today()))
	}
	s.boot()
	return s
}

// Close stops listening, and ends a running sync and all hung requests.
func (s *Simulator) Close() {
	s.cancel()
	s.Down()
	defer s.lock()()
	s.repeat(&s.scheduler.first, 0, 0, nil)
	s.repeat(&s.scheduler.second, 0, 0, nil)
	s.endRun()
}

// ServeHTTP answers as Hibiscus does. A fault that drops the connection panics
// with http.ErrAbortHandler, which an http.Server expects.
func (s *Simulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, prefixed := strings.CutPrefix(r.URL.Path, s.options.PathPrefix)
	resource, isREST := strings.CutPrefix(path, "/webadmin/rest/")
	isRPC := strings.HasPrefix(path, "/xmlrpc/")
	isAccount := path == "/hibiscus/account.html"
	w.Header().Set("Date", s.now().UTC().Format(http.TimeFormat))
	switch {
	case !prefixed || !isREST && !isRPC && !isAccount && path != "/hibiscus/":
		errorPage(http.StatusNotFound).send(w)
	case !s.authorize(r):
		w.Header().Set("WWW-Authenticate", `basic realm="hibiscus"`)
		errorPage(http.StatusUnauthorized).send(w)
	case isRPC:
		s.serveRPC(w, r)
	case isREST:
		s.serveREST(w, r, resource)
	case isAccount:
		s.serveAccountPage(w, r)
	default:
		s.servePage(w, r)
	}
}

// Today is the start of the day on Hibiscus's clock.
func (s *Simulator) Today() time.Time { return dayOf(s.now()) }

// SetClockAhead puts Hibiscus's clock, and the bank's, ahead of Options.Now, or behind it.
func (s *Simulator) SetClockAhead(d time.Duration) { s.ahead.Store(int64(d)) }

func (s *Simulator) now() time.Time {
	return s.options.Now().Add(time.Duration(s.ahead.Load())).In(berlin)
}

func (s *Simulator) version() string {
	if s.options.OldServer {
		return "2.10.24"
	}
	return "2.12.4"
}

func (s *Simulator) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}
