package synclog

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// maxEntries bounds the syncs, dialogs, jobs and results that are kept. Past it
// all are forgotten, which counts as a gap.
const maxEntries = 4000

// history is what the rows have told of each sync, the oldest first.
type history struct {
	syncs   []sync
	entries int
}

// sync is one run of Hibiscus over its accounts, or the part of one that lies
// between gaps. A gap is a sync too, of which nothing is known.
type sync struct {
	dialogs       []dialog
	firstDay, day hibiscus.Date // of its first row and of its latest

	gap    bool
	done   bool // its latest backend has ended
	closed bool // no more rows belong to it
	// firstDuring and firstLater are the first orders that were made while it
	// ran and after its end. Ids only grow.
	firstDuring, firstLater hibiscus.ID
}

var (
	newOrder     = regexp.MustCompile(`^created transfer \[ID: (\d+) \([\w.]*AuslandsUeberweisungImpl\)\]$`)
	accountBegin = regexp.MustCompile(`^BEGIN synchronization of account (\d+)/(\d+)$`)
)

// latest gives the last sync, or a closed one if there is none.
func (h *history) latest() *sync {
	if len(h.syncs) == 0 {
		return &sync{closed: true}
	}
	return &h.syncs[len(h.syncs)-1]
}

// join takes up a sync that is running already.
func (h *history) join(page *hibiscus.Page) {
	if start := slices.IndexFunc(page.Log, isStart); start >= 0 && !slices.ContainsFunc(page.Log[:start], isFinish) {
		h.read(page.Log[:start+1])
		return
	}
	h.tear()
	h.read(page.Log)
}

// tear notes that rows were lost, and with them perhaps whole syncs.
func (h *history) tear() { h.add(sync{gap: true, closed: true}) }

func (h *history) add(s sync) {
	h.latest().closed = true
	h.syncs = append(h.syncs, s)
	if h.entries++; h.entries > maxEntries {
		h.forget()
	}
}

func (h *history) forget() {
	h.syncs, h.entries = []sync{{gap: true, closed: true}}, 1
}

// read takes in rows that follow on the last ones, the newest first.
func (h *history) read(rows []hibiscus.LogRow) {
	for _, row := range slices.Backward(rows) {
		last := h.latest()
		if last.gap && last.day == 0 {
			last.day = dayOf(row)
		}
		switch order := newOrder.FindStringSubmatch(row.Message); {
		case order != nil:
			h.noteNewOrder(order[1])
			continue
		case isStart(row):
			h.add(sync{})
		case last.gap && (showsWork(row) || row.Source == monitor || begins(row.Message, workerStatus)):
			h.add(sync{dialogs: []dialog{{}}})
		case last.closed && showsWork(row), len(h.syncs) == 0 && isFinish(row):
			h.add(sync{}) // a person may start a sync that logs no start
		}
		s := h.latest()
		h.entries -= s.size()
		s.note(row)
		if h.entries += s.size(); h.entries > maxEntries {
			h.forget()
		}
	}
}

// LatestDay gives the day of the newest row by Hibiscus's clock, or zero.
func LatestDay(page *hibiscus.Page) hibiscus.Date {
	if len(page.Log) == 0 {
		return 0
	}
	return dayOf(page.Log[0])
}

func dayOf(row hibiscus.LogRow) hibiscus.Date {
	stamp, err := time.Parse("02.01.2006 15:04:05", row.Time)
	if err != nil {
		return 0
	}
	return hibiscus.DateOf(stamp.Truncate(24 * time.Hour))
}

func (h *history) noteNewOrder(number string) {
	id, _ := hibiscus.ParseID(number) // zero if too long, which excludes nothing
	for i := range h.syncs {
		if s := &h.syncs[i]; s.closed {
			s.firstLater = cmp.Or(s.firstLater, id)
		} else {
			s.firstDuring = cmp.Or(s.firstDuring, id)
		}
	}
}

func (s *sync) note(row hibiscus.LogRow) {
	if row.Source == monitor && !begins(row.Message, announcement, listEnd) {
		// At its end a sync repeats its errors, which stands in for lost rows.
		if len(s.dialogs) > 0 && !s.dialogs[0].fromStart {
			s.dialogs[0].noteSign(row.Message)
		}
		return
	}
	if s.closed {
		return
	}
	s.day = dayOf(row)
	s.firstDay = cmp.Or(s.firstDay, s.day)
	switch begin := accountBegin.FindStringSubmatch(row.Message); {
	case begin != nil:
		s.done = false
		s.dialogs = append(s.dialogs, dialog{fromStart: true, moreFollow: begin[1] != begin[2], onlyAccount: begin[2] == "1"})
	case row.Message == "processing jobs" && row.Source != callback && len(s.dialogs) == 1 && !s.dialogs[0].fromStart:
		s.dialogs = append(s.dialogs, dialog{fromStart: true}) // the jobs are announced after this row
	case row.Message == workerStatus+"RUNNING":
		s.done = false
	case row.Message == workerStatus+"DONE":
		s.done = true
	case isFinish(row), begins(row.Message, workerStatus+"ERROR", workerStatus+"CANCEL"):
		s.done, s.closed = true, true
	case len(s.dialogs) > 0:
		s.dialogs[len(s.dialogs)-1].note(row)
	case showsWork(row):
		s.dialogs = []dialog{{}}
		s.dialogs[0].note(row)
	}
}

func (s *sync) size() (entries int) {
	for i := range s.dialogs {
		d := &s.dialogs[i]
		entries += 1 + len(d.jobs) + len(d.queue) + len(d.results) + len(d.mismatches)
	}
	return entries
}

// clone copies all that later rows can change. The other lists only grow.
func (h *history) clone() history {
	clone := *h
	clone.syncs = slices.Clone(h.syncs)
	s := clone.latest()
	s.dialogs = slices.Clone(s.dialogs)
	for i := range s.dialogs {
		s.dialogs[i].results = slices.Clone(s.dialogs[i].results)
	}
	return clone
}
