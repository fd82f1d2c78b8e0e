package caddymodule

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/hibiscus-mcp/hibiscus-mcp/"

// goFacts lists what an outside program can use, from the compiler's export data.
func goFacts(t *testing.T) []string {
	public := []string{module + "caddymodule", module + "mcpcore", module + "hibiscus", module + "hibiscus/sepa"}
	listed, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	a := api{seen: map[*types.Named]bool{}}
	for _, path := range public {
		pkg, err := imports.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if constant, ok := object.(*types.Const); ok && object.Exported() {
				a.add("%s.%s = %s", pkg.Name(), name, constant.Val().ExactString())
			}
			if object.Exported() {
				a.add("%s.%s %s", pkg.Name(), name, a.spell(object.Type()))
			}
		}
	}
	return a.facts
}

type api struct {
	facts []string
	seen  map[*types.Named]bool
}

func (a *api) add(format string, args ...any) {
	a.facts = append(a.facts, strings.TrimSpace("go "+fmt.Sprintf(format, args...)))
}

// spell writes a type without aliases and names of parameters, and describes each of our types that it meets.
func (a *api) spell(of types.Type) string {
	switch of := types.Unalias(of).(type) {
	case *types.Pointer:
		return "*" + a.spell(of.Elem())
	case *types.Slice:
		return "[]" + a.spell(of.Elem())
	case *types.Map:
		return "map[" + a.spell(of.Key()) + "]" + a.spell(of.Elem())
	case *types.Tuple:
		var all []string
		for v := range of.Variables() {
			all = append(all, a.spell(v.Type()))
		}
		return "(" + strings.Join(all, ", ") + ")"
	case *types.Signature:
		return "func" + a.spell(of.Params()) + map[bool]string{true: "..."}[of.Variadic()] + " " + a.spell(of.Results())
	case *types.Named:
		a.describe(of)
	}
	return types.TypeString(types.Unalias(of), (*types.Package).Name)
}

func (a *api) describe(of *types.Named) {
	if a.seen[of] || !strings.HasPrefix(of.String(), module) {
		return
	}
	a.seen[of] = true
	name := a.spell(of)
	if types.Comparable(of) {
		a.add("%s is comparable", name)
	}
	if fields, ok := of.Underlying().(*types.Struct); !ok {
		a.add("%s is a %s", name, a.spell(of.Underlying()))
	} else {
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				a.add("%s.%s %s %s", name, field.Name(), a.spell(field.Type()), fields.Tag(i))
			}
		}
	}
	if strings.Contains(of.String(), "/internal/") { // an outside program fills its fields, and we call its methods
		return
	}
	for prefix, receiver := range map[string]types.Type{"": of, "*": types.NewPointer(of)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				a.add("(%s%s).%s %s", prefix, name, method.Obj().Name(), a.spell(method.Type()))
			}
		}
	}
}
