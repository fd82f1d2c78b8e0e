package doctor

import (
	"errors"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

func TestTheLocaleChoosesTheWordsAndLeavesTheLevels(t *testing.T) {
	s := newSetUp(t, true)
	s.env["LANG"] = "de_DE.UTF-8"
	s.Share("umsatz", false)
	s.AddOrder(simulator.Order{})
	s.addRow(marker(orders.Held, synclog.WrongPIN, false), orders.HeldDate, false)
	s.expect(t.Context(), t, "ok Passwort: Hibiscus nimmt es an.", "ok Scheduler: Die nächste Synchronisierung ist am",
		"warn umsatz: setzen Sie hibiscus.xmlrpc.umsatz.shared=true", "warn Fällige Aufträge: 1 fällig", "warn Angehalten: ist angehalten. Die Bank hat die PIN")
	s.env[settings.EnvCaddyfile] = "fehlt"
	s.expect(t.Context(), t, "FAIL Einstellungen: nennt fehlt, aber das ist keine Datei", "skip Gateway-Token...")
	for _, c := range slices.Concat(caddyfileChecks, checks) {
		if utf8.RuneCountInString(c.name.German) > 16 {
			t.Errorf("%q does not fit its column", c.name.German)
		}
	}
}

func TestSetupIsAnsweredInItsLanguage(t *testing.T) {
	s := newSetUp(t, true)
	s.Share("address", false)
	if notes, err := SignIn(t.Context(), "de", s.URL(), "", password); err != nil || !slices.Equal(notes, []string{"Geben Sie hibiscus.xmlrpc.address frei: um Empfänger zu finden."}) {
		t.Errorf("got %q, %v", notes, err)
	}
	if _, err := SignIn(t.Context(), "de", s.URL(), "", "wrong"); !errors.Is(err, ErrPassword) || err.Error() != "Hibiscus lehnt dieses Passwort ab." {
		t.Error(err)
	}
	s.Down()
	if _, err := Reach(t.Context(), "de", s.URL()); err == nil || !strings.HasSuffix(err.Error(), "Rechner und Port in der Adresse.") {
		t.Error(err)
	}
}

// go vet does not check the verbs of a lang.Text.
func TestEachTextHasTheSameVerbsInBothLanguages(t *testing.T) {
	verb, texts := regexp.MustCompile(`%(?:\[\d\])?[a-z]`), 0
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		file, err := parser.ParseFile(gotoken.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall || len(call.Args) != 2 || types.ExprString(call.Fun) != "lang.New" {
				continue
			}
			english, isLiteral := call.Args[0].(*ast.BasicLit)
			german, _ := call.Args[1].(*ast.BasicLit)
			if texts++; isLiteral && !slices.Equal(verb.FindAllString(english.Value, -1), verb.FindAllString(german.Value, -1)) {
				t.Errorf("%s has other verbs in German", english.Value)
			}
		}
	}
	if texts < 100 {
		t.Errorf("only %d texts were found", texts)
	}
}
