package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// Batch is a SEPA-Sammelüberweisung. Its ids are counted apart from those of
// single orders, so the same id can name one of each.
type Batch struct {
	ID        string    `json:"id"`
	AccountID string    `json:"account_id"`
	Name      string    `json:"name"`
	Due       time.Time `json:"due"`
	PmtInfID  string    `json:"pmtinfid"`
	Executed  bool      `json:"executed"`
	// Entries have a name, IBAN, BIC, amount, purpose, end-to-end id and purpose code.
	Entries []Order `json:"entries"`
}

// Batches returns the stored batches, oldest first.
func (s *Simulator) Batches() []Batch {
	defer s.lock()()
	return append([]Batch{}, s.batches...)
}

// AddBatch stores a batch, as the owner might, and returns the next id, which
// replaces its own. By default it is on account 1 and due today.
func (s *Simulator) AddBatch(batch Batch) (id string) {
	defer s.lock()()
	batch.ID = strconv.Itoa(len(s.batches) + 1)
	batch.AccountID = cmp.Or(batch.AccountID, "1")
	batch.Due = dayOf(cmp.Or(batch.Due, s.now()))
	batch.Entries = slices.Clone(batch.Entries)
	s.batches = append(s.batches, batch)
	return batch.ID
}

// findBatches ignores its filters, as Hibiscus does.
func (s *Simulator) findBatches(call invocation, out *encoder) error {
	rows := slices.Clone(s.batches)
	slices.Reverse(rows)
	slices.SortStableFunc(rows, func(a, b Batch) int { return b.Due.Compare(a.Due) })
	writeList(s, out, each(rows), func(b *Batch) {
		out.odd = s.odd[rowKey{FindBatches, b.ID}]
		out.members("ausgefuehrt", strconv.FormatBool(b.Executed), "konto", b.AccountID, "termin", call.date(b.Due),
			"name", b.Name, "id", b.ID, "pmtinfid", b.PmtInfID, "batchbook", "false")
		out.raw("<member><name>buchungen</name><value><array><data>")
		out.odd = nil
		for _, entry := range b.Entries {
			out.raw("<value><struct>")
			out.members("blz", entry.BIC, "purposecode", entry.PurposeCode, "kontonummer", entry.IBAN, "endtoendid", entry.EndToEndID)
			out.raw("<member><name>betrag</name><value><double>" + javaDouble(entry.Cents) + "</double></value></member>")
			out.members("name", entry.Name, "verwendungszweck", entry.Purpose)
			out.raw("</struct></value>")
		}
		out.raw("</data></array></value></member>")
	})
	return nil
}
