package caddymodule

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"
	caddycmd "github.com/caddyserver/caddy/v2/cmd"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

// printOwn answers a request for the help or the version, which Caddy would
// answer as itself. Its root command cannot be changed from outside.
func printOwn(out io.Writer, args []string) (answered bool) {
	switch {
	case len(args) == 0, slices.Contains([]string{"help", "--help", "-h"}, args[0]) && !slices.ContainsFunc(args, isCommand):
		printHelp(out)
	case len(args) == 1 && slices.Contains([]string{"version", "--version", "-v"}, args[0]):
		fmt.Fprint(out, versions())
	default:
		return false
	}
	return true
}

func isCommand(name string) bool {
	_, registered := caddycmd.Commands()[name]
	return registered
}

// printHelp leaves out upgrade, add-package and remove-package: they fetch a Caddy that lacks this module.
func printHelp(out io.Writer) {
	fmt.Fprint(out, `Hibiscus MCP lets an AI assistant read balances and pay bills through your
Hibiscus Server. Try it with demo, and set it up with ./setup.sh.

Usage:
  hibiscus-mcp COMMAND [--help]

Commands:
`)
	for _, command := range commands {
		fmt.Fprintf(out, "  %-8s  %s\n", command.Name, command.Short)
	}
	fmt.Fprint(out, `  version   Prints the versions

It is built on the web server Caddy, whose commands work too: run, validate,
fmt, adapt, hash-password and others. To stop a server, send it SIGTERM.
The manual starts at README.md.
`)
}

func versions() string {
	text := "Hibiscus MCP " + version.String() + "\n"
	info, _ := debug.ReadBuildInfo()
	for _, module := range cmp.Or(info, new(debug.BuildInfo)).Deps {
		if module.Path == caddy.ImportPath {
			text += "Caddy " + module.Version + "\n"
		}
	}
	return text + fmt.Sprintf("Go %s, %s/%s\n", strings.TrimPrefix(runtime.Version(), "go"), runtime.GOOS, runtime.GOARCH)
}
