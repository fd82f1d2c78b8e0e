// Package version tells which version of Hibiscus MCP is running.
package version

import "runtime/debug"

const modulePath = "github.com/hibiscus-mcp/hibiscus-mcp"

// stamped is set by the build scripts, with the linker's -X, from `git describe`.
var stamped string

// String returns the version of this module, also when it is only a plugin of
// someone's Caddy: the one stamped by a build script, else the one Go recorded,
// else the VCS revision, else "devel".
func String() string {
	info, _ := debug.ReadBuildInfo()
	return choose(stamped, info)
}

func choose(stamped string, info *debug.BuildInfo) string {
	if stamped != "" {
		return stamped
	}
	if info == nil {
		return "devel"
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if module.Path != modulePath {
			continue
		}
		if module.Replace != nil {
			module = module.Replace
		}
		if module.Version != "" && module.Version != "(devel)" {
			return module.Version
		}
	}
	// The VCS settings describe the main module, which under xcaddy is not ours.
	if revision := revision(info.Settings); revision != "" && info.Main.Path == modulePath {
		return revision
	}
	return "devel"
}

func revision(settings []debug.BuildSetting) string {
	var commit, suffix string
	for _, setting := range settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value[:min(len(setting.Value), 12)]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			suffix = "-dirty"
		}
	}
	if commit == "" {
		return ""
	}
	return commit + suffix
}
