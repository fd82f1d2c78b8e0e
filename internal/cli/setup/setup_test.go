package setup

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type env = map[string]string

const awkwardPassword = "'grüne' \"Wiese\" $5 100%h #x \\y `z` \\"

// storedSettings is what testdata/stored holds.
var storedSettings = env{
	"HIBISCUS_MCP_GATEWAY":        "0f1e2d3c4b5a69780f1e2d3c4b5a6978",
	"HIBISCUS_STORE_PASSWORD":     awkwardPassword,
	"HIBISCUS_MCP_UPSTREAM_URL":   "https://bank:8443/prefix",
	"HIBISCUS_MCP_UPSTREAM_PIN":   strings.Repeat("ab", 32),
	"HIBISCUS_MCP_HOST":           "::1",
	"HIBISCUS_MCP_PORT":           "8001",
	"HIBISCUS_MCP_SCOPES":         "balance transactions",
	"HIBISCUS_MCP_DUPLICATE_DAYS": "7",
	"HIBISCUS_MCP_CADDYFILE":      "",
	"CONTAINER_NAME":              "bank-mcp",
	"HIBISCUS_MCP_IMAGE":          "localhost/bank-mcp:1",
	"HIBISCUS_MCP_PUBLISH_HOST":   "::1",
	"HIBISCUS_MCP_PUBLISH_PORT":   "9000",
}

// checkout is a folder with an awkward name, in a home of its own.
type checkout struct {
	*testing.T
	home, dir string
	variables env
	machine   *machine
}

func newCheckout(t *testing.T, fixture string) checkout {
	home := t.TempDir()
	c := checkout{t, home, filepath.Join(home, "my 100% bank"), env{"HOME": home, "USER": "anna"}, new(machine)}
	c.must(os.Mkdir(c.dir, 0o700))
	if fixture != "" {
		c.must(os.CopyFS(c.dir, os.DirFS(filepath.Join("testdata", fixture))))
	}
	return c
}

func (c checkout) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c checkout) options(out io.Writer, variables env) Options {
	all := maps.Clone(c.variables)
	maps.Copy(all, variables)
	return Options{
		Dir: c.dir, Stdout: out, Caddy: standIn, Executable: filepath.Join(c.dir, "hibiscus-mcp"), command: c.machine.run,
		isTaken:   func(address string) bool { return address == c.machine.taken },
		LookupEnv: func(name string) (string, bool) { value, ok := all[name]; return value, ok },
	}
}

func (c checkout) try(noConfig bool, variables env) (string, error) {
	var out strings.Builder
	o := c.options(&out, variables)
	o.NoConfig = noConfig
	err := Run(o)
	return out.String(), err
}

func (c checkout) run(noConfig bool, variables env) string {
	c.Helper()
	out, err := c.try(noConfig, variables)
	c.must(err)
	return out
}

func (c checkout) write(name, content string) {
	c.must(os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o644))
}

func (c checkout) files() env {
	entries, err := os.ReadDir(c.dir)
	c.must(err)
	files := env{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(c.dir, entry.Name())) // a folder counts as empty
		files[entry.Name()] = string(content)
	}
	return files
}

func (c checkout) values() env {
	config, err := loadConfig(c.dir, c.home)
	c.must(err)
	return config.values
}

func (c checkout) wantLines(file string, want ...string) {
	c.Helper()
	content := c.files()[file]
	for _, text := range want {
		if !slices.Contains(strings.Split(content, "\n"), text) {
			c.Errorf("%s lacks the line %s:\n%s", file, text, content)
		}
	}
}

func TestTheStoredFormatIsReadAndWritten(t *testing.T) {
	stored := newCheckout(t, "stored")
	if got := stored.values(); !maps.Equal(got, storedSettings) {
		t.Errorf("read %v", got)
	}
	fresh := newCheckout(t, "")
	fresh.write(containerFile, settingsFiles[2].header+"\nCONTAINER_NAME=bank-mcp")
	variables := maps.Clone(storedSettings)
	variables["ADDITIONAL_LINE"] = "Network=edge"
	fresh.run(false, variables)
	for name, want := range stored.files() {
		if got := fresh.files()[name]; got != want {
			t.Errorf("wrote %s as:\n%s", name, got)
		}
	}
}

func TestItWritesFivePrivateFilesAndShowsNoSecret(t *testing.T) {
	c := newCheckout(t, "stored")
	out := c.run(true, nil)
	files := c.files()
	for _, name := range []string{secretsFile, configFile, containerFile, quadletFile, serviceFile} {
		if info, err := os.Stat(filepath.Join(c.dir, name)); err != nil || info.Mode() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
		if name != secretsFile {
			out += files[name]
		}
	}
	if len(files) != 5 || strings.Contains(out, "Wiese") || strings.Contains(out, "0f1e2d") {
		t.Errorf("%d files, and outside %s:\n%s", len(files), secretsFile, out)
	}
}

