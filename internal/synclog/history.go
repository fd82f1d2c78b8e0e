package synclog

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// maxEntries bounds the syncs, dialogs, jobs and results that are kept. Past it
// only signs are noted, which belong to no order.
const maxEntries = 4000

// history is what the rows have told of each sync, the oldest first.
type history struct {
	syncs   []sync
	entries int
}

// sync is one run of Hibiscus over its accounts.
type sync struct {
	dialogs       []dialog      // never empty
	firstDay, day hibiscus.Date // of its first row and of its latest
	started       bool          // its start was seen
	whole         bool          // no row of it was lost
	over          bool
	failed        bool
	// firstDuring and firstLater are the first orders that were made while it
	// ran and after its end. Ids only grow.
	firstDuring, firstLater hibiscus.ID
	// deletedSince warns that an order which it names may be gone.
	deletedSince bool
}

var (
	orderChange  = regexp.MustCompile(`^(created|deleted) transfer \[ID: (\d+) \([\w.]*Ueberweisung\w*\)\]$`)
	accountBegin = regexp.MustCompile(`^BEGIN synchronization of account \d+/(\d+)$`)
)

// join takes up a sync that is running already.
func (h *history) join(page *hibiscus.Page) {
	if !page.Running {
		return
	}
	rows := page.Log
	if start := slices.IndexFunc(rows, isStart); start >= 0 {
		rows = rows[:start+1]
	}
	h.read(rows)
}

// read takes in rows that follow on the last ones, the newest first.
func (h *history) read(rows []hibiscus.LogRow) {
	for _, row := range slices.Backward(rows) {
		if change := orderChange.FindStringSubmatch(row.Message); change != nil {
			h.noteChange(change[1] == "deleted", change[2])
			continue
		}
		if isStart(row) {
			h.addSync(true)
		} else if len(h.syncs) == 0 {
			if !speaksOfSync(row) {
				continue
			}
			h.addSync(false)
		}
		h.note(row)
	}
}

func speaksOfSync(row hibiscus.LogRow) bool {
	return begins(row.Source, "HBCI", "AbstractHBCIJob", "AbstractSynchronizeBackend", monitor, executor)
}

func (h *history) noteChange(deleted bool, number string) {
	id, _ := hibiscus.ParseID(number) // zero if too long, which excludes nothing
	for i := range h.syncs {
		switch s := &h.syncs[i]; {
		case deleted:
			s.deletedSince = true
		case s.over || i < len(h.syncs)-1:
			s.firstLater = cmp.Or(s.firstLater, id)
		default:
			s.firstDuring = cmp.Or(s.firstDuring, id)
		}
	}
}

func (h *history) note(row hibiscus.LogRow) {
	s := &h.syncs[len(h.syncs)-1]
	d := &s.dialogs[len(s.dialogs)-1]
	if stamp, err := time.Parse("02.01.2006 15:04:05", row.Time); err == nil && !s.over {
		s.day = hibiscus.DateOf(stamp.Truncate(24 * time.Hour))
		s.firstDay = cmp.Or(s.firstDay, s.day)
	}
	begin := accountBegin.FindStringSubmatch(row.Message)
	switch {
	case begin != nil:
		s.over = false
		h.addDialog(dialog{fromStart: true, onlyAccount: begin[1] == "1"})
	case row.Message == "processing jobs" && row.Source != callback && !d.fromStart:
		h.addDialog(dialog{fromStart: true}) // the jobs are announced after this row
	case begins(row.Message, "END synchronization of account", workerStatus+"DONE"):
		d.over = true
	case begins(row.Message, workerStatus+"ERROR", workerStatus+"CANCEL"):
		d.over, s.over, s.failed = true, true, true
	case isFinish(row):
		d.over, s.over = true, true
	case row.Source == monitor && !begins(row.Message, announcement, listEnd):
		// At its end a sync repeats its errors, which stands in for lost rows.
		if lost := slices.IndexFunc(s.dialogs, func(d dialog) bool { return d.headless }); lost >= 0 {
			s.dialogs[lost].noteSign(row.Message)
		}
	case d.over:
	case h.entries >= maxEntries:
		d.headless, d.fromStart, d.listed, d.torn, s.whole = true, false, false, true, false
		d.noteSign(row.Message)
	default:
		h.entries -= len(d.jobs) + len(d.results)
		d.note(row)
		h.entries += len(d.jobs) + len(d.results)
	}
}

// tear notes that rows were lost, and with them perhaps the start of another sync.
func (h *history) tear() {
	if len(h.syncs) == 0 {
		h.addSync(false)
		return
	}
	s := &h.syncs[len(h.syncs)-1]
	if d := &s.dialogs[len(s.dialogs)-1]; !d.over {
		d.torn, d.waiting = true, nothing
	}
	if s.over || s.firstDuring != 0 {
		h.addSync(false)
		return
	}
	s.whole = false
	h.addDialog(dialog{headless: true})
}

func (h *history) addSync(whole bool) {
	if h.entries++; h.entries > maxEntries {
		last := &h.syncs[len(h.syncs)-1]
		last.over, last.firstDuring, last.firstLater = false, 0, 0
		h.addDialog(dialog{})
		return
	}
	h.syncs = append(h.syncs, sync{started: whole, whole: whole, dialogs: []dialog{{headless: !whole}}})
}

func (h *history) addDialog(d dialog) {
	s := &h.syncs[len(h.syncs)-1]
	last := &s.dialogs[len(s.dialogs)-1]
	if h.entries++; h.entries > maxEntries {
		last.over = false
		return
	}
	last.over = last.over || !last.torn
	s.dialogs = append(s.dialogs, d)
}

// clone copies all that later rows can change. Jobs are only ever appended.
func (h *history) clone() history {
	clone := history{slices.Clone(h.syncs), h.entries}
	if len(clone.syncs) > 0 {
		s := &clone.syncs[len(clone.syncs)-1]
		s.dialogs = slices.Clone(s.dialogs)
		d := &s.dialogs[len(s.dialogs)-1]
		d.results = slices.Clone(d.results)
	}
	return clone
}
