package mcpcore

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger/chart"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

const (
	chartURI  = tools.ChartURI
	chartType = "text/html;profile=mcp-app"
)

// addChart adds the server's only resource.
func addChart(server *mcp.Server) {
	meta := mcp.Meta{"ui": map[string]any{"prefersBorder": true}} // with no csp, hosts let it load nothing
	resource := &mcp.Resource{
		URI: chartURI, MIMEType: chartType, Meta: meta, Name: "summary_chart", Title: "Chart of income and expenses",
		Description: "Draws the result of summarize_transactions or list_recurring. It holds no data itself.",
	}
	server.AddResource(resource, func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		if !callerOf(req).Client.Has(policy.Transactions) {
			return nil, mcp.ResourceNotFoundError(chartURI)
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: chartURI, MIMEType: chartType, Meta: meta, Text: chart.HTML()}}}, nil
	})
	server.AddReceivingMiddleware(listOwnResources)
}

func listOwnResources(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListResourcesResult); ok && err == nil && !callerOf(req).Client.Has(policy.Transactions) {
			list.Resources = []*mcp.Resource{}
		}
		return result, err
	}
}
