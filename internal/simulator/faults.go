package simulator

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The endpoints. An XML-RPC method may also be given by its full name.
const (
	FindAccounts     = "konto.find"
	CreateOrder      = "sepaueberweisung.create"
	FindOrders       = "sepaueberweisung.find"
	DeleteOrder      = "sepaueberweisung.delete"
	ListTransactions = "umsatz.list"
	FindAddresses    = "address.find"
	FindBatches      = "sepasammelueberweisung.find"
	Page             = "page" // the status page
	AccountPage      = "account_page"
	SyncPost         = "sync" // the POST that starts a sync
	REST             = "rest" // all under /webadmin/rest/
	AnyEndpoint      = "*"
)

// Fault is a way in which a request goes wrong.
type Fault int

// The faults. "Handled" means that the request took its effect: the order is
// stored, or the sync started.
const (
	HangBefore     Fault = iota + 1 // waits; handled once cleared, never if the client leaves first
	HangAfter                       // handled; the reply waits until cleared
	DropBefore                      // not handled; the connection closes
	DropAfter                       // handled; the connection closes
	CutReply                        // handled; the connection closes halfway through the body
	HTMLPage                        // not handled; 200 with a proxy's login page
	HTMLPageAfter                   // handled; the same page
	HTTP500                         // not handled; 500
	HTTP500After                    // handled; 500
	Redirect                        // not handled; 307 to the same URL, so a client that follows counts twice
	Oversize                        // handled; the reply is padded by 65 MiB (XML-RPC) or 3 MiB
	StoreLate                       // the connection closes; handled only when cleared
	TruncatedReply                  // handled; half the body, in a complete HTTP reply
	TakenBack                       // a create or delete is confirmed and shows, and is undone 400 ms later
	Ignored                         // a create or delete is confirmed, and has no effect
)

// How often Inject strikes, besides any other positive number.
const (
	Once         = 1
	UntilCleared = -1
)

type injection struct {
	endpoint string
	fault    Fault
	times    int
	cleared  chan struct{}
	late     []func() reply
}

// Inject makes the next requests to an endpoint go wrong. Faults on one endpoint
// take turns in the order given. The returned function clears the fault, lets
// its hung requests go on, and handles those that StoreLate kept back before it
// returns. An unknown endpoint panics, as a test with a typo would prove nothing.
func (s *Simulator) Inject(endpoint string, fault Fault, times int) (clearFault func()) {
	in := &injection{endpoint: knownEndpoint(endpoint), fault: fault, times: times, cleared: make(chan struct{})}
	defer s.lock()()
	s.injected = append(s.injected, in)
	return sync.OnceFunc(func() {
		defer s.lock()()
		s.injected = slices.DeleteFunc(s.injected, func(other *injection) bool { return other == in })
		close(in.cleared)
		for _, handle := range in.late {
			handle()
		}
	})
}

// OnRequest sets a hook, or with nil removes it. It is called for each request
// with the right password, after counting and before faults and handling. It may
// block, and may call the simulator. The request is then handled even if its
// client has left.
func (s *Simulator) OnRequest(hook func(endpoint string)) {
	defer s.lock()()
	s.onRequest = hook
}

func knownEndpoint(name string) string {
	name = strings.TrimPrefix(name, methodPrefix)
	if _, ok := methods[name]; !ok && !slices.Contains([]string{Page, AccountPage, SyncPost, REST, AnyEndpoint}, name) {
		panic(fmt.Sprintf("simulator: unknown endpoint %q", name))
	}
	return name
}

func (s *Simulator) callHook(endpoint string) {
	s.mu.Lock()
	hook := s.onRequest
	s.mu.Unlock()
	if hook != nil {
		hook(endpoint)
	}
}

func (s *Simulator) takeFault(endpoint string, handle func() reply) (Fault, <-chan struct{}) {
	defer s.lock()()
	for _, in := range s.injected {
		if in.times == 0 || in.endpoint != endpoint && in.endpoint != AnyEndpoint {
			continue
		}
		in.times--
		if in.fault == StoreLate {
			in.late = append(in.late, handle)
		}
		return in.fault, in.cleared
	}
	return 0, nil
}

// answer runs handle under the lock and sends its reply, as far as a fault allows.
func (s *Simulator) answer(w http.ResponseWriter, r *http.Request, endpoint string, handle func() reply) {
	fault, cleared := s.takeFault(endpoint, handle)
	switch fault {
	case HangBefore:
		s.hang(r, cleared)
	case DropBefore, StoreLate:
		panic(http.ErrAbortHandler)
	case HTMLPage:
		loginPage.send(w)
		return
	case HTTP500:
		errorPage(http.StatusInternalServerError).send(w)
		return
	case Redirect:
		http.Redirect(w, r, r.URL.Path, http.StatusTemporaryRedirect)
		return
	case TakenBack:
		handle = s.takingBack(handle, unsavedFor*4/5)
	case Ignored:
		handle = s.takingBack(handle, 0)
	}
	if s.closed.Err() != nil {
		panic(http.ErrAbortHandler)
	}

	out := func() reply { defer s.lock()(); return handle() }()
	s.work(out.work)
	switch fault {
	case HangAfter:
		s.hang(r, cleared)
	case DropAfter:
		panic(http.ErrAbortHandler)
	case CutReply:
		w.Header().Set("Content-Length", strconv.Itoa(len(out.body)))
		out.body = out.body[:len(out.body)/2]
		out.send(w)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case TruncatedReply:
		out.body = out.body[:len(out.body)/2]
	case HTMLPageAfter:
		out = loginPage
	case HTTP500After:
		out = errorPage(http.StatusInternalServerError)
	case Oversize:
		out.sendPadded(w)
		return
	}
	out.send(w)
}

func (s *Simulator) hang(r *http.Request, cleared <-chan struct{}) {
	select {
	case <-cleared:
		if r.Context().Err() == nil {
			return
		}
	case <-r.Context().Done():
	case <-s.closed.Done():
	}
	panic(http.ErrAbortHandler)
}

type reply struct {
	status      int
	contentType string
	body        []byte
	work        time.Duration // what its rows take
}

var loginPage = reply{status: http.StatusOK, contentType: "text/html", body: []byte("<!DOCTYPE html><html><body><h1>Please sign in</h1></body></html>\n")}

func errorPage(status int) reply {
	title := fmt.Sprint(status, " ", http.StatusText(status))
	return reply{status: status, contentType: "text/html;charset=iso-8859-1",
		body: fmt.Appendf(nil, "<html>\n<head><title>Error %s</title></head>\n<body><h2>HTTP ERROR %[1]s</h2></body>\n</html>\n", title)}
}

func (r reply) send(w http.ResponseWriter) {
	w.Header()["Content-Type"] = nil // keeps net/http from guessing one
	if r.contentType != "" {
		w.Header().Set("Content-Type", r.contentType)
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body)
}

// sendPadded puts spaces before the last tag, so that only its size is wrong.
func (r reply) sendPadded(w http.ResponseWriter) {
	mebibytes := 3
	if r.contentType == xmlType {
		mebibytes = 65
	}
	at := max(0, bytes.LastIndexByte(r.body, '<'))
	reply{status: r.status, contentType: r.contentType, body: r.body[:at]}.send(w)
	padding := bytes.Repeat([]byte{' '}, 1<<20)
	for range mebibytes {
		if _, err := w.Write(padding); err != nil {
			return
		}
	}
	_, _ = w.Write(r.body[at:])
}
