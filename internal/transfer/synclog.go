package transfer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

const (
	ringSize   = 200
	minOverlap = 3
)

// freshRows gives the rows of now that were not in before, the newest first.
// Stamps have one-second steps and rows repeat, so only an overlap with the
// page before tells, and only if it fits in one place alone. If not, sure is
// false: rows may have been lost.
func freshRows(before, now []hibiscus.LogRow) (fresh []hibiscus.LogRow, sure bool) {
	if grown := len(now) - len(before); len(now) < ringSize && grown >= 0 && slices.Equal(now[grown:], before) {
		return now[:grown], true // the ring has not dropped a row yet
	}
	fits := 0
	for count := max(0, len(now)-len(before)); len(now)-count >= minOverlap; count++ {
		if fits == 1 && comesOnce(now[count-1]) {
			break // a second place would make this row both old and new
		}
		if old := now[count:]; slices.Equal(old, before[:len(old)]) {
			fresh = now[:count]
			fits++
		}
	}
	if fits == 1 {
		return fresh, true
	}
	return slices.DeleteFunc(slices.Clone(now), func(row hibiscus.LogRow) bool { return slices.Contains(before, row) }), false
}

// comesOnce tells two syncs of the same second apart, which are otherwise equal row by row.
func comesOnce(row hibiscus.LogRow) bool {
	return strings.HasPrefix(row.Message, "created transfer [ID: ") || strings.HasPrefix(row.Message, "deleted transfer [ID: ")
}

// The source and the whole message must match: other rows quote purposes and
// names, which anyone can write.
const executor = "ExecuteServiceImpl"

var startMessage = regexp.MustCompile(`^synchronizing \d+ backends$`)

func isStart(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && startMessage.MatchString(row.Message)
}

func isFinish(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && row.Message == "no more backends. synchronization done"
}

func isSecondStart(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && strings.HasPrefix(row.Message, "synchronization already running")
}

func isFailure(row hibiscus.LogRow) bool {
	return row.Level == "ERROR" || row.Level == "FATAL" ||
		strings.HasSuffix(row.Source, "SynchronizeErrorMessageConsumer") ||
		strings.Contains(row.Message, "Synchronisierung abgebrochen") && !quotesAnOrder(row)
}

// quotesAnOrder reports whether a row holds a payee's name or a purpose.
func quotesAnOrder(row hibiscus.LogRow) bool {
	return strings.HasPrefix(row.Message, "[aueberweisung:") ||
		strings.HasPrefix(row.Message, "Führe Geschäftsvorfall aus:") ||
		strings.HasPrefix(row.Message, "Fehler beim Ausführen des Auftrages an ")
}

// SyncStatus is the verdict on a sync. It never speaks of the bank's acceptance.
type SyncStatus string

// The verdicts.
const (
	SyncCompleted  SyncStatus = "completed"
	SyncFailed     SyncStatus = "failed"
	SyncUnknown    SyncStatus = "unknown"
	SyncNotStarted SyncStatus = "not_started"
)

// SyncReport is what was seen of a sync.
type SyncReport struct {
	SyncTriggered  *bool      `json:"sync_triggered" jsonschema:"Null: no start of a sync was seen."`
	SyncStatus     SyncStatus `json:"sync_status" jsonschema:"completed, failed, unknown or not_started. It speaks of the sync, never of the bank's acceptance."`
	SyncDetail     string     `json:"sync_detail,omitempty"`
	SyncHTTPStatus int        `json:"sync_http_status,omitempty"`
}

func noSync() SyncReport { return SyncReport{SyncTriggered: new(false), SyncStatus: SyncNotStarted} }

// Why a run's end cannot be told.
const (
	doubtOverlap  = "Another sync ran at the same time, so the log does not tell which one did what."
	doubtNotAsked = "Another sync began while the order was being stored, so none was started, and that one may have missed the order."
	doubtLostRows = "Log rows were lost between two looks at the status page."
	doubtNoBefore = "The status page could not be read just before the sync, so new log rows cannot be told from old ones."
	doubtNoStart  = "The log shows the end of a sync, but not its start."
	doubtTimeUp   = "The sync had not ended when the time to watch it was up."
	doubtUnread   = "The status page could not be read until the time to watch the sync was up."
)

// syncRun is what the log has shown since a sync was asked for.
type syncRun struct {
	page       *hibiscus.Page // the latest, if any
	httpStatus int
	unreadable bool // the latest look failed

	started, finished, failed bool
	// doubt says why the rows prove nothing; the first reason stays.
	doubt string
	clues clues
	ended bool
}

// see takes in the next page, and reports whether it had new rows.
func (r *syncRun) see(page *hibiscus.Page) bool {
	if r.page == nil {
		r.page = page
		return true
	}
	rows, sure := freshRows(r.page.Log, page.Log)
	r.page = page
	if !sure {
		r.doubtUnlessFailed(doubtLostRows)
	}
	for _, row := range slices.Backward(rows) {
		r.clues.note(row)
		r.seeRow(row)
	}
	// Between two of its parts a run can look idle, so without its finish the
	// end needs a reason to expect none, and a quiet log.
	r.ended = r.started && r.finished || !page.Running && len(rows) == 0 && (r.failed || r.doubt != "")
	return len(rows) > 0
}

func (r *syncRun) seeRow(row hibiscus.LogRow) {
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
}

// doubtUnlessFailed keeps an error that was seen for sure from being undone by later gaps.
func (r *syncRun) doubtUnlessFailed(why string) {
	if r.doubt == "" && !r.failed {
		r.doubt = why
	}
}

func (r *syncRun) report() SyncReport {
	report := SyncReport{SyncStatus: SyncUnknown, SyncHTTPStatus: r.httpStatus}
	if r.started {
		report.SyncTriggered = new(true)
	}
	switch {
	case r.doubt != "":
		report.SyncDetail = r.doubt
	case r.failed:
		report.SyncStatus, report.SyncDetail = SyncFailed, "Hibiscus logged an error during the sync."
	case r.started && r.finished:
		report.SyncStatus = SyncCompleted
	case r.unreadable:
		report.SyncDetail = doubtUnread
	default:
		report.SyncDetail = doubtTimeUp
	}
	return report
}
