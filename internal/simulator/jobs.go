package simulator

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	schedulerInterval = 3 * time.Hour

	jobClass     = "class de.willuhn.jameica.hbci.synchronize.hbci.HBCISynchronizeJob"
	transferJob  = jobClass + "SepaUeberweisung"
	statementJob = jobClass + "Kontoauszug"
)

// job is one thing that a sync does.
type job struct {
	AccountID string `json:"konto"`
	Name      string `json:"name"`
	Class     string `json:"class"`
}

// batch is what a sync has to do for one account.
type batch struct {
	account Account
	orders  []Order
	jobs    []job
}

// SetScheduler decides what the page and REST say of the scheduler. It never
// starts a sync here: StartSync does that in its place.
func (s *Simulator) SetScheduler(running bool) {
	defer s.lock()()
	s.nextSync = time.Time{}
	if running {
		s.nextSync = s.now().Add(schedulerInterval)
	}
}

// batches is what a sync would do now.
func (s *Simulator) batches() (batches []batch) {
	today := s.Today()
	for _, a := range s.accounts {
		b := batch{account: a}
		for i := range s.orders {
			if o := &s.orders[i]; !o.Executed && a.TransferOption && o.AccountID == a.ID && !o.Due.After(today) {
				b.orders = append(b.orders, *o)
				b.jobs = append(b.jobs, job{a.ID, fmt.Sprintf("%s: (%s) %s EUR an %s (%s) überweisen",
					a.longName(), o.Purpose, s.options.Locale.format(o.Cents), o.Name, inFours(o.IBAN)), transferJob})
			}
		}
		if a.FetchStatements {
			b.jobs = append(b.jobs, job{a.ID, a.longName() + ": Umsätze/Salden abrufen", statementJob})
		}
		if len(b.jobs) > 0 && !a.Offline {
			batches = append(batches, b)
		}
	}
	return batches
}

func (s *Simulator) jobs() []job {
	jobs := []job{}
	for _, b := range s.batches() {
		jobs = append(jobs, b.jobs...)
	}
	return jobs
}

func inFours(iban string) string {
	var groups []string
	for group := range slices.Chunk([]rune(iban), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, " ")
}
