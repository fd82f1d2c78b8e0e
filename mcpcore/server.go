package mcpcore

import (
	"context"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

// sdk is one MCP server behind two transports. It holds no config: sessions
// outlive a reload, so each request brings its caller along.
type sdk struct{ stateful, stateless http.Handler }

func newSDK() *sdk {
	server := mcp.NewServer(&mcp.Implementation{Name: "hibiscus-mcp", Version: version.String()}, &mcp.ServerOptions{
		// No change of a list is announced, so subscriptions/listen has nothing to wait for.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}, Prompts: &mcp.PromptCapabilities{}},
		Instructions: tools.Instructions,
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range tools.All {
		server.AddTool(t.Definition(), toolHandler(t))
	}
	addChart(server)
	addPrompts(server)
	_ = mcp.AddReceivingCustomMethod(server, missingMethod, refuseMissing) // it fails only for a standard method
	server.AddReceivingMiddleware(recoverPanic, registerSession, listOwnTools)

	transport := func(stateless bool) http.Handler {
		return attachCaller(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
			Stateless: stateless,
			// Without a session, hanging up is how a client cancels.
			PropagateRequestCancellation: stateless,
			// A tunnel on this machine brings a public Host. The bearer is the protection.
			DisableLocalhostProtection: true,
		}))
	}
	return &sdk{stateful: transport(false), stateless: transport(true)}
}

func refuseMissing(context.Context, *mcp.ServerSession, *mcp.ParamsBase) (*mcp.ResultBase, error) {
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound} // the SDK adds the words
}

// attachCaller uses the SDK's token info, its only way to hand a value from an
// HTTP request to a tool: a tool's context is that of initialize.
var attachCaller = auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
	return &auth.TokenInfo{Extra: map[string]any{"caller": ctx.Value(callerKey{})}}, nil
}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})

func callerOf(req mcp.Request) *caller { return req.GetExtra().TokenInfo.Extra["caller"].(*caller) }

// recoverPanic keeps a bug from ending the process, and every site of a shared Caddy with it.
func recoverPanic(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if value := recover(); value != nil {
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error"}
				if req.GetExtra() != nil {
					callerOf(req).handler.trail.Panic(value)
				}
			}
		}()
		return next(ctx, method, req)
	}
}

// registerSession binds the bearer before the client learns the session's id.
func registerSession(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		opened := req.GetSession().(*mcp.ServerSession)
		if method != "initialize" || opened.ID() == "" || opened.InitializeParams() != nil {
			return next(ctx, method, req)
		}
		c := callerOf(req)
		sessions := &c.handler.state.sessions
		s, err := sessions.add(opened, c.Principal, c.handler.config.SessionTimeout)
		if err != nil {
			return nil, err
		}
		result, err := next(ctx, method, req)
		if err != nil {
			sessions.acquire(s) // so that the SDK closes it, once it has sent the error
			sessions.end(s)
		}
		return result, err
	}
}

// listOwnTools shows a caller the tools of its scopes, and its own limits.
func listOwnTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		list, ok := result.(*mcp.ListToolsResult)
		if !ok || err != nil {
			return result, err
		}
		client, all := callerOf(req).Client, list.Tools
		list.Tools = []*mcp.Tool{}
		for _, t := range tools.All {
			if !t.Allows(client) {
				continue
			}
			own := *all[slices.IndexFunc(all, func(listed *mcp.Tool) bool { return listed.Name == t.Name })]
			if limits := client.DescribeLimits(); t.Pays && limits != "" {
				own.Description += " " + limits
			}
			list.Tools = append(list.Tools, &own)
		}
		return list, nil
	}
}
