package setup

import (
	"strings"
	"testing"
)

func TestTheUserServiceHasNoOptionOfSystemServices(t *testing.T) {
	unit, err := units{Executable: "/home/anna/hibiscus-mcp", Caddyfile: "/home/anna/Caddyfile"}.render("hibiscus-mcp.service")
	if err != nil {
		t.Fatal(err)
	}
	// systemd.exec(5) of version 252 calls these unsupported in a user's manager.
	for _, option := range []string{"ProtectProc", "ProtectControlGroups", "RemoveIPC", "SecureBits", "LogNamespace"} {
		if strings.Contains(string(unit.content), option+"=") {
			t.Errorf("it has %s", option)
		}
	}
}
