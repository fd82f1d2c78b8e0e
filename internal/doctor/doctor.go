// Package doctor checks a set-up without changing anything, and says how to cure each fault.
package doctor

import (
	"context"
	"fmt"
	"io"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/settings"
)

// Run checks the set-up that the HIBISCUS_* variables describe, and prints a line for each check.
func Run(_ context.Context, getenv func(string) string, out io.Writer) (healthy bool) {
	if _, err := settings.Read(getenv); err != nil {
		fmt.Fprintln(out, "FAIL  settings:", err)
		return false
	}
	fmt.Fprintln(out, "ok    settings")
	return true
}
