package hibiscus

import (
	"cmp"
	"context"
	"iter"
	"slices"
)

// TransactionFilter narrows a list of transactions. Zero fields do not. It has
// only what is safe to send: Hibiscus ignores some other filters, and after
// others it skips its next backup.
type TransactionFilter struct {
	Account ID
	// From and To limit the booking date, both ends included.
	From, To Date
	MaxID    ID
}

// Transactions yields the matching transactions by falling date, then falling
// id. It reads on where Hibiscus cuts a list, and holds one reply at a time.
// The list is complete, or it ends with an error.
func (c *Client) Transactions(ctx context.Context, filter TransactionFilter) iter.Seq2[Transaction, error] {
	return func(yield func(Transaction, error) bool) {
		for unread := []TransactionFilter{filter}; len(unread) > 0; {
			chunk, rest, err := c.transactionChunk(ctx, unread[0])
			if err != nil {
				yield(Transaction{}, err)
				return
			}
			for _, t := range chunk {
				if !yield(t, nil) {
					return
				}
			}
			unread = append(rest, unread[1:]...)
		}
	}
}

// transactionChunk makes one call. rest asks for what the cut may have taken.
func (c *Client) transactionChunk(ctx context.Context, filter TransactionFilter) (chunk []Transaction, rest []TransactionFilter, err error) {
	rows, err := c.list(ctx, "umsatz.list", filter.params())
	if err != nil {
		return nil, nil, err
	}
	if chunk, err = readRows(rows, readTransaction); err != nil {
		return nil, nil, err
	}
	if !mayBeCut(len(chunk)) {
		slices.SortFunc(chunk, newestFirst)
		return slices.DeleteFunc(chunk, filter.excludes), nil, nil
	}
	if slices.ContainsFunc(chunk, filter.excludes) || !slices.IsSortedFunc(chunk, newestFirst) {
		return nil, nil, nonsense("a long list of transactions that is not filtered and sorted as asked, so it cannot be read whole")
	}
	return chunk, filter.after(chunk[len(chunk)-1]), nil
}

// after gives filters for what follows last: the rest of its day, then the
// earlier days. One filter cannot say that, since ids need not follow dates.
func (f TransactionFilter) after(last Transaction) (rest []TransactionFilter) {
	if last.ID > 1 {
		rest = append(rest, TransactionFilter{Account: f.Account, From: last.Date, To: last.Date, MaxID: last.ID - 1})
	}
	if f.To = last.Date - 1; f.To >= f.From {
		rest = append(rest, f)
	}
	return rest
}

// params leaves out what is not set: Hibiscus logs an error for an empty date.
func (f TransactionFilter) params() map[string]any {
	params := map[string]any{}
	for key, value := range map[string]string{
		"konto_id": f.Account.String(), "datum:min": f.From.String(), "datum:max": f.To.String(), "id:max": f.MaxID.String(),
	} {
		if value != "" {
			params[key] = value
		}
	}
	return params
}

func (f TransactionFilter) excludes(t Transaction) bool {
	return f.Account != 0 && t.Account != f.Account || t.Date < f.From || f.To != 0 && t.Date > f.To || f.MaxID != 0 && t.ID > f.MaxID
}

func newestFirst(a, b Transaction) int {
	return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.ID, a.ID))
}
