package mcpcore

import (
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func TestTheChartIsOneSelfContainedPage(t *testing.T) {
	client := newRigWithoutHibiscus(t, everything()).Open()
	if tools := client.Request("tools/list", nil).Body; strings.Count(tools, `"ui":{"resourceUri":"`+chartURI+`"}`) != 2 {
		t.Errorf("not just the summary and the outlook name the chart: %s", tools)
	}
	var read mcp.ReadResourceResult
	if err := client.Request("resources/read", mcptest.Args{"uri": chartURI}).Decode(&read); err != nil {
		t.Fatal(err)
	}
	page := read.Contents[0]
	if page.MIMEType != "text/html;profile=mcp-app" || !strings.Contains(page.Text, "ui/initialize") || !strings.Contains(page.Text, "--income:") {
		t.Errorf("a page of type %q lacks its script or style", page.MIMEType)
	}
	if found := regexp.MustCompile(`https?:|src=|href=|url\(|@import|innerHTML`).FindString(page.Text); found != "" {
		t.Errorf("the page has %q", found)
	}
}

func TestTheChartNeedsTheTransactionsScope(t *testing.T) {
	config := everything()
	config.Clients = []policy.Client{{Name: "narrow", Tokens: []policy.TokenHash{policy.Hash("narrow-token")}, Scopes: []policy.Scope{policy.Balance}}}
	r := newRigWithoutHibiscus(t, config)
	for _, bearer := range []string{testGateway, "narrow-token", testGateway} {
		client, allowed := r.As(bearer).Open(), bearer == testGateway
		var list mcp.ListResourcesResult
		if err := client.Request("resources/list", nil).Decode(&list); err != nil || (len(list.Resources) == 1) != allowed {
			t.Errorf("%s gets %d resources, error %v", bearer, len(list.Resources), err)
		}
		if reply := client.Request("resources/read", mcptest.Args{"uri": chartURI}).Body; strings.Contains(reply, "doctype") != allowed {
			t.Errorf("%s reads %.200s", bearer, reply)
		}
	}
}
