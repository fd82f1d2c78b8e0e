package mcpcore

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
)

func request(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":41,"method":%q,"params":%s}`, method, params)
}

func inVersion(version, more string) string {
	return fmt.Sprintf(`{"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{}}%s}`, version, more)
}

func TestEachMessageGetsTheAnswerOfTheSpecification(t *testing.T) {
	r := newRigWithoutHibiscus(t, everything())
	none := r.With("Accept", "application/json")
	session, stale := none.Open(), none
	stale.Session = "gone"
	modern := func(c mcptest.Client, method string) mcptest.Client {
		return c.With(versionHeader, statelessVersion).With("Mcp-Method", method)
	}
	ping, list := request("ping", "{}"), request("tools/list", inVersion(statelessVersion, ""))
	for name, c := range map[string]struct {
		from mcptest.Client
		body string
		// want is the status, the id and the error's code.
		want string
	}{
		"a version twice on one line":   {session.With(versionHeader, "2025-11-25, 2025-11-25"), ping, "200 41 0"},
		"every header twice":            {session.With(sessionHeader, session.Session, session.Session).With("Authorization", "Bearer "+testGateway, "Bearer "+testGateway), ping, "200 41 0"},
		"stateless headers twice":       {none.With(versionHeader, statelessVersion, statelessVersion).With("Mcp-Method", "tools/list,tools/list"), list, "200 41 0"},
		"two versions":                  {session.With(versionHeader, "2025-11-25, 2025-06-18"), ping, "400 41 -32022"},
		"a list for an empty map":       {session, request("tools/list", "[]"), "200 41 0"},
		"a method that we lack":         {session, request("tasks/list", "{}"), "200 41 -32601"},
		"one that only the SDK knows":   {session, request("completion/complete", "{}"), "200 41 -32601"},
		"a notification with an id":     {session, request("notifications/initialized", "{}"), "200 41 -32601"},
		"the same without a session":    {modern(none, "tasks/list"), request("tasks/list", inVersion(statelessVersion, "")), "404 41 -32601"},
		"stateless initialize":          {modern(none, "initialize"), request("initialize", inVersion(statelessVersion, "")), "404 41 -32601"},
		"broken JSON":                   {session, `{"jsonrpc":`, "400  -32700"},
		"a broken batch":                {session, `[{}`, "400  -32700"},
		"no body":                       {session, "", "400  -32700"},
		"no JSON-RPC":                   {session, `{"id":41,"hello":1}`, "400 41 -32600"},
		"JSON-RPC 1":                    {session, `{"jsonrpc":"1.0","id":"a","method":"ping"}`, `400 "a" -32600`},
		"a number":                      {session, `7`, "400  -32600"},
		"an empty batch":                {session, `[]`, "400  -32600"},
		"a batch in a later version":    {session.With(versionHeader, "2025-11-25"), "[" + ping + "]", "400  -32600"},
		"a request without an id":       {session, `{"jsonrpc":"2.0","id":null,"method":"tools/call","params":{"name":"get_balance"}}`, "400  -32600"},
		"an id that is no whole number": {session, `{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, "400  -32600"},
		"a large id":                    {session, `{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`, "200 9007199254740993 0"},
		"a call without params":         {session, `{"jsonrpc":"2.0","id":41,"method":"tools/call"}`, "400 41 -32600"},
		"an unknown tool":               {session, request("tools/call", `{"name":"x"}`), "200 41 -32602"},
		"an unknown cursor":             {session, request("tools/list", `{"cursor":"x"}`), "200 41 -32602"},
		"an overlong parameter":         {session, request("logging/setLevel", `{"level":"`+strings.Repeat("x", 5000)+`"}`), "400 41 -32602"},
		"an unknown notification":       {session, `{"jsonrpc":"2.0","method":"notifications/x"}`, "202  0"},
		"a response":                    {session, `{"jsonrpc":"2.0","id":41,"result":{}}`, "202  0"},
		"no session":                    {none, request("tools/list", "{}"), "400 41 -32000"},
		"a session that is gone":        {stale, ping, "404 41 -32000"},
		"stateless, whatever session":   {modern(stale, "tools/list"), list, "200 41 0"},
		"a new body, an old header":     {none.With(versionHeader, "2025-11-25"), list, "400 41 -32020"},
		"a new body, no header":         {none, list, "400 41 -32020"},
		"another method in the header":  {modern(none, "ping"), list, "400 41 -32020"},
		"a new header, no _meta":        {modern(none, "tools/list"), request("tools/list", "{}"), "400 41 -32602"},
		"no capabilities":               {modern(none, "tools/list"), strings.Replace(list, "clientCapabilities", "other", 1), "400 41 -32602"},
		"an unknown resource":           {modern(none, "resources/read").With("Mcp-Name", "ui://x"), request("resources/read", inVersion(statelessVersion, `,"uri":"ui://x"`)), "400 41 -32602"},
		"a version of the past":         {none.With(versionHeader, "1900-01-01"), request("tools/list", inVersion("1900-01-01", "")), "400 41 -32022"},
		"a version of the future":       {none.With(versionHeader, "2999-01-01"), request("tools/list", inVersion("2999-01-01", "")), "400 41 -32022"},
	} {
		reply := c.from.Do(http.MethodPost, c.body)
		var answer struct {
			ID    json.RawMessage
			Error struct {
				Code int
				Data struct{ Supported []string }
			}
		}
		if err := json.Unmarshal([]byte(reply.Body), &answer); err != nil && reply.Body != "" {
			t.Errorf("%s: %v", name, err)
		}
		if got := fmt.Sprintf("%d %s %d", reply.Status, answer.ID, answer.Error.Code); got != c.want {
			t.Errorf("%s: got %s, want %s: %.200s", name, got, c.want, reply.Body)
		}
		if supported := fmt.Sprint(answer.Error.Data.Supported); answer.Error.Code == -32022 && !strings.Contains(supported, "2026-07-28 2025-11-25") {
			t.Errorf("%s: supported are %s", name, supported)
		}
	}
	if body := session.Do(http.MethodPost, request("tasks/list", "{}")).Body; !strings.Contains(body, "tasks/list") {
		t.Errorf("the method that we lack is not named: %s", body)
	}
	batch := session.Do(http.MethodPost, `[{"jsonrpc":"2.0","id":1,"method":"tasks/list"},{"jsonrpc":"2.0","method":"notifications/x"},`+ping+"]").Body
	if !json.Valid([]byte(batch)) || !strings.Contains(batch, `"id":1,"error":{"code":-32601`) || !strings.Contains(batch, `"id":41,"result"`) {
		t.Errorf("a batch with a method that we lack: %s", batch)
	}
}

func FuzzNoBodyBreaksTheEndpoint(f *testing.F) {
	for _, seed := range []string{request("ping", "[]"), "[" + request("tools/call", `{"name":"synchronize","_meta":{"progressToken":1}}`) + ",7]", request("initialize", "null")} {
		f.Add(seed)
	}
	r := newRigWithoutHibiscus(f, everything())
	session := r.With("Accept", "application/json").Open()
	f.Fuzz(func(t *testing.T, body string) {
		session.T = t
		if reply := session.Do(http.MethodPost, body); reply.Status >= 500 || reply.Status != http.StatusAccepted && !json.Valid([]byte(reply.Body)) {
			t.Errorf("HTTP %d: %s", reply.Status, reply.Body)
		}
	})
}
