package tan

import (
	"context"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

const secret = "sixteen letters!"

type rig struct {
	*Handler
	t        *testing.T
	stop     context.CancelFunc
	outcomes chan string
	flooded  bool
}

func run(t *testing.T, name string, test func(t *testing.T, g *rig)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, newRig(t, new(Requests))) })
	})
}

func newRig(t *testing.T, requests *Requests) *rig {
	ctx, stop := context.WithCancel(t.Context())
	g := &rig{t: t, stop: stop, outcomes: make(chan string, 100)}
	trail := audit.NewTrail(zap.NewNop(), func(r audit.Record) { g.outcomes <- r.Outcome })
	var err error
	if g.Handler, err = NewHandler(ctx, requests, secret, trail, func(*http.Request) bool { return !g.flooded }); err != nil {
		t.Fatal(err)
	}
	return g
}

func call(values ...string) string {
	body := "<methodCall><methodName>hibiscus.getTan</methodName><params>"
	for _, value := range values {
		body += "<param><value>" + html.EscapeString(value) + "</value></param>"
	}
	return body + "</params></methodCall>"
}

// post gives the status and body of the reply, once it has come.
func (g *rig) post(ctx context.Context, password, body string) <-chan string {
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, Path, strings.NewReader(body))
	r.SetBasicAuth("anyone", password)
	reply := make(chan string, 1)
	go func() {
		w := httptest.NewRecorder()
		g.ServeHTTP(w, r)
		reply <- fmt.Sprint(w.Code, " ", w.Body)
	}()
	synctest.Wait()
	return reply
}

func (g *rig) ask(body string) (Request, <-chan string) {
	g.t.Helper()
	reply := g.post(context.Background(), secret, body)
	waiting := g.requests.Waiting()
	if len(reply) > 0 {
		g.t.Fatalf("answered at once: %s", <-reply)
	}
	return waiting[len(waiting)-1], reply
}

func (g *rig) want(reply <-chan string, words string, after time.Duration, outcomes ...string) {
	g.t.Helper()
	start := time.Now()
	if got := <-reply; !strings.Contains(got, words) || time.Since(start) != after {
		g.t.Errorf("after %s: %s; want %q after %s", time.Since(start), got, words, after)
	}
	var got []string
	for len(g.outcomes) > 0 {
		got = append(got, <-g.outcomes)
	}
	if outcomes != nil && !slices.Equal(got, outcomes) {
		g.t.Errorf("audited %q, want %q", got, outcomes)
	}
}

func TestHowARequestEnds(t *testing.T) {
	run(t, "the answer goes on at once, and once", func(t *testing.T, g *rig) {
		first, reply := g.ask(call("TAN?", "1", "NORMAL", ""))
		g.requests.Answer(first.ID, "123456", "anna")
		g.want(reply, "<string>123456</string>", 0, "required", "answered")
		if g.ask(call("Next TAN?")); g.requests.Answer(first.ID, "123456", "anna") || len(g.requests.Waiting()) != 1 {
			t.Error("a second click answered the next request")
		}
	})
	run(t, "no TAN for five minutes is a fault", func(_ *testing.T, g *rig) {
		_, reply := g.ask(call("TAN?", "1", "NORMAL", ""))
		g.want(reply, "<fault>", 5*time.Minute, "required", "expired")
	})
	run(t, "an app approval goes on after 120 s", func(_ *testing.T, g *rig) {
		_, reply := g.ask(call("Approve", "1", "DECOUPLED", ""))
		g.want(reply, "<string></string></value></param>", 120*time.Second, "required", "expired")
	})
	run(t, "the owner cancels", func(_ *testing.T, g *rig) {
		r, reply := g.ask(call("TAN?"))
		g.requests.Cancel(r.ID, "anna")
		g.want(reply, "<fault>", 0, "required", "cancelled")
	})
	run(t, "Hibiscus hangs up", func(t *testing.T, g *rig) {
		ctx, hangUp := context.WithCancel(t.Context())
		reply := g.post(ctx, secret, call("TAN?"))
		hangUp()
		if g.want(reply, "<fault>", 0, "required", "abandoned"); len(g.requests.Waiting()) != 0 {
			t.Error("the request still shows")
		}
	})
	run(t, "a reload keeps it, and an exit does not wait for it", func(t *testing.T, g *rig) {
		_, reply := g.ask(call("TAN?"))
		next := newRig(t, g.requests)
		g.stop()
		if synctest.Wait(); len(reply) != 0 {
			t.Fatal("the reload ended it")
		}
		next.stop()
		g.want(reply, "<fault>", 0, "required", "abandoned")
	})
}

