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
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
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
	// testNotifications is the one thing that doctor sends.
	testNotifications bool

	upstream *url.URL
	client   *hibiscus.Client

	// blocker, once set, is why the remaining checks are skipped.
	blocker lang.Text
	peer    peer
	page    *hibiscus.Page // as last read; nil if that failed with pageErr
	pageErr error
	// signInErr is what Hibiscus answered to the password.
	signInErr error
	hasREST   bool
	answers
}

type check struct {
	name lang.Text
	run  func(*exam, context.Context) finding
}

// caddyfileChecks come first, where there is one.
var caddyfileChecks = []check{
	{lang.New("owner's pages", "Ihre Seiten"), (*exam).checkPages},
	{lang.New("oauth", "Apps (oauth)"), (*exam).checkOAuth},
}

// checks run in this order, after the settings have been read.
var checks = []check{
	{lang.New("gateway", "Gateway-Token"), (*exam).checkGateway},
	{lang.New("listening", "Eigene Adresse"), (*exam).checkListening},
	{lang.New("scopes", "Rechte"), (*exam).checkScopes},
	{lang.New("duplicates", "Doppelzahlung"), (*exam).checkDuplicates},
	{lang.New("notifications", "Benachrichtigung"), (*exam).checkNotifications},
	{lang.New("reachability", "Erreichbarkeit"), (*exam).checkReachability},
	{lang.New("certificate", "Zertifikat"), (*exam).checkCertificate},
	{lang.New("password", "Passwort"), (*exam).checkPassword},
	{lang.New("status page", "Statusseite"), (*exam).checkPage},
	{lang.New("scheduler", "Scheduler"), (*exam).checkScheduler},
	{lang.New("sync", "Synchronisierung"), (*exam).checkSync},
	{verbatim("konto"), (*exam).checkAccountService},
	{verbatim("sepaueberweisung"), (*exam).checkOrders},
	{lang.New("batches", "Sammelaufträge"), (*exam).checkBatches},
	{verbatim("umsatz"), (*exam).checkTransactions},
	{verbatim("address"), (*exam).checkAddresses},
	{lang.New("accounts", "Konten"), (*exam).checkAccounts},
	{lang.New("overdue orders", "Fällige Aufträge"), (*exam).checkOverdue},
	{lang.New("held orders", "Angehalten"), (*exam).checkHeld},
	{lang.New("removal", "Deinstallation"), (*exam).checkRemoval},
	{lang.New("rows", "Einträge"), (*exam).checkRows},
	{lang.New("version", "Version"), (*exam).checkVersion},
}

// Options are those of a run.
type Options struct {
	Getenv func(string) string
	Load   Loader
	Out    io.Writer
	// TestNotifications sends a test to the webhook, and to each device that is notified.
	TestNotifications bool
}

// Run checks the set-up that the HIBISCUS_* variables and their Caddyfile
// describe, and prints a line for each check, in the locale's language.
// It is healthy if none failed. The output holds no secret and no bank data.
func Run(ctx context.Context, options Options) (healthy bool) {
	r := report{out: options.Out, language: lang.FromEnvironment(options.Getenv), counts: map[level]int{}}
	s, err := settings.Read(options.Getenv)
	handlers := []Handler{fromVariables(s)}
	var file *Caddyfile
	if err == nil && s.Caddyfile != "" {
		if file, err = options.Load.File(s.Caddyfile); err == nil {
			handlers = file.Handlers
		}
	}
	var exams []*exam
	for i := 0; err == nil && i < len(handlers); i++ {
		e := &exam{Handler: handlers[i], caddyfile: s.Caddyfile, testNotifications: options.TestNotifications}
		if e.Password == "" && (len(handlers) == 1 || e.Upstream == s.UpstreamURL) {
			e.Password = s.Password // passthrough: given for this run
		}
		e.names = namesOf(e.Handler, s)
		if err = e.connect(); err == nil {
			defer e.client.Close()
			exams = append(exams, e)
		}
	}

	name := lang.New("settings", "Einstellungen")
	switch {
	case err != nil:
		for line := range strings.SplitSeq(lang.Of(err).In(r.language), "\n") {
			r.print(name, fail(verbatim(line+".")))
		}
		exams = []*exam{{blocker: lang.New("needs valid settings", "die Einstellungen sind fehlerhaft")}}
	case file == nil:
		r.print(name, ok(lang.New("The variables are valid.", "Die Variablen sind gültig.")))
	default:
		r.print(name, file.describe(s.Caddyfile))
		r.print(lang.New("secrets", "Geheimnisse"), file.checkSecrets())
		r.print(lang.New("storage", "Speicher"), file.checkStorage())
	}
	for i, e := range exams {
		if len(exams) > 1 {
			r.print(lang.New("handler", "Block"), ok(lang.New("Number %d of %d, for the Hibiscus at %s.", "Nummer %d von %d, für das Hibiscus unter %s.").With(i+1, len(exams), e.upstream.Host)))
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
		if e.blocked() {
			r.print(check.name, skip(e.blocker))
			continue
		}
		found := check.run(e, ctx)
		if ctx.Err() != nil {
			found = e.block(lang.New("doctor was interrupted", "doctor wurde abgebrochen"), fail(lang.New("Interrupted. Run doctor again.", "Abgebrochen. Führen Sie doctor erneut aus.")))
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
func (e *exam) block(why lang.Text, f finding) finding {
	e.blocker = why
	return f
}

func (e *exam) blocked() bool { return !e.blocker.IsZero() }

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
