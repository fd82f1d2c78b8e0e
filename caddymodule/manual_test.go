package caddymodule

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func filesMatching(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if paths == nil {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files[path] = string(content)
		}
	}
	return files
}

// TestEveryCaddyfileInTheManualLoads follows the convention in docs/development.md.
func TestEveryCaddyfileInTheManualLoads(t *testing.T) {
	codeBlock := regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	found := 0
	for path, page := range filesMatching(t, "../README.md", "../docs/*.md") {
		for i, block := range codeBlock.FindAllStringSubmatch(page, -1) {
			name, text := fmt.Sprintf("%s, code block %d", path, i+1), block[2]
			switch {
			case !strings.EqualFold(block[1], "caddyfile"):
				if regexp.MustCompile(`(?m)^\s*(hibiscus_mcp|client \w+) .*\{$`).MatchString(text) {
					t.Errorf("%s is a Caddyfile; mark it as one", name)
				}
			case regexp.MustCompile(`<\w[\w ]*>`).MatchString(text):
				expectKnownOptions(t, name, text)
			default:
				found++
				expectLoads(t, name, complete(text))
			}
		}
	}
	if found < 5 {
		t.Errorf("only %d were found", found)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`(?:\]\(|src=")([^)":#]*)(?:#([^)"]+))?[)"]`)
	for path, page := range filesMatching(t, "../*.md", "../docs/*.md") {
		for _, part := range link.FindAllStringSubmatch(page, -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(path), cmp.Or(part[1], filepath.Base(path))))
			if err != nil || part[2] != "" && !slices.Contains(anchors(string(target)), part[2]) {
				t.Errorf("%s: %s leads nowhere", path, part[0])
			}
		}
	}
}

// anchors gives the names by which links reach a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\d_ -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestTheManualsMarkersMeanWhatItSays(t *testing.T) {
	page := filesMatching(t, "../docs/orders.md")["../docs/orders.md"]
	for pattern, state := range map[string]orders.State{`MCP1-[\w-]+`: orders.Open, `MCP2\w+`: orders.Held} {
		text := regexp.MustCompile(pattern).FindString(page)
		m, ok := orders.ParseMarker(text, 0)
		if !ok || m.Made.String() != "2027-01-15" || m.Client != orders.TagOf("household") || m.State != state || m.Attempt != 1 {
			t.Errorf("%q reads as %+v", text, m)
		}
	}
}

func TestTheExamplesAndWhatSetupWritesLoad(t *testing.T) {
	for path, text := range filesMatching(t, "../Caddyfile.example", "../deploy/*/*Caddyfile", "../internal/cli/setup/testdata/caddyfiles/*") {
		expectLoads(t, path, text)
		if formatted := caddyfile.Format([]byte(text)); !bytes.Equal(formatted, []byte(text)) {
			t.Errorf("caddy fmt would change %s to:\n%s", path, formatted)
		}
	}
}

// expectLoads fills in what the reader is to supply: hashes, variables and secret files.
func expectLoads(t *testing.T, name, text string) {
	text = strings.ReplaceAll(text, "PASSWORD_HASH", someBcrypt)
	text = regexp.MustCompile(`\b[A-Z_]*HASH\b`).ReplaceAllStringFunc(text, func(word string) string { return fmt.Sprintf("%x", policy.Hash(word)) })
	valueOf := func(name string) string {
		for _, known := range [][2]string{
			{"_PIN", ""}, {"_PORT", "8000"}, {"_HOST", "127.0.0.1"}, {"_SCOPES", "balance"}, {"_DAYS", "3"}, {"DOMAIN", "example.org"},
			{"URL", "https://127.0.0.1:1"}, {"NOTIFY", "https://127.0.0.1:1"},
		} {
			if strings.Contains(strings.ToUpper(name), known[0]) {
				return known[1]
			}
		}
		return fmt.Sprintf("%x", policy.Hash(name))
	}
	for _, variable := range regexp.MustCompile(`\{(?:\$|env\.)(\w+)`).FindAllStringSubmatch(text, -1) {
		t.Setenv(variable[1], valueOf(variable[1]))
	}
	text = regexp.MustCompile(`\{file\.[^}]+\}`).ReplaceAllStringFunc(text, func(file string) string {
		return "{file." + writeFile(t, "secret", valueOf(file)) + "}"
	})
	file, err := inspect(name, []byte(text))
	if err != nil {
		t.Errorf("%v:\n%s", err, text)
		return
	}
	for _, h := range file.Handlers {
		if h.Pages != nil && !h.Pages.Arrives || h.OAuth != nil && (!h.OAuth.Arrives || !h.Discovery.Arrives) {
			t.Errorf("%s: its pages or its OAuth address lead nowhere:\n%s", name, text)
		}
	}
}

// complete puts a fragment where its first word belongs, and adds the options that it relies on.
func complete(text string) string {
	has := func(pattern string) bool { return regexp.MustCompile(`(?m)^\s*(` + pattern + `)\b`).MatchString(text) }
	first := strings.Fields(regexp.MustCompile(`(?m)^\s*#.*`).ReplaceAllString(text, ""))[0]
	switch {
	case first == "{" || strings.ContainsAny(first, ".:"):
		return text
	case isOption("client a {\n" + first + " x\n}"):
		return complete("client assistant {\n" + text + "}\n")
	case isOption(first + " x"):
		return complete("hibiscus_mcp {\n" + text + "}\n")
	}
	lacking := "hibiscus_mcp $1{\n"
	for _, needed := range []struct {
		line   string
		unless bool
	}{
		{"upstream https://127.0.0.1:1", has("upstream")},
		{"password {env.PASSWORD}", has("password")},
		{"gateway {env.GATEWAY}", has("gateway|client")},
		{"approvals https://bank.example.org/approvals anna", has("approvals")},
		{"oauth https://bank.example.org/mcp", has("oauth") || !has("apps")},
		{"client app {\napps\n}", has("apps") || !has("oauth")},
	} {
		if !needed.unless {
			lacking += needed.line + "\n"
		}
	}
	if !has("token_sha256|apps") {
		text = regexp.MustCompile(`client (\w+) \{\n`).ReplaceAllStringFunc(text, func(line string) string {
			return fmt.Sprintf("%stoken_sha256 %x\n", line, policy.Hash(line))
		})
	}
	return "http://:8000 {\n" + regexp.MustCompile(`hibiscus_mcp (\S+ )?\{\n`).ReplaceAllString(text, lacking) + "}\n"
}

func isOption(line string) bool {
	err := new(Handler).UnmarshalCaddyfile(caddyfile.NewTestDispenser("hibiscus_mcp {\n" + line + "\n}"))
	return err == nil || !regexp.MustCompile("unknown option|not begin with an option").MatchString(err.Error())
}

// expectKnownOptions is for a block that shows the syntax, with <placeholders>.
func expectKnownOptions(t *testing.T, name, text string) {
	for _, line := range regexp.MustCompile(`(?m)^\s+([a-z]\w+)`).FindAllStringSubmatch(text, -1) {
		if !isOption(line[1]+" x") && !isOption("client a {\n"+line[1]+" x\n}") {
			t.Errorf("%s: %s is no option", name, line[1])
		}
	}
}
