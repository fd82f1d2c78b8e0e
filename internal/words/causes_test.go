package words

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

var (
	resends = regexp.MustCompile(`(?i)every sync|next sync|blocks|as it is:|jede[r]? Synchronisierung (sendet|spätere)|nächste[n]? Synchronisierung|blockiert`)
	deletes = regexp.MustCompile(`(?i)delete|lösch`)
)

func TestEveryDetailIsToldInShort(t *testing.T) {
	for detail := synclog.Missed; detail <= synclog.Dropped; detail++ {
		for variant := range 8 {
			held, own, outcome := variant&1 != 0, variant&2 != 0, synclog.Outcome(variant/4)
			waits := detail == synclog.AwaitsApp || detail == synclog.AwaitsTAN
			news := Cause(synclog.Finding{Outcome: outcome, Detail: detail, Own: own, Waiting: waits}, held)
			for _, text := range []lang.Text{news.Heading, news.Happened, news.NextStep} {
				if text.English == "" || text.German == "" || strings.Contains(fmt.Sprint(text), "%") {
					t.Errorf("detail %d: %q", detail, text)
				}
			}
			all := fmt.Sprint(news)
			switch {
			case len(strings.Fields(lang.Join(news.Happened, news.NextStep).English)) > 70:
				t.Errorf("too long: %s", all)
			case held && resends.MatchString(all):
				t.Errorf("no sync sends a held order: %s", all)
			case !own && deletes.MatchString(all):
				t.Errorf("a delete is advised, though it may be another order's: %s", all)
			case held && outcome == synclog.MayHavePaid && !waits && detail != synclog.MismatchSent &&
				!strings.Contains(strings.ToLower(news.NextStep.English), "check the account"):
				t.Errorf("an order in doubt is not checked first: %s", all)
			}
		}
	}
}

func TestCauseAndOutcomeAloneAreEnough(t *testing.T) {
	for finding, want := range map[synclog.Finding]string{
		{}:                            "No clear answer",
		{Cause: "of a later release"}: "No clear answer",
		{Cause: synclog.LineDropped}:  "while Hibiscus was sending this order",
		{Cause: synclog.AppApproval}:  "reject the old approval in the bank's app",
		{Cause: synclog.BankRefused}:  "only if it was not paid",
		{Cause: synclog.AppApproval, Outcome: synclog.NotPaid}: "sign-in",
		{Cause: synclog.TAN, Outcome: synclog.NotPaid}:         "Send it again",
		{Cause: synclog.TAN, Outcome: synclog.Untried}:         "no bank access",
		{Cause: synclog.Blocked, Outcome: synclog.NotPaid}:     "Send it again",
		{Outcome: synclog.Untried}:                             "Not sent yet",
	} {
		if got := fmt.Sprint(Cause(finding, true)); !strings.Contains(got, want) {
			t.Errorf("%+v: %q lacks %q", finding, got, want)
		}
	}
	if news := Cause(synclog.Finding{Outcome: synclog.Accepted}, false); news != (News{}) {
		t.Errorf("an accepted order has news: %v", news)
	}
}

func TestProgress(t *testing.T) {
	page := &hibiscus.Page{}
	run := synclog.Follow(page)
	for _, step := range []struct{ source, message, want string }{
		{"Application", "started", "Waiting for Hibiscus to start the sync."},
		{"ExecuteServiceImpl", "synchronizing 2 backends", "Hibiscus is synchronizing with the bank."},
		{"HBCICallbackServer", "sending TAN message (decoupled: true)", "Hibiscus is waiting for approval in the bank's app."},
	} {
		page = &hibiscus.Page{Running: len(page.Log) > 0, Log: append([]hibiscus.LogRow{{Source: step.source, Message: step.message}}, page.Log...)}
		if run.See(page); Progress(run) != step.want {
			t.Errorf("after %q: %q", step.message, Progress(run))
		}
	}
}
