package caddymodule

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// habits are things that real clients do, each with the right answer.
var habits = map[string]func(*testing.T, *site){
	"a public Host over loopback": func(_ *testing.T, s *site) {
		s.With("Host", "bank.example.com").Open().Call("get_balance", nil).Expect("count=3")
	},
	"a slash at the end": func(_ *testing.T, s *site) { s.at("/mcp/").Open().Call("get_balance", nil).Expect("count=3") },
	"OAuth discovery, and other paths": func(t *testing.T, s *site) {
		for _, path := range []string{"/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp", "/", "/mcpx", "/mcp/x", "/approve"} {
			expectStatus(t, path, s.at(path).Do(http.MethodGet, ""), http.StatusNotFound)
		}
	},
	"no bearer, or a wrong one": func(t *testing.T, s *site) {
		for _, c := range []mcptest.Client{s.As(""), s.As("wrong"), s.With("Authorization", "Basic "+testGateway)} {
			reply := c.Initialize()
			if reply.Status != http.StatusUnauthorized || reply.Header.Get("WWW-Authenticate") != "Bearer" ||
				!json.Valid([]byte(reply.Body)) || !strings.Contains(reply.Body, "Authorization: Bearer") {
				t.Errorf("%+v", reply)
			}
		}
	},
	"letter case and spaces in the bearer's header": func(_ *testing.T, s *site) {
		s.With("Authorization", "bearer   "+testGateway+"  ").Open().Call("get_balance", nil).Expect("count=3")
	},
	"Accept without the event stream": func(t *testing.T, s *site) {
		for i, accept := range [][]string{{"application/json"}, {"*/*"}, nil, {"application/json, text/event-stream;q=0"}} {
			reply := s.With("Accept", accept...).Open().Request("tools/call",
				mcptest.Args{"name": "create_transfer", "arguments": mcptest.Bill("amount", 100+i), "_meta": mcptest.Args{"progressToken": 1}})
			if reply.Header.Get("Content-Type") != "application/json" || reply.Decode(new(any)) != nil {
				t.Errorf("Accept %q: %+v", accept, reply)
			}
		}
	},
	"a batch, a BOM and no Content-Type": func(t *testing.T, s *site) {
		reply := s.With("Accept").With("Content-Type").Open().Do(http.MethodPost,
			"\ufeff"+`[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":2,"method":"ping"}]`+"\r\n")
		var answers []any
		if err := json.Unmarshal([]byte(reply.Body), &answers); err != nil || len(answers) != 2 {
			t.Errorf("%+v", reply)
		}
	},
	"too much, or no JSON": func(t *testing.T, s *site) {
		session := s.Open()
		expectStatus(t, "body", session.Do(http.MethodPost, `"`+strings.Repeat("x", 1<<20-1)+`"`), http.StatusRequestEntityTooLarge)
		expectStatus(t, "batch", session.Do(http.MethodPost, "["+strings.Repeat("{},", 100)+"{}]"), http.StatusRequestEntityTooLarge)
		for _, body := range []string{"", "{", "[]", "null"} {
			expectStatus(t, "body "+body, session.Do(http.MethodPost, body), http.StatusBadRequest)
		}
	},
	"GET before initialize": func(t *testing.T, s *site) {
		if reply := s.Do(http.MethodGet, ""); reply.Status != http.StatusMethodNotAllowed || reply.Header.Get("Allow") != "POST" {
			t.Errorf("%+v", reply)
		}
	},
	"a session from before a restart": func(t *testing.T, s *site) {
		stale := s.Client
		stale.Session = start(t, s.sim, "").Open().Session
		expectStatus(t, "ping", stale.Request("ping", mcptest.Args{}), http.StatusNotFound)
	},
	"sessions that are never closed": func(t *testing.T, s *site) {
		brief := start(t, s.sim, withOptions(t, "session_timeout 1s"))
		forgotten := brief.Open()
		forgotten.Do(http.MethodGet, "") // the stream ends with its session
		expectStatus(t, "expired", forgotten.Request("ping", mcptest.Args{}), http.StatusNotFound)
		brief.Open().Call("get_balance", nil).Expect("count=3")
	},
	"giving up on a sync that never ends": func(t *testing.T, _ *site) {
		sim := newSimulator(t, simulator.Options{NoTransactions: true})
		sim.SetBank(simulator.BankPushWaiting)
		start(t, sim, withOptions(t, "sync_timeout 2s")).Open().Call("create_transfer", mcptest.Bill()).
			Expect("stored=true", "sync_status=unknown", "warning~approval in the bank's app")
	},
	"encode in front": func(t *testing.T, _ *site) {
		sim := newSimulator(t, simulator.Options{NoTransactions: true})
		session := start(t, sim, example(t, "\trespond /healthz", "encode gzip\nrespond /healthz")).Open()
		release := sim.HoldSync()
		call, _ := json.Marshal(mcptest.Args{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
			"params": mcptest.Args{"name": "create_transfer", "arguments": mcptest.Bill(), "_meta": mcptest.Args{"progressToken": 1}}})
		resp, err := session.Start(http.MethodPost, string(call)) // Go asks for gzip by itself
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		var last string
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); last += lines.Text() {
			if strings.Contains(lines.Text(), "notifications/progress") {
				release() // the sync completes only if progress comes while it is held
			}
		}
		if !strings.Contains(last, `"sync_status":"completed"`) || resp.Header.Get("X-Accel-Buffering") != "no" {
			t.Errorf("%v\n%s", resp.Header, last)
		}
	},
	"the same transfer again": func(_ *testing.T, s *site) {
		session := s.Open()
		id := session.Call("create_transfer", mcptest.Bill("amount", 200)).Expect("stored=true").Get("id")
		session.Call("create_transfer", mcptest.Bill("amount", 200)).Expect("duplicate_of.id=" + id)
		s.Open().Call("create_transfer", mcptest.Bill("amount", "200,00", "purpose", "Kino")).Expect("duplicate_of.id=" + id)
		session.Call("create_transfer", mcptest.Bill("amount", 200, "repeat_of", id)).Expect("stored=true")
		session.Call("create_transfer", mcptest.Bill("amount", 200, "repeat_of", id)).Expect("reason=duplicate")
	},
	"numbers and booleans as strings": func(_ *testing.T, s *site) {
		session := s.Open()
		session.Call("create_transfer", mcptest.Bill("amount", "12.50", "instant", "true")).Expect("transfer.amount=12.50", "transfer.instant=true")
		session.Call("create_transfer", mcptest.Bill("amount", "13,50", "instant", "false")).Expect("transfer.amount=13.50", "transfer.instant=false")
		for _, ambiguous := range []string{"1.234", "1,234"} {
			session.Call("create_transfer", mcptest.Bill("amount", ambiguous)).ExpectError("amount", "ambiguous")
		}
	},
	"an id as a number": func(_ *testing.T, s *site) {
		s.Open().Call("get_balance", mcptest.Args{"account_id": 1}).Expect("count=1", "accounts.0.id=1")
	},
	"null or empty for what is optional": func(_ *testing.T, s *site) {
		session := s.Open()
		session.Call("get_balance", mcptest.Args{"account_id": nil, "iban": ""}).Expect("count=3")
		session.Call("create_transfer", mcptest.Bill("amount", 300, "recipient_bic", "", "execution_date", nil, "instant", "", "repeat_of", nil)).Expect("order_status=sent")
	},
	"keys that the schema does not name": func(_ *testing.T, s *site) {
		session := s.Open()
		session.Call("get_balance", mcptest.Args{"toolCallId": "1", "anything": 1}).Expect("count=3", `ignored="anything": unknown argument; use only account_id, iban, on`)
		session.Call("get_balance", mcptest.Args{"toolCallId": "1"}).Expect("ignored=" + mcptest.Absent)
		session.Call("create_transfer", mcptest.Bill("amount", 400, "date", "2099-01-01")).ExpectError("date", "unknown argument")
		session.Call("create_transfer", mcptest.Bill("amount", 400, "toolCallId", "1")).Expect("stored=true")
	},
	"only plain schemas, and asking before unclassified tools": func(t *testing.T, s *site) {
		var list struct {
			Tools []struct {
				Name, Title string
				InputSchema json.RawMessage
				Annotations map[string]any
			}
		}
		if err := s.Open().Request("tools/list", mcptest.Args{}).Decode(&list); err != nil || len(list.Tools) != 11 {
			t.Fatal(len(list.Tools), err)
		}
		hints := map[string]string{"create_transfer": "false true false true", "create_transfers": "false true false true", "synchronize": "false true false true", "pending_transfers": "false true false true"}
		for _, tool := range list.Tools {
			if regexp.MustCompile(`"type":\[|"(anyOf|oneOf|allOf|\$ref)"`).Match(tool.InputSchema) {
				t.Errorf("%s: %s", tool.Name, tool.InputSchema)
			}
			a, want := tool.Annotations, hints[tool.Name]
			if want == "" {
				want = "true false true false"
			}
			if got := fmt.Sprint(a["readOnlyHint"], a["destructiveHint"], a["idempotentHint"], a["openWorldHint"]); got != want || tool.Title == "" {
				t.Errorf("%s %q has the hints %s, want %s", tool.Name, tool.Title, got, want)
			}
		}
	},
	"showing only content, or only structuredContent": func(t *testing.T, s *site) {
		session := s.Open()
		for _, tool := range strings.Fields(session.Tools()) {
			result := session.Call(tool, map[string]mcptest.Args{"check_transfers": {"transfers": []any{mcptest.Bill()}}}[tool])
			var inText map[string]any
			if err := json.Unmarshal([]byte(result.Text), &inText); err != nil || !reflect.DeepEqual(inText, result.Object) {
				t.Errorf("%s: %s and %v differ", tool, result.Text, result.Object)
			}
		}
	},
	"cutting long results": func(t *testing.T, s *site) {
		for i := range 200 {
			s.sim.AddOrder(simulator.Order{Name: strings.Repeat("N", 70), IBAN: simulator.IBAN(i), Cents: 1, Purpose: strings.Repeat("Zweck ", 23), Due: time.Now().AddDate(1, 0, 0)})
		}
		for tool, more := range map[string]string{"list_transactions": "next_cursor", "pending_transfers": "next_offset"} {
			const bytesPerToken = 2 // a low guess
			if page := s.Open().Call(tool, nil); len(page.Text)/bytesPerToken > 20_000 || page.Get(more) == mcptest.Absent {
				t.Errorf("%s: %d bytes, %s=%s", tool, len(page.Text), more, page.Get(more))
			}
		}
	},
	"no elicitation": func(t *testing.T, s *site) {
		reply := s.Open().Request("tools/call", mcptest.Args{"name": "create_transfer", "arguments": mcptest.Bill("amount", 500)})
		if strings.Contains(reply.Body, `"method"`) || !strings.Contains(reply.Body, `"stored":true`) {
			t.Errorf("the server asked the client something: %s", reply.Body)
		}
	},
	"protocol 2026-07-28": func(t *testing.T, s *site) {
		modern := s.Client
		modern.Stateless = true
		id := modern.Call("create_transfer", mcptest.Bill("amount", 600)).Expect("sync_status=completed").Get("id")
		modern.Call("create_transfer", mcptest.Bill("amount", 600)).Expect("duplicate_of.id=" + id)
		expectStatus(t, "a wrong bearer", modern.As("wrong").Request("tools/list", mcptest.Args{}), http.StatusUnauthorized)
		listen := modern.Request("subscriptions/listen", mcptest.Args{"notifications": mcptest.Args{"toolsListChanged": true}})
		expectStatus(t, "listen, which ends at once", listen, http.StatusOK)
	},
}

func TestHabitsOfRealClients(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{}), "")
	for name, habit := range habits {
		t.Run(name, func(t *testing.T) {
			s.T = t
			habit(t, s)
		})
	}
}
