// Package synclog reads what Hibiscus's log says of a sync, and of each order in it.
// It is given pages, and asks Hibiscus nothing itself.
package synclog

import (
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Run is what the log has shown since one page. It belongs to one
// goroutine; others read a [Run.Snapshot].
type Run struct {
	HTTPStatus int  // of the request that started the sync
	Unreadable bool // the latest look at the page failed

	page *hibiscus.Page // the latest, if any

	started, finished, failed, ended bool
	sawRunning, schedulerStopped     bool
	// doubt says why the rows prove nothing; the first reason stays.
	doubt   string
	history history
}

// Follow begins a run. before is the page from just before the sync. If it
// shows a running sync, that one is followed.
func Follow(before *hibiscus.Page) *Run {
	run := &Run{page: before}
	if before.Running {
		run.doubt = doubtNotAsked
		run.history.join(before)
	}
	return run
}

// Past reads the log as it stands, for syncs that nobody followed. The log may
// begin anywhere, so it clears only an order that it shows being made. Its
// report means nothing.
func Past(page *hibiscus.Page) *Run {
	run := &Run{page: page, ended: !page.Running}
	run.history.tear()
	run.read(page.Log)
	return run
}

// See takes in the next page, and reports whether it had new rows.
func (r *Run) See(page *hibiscus.Page) bool {
	before := r.page
	r.page = page
	rows, sure := freshRows(before.Log, page.Log)
	if !sure {
		r.doubtUnlessFailed(doubtLostRows)
	}
	if !sure && !slices.Equal(before.Log, page.Log) {
		r.history.tear()
		r.schedulerStopped = false // a restart starts it
	}
	r.read(rows)
	r.sawRunning = r.sawRunning || page.Running
	// Between two of its parts a run can look idle, so without its finish the
	// end needs a reason to expect none, and a quiet log.
	r.ended = r.started && r.finished || !page.Running && len(rows) == 0 && (r.failed || r.doubt != "")
	return len(rows) > 0
}

func (r *Run) read(rows []hibiscus.LogRow) {
	r.history.read(rows)
	for _, row := range slices.Backward(rows) {
		r.seeRow(row)
	}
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
	// The second scheduler logs the same words under another name.
	if isFrom(row, "SchedulerServiceImpl") && strings.HasSuffix(row.Message, "ing scheduler service") {
		r.schedulerStopped = begins(row.Message, "stopping")
	}
}

// doubtUnlessFailed keeps an error that was seen for sure from being undone by later gaps.
func (r *Run) doubtUnlessFailed(why string) {
	if r.doubt == "" && !r.failed {
		r.doubt = why
	}
}

// Doubt makes the verdict unknown, for a reason that the log cannot show.
func (r *Run) Doubt(why string) { r.doubt = why }

// MayHaveSynced is false only if the pages prove that no sync has run, whoever's.
func (r *Run) MayHaveSynced() bool { return r.sawRunning || len(r.history.syncs) > 0 }

// Ended reports whether there is nothing more to wait for.
func (r *Run) Ended() bool { return r.ended }

// SchedulerStopped reports whether Hibiscus stopped its scheduler, and did not start it again.
func (r *Run) SchedulerStopped() bool { return r.schedulerStopped }

// Snapshot is a copy that later pages do not change.
func (r *Run) Snapshot() *Run {
	snapshot := *r
	snapshot.history = r.history.clone()
	return &snapshot
}