func TestRefusals(t *testing.T) {
	run(t, "a flood fills no log, and does not keep Hibiscus out", func(t *testing.T, g *rig) {
		g.flooded = true
		if reply := <-g.post(t.Context(), "a guess", call("TAN?")); !strings.HasPrefix(reply, "429") || len(g.outcomes) > 0 {
			t.Errorf("%d audit entries, and the reply %s", len(g.outcomes), reply)
		}
		g.ask(call("TAN?"))
	})
	run(t, "nothing reaches the owner", func(t *testing.T, g *rig) {
		for _, password := range []string{"", secret + "x", secret[:15]} {
			g.want(g.post(t.Context(), password, call("TAN?")), "401", 0, "wrong_secret")
		}
		for body, words := range map[string]string{
			"": "not an XML-RPC call", call(): "with a text", strings.Replace(call("x"), "getTan", "other", 1): "hibiscus.getTan",
			call(strings.Repeat("x", maxText+1)): "8 KiB", call("x", "1", "PHOTOTAN", strings.Repeat("x", maxBody)): "256 KiB",
		} {
			g.want(g.post(t.Context(), secret, body), words, 0, "invalid")
		}
		for range maxWaiting {
			g.ask(call("TAN?"))
		}
		g.want(g.post(t.Context(), secret, call("TAN?")), "4 TAN requests", 0)
	})
	if _, err := NewHandler(t.Context(), new(Requests), "hunter2", nil, nil); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a short secret: %v", err)
	}
}

func TestWhatTheOwnerGets(t *testing.T) {
	uri := func(kind, data string) string {
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(data))
	}
	const png = "\x89PNG\r\n\x1a\nrest"
	for body, want := range map[string]Request{
		call("<b>Scan</b>", "1", "PHOTOTAN", uri("text/html", png)):                 {Text: "<b>Scan</b>", Kind: Photo, Image: uri("image/png", png)},
		call("CHLGUC 0004AAAACHLGTEXT0004Scan", "", "QRTAN", uri("image/png", png)): {Text: "Scan", Kind: QR, Image: uri("image/png", png)},
		call("Scan", "1", "QRTAN", uri("image/png", "<svg onload='x'/>")):           {Text: "Scan", Kind: QR},
		call("Scan", "1", "QRTAN", "https://example.org/a.png"):                     {Text: "Scan", Kind: QR},
		call("Hold", "1", "CHIPTAN", "0248A0120452019980812345678"):                 {Text: "Hold", Kind: Flicker},
		strings.Replace(call("x"), ">x<", "> <string>Typed</string> <", 1):          {Text: "Typed"},
	} {
		run(t, want.Text, func(t *testing.T, g *rig) {
			if got, _ := g.ask(body); got.Text != want.Text || got.Kind != want.Kind || got.Image != want.Image {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestRecordedCalls(t *testing.T) {
	folder := os.Getenv("HIBISCUS_MORE_RECORDINGS")
	if folder == "" {
		t.Skip("HIBISCUS_MORE_RECORDINGS is not set")
	}
	for name, want := range map[string]Request{
		"tan-handler-request.txt":           {Kind: Normal, Text: "smsTAN\nTAN\n\nBitte Überweisung an Bill 3 freigeben"},
		"tan-handler-request-decoupled.txt": {Kind: Decoupled, Text: "pushTAN 2.0\nFreigabe\n\nBitte Überweisung an D4 freigeben"},
	} {
		run(t, name, func(t *testing.T, g *rig) {
			recorded, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				t.Fatal(err)
			}
			_, body, _ := strings.Cut(strings.ReplaceAll(string(recorded), "\r", ""), "\n\n")
			if got, _ := g.ask(body); got.Kind != want.Kind || got.Text != want.Text || got.Image != "" {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
