package mcpcore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

func promptText(session mcptest.Client, name string, arguments mcptest.Args) (string, error) {
	var prompt struct {
		Messages []struct{ Content struct{ Text string } }
	}
	if err := session.Request("prompts/get", mcptest.Args{"name": name, "arguments": arguments}).Decode(&prompt); err != nil {
		return "", err
	}
	return prompt.Messages[0].Content.Text, nil
}

func TestPromptsNameOnlyToolsThatTheClientHas(t *testing.T) {
	for want, scopes := range map[string][]policy.Scope{
		"[{pay_bills} {what_needs_me} {month_in_review}]": policy.AllScopes,
		"[{pay_bills} {what_needs_me}]":                   {policy.Transfer},
		"[{what_needs_me} {month_in_review}]":             {policy.Transactions},
		"[]":                                              {policy.Balance},
	} {
		config := everything()
		config.Rights.Scopes = scopes
		session := newRigWithoutHibiscus(t, config).Open()
		var list struct{ Prompts []struct{ Name string } }
		if err := session.Request("prompts/list", mcptest.Args{}).Decode(&list); err != nil || fmt.Sprint(list.Prompts) != want {
			t.Errorf("%v lists %v, %v", scopes, list.Prompts, err)
		}
		for _, p := range tools.Prompts {
			text, err := promptText(session, p.Name, nil)
			if (err == nil) != strings.Contains(want, p.Name) {
				t.Errorf("%v gets %s: %v", scopes, p.Name, err)
			}
			for _, name := range regexp.MustCompile(`\w+_\w+`).FindAllString(text, -1) {
				if !slices.ContainsFunc(tools.All, func(tool *tools.Tool) bool { return tool.Name == name && tool.Allows(&config.Rights) }) {
					t.Errorf("%s tells a client with %v to call %s", p.Name, scopes, name)
				}
			}
		}
	}
}

func TestAPromptTakesItsArgument(t *testing.T) {
	session := newRigWithoutHibiscus(t, everything()).Open()
	if text, err := promptText(session, "month_in_review", mcptest.Args{"month": "Mai 2026"}); !strings.HasSuffix(text, "The month:\nMai 2026") {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := promptText(session, "pay_bills", mcptest.Args{"bills": strings.Repeat("x", tools.MaxPromptArgument+1)}); !strings.Contains(fmt.Sprint(err), "shorten it") {
		t.Errorf("got %v", err)
	}
}
