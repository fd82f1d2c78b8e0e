// Package setup writes the files that run Hibiscus MCP as a user Quadlet or a user service.
package setup

import (
	"errors"
	"io"
	"os"
)

// Options says where setup works and whom it asks.
type Options struct {
	Dir      string              // the checkout; default: the working directory
	NoConfig bool                // ask nothing, and render the units from the files in Dir
	Stdin    *os.File            // questions are asked only if this is a terminal
	Stdout   io.Writer           // default: discarded
	Getenv   func(string) string // default: os.Getenv
}

// Run writes the settings and both units into o.Dir, and prints how to start them.
func Run(Options) error {
	return errors.New("setup is not written yet")
}
