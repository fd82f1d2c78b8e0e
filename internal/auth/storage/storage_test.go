package storage

import (
	"errors"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
)

func TestWhatCannotBeReadIsNamedWithItsCure(t *testing.T) {
	for value, want := range map[string]string{
		`{"version":1,"name":"a","of_a_later_release":true}`: "",
		`{"version":2,"name":[]}`:                            "hibiscus_mcp/things/a.json was written by a later release",
		`{"version":1,"name":[]}`:                            "hibiscus_mcp/things/a.json is damaged",
		`{"version":1,"na`:                                   "is damaged",
		`null`:                                               "is damaged",
		``:                                                   "is damaged",
	} {
		memory := new(storagetest.Memory)
		_ = memory.Store(t.Context(), "hibiscus_mcp/things/a.json", []byte(value))
		_ = memory.Store(t.Context(), "hibiscus_mcp/things/123456", []byte("what a crash left"))
		all, err := NewFolder[struct{ Name string }](memory, "things").All()
		if want == "" && (err != nil || len(all) != 1 || all["a"].Name != "a") || want != "" && (!errors.Is(err, ErrFailed) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %v, %v", value, all, err)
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
