// Package doctor checks a set-up without changing anything, and says how to cure each fault.
package doctor

import (
	"context"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

// patience is how long one check waits for an answer.
const patience = 5 * time.Second

// exam is one handler's run of the checks, and what the earlier ones found out for the later.
type exam struct {
	Handler
	names names
	// caddyfile is its path, or "" if the variables say everything.
	caddyfile string
	upstream  *url.URL
	client    *hibiscus.Client

	// blocker, once set, is why the remaining checks are skipped.
	blocker string
	peer    peer
	page    *hibiscus.Page // as last read; nil if that failed with pageErr
	pageErr error
	// signInErr is what Hibiscus answered to the password.
	signInErr error
	hasREST   bool
	answers
}

type check struct {
	name string
	run  func(*exam, context.Context) finding
}

// caddyfileChecks come first, where there is one.
var caddyfileChecks = []check{
	{"owner's pages", (*exam).checkPages},
	{"oauth", (*exam).checkOAuth},
}

// checks run in this order, after the settings have been read.
var checks = []check{
	{"gateway", (*exam).checkGateway},
	{"listening", (*exam).checkListening},
	{"scopes", (*exam).checkScopes},
	{"duplicates", (*exam).checkDuplicates},
	{"reachability", (*exam).checkReachability},
	{"certificate", (*exam).checkCertificate},
	{"password", (*exam).checkPassword},
	{"status page", (*exam).checkPage},
	{"scheduler", (*exam).checkScheduler},
	{"sync", (*exam).checkSync},
	{"konto", (*exam).checkAccountService},
	{"sepaueberweisung", (*exam).checkOrders},
	{"batches", (*exam).checkBatches},
	{"umsatz", (*exam).checkTransactions},
	{"address", (*exam).checkAddresses},
	{"accounts", (*exam).checkAccounts},
	{"overdue orders", (*exam).checkOverdue},
	{"rows", (*exam).checkRows},
	{"version", (*exam).checkVersion},
}

// Run checks the set-up that the HIBISCUS_* variables and their Caddyfile
// describe, and prints a line for each check. It is healthy if none failed.
// The output holds no secret and no bank data.
func Run(ctx context.Context, getenv func(string) string, load Loader, out io.Writer) (healthy bool) {
	r := report{out: out, counts: map[level]int{}}
	s, err := settings.Read(getenv)
	handlers := []Handler{fromVariables(s)}
	var file *Caddyfile
	if err == nil && s.Caddyfile != "" {
		if file, err = load.File(s.Caddyfile); err == nil {
			handlers = file.Handlers
		}
	}
	var exams []*exam
	for i := 0; err == nil && i < len(handlers); i++ {
		e := &exam{Handler: handlers[i], caddyfile: s.Caddyfile}
		if e.Password == "" && (len(handlers) == 1 || e.Upstream == s.UpstreamURL) {
			e.Password = s.Password // passthrough: given for this run
		}
		e.names = namesOf(e.Handler, s)
		if err = e.connect(); err == nil {
			defer e.client.Close()
			exams = append(exams, e)
		}
	}

	switch {
	case err != nil:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			r.print("settings", fail("%s.", line))
		}
		exams = []*exam{{blocker: "needs valid settings"}}
	case file == nil:
		r.print("settings", ok("The variables are valid."))
	default:
		r.print("settings", file.describe(s.Caddyfile))
		r.print("secrets", file.checkSecrets())
		r.print("storage", file.checkStorage())
	}
	for i, e := range exams {
		if len(exams) > 1 {
			r.print("handler", ok("Number %d of %d, for the Hibiscus at %s.", i+1, len(exams), e.upstream.Host))
		}
		if e.caddyfile != "" {
			e.run(ctx, caddyfileChecks, r)
		}
		e.run(ctx, checks, r)
	}
	return r.conclude()
}

func (e *exam) run(ctx context.Context, checks []check, r report) {
	for _, check := range checks {
		if e.blocker != "" {
			r.print(check.name, skip("Not checked: %s.", e.blocker))
			continue
		}
		found := check.run(e, ctx)
		if ctx.Err() != nil {
			found = e.block("doctor was interrupted", fail("Interrupted. Run doctor again."))
		}
		r.print(check.name, found)
	}
}

// connect makes the client, and sends nothing yet.
func (e *exam) connect() error {
	client, err := hibiscus.New(hibiscus.Config{URL: e.Upstream, Pin: e.Pin, Names: e.names.Names})
	if err != nil {
		return err
	}
	e.client = client.WithPassword(auth.UTF8(e.Password))
	e.Pin, _ = upstream.ParsePin(e.Pin) // New has checked both
	e.upstream, _ = upstream.ParseURL(e.Upstream)
	return nil
}

// block skips all checks after the one that found f.
func (e *exam) block(why string, f finding) finding {
	e.blocker = why
	return f
}

// granted gives the first of the scopes that any client has, or "".
func (e *exam) granted(scopes ...policy.Scope) policy.Scope {
	for _, client := range e.Clients {
		for _, scope := range client.Scopes {
			if slices.Contains(scopes, scope) {
				return scope
			}
		}
	}
	return ""
}
