package storage

import (
	"errors"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
)

type thing struct{ Name string }

func (t *thing) Complete() bool { return t.Name != "" }

func TestWhatCannotBeReadIsNamedWithItsCure(t *testing.T) {
	for value, want := range map[string]string{
		`{"version":1,"name":"a","of_a_later_release":true}`: "",
		`{"version":2,"name":[]}`:                            "hibiscus_mcp/things/a.json was written by a later release",
		`{"version":1,"name":[]}`:                            "hibiscus_mcp/things/a.json is damaged",
		`{"version":1,"na`:                                   "is damaged",
		`{"version":1}`:                                      "is damaged",
		`null`:                                               "is damaged",
		``:                                                   "is damaged",
	} {
		memory := new(storagetest.Memory)
		_ = memory.Store(t.Context(), "hibiscus_mcp/things/a.json", []byte(value))
		_ = memory.Store(t.Context(), "hibiscus_mcp/things/123456", []byte("what a crash left"))
		_ = memory.Store(t.Context(), "hibiscus_mcp/things/b.json", []byte(`{"version":1,"name":"b"}`))
		all, damaged, err := NewFolder[thing](memory, "things").All()
		if err != nil || all["b"].Name != "b" || len(all)+len(damaged) != 2 || (all["a"] != nil) != (want == "") {
			t.Errorf("%s: %v, %v, %v", value, all, damaged, err)
		} else if want != "" && (!errors.Is(damaged[0], ErrDamaged) || !strings.Contains(damaged[0].Error(), want)) {
			t.Errorf("%s: %v", value, damaged)
		}
	}
}

func TestTheProbeLeavesNothing(t *testing.T) {
	memory := new(storagetest.Memory)
	if err := Probe(memory); err != nil || len(memory.Values()) > 0 {
		t.Errorf("%v, %v", err, memory.Values())
	}
	if memory.Fail(storagetest.ReadOnly); Probe(memory) == nil {
		t.Error("a storage that takes no write has passed")
	}
}
