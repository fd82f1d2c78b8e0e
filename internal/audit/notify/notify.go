// Package notify tells the owner's webhook of the audit records that need a
// person. A notification holds no bank data: its link leads to that.
package notify

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

const (
	maxURL = 2000
	// maxUnderWay counts for each kind of event, so that a client's requests cannot crowd out a TAN.
	maxUnderWay = 20
	tryTimeout  = 10 * time.Second
)

// pauses come before each try.
var pauses = []time.Duration{0, 2 * time.Second, 10 * time.Second, time.Minute}

// notification is the body of the POST.
type notification struct {
	Event   string `json:"event"`
	Title   string `json:"title"`
	Message string `json:"message"`
	URL     string `json:"url"`
	Client  string `json:"client"`
}

// notifications are found by a record's event and outcome.
var notifications = map[[2]string]notification{
	{"approval", "requested"}: {Event: "approval_required", Title: "A payment waits for you", Message: "Open it to approve or reject it."},
	{"approval", "expired"}:   {Event: "approval_expired", Title: "A request has expired", Message: "What still waited in it was not paid. To pay it, have the assistant ask again."},
	{"tan", "required"}:       {Event: "tan_required", Title: "Your bank is waiting for you", Message: "Open the page now to enter a TAN, or to confirm that you have approved in the bank's app."},
	{"order", "in_doubt"}:     {Event: "order_in_doubt", Title: "A payment may go out twice", Message: "The bank may have it already, and Hibiscus's next sync sends it again. Check your account, then open the page."},
	{"order", "stuck"}:        {Event: "order_stuck", Title: "A payment is stuck", Message: "Open the page to see why, and to delete it or send it again."},
	{"app", "connected"}:      {Event: "app_connected", Title: "An app was connected", Message: "If that was not you, open the page and disconnect it."},
	{"passkey", "added"}:      {Event: "passkey_added", Title: "A passkey was added", Message: "If that was not you, open the page and remove it."},
}

// Webhook is where the notifications of one config go.
type Webhook struct {
	address, site string
	log           *zap.Logger
	client        http.Client
	underWay      map[string]chan struct{} // by event
}

// New checks address, and contacts nobody. site is the URL of the owner's
// pages. No error or log entry quotes the address, which is often a secret.
func New(address, site string, log *zap.Logger) (*Webhook, error) {
	if len(address) > maxURL {
		return nil, fmt.Errorf("the URL has more than %d characters; choose a shorter one", maxURL)
	}
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not an http or https URL; give your webhook's address, such as https://ntfy.sh/TOPIC")
	}
	if strings.Contains(address, " ") {
		return nil, errors.New("the URL holds a space; write it as %20")
	}
	w := &Webhook{address: address, site: site, log: log, underWay: map[string]chan struct{}{}}
	// Most redirects turn a POST into a GET, which would count as delivered.
	w.client = http.Client{Timeout: tryTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for _, n := range notifications {
		w.underWay[n.Event] = make(chan struct{}, maxUnderWay)
	}
	return w, nil
}

// Listen is a listener of an [audit.Trail]. It returns at once.
func (w *Webhook) Listen(r audit.Record) {
	n, ok := notifications[[2]string{r.Event, r.Outcome}]
	if !ok {
		return
	}
	n.URL, n.Client = w.site+"/"+r.Page, r.Client
	select {
	case w.underWay[n.Event] <- struct{}{}:
		go func() {
			defer func() { <-w.underWay[n.Event] }()
			w.deliver(n)
		}()
	default:
		w.warn(n, "too many under way")
	}
}

func (w *Webhook) deliver(n notification) {
	body, _ := json.Marshal(n) // strings cannot fail
	problem := ""
	for _, pause := range pauses {
		time.Sleep(pause)
		reply, err := w.client.Post(w.address, "application/json", bytes.NewReader(body))
		if err != nil {
			problem = "no answer"
			continue
		}
		reply.Body.Close()
		status := reply.StatusCode
		if status < http.StatusMultipleChoices {
			return
		}
		problem = fmt.Sprint("HTTP ", status)
		if status < http.StatusInternalServerError && status != http.StatusTooManyRequests && status != http.StatusRequestTimeout {
			break // another try would get the same
		}
	}
	w.warn(n, problem)
}

func (w *Webhook) warn(n notification, problem string) {
	w.log.Warn("a notification was not delivered; check the URL of notify", zap.String("event", n.Event), zap.String("problem", problem))
}
