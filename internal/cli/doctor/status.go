package doctor

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// checkPassword asks for the page, which is harmless even during a sync.
func (e *exam) checkPassword(ctx context.Context) finding {
	if e.Password == "" {
		return e.block("needs the password",
			skip("Not given. To check it and all below, set it for this run, in bash: (read -rsp 'Password: ' p; %s=$p hibiscus-mcp doctor)", settings.EnvPassword))
	}
	e.page, e.pageErr = e.client.Status(ctx)
	err := e.pageErr
	if errors.Is(err, hibiscus.ErrNonsense) { // a proxy may let only XML-RPC through
		err = e.ask(ctx, e.readAccounts)
	}
	e.signInErr = err
	failure, _ := errors.AsType[*hibiscus.Error](err)
	switch {
	case err == nil, errors.Is(err, hibiscus.ErrNotShared), errors.Is(err, hibiscus.ErrRefused):
		return ok("Hibiscus accepts it.")
	case errors.Is(err, hibiscus.ErrPassword):
		return e.block("needs the right password", fail("Hibiscus refuses it. Set %s to Hibiscus's master password.", e.names.Password))
	case failure != nil && failure.HTTPStatus == http.StatusNotFound:
		return e.block(needsAnswer, fail("Neither /hibiscus/ nor /xmlrpc/ is there (HTTP 404). End %s before those paths, like https://hibiscus:8080.", e.names.URL))
	case e.peer.fingerprint == "" && !errors.Is(err, hibiscus.ErrTimeout):
		return e.block(needsAnswer, fail("%s Hibiscus usually speaks https://, not http://.", e.describe(err)))
	}
	return e.block(needsAnswer, fail("%s", e.describe(err)))
}

const needsAnswer = "needs an answer from Hibiscus"

// describe leaves out Hibiscus's own words, which may hold bank data.
func (e *exam) describe(err error) string {
	if errors.Is(err, hibiscus.ErrRefused) {
		return "Hibiscus answers with an error. Its system log, on the page /hibiscus/, says why."
	}
	return strings.ReplaceAll(err.Error(), "the configured URL", e.names.URL)
}

func (e *exam) checkPage(context.Context) finding {
	if e.page != nil {
		return ok("It is readable.")
	}
	return e.lacking(e.describe(e.pageErr)+" A proxy must let /hibiscus/ through.", policy.Transfer, policy.Sync)
}

// lacking reports something that is missing: a fault only if one of the scopes needs it.
func (e *exam) lacking(problem string, scopes ...policy.Scope) finding {
	if scope := e.granted(scopes...); scope != "" {
		return fail("The scope %s needs it. %s", scope, problem)
	}
	return ok("Missing, but the scopes do not need it. For the scope %s: %s", scopes[0], problem)
}

func (e *exam) checkScheduler(ctx context.Context) finding {
	running, err := e.client.SchedulerRunning(ctx)
	switch e.hasREST = err == nil; {
	case err != nil:
		return skip("Not checked: /webadmin/rest/ does not tell; a proxy may hide it. Look under \"Status\" on the page /hibiscus/.")
	case !running:
		return warn("It has stopped, as it does after a failed sync: balances grow old and later orders stay unsent. Cure the error in Hibiscus's system log, then click \"Service starten\" on the page /hibiscus/.")
	}
	return ok("It is running.")
}

const syncRuns = "a sync is running"

// checkSync ends the exam during a sync: a service that is not shared would
// log an error, and a transfer that watches the log would report a failed sync.
func (e *exam) checkSync(context.Context) finding {
	switch {
	case e.page == nil: // then no transfer can be watching
		return skip("Not checked: needs the status page.")
	case e.page.Running:
		return e.block(syncRuns, warn("One is running, and transfers are refused until it ends. It may be waiting for approval in the bank's app. Run doctor again afterwards."))
	}
	return ok("None is running.")
}
