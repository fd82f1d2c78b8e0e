package oauth

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	issuer         = "https://bank.example.org"
	resource       = issuer + "/mcp"
	claude         = "https://claude.ai/oauth/mcp-oauth-client-metadata"
	claudeRedirect = "https://claude.ai/api/mcp/auth_callback"
	claudeCode     = "https://claude.ai/oauth/claude-code-client-metadata"
	verifier       = "a-verifier.of_the~least-length-0123456789ab"
)

// rig is a Server whose owner is anna, and whose client for apps is "assistant".
type rig struct {
	*Server
	t       testing.TB
	storage *storagetest.Memory

	mu      sync.Mutex
	records []audit.Record
	ended   []auth.ID
}

func mustParse(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil {
		panic(err)
	}
	return u
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, storage: new(storagetest.Memory)}
	r.restart()
	return r
}

func (r *rig) restart() { r.run(new(Memory), nil) }

func (r *rig) reload(change func(*Config)) { r.run(r.memory, change) }

func (r *rig) run(memory *Memory, change func(*Config)) {
	r.t.Helper()
	config := Config{
		Resource: mustParse(resource), Pages: mustParse(issuer + "/approvals"), Owners: []string{"anna", "ben"},
		Clients: []*policy.Client{{Name: "assistant", Scopes: []policy.Scope{policy.Balance}}, {Name: "reader"}},
		Storage: r.storage, Strangers: new(auth.Strangers), ClientIP: func(*http.Request) string { return "192.0.2.1" },
		Trail: audit.NewTrail(zap.NewNop(), func(record audit.Record) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.records = append(r.records, record)
		}),
		Ended: func(id auth.ID) { r.ended = append(r.ended, id) },
	}
	if change != nil {
		change(&config)
	}
	var err error
	if r.Server, err = New(config, memory); err != nil {
		r.t.Fatal(err)
	}
	r.documents.Transport = roundTrip(func(request *http.Request) (*http.Response, error) {
		r.t.Errorf("fetched %s", request.URL)
		return nil, http.ErrServerClosed
	})
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// answer is what an endpoint said.
type answer struct {
	status int
	header http.Header
	body   map[string]any
	tokenReply
	Error    string
	ClientID string `json:"client_id"`
}

func (r *rig) send(request *http.Request) (a answer) {
	r.t.Helper()
	if !r.Serves(request.URL.Path) {
		return answer{status: http.StatusNotFound}
	}
	w := httptest.NewRecorder()
	r.ServeHTTP(w, request)
	a.status, a.header = w.Code, w.Header()
	if w.Body.Len() > 0 && (json.Unmarshal(w.Body.Bytes(), &a) != nil || json.Unmarshal(w.Body.Bytes(), &a.body) != nil) {
		r.t.Errorf("not JSON: %s", w.Body)
	}
	return a
}

// call sends a foreign Host, which must never matter.
func (r *rig) call(method, path, body string) answer {
	r.t.Helper()
	return r.send(httptest.NewRequest(method, "http://other.example"+path, strings.NewReader(body)))
}

// with sets parameters from pairs of name and value. An empty value takes one out.
func with(values url.Values, changes ...string) string {
	for i := 0; i < len(changes); i += 2 {
		if values.Set(changes[i], changes[i+1]); changes[i+1] == "" {
			values.Del(changes[i])
		}
	}
	return values.Encode()
}

func challengeOf(verifier string) string {
	sum := sha256.Sum256([]byte(verifier))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// query is Claude's authorization request.
func query(changes ...string) string {
	return with(url.Values{
		"response_type": {"code"}, "client_id": {claude}, "redirect_uri": {claudeRedirect}, "state": {"xyz"},
		"code_challenge": {challengeOf(verifier)}, "code_challenge_method": {"S256"}, "resource": {resource},
	}, changes...)
}

func (r *rig) ask(rawQuery string) (*Request, error) {
	r.t.Helper()
	if err := r.Await("anna", "assistant"); err != nil {
		r.t.Fatal(err)
	}
	return r.Authorize(r.t.Context(), "anna", rawQuery)
}

// allow gives the address at which the app gets its code.
func (r *rig) allow(changes ...string) *url.URL {
	r.t.Helper()
	request, err := r.ask(query(changes...))
	if err != nil {
		r.t.Fatal(err)
	}
	back, err := r.Allow(request)
	if err != nil {
		r.t.Fatal(err)
	}
	return mustParse(back)
}

func (r *rig) code(changes ...string) string { return r.allow(changes...).Query().Get("code") }

func (r *rig) redeem(code string, changes ...string) answer {
	return r.call(http.MethodPost, tokenPath, with(url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier},
		"client_id": {claude}, "redirect_uri": {claudeRedirect}, "resource": {resource},
	}, changes...))
}

func (r *rig) connect() answer {
	r.t.Helper()
	return r.want(r.redeem(r.code()), http.StatusOK, "")
}

func (r *rig) renew(token string, changes ...string) answer {
	return r.call(http.MethodPost, tokenPath, with(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}, "client_id": {claude}}, changes...))
}

func (r *rig) cancel(token string, changes ...string) answer {
	return r.call(http.MethodPost, revokePath, with(url.Values{"token": {token}, "client_id": {claude}}, changes...))
}

// works asks as a call to /mcp does.
func (r *rig) works(accessToken string) bool {
	id, _, _ := r.Identify(r.t.Context(), accessToken)
	return r.Find(r.t.Context(), id) != nil
}

func (r *rig) want(a answer, status int, code string) answer {
	r.t.Helper()
	if a.status != status || a.Error != code {
		r.t.Fatalf("got %d %v, want %d %q", a.status, a.body, status, code)
	}
	return a
}

func (r *rig) outcomes() (outcomes string) {
	for _, record := range r.records {
		outcomes += strings.TrimSuffix(record.Outcome+":"+record.Cause, ":") + " "
	}
	return strings.TrimSpace(outcomes)
}
