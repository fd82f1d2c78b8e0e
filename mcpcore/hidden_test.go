package mcpcore

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestAFaultOfHibiscusNamesNoHiddenAccount(t *testing.T) {
	const fault = `<methodResponse><fault><value><struct><member><name>faultCode</name><value><i4>0</i4></value></member>` +
		`<member><name>faultString</name><value>Konto %s (%s) ist gesperrt</value></member></struct></value></fault></methodResponse>`
	grouped := sepa.IBAN(simulator.SavingsIBAN).Grouped()
	sim := simulator.New(simulator.Options{NoTransactions: true})
	t.Cleanup(sim.Close)
	var listsAccounts atomic.Bool
	faulty := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		if r.URL.Path != "/xmlrpc/" || listsAccounts.Load() && strings.Contains(string(body), simulator.FindAccounts) {
			sim.ServeHTTP(w, r)
			return
		}
		fmt.Fprintf(w, fault, simulator.SavingsIBAN, grouped)
	}))
	t.Cleanup(faulty.Close)
	config := everything()
	config.Upstream, config.Clients = faulty.URL, []policy.Client{named("anna", policy.AllScopes...)}
	config.Clients[0].AccountIDs = []hibiscus.ID{1}
	r := newRigWithoutHibiscus(t, config)
	anna := r.As("anna-token").Open()

	r.Open().Call("get_balance", nil).ExpectError(simulator.SavingsIBAN)
	for _, lists := range []bool{false, true} {
		listsAccounts.Store(lists)
		quoted := 0
		for tool, args := range aCallOf {
			text := anna.Call(tool, args).Text
			if quoted += strings.Count(text, "Konto … (…) ist gesperrt"); strings.Contains(text, simulator.SavingsIBAN) || strings.Contains(text, grouped) {
				t.Errorf("%s, accounts listed %t: %s", tool, lists, text)
			}
		}
		if quoted < 5 {
			t.Errorf("accounts listed %t: only %d answers quote the fault", lists, quoted)
		}
	}
}

func TestOnlyTheStringsOfAnAnswerChange(t *testing.T) {
	got := mapStrings([]byte(`{"a":["x\n\"&x",1.50,{"b":"x"}],"c":"\u00e4","d":null}`), strings.NewReplacer("x", "y").Replace)
	if want := `{"a":["y\n\"&y",1.50,{"b":"y"}],"c":"\u00e4","d":null}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
