package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

const (
	maxURL     = 2000
	tryTimeout = 10 * time.Second
)

// notification is the body of the POST.
type notification struct {
	Event   string `json:"event"`
	Title   string `json:"title"`
	Message string `json:"message"`
	URL     string `json:"url"`
	Client  string `json:"client"`
}

// Webhook is the address that the option notify names.
type Webhook struct {
	address, language string
	client            http.Client
}

// NewWebhook checks address, and contacts nobody. Its texts are German for the
// language "de". No error quotes the address, which is often a secret.
func NewWebhook(address, language string) (*Webhook, error) {
	if len(address) > maxURL {
		return nil, fmt.Errorf("the URL has more than %d characters; choose a shorter one", maxURL)
	}
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not an http or https URL; give your webhook's address, such as https://ntfy.sh/TOPIC")
	}
	if strings.Contains(address, " ") {
		return nil, errors.New("the URL holds a space; write it as %20")
	}
	// Most redirects turn a POST into a GET, which would count as delivered.
	client := http.Client{Timeout: tryTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Webhook{address, language, client}, nil
}

func (w *Webhook) post(ctx context.Context, m push.Message, link, client string) (status int, err error) {
	body, _ := json.Marshal(notification{m.Event, m.Title.In(w.language), m.Body.In(w.language), link, client}) // strings cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.address, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	reply, err := w.client.Do(request)
	if err != nil {
		return 0, err
	}
	reply.Body.Close()
	return reply.StatusCode, nil
}