func TestASecondRunKeepsTheValues(t *testing.T) {
	c := newCheckout(t, "stored")
	c.run(false, nil)
	first := c.files()
	c.run(false, env{"HIBISCUS_STORE_PASSWORD": "", "HIBISCUS_MCP_GATEWAY": " ", "CONTAINER_NAME": "my-shell", "ADDITIONAL_LINE": "Network=edge"})
	c.run(true, env{"HIBISCUS_MCP_PORT": "1234"})
	if !maps.Equal(c.files(), first) || !maps.Equal(c.values(), storedSettings) {
		t.Errorf("changed to %v", c.files())
	}
	c.run(false, env{"HIBISCUS_MCP_PORT": "1234", "ADDITIONAL_LINE": "Network=bank"})
	c.wantLines(quadletFile, "PublishPort=[::1]:9000:1234", "Network=edge", "Network=bank")
}

func TestThePortIsPublishedOnLoopbackUnlessEmpty(t *testing.T) {
	c := newCheckout(t, "")
	c.run(false, nil)
	c.wantLines(quadletFile, "PublishPort=127.0.0.1:8000:8000")
	for _, variables := range []env{{"HIBISCUS_MCP_PUBLISH_PORT": ""}, nil} {
		out := c.run(false, variables)
		if strings.Contains(c.files()[quadletFile], "PublishPort") || !strings.Contains(out, "http://hibiscus-mcp:8000/mcp") {
			t.Errorf("with %v:\n%s%s", variables, c.files()[quadletFile], out)
		}
	}
}

func TestTheNodeServersFilesAreTakenOver(t *testing.T) {
	c := newCheckout(t, "node")
	out := c.run(true, nil)
	if got := c.values()["HIBISCUS_STORE_PASSWORD"]; got != `grüne "Wiese" $5 100%#x\y'z` {
		t.Errorf("the password became %q", got)
	}
	c.wantLines(quadletFile, "Image=localhost/hibiscus-mcp:latest", "Network=edge", "NetworkAlias=mcp")
	c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_URL=https://bank:8080", "HIBISCUS_MCP_PORT=8001")
	if !strings.Contains(out, "ghcr.io/example/hibiscus-mcp:latest") || strings.Contains(c.files()[quadletFile], "PublishPort") {
		t.Errorf("%s%s", out, c.files()[quadletFile])
	}

	if again := c.run(true, nil); strings.Contains(again, "ghcr.io") {
		t.Errorf("the notice must come once:\n%s", again)
	}
}

func TestEditedFilesKeepCommentsAndUnknownKeys(t *testing.T) {
	c := newCheckout(t, "")
	c.write(secretsFile, "\uFEFF# mine\r\nexport MY_TOKEN='a b'\r\nHIBISCUS_MCP_GATEWAY=\r\nHIBISCUS_MCP_PORT=1\r\nHIBISCUS_MCP_PORT = 8002 # free\r\n")
	c.write(configFile, "HIBISCUS_MCP_GATEWAY=token\nHIBISCUS_STORE_PASSWORD=pass\nhibiscus_mcp_scopes=sync")
	out := c.run(true, nil)
	want := "# mine\nMY_TOKEN=\"a b\"\nHIBISCUS_MCP_GATEWAY=token\n# free\nHIBISCUS_STORE_PASSWORD=pass\n"
	if got := c.files(); got[secretsFile] != want || strings.Contains(got[configFile], "pass") {
		t.Errorf("got %v", got)
	}
	c.wantLines(configFile, "HIBISCUS_MCP_PORT=8002", "hibiscus_mcp_scopes=sync")
	c.wantLines(quadletFile, "PodmanArgs=--env=MY_TOKEN")
	c.wantOnScreen(out, "line 5: HIBISCUS_MCP_PORT is set again", "line 3: hibiscus_mcp_scopes is kept")
}

func TestBothVariantsRunTheOwnersCaddyfile(t *testing.T) {
	c := newCheckout(t, "")
	c.write("Caddyfile", "")
	dir := strings.ReplaceAll(c.dir, "%", "%%")
	for _, path := range []string{"Caddyfile", "~/my 100% bank/Caddyfile"} {
		c.run(false, env{"HIBISCUS_MCP_CADDYFILE": path})
		c.wantLines(configFile, `HIBISCUS_MCP_CADDYFILE="`+c.dir+`/Caddyfile"`)
		c.wantLines(serviceFile, `ExecStart="`+dir+`/hibiscus-mcp" hibiscus-mcp serve`, "StateDirectory=hibiscus-mcp")
		c.wantLines(quadletFile, "Volume="+dir+"/Caddyfile:/etc/hibiscus-mcp/Caddyfile:ro,z", "Volume=hibiscus-mcp-data:/data:U")
	}
}

