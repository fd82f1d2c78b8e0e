package simulator

import (
	"cmp"
	"slices"
	"strings"
)

const (
	jobClass     = "class de.willuhn.jameica.hbci.synchronize.hbci.HBCISynchronizeJob"
	transferJob  = jobClass + "SepaUeberweisung"
	batchJob     = jobClass + "SepaSammelUeberweisung"
	statementJob = jobClass + "Kontoauszug"
)

// job is one thing that a sync does.
type job struct {
	AccountID string `json:"konto"`
	Name      string `json:"name"`
	Class     string `json:"class"`
}

// turn is a single order, a batch or another job on its way through a dialogue.
type turn struct {
	job
	code     string // the bank's name for its kind, such as UebSEPA
	id       string // of an order or a batch
	other    *otherJob
	payee    string // or the batch's name
	payments []Payment
	bank     Bank
	answer   answer
}

// workload is what a sync has to do for one account.
type workload struct {
	account Account
	turns   []*turn
	jobs    []job
}

// workloads is what a sync would do now.
func (s *Simulator) workloads() (workloads []workload) {
	for _, a := range s.accounts {
		if a.Offline || a.Disabled {
			continue
		}
		w := workload{account: a, turns: s.dueOthers(a)}
		if a.TransferOption {
			w.turns = slices.Concat(w.turns, s.dueOrders(a), s.dueBatches(a))
		}
		for _, t := range w.turns {
			w.jobs = append(w.jobs, t.job)
		}
		if a.FetchStatements {
			w.jobs = append(w.jobs, job{a.ID, s.tr("%s: Umsätze/Salden abrufen", a.longName()), statementJob})
		}
		if len(w.jobs) > 0 {
			workloads = append(workloads, w)
		}
	}
	return workloads
}

// dueOrders come in Hibiscus's order: the latest due date first, then the oldest id.
func (s *Simulator) dueOrders(a Account) (turns []*turn) {
	var due []Order
	today := s.Today()
	for i := range s.orders {
		if o := &s.orders[i]; !o.Executed && o.AccountID == a.ID && (o.AtBank || !o.Due.After(today)) {
			due = append(due, *o)
		}
	}
	slices.SortStableFunc(due, func(a, b Order) int { return b.Due.Compare(a.Due) })
	for _, o := range due {
		t := &turn{job: job{AccountID: a.ID, Class: transferJob}, id: o.ID, payee: o.Name,
			payments: []Payment{s.payment(o)}, bank: s.behaviour(o)}
		purpose, sum, iban := s.fillIn(o.Purpose), s.options.Locale.format(o.Cents)+" "+a.currency(), inFours(o.IBAN)
		switch {
		case o.AtBank:
			t.code, t.Name = "TermUebSEPA", s.tr("%s: (%s) %s per %s an %s (%s) überweisen", a.longName(), purpose, sum, o.Due.Format(germanDate), o.Name, iban)
		case o.Instant:
			t.code, t.Name = instantCode, s.tr("%s: (%s) %s an %s (%s) überweisen (Echtzeitüberweisung)", a.longName(), purpose, sum, o.Name, iban)
		default:
			t.code, t.Name = "UebSEPA", s.tr("%s: (%s) %s an %s (%s) überweisen", a.longName(), purpose, sum, o.Name, iban)
		}
		turns = append(turns, t)
	}
	return turns
}

func (s *Simulator) dueBatches(a Account) (turns []*turn) {
	for _, b := range s.batches {
		if b.Executed || b.AccountID != a.ID || b.Due.After(s.Today()) {
			continue
		}
		t := &turn{code: "MultiUebSEPA", id: b.ID, payee: b.Name, bank: cmp.Or(s.bankFor[b.Name], s.bank)}
		var sum int64
		for _, entry := range b.Entries {
			p := s.payment(entry)
			p.OrderID, p.BatchID, p.AccountID, p.PmtInfID = "", b.ID, a.ID, b.PmtInfID
			t.payments, sum = append(t.payments, p), sum+entry.Cents
		}
		t.job = job{a.ID, s.tr("%s: (%s) %s als SEPA-Sammelüberweisung absenden", a.longName(), b.Name, s.options.Locale.format(sum)+" "+a.currency()), batchJob}
		turns = append(turns, t)
	}
	return turns
}

func (s *Simulator) jobs() []job {
	jobs := []job{}
	for _, w := range s.workloads() {
		jobs = append(jobs, w.jobs...)
	}
	return jobs
}

func inFours(iban string) string {
	var groups []string
	for group := range slices.Chunk([]rune(compact(iban)), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, " ")
}
