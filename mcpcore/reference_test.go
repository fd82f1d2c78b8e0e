package mcpcore

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

var update = flag.Bool("update", false, "rewrite the schema snapshot and docs/tools.md")

func expectFile(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Errorf("%s differs from the table of tools (%v). If that is meant and breaks no client, run: go test ./mcpcore -update", path, err)
	}
}

func TestSchemaSnapshot(t *testing.T) {
	var list struct{ Tools json.RawMessage }
	if err := newRigWithoutHibiscus(t, everything()).Open().Request("tools/list", mcptest.Args{}).Decode(&list); err != nil {
		t.Fatal(err)
	}
	var snapshot bytes.Buffer
	if err := json.Indent(&snapshot, list.Tools, "", "  "); err != nil {
		t.Fatal(err)
	}
	expectFile(t, "testdata/tools.json", append(snapshot.Bytes(), '\n'))
}

// Every conversation pays for the list, and most clients show the model no output schema.
func TestTheListOfToolsIsShort(t *testing.T) {
	var list struct {
		Tools []struct {
			Name, Description string
			InputSchema       json.RawMessage
		}
	}
	reply := newRigWithoutHibiscus(t, everything()).Open().Request("tools/list", mcptest.Args{})
	if err := reply.Decode(&list); err != nil {
		t.Fatal(err)
	}
	shown := 0
	for _, tool := range list.Tools {
		shown += len(tool.Name) + len(tool.Description) + len(tool.InputSchema)
	}
	t.Logf("%d bytes for the model, %d in all", shown, len(reply.Body))
	if len(list.Tools) != 11 || shown >= 12_000 || len(reply.Body) >= 32_000 {
		t.Error("want eleven tools, under 12,000 and under 32,000 bytes")
	}
}

const referenceIntro = `# Tools

<!-- Generated from the table of tools by "go test ./mcpcore -update". -->

A result is one JSON object, given both as text and as structured content. An
error is ~isError~ with plain text, except that ~create_transfer~ always gives
its object. A tool outside the caller's scopes is not listed, and a call to it
is an error. In results, ids are strings, dates are ~YYYY-MM-DD~ and amounts are
decimal strings such as ~"-1234.50"~. Unknown arguments are named in the result's
~ignored~, except that the tools that pay refuse them. While something needs the owner,
every result has ~attention~: one sentence and a link. The model reads the descriptions
of tools and arguments below; those of the results are only here.

[An order's life](orders.md#results) explains the results of a transfer, and
[Transactions](transactions.md) the filters and sums.
`

func TestReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(referenceIntro, "~", "`"))
	for _, tool := range tools.All {
		definition := tool.Definition()
		effect := map[bool]string{false: "read-only", true: "changes things"}[tool.Changes]
		scopes := strings.ReplaceAll(strings.Trim(fmt.Sprint(tool.Scopes), "[]"), " ", "` or `")
		fmt.Fprintf(&page, "\n## %s\n\nScope `%s`; %s.\n\n%s\n", tool.Name, scopes, effect, tool.Description)
		page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
		writeFields(&page, "", definition.InputSchema.(*jsonschema.Schema), true)
		page.WriteString("\n| Result | Type | Meaning |\n|---|---|---|\n")
		writeFields(&page, "", tool.Result(), false)
	}
	expectFile(t, "../docs/tools.md", []byte(page.String()))
}

func writeFields(page *strings.Builder, prefix string, schema *jsonschema.Schema, input bool) {
	for _, name := range schema.PropertyOrder {
		field := schema.Properties[name]
		kind := typesOf(field)
		switch required := slices.Contains(schema.Required, name); {
		case input && required:
			kind += ", required"
		case !input && !required:
			kind += ", optional"
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s |\n", prefix, name, kind, strings.NewReplacer("|", `\|`, "*", `\*`).Replace(field.Description))
		if field.Items != nil {
			writeFields(page, prefix+name+"[].", field.Items, input)
		}
		writeFields(page, prefix+name+".", field, input)
	}
}

func typesOf(schema *jsonschema.Schema) string {
	types := slices.Clone(schema.Types)
	for _, choice := range schema.AnyOf {
		types = append(types, choice.Type)
	}
	slices.SortFunc(types, func(a, b string) int { return strings.Count(a, "null") - strings.Count(b, "null") })
	return schema.Type + strings.Join(types, " or ")
}
