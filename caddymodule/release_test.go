package caddymodule

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

var raiseFloor = flag.Bool("release", false, "make today's names the floor in testdata/release")

// TestTheReleaseIsTheFloor holds what others have written against: exported Go
// names, tool schemas, options and commands. A fact may be added, never dropped or changed.
func TestTheReleaseIsTheFloor(t *testing.T) {
	t.Parallel()
	const file = "testdata/release/floor.txt"
	today := slices.Concat(goFacts(t), toolFacts(t), optionFacts(t), commandFacts(t))
	slices.Sort(today)
	if *raiseFloor {
		if err := os.WriteFile(file, []byte(strings.Join(slices.Compact(today), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	floor, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for fact := range strings.Lines(string(floor)) {
		if _, holds := slices.BinarySearch(today, strings.TrimSpace(fact)); !holds {
			t.Errorf("no longer true: %s", strings.TrimSpace(fact))
		}
	}
}

type schema struct {
	Type                        string
	AnyOf                       []schema
	Items                       *schema
	Properties                  map[string]schema
	Required, Enum              []string
	MaxLength, Minimum, Maximum json.Number
}

func toolFacts(t *testing.T) (facts []string) {
	read := func(given any) (s schema) {
		if text, err := json.Marshal(given); err != nil || json.Unmarshal(text, &s) != nil {
			t.Fatal(given, err)
		}
		return s
	}
	for _, tool := range tools.All {
		in := read(tool.Definition().InputSchema)
		facts = append(facts, fmt.Sprint("argument ", tool.Name, " required ", slices.Sorted(slices.Values(in.Required))))
		facts = slices.Concat(facts, in.facts("argument "+tool.Name), read(tool.Result()).facts("result "+tool.Name))
	}
	return facts
}

func (s schema) facts(path string) []string {
	types := []string{s.Type}
	for _, choice := range s.AnyOf {
		types = append(types, choice.Type)
	}
	facts := []string{strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s %s", path, strings.Join(types, " "), s.MaxLength, s.Minimum, s.Maximum)), " ")}
	for _, choice := range s.Enum {
		facts = append(facts, path+" may be "+choice)
	}
	for _, name := range s.Required {
		facts = append(facts, path+"."+name+" is always there")
	}
	if s.Items != nil {
		facts = append(facts, s.Items.facts(path+"[]")...)
	}
	for name, property := range s.Properties {
		facts = append(facts, property.facts(path+"."+name)...)
	}
	return facts
}

// optionFacts tells what each line of a released Caddyfile becomes in JSON.
func optionFacts(t *testing.T) (facts []string) {
	caddyfile, err := os.ReadFile("testdata/release/Caddyfile")
	if err != nil {
		t.Fatal(err)
	}
	adapted, err := adapt(string(caddyfile))
	_, handlers, _ := strings.Cut(string(adapted), `{"any_path"`)
	var handler map[string]json.RawMessage
	if err != nil || json.NewDecoder(strings.NewReader(`{"any_path"`+handlers)).Decode(&handler) != nil {
		t.Fatalf("adapted to %s, %v", adapted, err)
	}
	for name, value := range handler {
		facts = append(facts, fmt.Sprintf("option %s %s", name, value))
	}
	return facts
}

func commandFacts(t *testing.T) (facts []string) {
	for _, command := range []string{"demo", "serve", "doctor", "token", "setup"} {
		help, err := product(t, nil, command, "--help").Output()
		if err != nil {
			t.Fatal(command, err)
		}
		for _, flag := range regexp.MustCompile(`(?m)^\s+(?:-\w, )?(--[\w-]+)`).FindAllStringSubmatch(string(help), -1) {
			facts = append(facts, "command "+command+" "+flag[1])
		}
	}
	return facts
}
