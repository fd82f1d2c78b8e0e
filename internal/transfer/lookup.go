package transfer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// afterSync reads the orders again. h is what was read before, and gives the view.
func (h *history) afterSync(ctx context.Context) *history {
	now := h.emptyHistory()
	now.view, now.page, now.pageAt = h.view, h.page, now.at
	now.review(ctx)
	return now
}

// lookUp answers for each stored bill by what Hibiscus shows of its order now.
// sync is nil if none was asked for.
func (h *history) lookUp(ctx context.Context, plan Plan, sync *synclog.Run) {
	bills := slices.DeleteFunc(slices.Clone(plan.Bills), func(b *Bill) bool { return b.order == nil })
	if len(bills) == 0 {
		return
	}
	now, report := h.afterSync(ctx), synclog.NoSync()
	var alsoDue []Summary
	if sync != nil {
		report, alsoDue = sync.Report(), plan.AlsoDue
	}
	for _, bill := range bills {
		e, status := now.find(bill.order), Unknown
		if e != nil {
			status = StatusOf(e.Order, hibiscus.DateOf(time.Now()))
		} else if e = new(*bill.order); bill.result.Stored == nil {
			continue
		}
		news := now.newsOf(e)
		e.Due = cmp.Or(e.Due, h.today)
		if bill.result.Stored == nil {
			bill.result = unclearButFound(e.summary(h.view), status)
		} else {
			bill.result = storedAs(e.summary(h.view), status, news.Cause, report, alsoDue)
		}
		bill.result.Cause, bill.result.InDoubt = news.Cause, now.inDoubt(nil)
		var others lang.Text
		if status == Scheduled || status == Sent && news.Happened.IsZero() {
			others = now.aboutOthers(sync)
		}
		if plan.Several { // said once, beside the bills
			bill.result.others, others = others, lang.Text{}
		}
		bill.result.warn(lang.Join(instantIgnored(bill.Payment, e), others, now.warning(ctx, news, status, sync)))
	}
}
