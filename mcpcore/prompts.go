package mcpcore

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

func addPrompts(server *mcp.Server) {
	for _, p := range tools.Prompts {
		server.AddPrompt(promptDefinition(p), promptHandler(p))
	}
	server.AddReceivingMiddleware(listOwnPrompts)
}

func promptDefinition(p *tools.Prompt) *mcp.Prompt {
	prompt := &mcp.Prompt{Name: p.Name, Title: p.Title, Description: p.Description}
	if p.Argument != "" {
		prompt.Arguments = []*mcp.PromptArgument{{Name: p.Argument, Description: p.ArgumentDoc}}
	}
	return prompt
}

func promptHandler(p *tools.Prompt) mcp.PromptHandler {
	return func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		client, argument := callerOf(req).Client, req.Params.Arguments[p.Argument]
		if !p.Allows(client) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: p.Name + " needs tools that the owner has not given to this client."}
		}
		if length := utf8.RuneCountInString(argument); length > tools.MaxPromptArgument {
			return nil, &jsonrpc.Error{
				Code:    jsonrpc.CodeInvalidParams,
				Message: fmt.Sprintf("%s: has %d characters; shorten it to %d", p.Argument, length, tools.MaxPromptArgument),
			}
		}
		message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: p.Text(client, argument)}}
		return &mcp.GetPromptResult{Description: p.Description, Messages: []*mcp.PromptMessage{message}}, nil
	}
}

// listOwnPrompts shows a caller the prompts that its tools can serve.
func listOwnPrompts(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListPromptsResult); ok && err == nil {
			list.Prompts = []*mcp.Prompt{}
			for _, p := range tools.Prompts {
				if p.Allows(callerOf(req).Client) {
					list.Prompts = append(list.Prompts, promptDefinition(p))
				}
			}
		}
		return result, err
	}
}