func TestAFaultIsNamedAndChangesNothing(t *testing.T) {
	for want, test := range map[string]struct {
		variables     env
		file, content string
	}{
		"HIBISCUS_MCP_GATEWAY is longer than 1024": {variables: env{"HIBISCUS_MCP_GATEWAY": strings.Repeat("x", 1025)}},
		"HIBISCUS_MCP_PORT is not a port":          {variables: env{"HIBISCUS_MCP_PORT": "x"}},
		"HIBISCUS_MCP_PUBLISH_PORT is not a port":  {variables: env{"HIBISCUS_MCP_PUBLISH_PORT": "1:2"}},
		"HIBISCUS_MCP_PUBLISH_HOST is not an IP":   {variables: env{"HIBISCUS_MCP_PUBLISH_HOST": "lan"}},
		"CONTAINER_NAME is not":                    {file: containerFile, content: "CONTAINER_NAME=a b"},
		"HIBISCUS_MCP_IMAGE is not":                {variables: env{"HIBISCUS_MCP_IMAGE": "a; b"}},
		"ADDITIONAL_LINE_02 holds a line break":    {variables: env{"ADDITIONAL_LINE": "A=b\n[Service]"}},
		"ADDITIONAL_LINE_02 is not one line":       {variables: env{"ADDITIONAL_LINE": `A=b\`}},
		"HIBISCUS_STORE_PASSWORD is not UTF-8":     {variables: env{"HIBISCUS_STORE_PASSWORD": "gr\xFCn"}},
		"which is not a file":                      {variables: env{"HIBISCUS_MCP_CADDYFILE": "missing"}},
		"which a systemd unit cannot name":         {variables: env{"HIBISCUS_MCP_CADDYFILE": "/a:b"}},
		"XDG_CONFIG_HOME is not an absolute path":  {variables: env{"HOME": ""}},
		"HIBISCUS_STORE_PASSWORD is empty":         {file: secretsFile, content: "HIBISCUS_MCP_GATEWAY=a"},
		"placeholder":                              {file: secretsFile, content: "HIBISCUS_MCP_GATEWAY=example: a"},
		"HIBISCUS_MCP_PORT has one value in":       {file: secretsFile, content: "HIBISCUS_MCP_PORT=1"},
		"hibiscus-mcp_config.conf, line 1: is not": {file: configFile, content: "port 1"},
		"at most 64 KiB":                           {file: configFile, content: strings.Repeat("\n", maxFileBytes+1)},
	} {
		c := newCheckout(t, "stored")
		if test.file != "" {
			c.write(test.file, test.content)
		}
		before := c.files()
		if _, err := c.try(false, test.variables); err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(c.files(), before) {
			t.Errorf("want %q, got %v and %v", want, err, c.files())
		}
		c.variables["LC_ALL"] = "de_DE"
		if _, err := c.try(false, test.variables); err == nil || english.MatchString(err.Error()) {
			t.Errorf("%s, in German: %v", want, err)
		}
	}
}

func TestNoFileIsReplacedUnlessAllCanBe(t *testing.T) {
	c := newCheckout(t, "stored")
	c.must(os.Mkdir(filepath.Join(c.dir, serviceFile), 0o700))
	before := c.files()
	if _, err := c.try(false, env{"HIBISCUS_STORE_PASSWORD": "new"}); err == nil || !maps.Equal(c.files(), before) {
		t.Errorf("got %v and %v", err, c.files())
	}
}

func TestNoConfigNeedsFiles(t *testing.T) {
	c := newCheckout(t, "")
	if _, err := c.try(true, nil); err == nil || !strings.Contains(err.Error(), "without --no-config") || len(c.files()) > 0 {
		t.Errorf("got %v and %v", err, c.files())
	}
}

func TestALinkedFileStaysLinked(t *testing.T) {
	c := newCheckout(t, "")
	vault := filepath.Join(c.home, "vault.env")
	c.must(os.WriteFile(vault, nil, 0o600))
	c.must(os.Symlink(vault, filepath.Join(c.dir, secretsFile)))
	c.run(false, env{"HIBISCUS_STORE_PASSWORD": "new"})
	if content, _ := os.ReadFile(vault); !strings.Contains(string(content), "HIBISCUS_STORE_PASSWORD=new") {
		t.Errorf("the linked file holds %q", content)
	}
}
