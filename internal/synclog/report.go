package synclog

// Status is the verdict on a sync. It never speaks of the bank's acceptance.
type Status string

// The verdicts.
const (
	Completed  Status = "completed"
	Failed     Status = "failed"
	Unknown    Status = "unknown"
	NotStarted Status = "not_started"
)

// Report is what was seen of a sync.
type Report struct {
	SyncTriggered  *bool  `json:"sync_triggered" jsonschema:"Null: no start of a sync was seen."`
	SyncStatus     Status `json:"sync_status" jsonschema:"completed, failed, unknown or not_started. It speaks of the sync, never of the bank's acceptance."`
	SyncDetail     string `json:"sync_detail,omitempty"`
	SyncHTTPStatus int    `json:"sync_http_status,omitempty"`
}

// NoSync is the report when none was asked for.
func NoSync() Report { return Report{SyncTriggered: new(false), SyncStatus: NotStarted} }

// Why a run's end cannot be told.
const (
	doubtOverlap  = "Another sync ran at the same time, so the log does not tell which one did what."
	doubtNotAsked = "Another sync began while the order was being stored, so none was started, and that one may have missed the order."
	doubtLostRows = "Log rows were lost between two looks at the status page."
	doubtNoStart  = "The log shows the end of a sync, but not its start."
	doubtTimeUp   = "The sync had not ended when the time to watch it was up."
	doubtUnread   = "The status page could not be read until the time to watch the sync was up."
)

// Report gives the verdict as it stands.
func (r *Run) Report() Report {
	report := Report{SyncStatus: Unknown, SyncHTTPStatus: r.HTTPStatus}
	if r.started {
		report.SyncTriggered = new(true)
	}
	switch {
	case r.doubt != "":
		report.SyncDetail = r.doubt
	case r.failed:
		report.SyncStatus, report.SyncDetail = Failed, "Hibiscus logged an error during the sync."
	case r.started && r.finished:
		report.SyncStatus = Completed
	case r.Unreadable:
		report.SyncDetail = doubtUnread
	default:
		report.SyncDetail = doubtTimeUp
	}
	return report
}
