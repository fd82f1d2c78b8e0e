package mcpcore

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// statelessVersion is the first protocol version without initialize and sessions.
const statelessVersion = "2026-07-28"

var versions = mcp.SupportedProtocolVersions()

// methods are the requests that the SDK answers for us.
var methods = []string{
	"tools/call", "tools/list", "initialize", "ping", "server/discover", "subscriptions/listen",
	"resources/list", "resources/templates/list", "resources/read", "prompts/list", "prompts/get", "logging/setLevel",
}

// checkVersion compares what a request's header and its _meta say. Either may be empty.
func checkVersion(header, body string) *refusal {
	switch {
	case body != "" && body != header:
		return &refusal{
			status: http.StatusBadRequest, code: mcp.CodeHeaderMismatch,
			words: fmt.Sprintf("The header %s says %.40q, and the body %.40q. Send the same version in both.", versionHeader, header, body),
		}
	case header != "" && !slices.Contains(versions, header):
		return &refusal{
			status: http.StatusBadRequest, code: mcp.CodeUnsupportedProtocolVersion, words: "Unsupported protocol version.",
			data: mcp.UnsupportedProtocolVersionData{Supported: versions, Requested: fmt.Sprintf("%.40s", header)},
		}
	}
	return nil
}

func noSuchMethod(method string, stateless bool) *refusal {
	refused := &refusal{status: http.StatusOK, code: jsonrpc.CodeMethodNotFound, words: fmt.Sprintf("This server has no method %.40q.", method)}
	if stateless { // in a session, 404 would mean that it has ended
		refused.status = http.StatusNotFound
	}
	return refused
}
