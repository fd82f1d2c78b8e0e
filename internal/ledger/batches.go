package ledger

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

const maxNamedBatches = 5

func (t *Transaction) mayBeBatch() bool {
	return t.Amount < 0 && t.IBAN == "" && strings.Contains(strings.ToLower(t.Kind+t.Counterparty+t.Purpose), "sammel")
}

// batchNote names the sent batches with entries that match, and adds those to the
// phrases' totals. Hibiscus lists all batches at once, so it asks only if one may be missed.
func (s *scan) batchNote(ctx context.Context, totals []PhraseTotal) string {
	f := s.match.Filter
	looksForPayee := (s.match.hasText() || f.Amount != nil) && (f.Min == nil || *f.Min < 0)
	missing := s.at.Rank == ranking{} || slices.ContainsFunc(totals, func(p PhraseTotal) bool { return p.Count == 0 })
	if !looksForPayee || !missing && !s.sawBatch {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, asideWait)
	defer cancel()
	batches, err := s.Hibiscus.Batches(ctx)
	if err != nil && s.sawBatch {
		return "A batch was booked as one sum, and its entries could not be searched."
	}

	var named []string
	for _, batch := range batches {
		asked := slices.ContainsFunc(s.accounts, func(a hibiscus.Account) bool { return a.ID == batch.Account })
		if !asked || !batch.Executed || batch.Due < max(f.From-transitDays, s.at.Since) || f.To != 0 && batch.Due > f.To {
			continue
		}
		if sums := s.matchEntries(batch, totals); sums.Count > 0 {
			named = append(named, fmt.Sprintf("%q of %s (matching entries: %d, together %s)", shorten(s.text(batch.Name), maxSeriesText), batch.Due, sums.Count, sums.Net))
		}
	}
	if named == nil {
		return ""
	}
	return "Found in batches that were sent: " + firstOf(named, maxNamedBatches) + ". Where the bank booked a batch as one sum, its entries are in no count or total here."
}

func (s *scan) matchEntries(batch hibiscus.Batch, totals []PhraseTotal) (sums Sums) {
	for _, order := range batch.Entries {
		entry := s.showOrder(order)
		v := s.match.judge(entry)
		v.category = true // an entry has none
		if rank := v.rank(Filter{}); order.Unreadable != "" || rank == (ranking{}) || rank.below(s.at.Rank) {
			continue
		}
		sums.add(sumsOf(entry.Amount))
		for _, i := range v.phrasesAt(v.anyText) {
			totals[i].InBatch += entry.Amount
		}
	}
	return sums
}
