package owner

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestNoTextIsMissingOrUnused(t *testing.T) {
	use := regexp.MustCompile(`(?:\.T[ (]|\bphrase\()"([^"]*)"`)
	used := map[string]bool{}
	goFiles, _ := filepath.Glob("*.go")
	markup, _ := filepath.Glob("*.html")
	for _, name := range append(goFiles, markup...) {
		if name == "texts.go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range use.FindAllStringSubmatch(string(source), -1) {
			if used[match[1]] = true; texts[match[1]].IsZero() {
				t.Errorf("%s uses %q, which no table has", name, match[1])
			}
		}
	}
	for key := range texts {
		if !used[key] {
			t.Errorf("nothing uses %q", key)
		}
	}
}

func TestEachTextStandsOnceAndHasTheSameVerbsInBothLanguages(t *testing.T) {
	verbs := func(text string) []string {
		found := regexp.MustCompile(`%(?:\[\d\])?[a-z]`).FindAllString(text, -1)
		for i, verb := range found {
			found[i] = verb[len(verb)-1:]
		}
		return slices.Sorted(slices.Values(found))
	}
	seen := map[string]bool{}
	for _, table := range tables {
		for key, text := range table {
			if seen[key] {
				t.Errorf("two tables have %q", key)
			}
			if seen[key] = true; !slices.Equal(verbs(text.English), verbs(text.German)) {
				t.Errorf("%q has other verbs in German", key)
			}
		}
	}
}
