package caddymodule

import (
	"bufio"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth/oauthtest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
)

func TestTheDemoOffersAPasskeyAndOAuthAndLeavesNoFile(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	cmd := product(t, []string{"TMPDIR=" + temporary}, "demo", "--listen", freePort(t))
	output, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the demo did not start")
	}
	printed := ""
	for lines := bufio.NewScanner(output); lines.Scan() && !strings.HasPrefix(lines.Text(), "Ctrl-C"); {
		printed += lines.Text() + "\n"
	}
	offer := regexp.MustCompile(`(?s)((http://localhost:\S+)/enrol#\w+).*(http://localhost:\S+/mcp)`).FindStringSubmatch(printed)
	if offer == nil {
		t.Fatalf("no link in:\n%s", printed)
	}
	link, pages, endpoint := offer[1], offer[2], offer[3]
	client := &http.Client{Transport: new(http.Transport)}
	owner, app := passkeytest.NewBrowser(client.Transport, pages).Enrol(link), oauthtest.Claude(client)
	if err := app.Connect(endpoint, owner, pages); err != nil {
		t.Fatal(err)
	}
	asked := mcptest.Client{T: t, HTTP: client, URL: endpoint, Bearer: app.AccessToken}.Open().Call("create_transfer", mcptest.Bill("amount", "3.21"))
	if owner.Open(asked.Get("approval_url")).Press("decision", "approve").Confirm().Shows("Approved by"); owner.Err != nil {
		t.Error(owner.Err)
	}
	client.CloseIdleConnections()
	if err := cmd.Process.Signal(syscall.SIGINT); err != nil || cmd.Wait() != nil {
		t.Error("the demo did not end cleanly")
	}
	expectEmpty(t, temporary)
	expectEmpty(t, cmd.Dir)
}
