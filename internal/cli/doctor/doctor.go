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
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// patience is how long one check waits for an answer.
const patience = 5 * time.Second

// exam is one run of the checks, and what the earlier ones found out for the later.
type exam struct {
	settings.Settings
	upstream *url.URL
	client   *hibiscus.Client

	// blocker, once set, is why the remaining checks are skipped.
	blocker      string
	peer         peer
	page         *hibiscus.Page // as last read; nil if that failed with pageErr
	pageErr      error
	ordersShared bool
}

// checks run in this order, after the settings have been read.
var checks = []struct {
	name string
	run  func(*exam, context.Context) finding
}{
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
	{"konto", (*exam).checkAccounts},
	{"sepaueberweisung", (*exam).checkOrders},
	{"umsatz", (*exam).checkTransactions},
	{"address", (*exam).checkAddresses},
	{"overdue orders", (*exam).checkOverdue},
}

// Run checks the set-up that the HIBISCUS_* variables describe, and prints a
// line for each check. It is healthy if none failed. The output holds no
// secret and no bank data.
func Run(ctx context.Context, getenv func(string) string, out io.Writer) (healthy bool) {
	r := report{out: out, counts: map[level]int{}}
	e := new(exam)
	if err := e.configure(getenv); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			r.print("settings", fail("%s.", line))
		}
		e.blocker = "needs valid settings"
	} else {
		defer e.client.Close()
		r.print("settings", e.describeSettings())
	}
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
	return r.conclude()
}

func (e *exam) configure(getenv func(string) string) (err error) {
	if e.Settings, err = settings.Read(getenv); err != nil {
		return err
	}
	client, err := hibiscus.New(hibiscus.Config{URL: e.UpstreamURL, Pin: e.UpstreamPin, Names: hibiscus.Names{Pin: settings.EnvUpstreamPin}})
	if err != nil {
		return err
	}
	e.client = client.WithPassword(e.Password)
	e.upstream, err = url.Parse(e.UpstreamURL)
	return err
}

func (e *exam) describeSettings() finding {
	if e.Caddyfile != "" {
		return warn("%s is set, but doctor checks the variables, not that file. Check the file with `hibiscus-mcp validate --adapter caddyfile --config FILE`.", settings.EnvCaddyfile)
	}
	return ok("The variables are valid.")
}

// block skips all checks after the one that found f.
func (e *exam) block(why string, f finding) finding {
	e.blocker = why
	return f
}

// granted gives the first of the scopes that the bearer has, or "".
func (e *exam) granted(scopes ...string) string {
	for scope := range strings.FieldsSeq(e.Scopes) {
		if slices.Contains(scopes, scope) {
			return scope
		}
	}
	return ""
}
