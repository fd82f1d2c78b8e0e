package doctor

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/caddyserver/certmagic"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit/notify"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push/pushtest"
)

func TestDevicesGetATestOnlyOnRequest(t *testing.T) {
	service, pages := pushtest.Start(t), &url.URL{Scheme: "https", Host: "bank.example.org", Path: "/approvals"}
	site := push.New(pages, []string{"mara"}, &certmagic.FileStorage{Path: t.TempDir()})
	expect := func(asked bool, want ...string) {
		t.Helper()
		e := exam{Handler: Handler{Pages: &Route{URL: pages}, Notify: notify.Config{Site: pages.String(), Push: site}}, testNotifications: asked}
		var out strings.Builder
		report{out: &out, counts: map[level]int{}}.print(verbatim(""), e.checkNotifications(t.Context()))
		for _, text := range want {
			if got := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(got, text) || strings.Contains(got, "push.invalid/") {
				t.Errorf("want %q, and no endpoint, in: %s", text, got)
			}
		}
	}
	expect(false, `ok No device is notified yet. Tap "Notify me" at https://bank.example.org/approvals`)
	expect(true, "FAIL No test was sent. No device")

	for _, device := range []string{"phone", "laptop"} {
		if err := site.Subscribe(pushtest.Subscription("mara", "de", device)); err != nil {
			t.Fatal(err)
		}
	}
	expect(false, "ok Devices that are notified: 2.")
	if got := service.Take(); got != nil {
		t.Errorf("unasked, it sent %v", got)
	}
	file := Caddyfile{Storage: "folder", Handlers: []Handler{{Owners: []string{"mara"}, Notify: notify.Config{Push: site}}}}
	if got := file.checkStorage(); got.level != levelWarn {
		t.Errorf("devices need a lasting storage, but: %v", got)
	}
	service.Refuse("laptop", http.StatusForbidden)
	expect(true, "(push.invalid) was accepted", `FAIL A test to the device that "mara" added`, "failed: HTTP 403")
	if got := service.Take(); len(got) != 1 || got[0].Title != "Ein Test von Hibiscus MCP" {
		t.Errorf("it sent %v", got)
	}
}
