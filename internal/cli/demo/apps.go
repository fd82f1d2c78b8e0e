package demo

import (
	"fmt"
	"net/netip"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// apps is a second handler, with passkeys and OAuth. Browsers offer passkeys
// under the name localhost, but not under its address.
type apps struct {
	address netip.AddrPort
	// storage is a folder that ends with the demo.
	storage string
}

func (a apps) url(path string) string {
	return fmt.Sprintf("http://localhost:%d/apps%s", a.address.Port(), path)
}

// directive stands in a route, so that the first handler takes the bank's TAN requests. These pages show them too.
func (a apps) directive(hibiscus *simulator.Simulator) string {
	return fmt.Sprintf(`route {
		hibiscus_mcp /apps/mcp {
			upstream %s
			upstream_pin %s
			password secret
			approvals %s %s
			tan_handler %s
			passkeys
			oauth %s
			client assistant {
				apps
				scopes balance transactions transfer
				approve_above 0
			}
		}
	}`, hibiscus.URL(), hibiscus.Fingerprint(), a.url("/owner"), owner, tanSecret, a.url("/mcp"))
}

func (a apps) offer(o Options) error {
	if ip := a.address.Addr(); ip != netip.IPv6Loopback() && ip.String() != "127.0.0.1" {
		return nil // localhost does not lead here
	}
	link, err := o.Invite(a.storage, a.url("/owner"), owner)
	if err == nil {
		fmt.Fprintf(o.Out, `
Or sign in as a phone does, with a passkey and OAuth:
  1. Add a passkey    %s
  2. There, choose Apps and "Connect an app".
  3. Give a client on this machine the address, and no header:
     claude mcp add --transport http hibiscus-app %s
     claude mcp login hibiscus-app
`, link, a.url("/mcp"))
	}
	return err
}
