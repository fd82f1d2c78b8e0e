// Package synclog reads what Hibiscus's log says of a sync, and of each order in it.
// It is given pages, and asks Hibiscus nothing itself.
package synclog

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Run is what the log has shown since a sync was asked for. It belongs to one
// goroutine; others read a [Run.Snapshot].
type Run struct {
	HTTPStatus int  // of the request that started the sync
	Unreadable bool // the latest look at the page failed

	page *hibiscus.Page // the latest, if any

	started, finished, failed, ended bool
	schedulerStopped                 bool
	// doubt says why the rows prove nothing; the first reason stays.
	doubt   string
	history history
}

// Follow begins a run. before is the page from just before the sync, or nil if
// that could not be read. If it shows a running sync, that one is followed.
func Follow(before *hibiscus.Page) *Run {
	run := &Run{page: before}
	if before == nil {
		run.doubt = doubtNoBefore
	} else if before.Running {
		run.doubt = doubtNotAsked
		run.history.join(before)
	}
	return run
}

// Past reads the log as it stands, for syncs that nobody followed. The log may
// begin anywhere. Ask it about orders: its report means nothing.
func Past(page *hibiscus.Page) *Run {
	run := Follow(&hibiscus.Page{})
	run.See(page)
	run.ended = !page.Running
	return run
}

// StartedBetween reports whether a sync may have begun between two idle pages.
func StartedBetween(before, after *hibiscus.Page) bool {
	run := Follow(before)
	run.See(after)
	return run.started || run.doubt != "" && !slices.Equal(before.Log, after.Log)
}

// See takes in the next page, and reports whether it had new rows.
func (r *Run) See(page *hibiscus.Page) bool {
	if r.page == nil {
		r.page = page
		r.history.join(page)
		return true
	}
	rows, sure := freshRows(r.page.Log, page.Log)
	r.page = page
	if sure {
		r.history.read(rows)
	} else if r.doubtUnlessFailed(doubtLostRows); len(rows) > 0 {
		// All that is newer than a new row is new, even if it equals an old one.
		r.history.tear()
		oldest := len(page.Log) - 1
		for page.Log[oldest] != rows[len(rows)-1] { // from the end, since new rows repeat too
			oldest--
		}
		r.history.read(page.Log[:oldest+1])
	}
	for _, row := range slices.Backward(rows) {
		r.seeRow(row)
	}
	// Between two of its parts a run can look idle, so without its finish the
	// end needs a reason to expect none, and a quiet log.
	r.ended = r.started && r.finished || !page.Running && len(rows) == 0 && (r.failed || r.doubt != "")
	return len(rows) > 0
}

func (r *Run) seeRow(row hibiscus.LogRow) {
	switch {
	case isSecondStart(row), isStart(row) && r.started:
		r.doubt, r.finished = doubtOverlap, false
	case isStart(row):
		r.started, r.finished = true, false
	case isFinish(row):
		if r.finished = true; !r.started {
			r.doubtUnlessFailed(doubtNoStart)
		}
	case isFailure(row):
		r.failed = true
	}
	r.schedulerStopped = r.schedulerStopped || stopsScheduler(row)
}

// doubtUnlessFailed keeps an error that was seen for sure from being undone by later gaps.
func (r *Run) doubtUnlessFailed(why string) {
	if r.doubt == "" && !r.failed {
		r.doubt = why
	}
}

// Doubt makes the verdict unknown, for a reason that the log cannot show.
func (r *Run) Doubt(why string) { r.doubt = why }

// Started reports whether the start of a sync was seen.
func (r *Run) Started() bool { return r.started }

// Ended reports whether there is nothing more to wait for.
func (r *Run) Ended() bool { return r.ended }

// SchedulerStopped reports whether Hibiscus stopped its scheduler in this run.
func (r *Run) SchedulerStopped() bool { return r.schedulerStopped }

// Snapshot is a copy that later pages do not change.
func (r *Run) Snapshot() *Run {
	snapshot := *r
	snapshot.history = r.history.clone()
	return &snapshot
}
