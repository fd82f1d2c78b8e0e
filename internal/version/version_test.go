package version

import (
	"runtime/debug"
	"testing"
)

func TestChoose(t *testing.T) {
	ours := func(version string) debug.Module { return debug.Module{Path: modulePath, Version: version} }
	vcs := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef0123"}}
	dirty := append([]debug.BuildSetting{{Key: "vcs.modified", Value: "true"}}, vcs...)
	plugin := func(module debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{
			Main:     debug.Module{Path: "caddy", Version: "v9.9.9"},
			Deps:     []*debug.Module{{Path: "example.org/other", Version: "v8.8.8"}, &module},
			Settings: vcs,
		}
	}
	fromFolder := ours("v0.0.0-00010101000000-000000000000")
	fromFolder.Replace = &debug.Module{Path: "/src", Version: "(devel)"}
	fromFork := ours("v1.0.0")
	fromFork.Replace = &debug.Module{Path: "example.org/fork", Version: "v1.0.1"}

	for name, test := range map[string]struct {
		stamped string
		info    *debug.BuildInfo
		want    string
	}{
		"the stamp comes first":  {"v1.2.3-4-gabc", &debug.BuildInfo{Main: ours("v1.2.3")}, "v1.2.3-4-gabc"},
		"main module":            {"", &debug.BuildInfo{Main: ours("v1.2.3"), Settings: vcs}, "v1.2.3"},
		"revision":               {"", &debug.BuildInfo{Main: ours("(devel)"), Settings: vcs}, "0123456789ab"},
		"changed checkout":       {"", &debug.BuildInfo{Main: ours("(devel)"), Settings: dirty}, "0123456789ab-dirty"},
		"no VCS":                 {"", &debug.BuildInfo{Main: ours("(devel)")}, "devel"},
		"no build info":          {"", nil, "devel"},
		"plugin":                 {"", plugin(ours("v1.2.3")), "v1.2.3"},
		"plugin from a fork":     {"", plugin(fromFork), "v1.0.1"},
		"plugin from a checkout": {"", plugin(fromFolder), "devel"},
	} {
		if got := choose(test.stamped, test.info); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
