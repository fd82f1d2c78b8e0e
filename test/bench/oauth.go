package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth/oauthtest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// appRig is a rig whose client has a static bearer, and beside it a connected app with the same rights.
type appRig struct {
	rig
	app     *oauthtest.App
	storage string
}

func (b *bench) withApp(options simulator.Options, work func(*appRig) error) error {
	hibiscus := simulator.New(options)
	defer hibiscus.Close()
	home, err := os.MkdirTemp(b.dir, "apps")
	if err = errors.Join(err, hibiscus.Listen("127.0.0.1:0")); err != nil {
		return err
	}
	caddyfile, err := b.writeCaddyfile("off", fmt.Sprintf(`hibiscus_mcp {
		upstream %s
		password %s
		approvals http://localhost:{$HIBISCUS_MCP_PORT}/approvals anna
		passkeys
		oauth http://localhost:{$HIBISCUS_MCP_PORT}/mcp
		client assistant {
			apps
			token_sha256 %x
		}
	}
	respond /healthz ok`, hibiscus.URL(), password, policy.Hash("static")))
	if err != nil {
		return err
	}
	env := []string{settings.EnvCaddyfile + "=" + caddyfile, "XDG_DATA_HOME=" + home}
	s, err := b.start([]string{"serve"}, env)
	if err != nil {
		return err
	}
	defer s.stop()
	port := strings.TrimPrefix(s.url, "http://127.0.0.1:")
	command := exec.CommandContext(b.ctx, b.binary, "passkey", "anna")
	command.Env = append([]string{"HOME=" + b.dir, settings.EnvPort + "=" + port}, env...)
	printed, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("passkey: %w: %s", err, printed)
	}
	site, l := "http://localhost:"+port, newLine()
	r := &appRig{rig{server: s, hibiscus: hibiscus}, oauthtest.Claude(l.http), filepath.Join(home, "caddy", "hibiscus_mcp")}
	owner := passkeytest.NewBrowser(l.http.Transport, site).Enrol(string(regexp.MustCompile(`http\S+#\w+`).Find(printed)))
	if err := r.app.Connect(site+"/mcp", owner, site+"/approvals"); err != nil {
		return err
	}
	if r.client, err = s.openAs(l, "static"); err != nil {
		return err
	}
	defer l.close()
	return work(r)
}

// measureAccessToken has a Hibiscus that answers at once, so that it hides nothing.
func measureAccessToken(b *bench) error {
	return b.withApp(simulator.Options{NoTransactions: true}, func(r *appRig) error {
		app, err := r.openAs(r.client.line, r.app.AccessToken)
		if err = errors.Join(err, os.RemoveAll(r.storage)); err != nil { // a call that needed the storage would now fail
			return err
		}
		times, err := interleave(b.samples(2000, 200), r.client.balance, app.balance)
		if err == nil {
			fmt.Println(figure{
				work: "get_balance with an access token", measured: inTime(times[1]), baseline: inTime(times[0]) + " with a static bearer",
				value: ratio(times[1], times[0]), format: "%.2f×", atMost: 1.05,
			})
		}
		return err
	})
}

// strangersRequests are a method, a path and a body each. %d makes each request new.
var strangersRequests = [][3]string{
	{http.MethodGet, "/.well-known/oauth-authorization-server?%d", ""},
	{http.MethodPost, "/oauth/register?%d", `{"client_name":"App %d","redirect_uris":["https://app.example/back"]}`},
	{http.MethodGet, "/approvals/authorize?client_id=https://app.example/%d.json", ""},
	{http.MethodPost, "/oauth/token?%d", "grant_type=refresh_token&refresh_token=%d"},
	{http.MethodPost, "/approvals/?%d", "sign_in=%d"},
	{http.MethodGet, "/approvals/enrol?%d", ""},
	{http.MethodPost, "/mcp?%d", "{}"},
}

// flood sends from the app's own address. The app reads a balance after every thousand.
func (r *appRig) flood(from, to int) error {
	l := newLine()
	defer l.close()
	for i := from; i < to; i++ {
		fill, request := strings.NewReplacer("%d", fmt.Sprint(i)).Replace, strangersRequests[i%len(strangersRequests)]
		header := http.Header{"Authorization": {fill("Bearer hmcpa_%d")}, "Content-Type": {"application/x-www-form-urlencoded"}}
		if _, err := l.send(request[0], r.url+fill(request[1]), header, strings.NewReader(fill(request[2]))); err != nil {
			return err
		}
		if i%1000 == 999 {
			app := r.stateless(r.client.line)
			app.mcp.Bearer = r.app.AccessToken
			if _, err := app.balance(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *appRig) lastWrite() (last time.Time, err error) {
	err = filepath.WalkDir(r.storage, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		if err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
		return err
	})
	return last, err
}

func checkFlood(b *bench) error {
	const requests, growth = 10_000, 4 * mib
	return b.withApp(simulator.Options{NoTransactions: true}, func(r *appRig) error {
		warmErr := r.flood(0, requests) // pages the code in, and brings the heap to its working size
		before, beforeErr := r.memory(resident)
		written, writtenErr := r.lastWrite()
		r.hibiscus.ResetStats()
		floodErr := r.flood(requests, 2*requests)
		after, afterErr := r.memory(resident)
		last, lastErr := r.lastWrite()
		calls := r.hibiscus.Stats().Calls[simulator.FindAccounts]
		return report("10,000 anonymous requests, and an app at their address", inMiB(after), inMiB(before)+" + 4 MiB", errors.Join(
			warmErr, beforeErr, writtenErr, floodErr, afterErr, lastErr, r.app.Refresh(),
			unless(after <= before+growth, "memory grew"),
			unless(last.Equal(written), "the storage was written"),
			unless(calls == requests/1000, "%d calls to Hibiscus, for %d of the app's", calls, requests/1000)))
	})
}
