package mcpcore

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push/pushtest"
)

func TestNotifyNeedsNoPagesAndNoStorage(t *testing.T) {
	posts := make(chan string, 1)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- string(body)
	}))
	defer webhook.Close()
	store := new(storagetest.Memory)
	h := newRig(t, Config{Notify: webhook.URL, Language: "de", Storage: store}).handler
	h.Start()
	h.trail.Write(audit.Record{Event: "order", Outcome: "stuck", Order: 7, Page: "order/7"})
	if got := <-posts; !strings.Contains(got, `"event":"order_stuck"`) || !strings.Contains(got, `"url":""`) || !strings.Contains(got, "Ihren Assistenten") {
		t.Error(got)
	}
	if reads, writes := store.Calls(); reads+writes != 0 {
		t.Error("the storage was used")
	}
}

func TestOnlyAStartEndsTheSubscriptionOfAFormerOwner(t *testing.T) {
	pages, store := &url.URL{Scheme: "https", Host: "bank.example.org", Path: "/approvals"}, new(storagetest.Memory)
	if err := push.New(pages, nil, store).Subscribe(pushtest.Subscription("jonas", "de", "phone")); err != nil {
		t.Fatal(err)
	}
	h := newRig(t, Config{Approvals: pages.String(), Owners: []string{"mara"}, Storage: store}).handler
	checked := len(store.Values())
	if h.Start(); checked != 1 || len(store.Values()) != 0 {
		t.Errorf("%d after the check, %d after the start", checked, len(store.Values()))
	}
}
