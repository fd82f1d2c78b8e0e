package transfer_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// recorded is a Hibiscus whose page is one before the POST, and another from then on.
type recorded struct {
	transfer.Hibiscus
	now, after *hibiscus.Page
}

func (r *recorded) Status(context.Context) (*hibiscus.Page, error) { return r.now, nil }

func (r *recorded) StartSync(context.Context) (*hibiscus.Page, error) {
	r.now = r.after
	return r.now, nil
}

func TestRecordedSyncs(t *testing.T) {
	folder := os.Getenv("HIBISCUS_RECORDINGS")
	if folder == "" {
		t.Skip("HIBISCUS_RECORDINGS names no folder of a real server's replies")
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join("..", "..", folder)
	}
	const (
		noCause   = "may send it. This does not mean that it is unpaid"
		optionOff = "sync option for transfers is off"
	)
	// The order is left unsent, to hear which cause each page gives for that.
	wants := map[string]struct {
		verdict string
		text    []string
	}{
		"bank-ok":                         {"completed true", []string{optionOff}},
		"bank-option-off":                 {"completed true", []string{optionOff}},
		"bank-push-approved":              {"completed true", []string{noCause}},
		"nothing-to-do":                   {"completed true", []string{optionOff}},
		"bank-drop":                       {"failed true", []string{"The line dropped", "check the account"}},
		"bank-instant-unsupported":        {"failed true", []string{"no instant payment"}},
		"bank-push-deleted-while-waiting": {"failed true", []string{"the bank may have the order", "check the account"}},
		"bank-push-denied":                {"failed true", []string{`"9941 Freigabe abgelehnt."`}},
		"bank-refused":                    {"failed true", []string{"The bank is unreachable"}},
		"bank-reject":                     {"failed true", []string{`"9210 Auftrag abgelehnt - Deckung fehlt."`}},
		"bank-wrongpin":                   {"failed true", []string{"the PIN is wrong"}},
		"no-passport":                     {"failed true", []string{"A PIN or TAN is missing"}},
		"two-accounts":                    {"failed true", []string{"The bank is unreachable", "scheduler has stopped"}},
		"bank-push-waiting":               {"unknown true", []string{"had not ended", "approval in the bank's app"}},
		"bank-refused-post":               {"unknown true", []string{"had not ended", noCause}},
		"running":                         {"unknown true", []string{"had not ended", noCause}},
		"second-post":                     {"unknown null", []string{"Another sync", noCause}},
		"bank-two-accounts-ring-overflow": {"unknown null", []string{"rows were lost"}},
	}
	files, err := filepath.Glob(filepath.Join(folder, "sync-*.html"))
	if err != nil || len(files) != len(wants) {
		t.Fatalf("found %d recorded syncs, want %d (%v)", len(files), len(wants), err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "sync-"), ".html")
		body := readFile(t, file)
		earlier, marked := beforeMark(body)
		if !marked {
			earlier = readFile(t, filepath.Join(folder, "page-idle.html"))
		}
		before, after := served(t, earlier), served(t, body)
		before.Running = false
		atCounter(t, name, func(c *counter) {
			var result transfer.Result
			c.call(func(caller transfer.Caller) {
				caller.Hibiscus, caller.SyncTimeout = &recorded{caller.Hibiscus, before, after}, time.Second
				result = c.process.service.Pay(c.ctx, caller, one(invoice(to("DE02500105170137075030"))))[0]
			})
			equal(c.t, "verdict", verdict(result.Report), wants[name].verdict)
			says(c.t, result.SyncDetail+" "+result.Warning.English, wants[name].text...)
		})
	}
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// beforeMark cuts the rows above the newest MARK row, which was logged just before the sync.
func beforeMark(page []byte) (earlier []byte, marked bool) {
	mark := bytes.Index(page, []byte("<pre>MARK "))
	if mark < 0 {
		return nil, false
	}
	log := bytes.Index(page, []byte("<h2>System-Log</h2>"))
	firstCell := log + bytes.Index(page[log:], []byte("<td"))
	rowOf := func(place int) int { return bytes.LastIndex(page[:place], []byte("<tr")) }
	return append(bytes.Clone(page[:rowOf(firstCell)]), page[rowOf(mark):]...), true
}

// served gives a page as the real client reads it from loopback.
func served(t *testing.T, body []byte) *hibiscus.Page {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		_, _ = w.Write(body)
	}))
	defer server.Close()
	page, err := clientOf(t, server.URL).Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return page
}
