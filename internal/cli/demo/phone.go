package demo

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// storyWait is how long the walk waits for the next thing to happen.
const storyWait = 30 * time.Second

type notification struct{ Event, Title, URL string }

// phone stands in for the owner's: it takes the notifications, and approves at once in the bank's app.
type phone struct {
	http.Server
	url           string
	notifications chan notification
}

func startPhone(hibiscus *simulator.Simulator) (*phone, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &phone{url: "http://" + listener.Addr().String(), notifications: make(chan notification, 100)}
	p.Handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var n notification
		if json.NewDecoder(r.Body).Decode(&n) != nil {
			return
		}
		if n.Event == "tan_required" {
			hibiscus.ApprovePush()
		}
		select {
		case p.notifications <- n:
		default:
		}
	})
	go p.Serve(listener) //nolint:errcheck // it ends with Close
	return p, nil
}

// notified waits for an event, and for its link if one is given.
func (w *walker) notified(event, link string) {
	for end := time.After(storyWait); w.err == nil; {
		select {
		case n := <-w.phone.notifications:
			if n.Event == event && (link == "" || n.URL == link) {
				w.show("The owner's phone: %s", n.Title)
				return
			}
		case <-end:
			w.err = fmt.Errorf("the demo got no notification %s", event)
		case <-w.ctx.Done():
			w.err = w.ctx.Err()
		}
	}
}
