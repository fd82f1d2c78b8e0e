package hibiscus

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// TransactionFilter narrows a list of transactions. Zero fields do not. It has
// only what is safe to send: Hibiscus ignores some other filters, and after
// others it skips its next backup.
type TransactionFilter struct {
	Account ID
	// From and To limit the booking date, both ends included.
	From, To Date
	// MinID and MaxID limit the id, both ends included.
	MinID, MaxID ID
	// IBAN and Name are parts of the other party's, in any letter case. A character outside Latin-1 stands for any.
	IBAN sepa.IBAN
	Name string
	// Party is the other party's account, however the bank shows it: see [sepa.IBAN.ShownAs]. It replaces IBAN.
	// An account number of few digits, given in place of the IBAN, is not found.
	Party sepa.IBAN
	// Mention is a part of an IBAN, or a word, in one line of the text. It may stand there in groups of four.
	Mention string
	// Amount is signed.
	Amount sepa.Amount
	// KeepOdd yields a row with an unreadable account, date or amount, marked as
	// Unreadable, where it would otherwise end the list.
	KeepOdd bool
	// SmallReplies takes more calls for a long list, and less memory.
	SmallReplies bool
}

// Transactions yields the matching transactions by falling date, then falling
// id. It reads a long period in slices, reads on where Hibiscus cuts a list, and
// holds one reply at a time. The list is complete, or it ends with an error.
func (c *Client) Transactions(ctx context.Context, filter TransactionFilter) iter.Seq2[Transaction, error] {
	return func(yield func(Transaction, error) bool) {
		onePayee := filter.isNarrow()
		lane := c.laneFor(!onePayee, filter.From)
		for s := range c.slices(filter.From, filter.To, onePayee) {
			s.small = filter.SmallReplies
			unread := filter
			unread.From, unread.To = s.from, s.to
			for more := true; more; {
				chunk, cutAfter, err := c.transactionChunk(ctx, lane, unread, s)
				if err != nil {
					yield(Transaction{}, err)
					return
				}
				for _, t := range chunk {
					if filter.hasParty(t) && !yield(t, nil) {
						return
					}
				}
				if cutAfter.ID != 0 { // read the rest of its day now, and leave earlier days to the next slice
					s.from = cutAfter.Date
					unread.From, unread.To, unread.MaxID = s.from, s.from, cutAfter.ID-1
				}
				more = cutAfter.ID > 1
			}
		}
	}
}

// transactionChunk makes one call. If Hibiscus may have cut the list, it also gives the last row.
func (c *Client) transactionChunk(ctx context.Context, lane int, filter TransactionFilter, s *slice) (chunk []Transaction, cutAfter Transaction, err error) {
	list, err := c.listIn(ctx, lane, "umsatz.list", filter.params())
	if err != nil {
		return nil, cutAfter, err
	}
	if chunk, err = readRows(list.rows, filter.read); err != nil {
		return nil, cutAfter, err
	}
	// Rows without a date have no place in the order, so they come first.
	var undated []Transaction
	chunk = slices.DeleteFunc(chunk, func(t Transaction) bool {
		if t.Date == 0 {
			undated = append(undated, t)
		}
		return t.Date == 0
	})
	switch {
	case !mayBeCut(len(list.rows)):
		slices.SortFunc(chunk, newestFirst)
		chunk = slices.DeleteFunc(chunk, filter.excludes)
	case len(chunk) == 0 || slices.ContainsFunc(chunk, filter.excludes) || !slices.IsSortedFunc(chunk, newestFirst):
		return nil, cutAfter, nonsense("a long list of transactions that is not filtered and sorted as asked, so it cannot be read whole")
	default:
		cutAfter = chunk[len(chunk)-1]
	}
	if len(chunk) > 0 {
		s.note(len(chunk), chunk[0].Date, list.took)
	}
	return slices.Insert(chunk, 0, undated...), cutAfter, nil
}

func (f TransactionFilter) read(row *fields) Transaction {
	t := readTransaction(row)
	if f.KeepOdd && t.ID != 0 {
		t.Unreadable = row.forgive()
	}
	return t
}

// params leaves out what is not set: Hibiscus logs an error for an empty date.
func (f TransactionFilter) params() map[string]any {
	params := map[string]any{}
	for key, value := range map[string]string{
		"konto_id": f.Account.String(), "datum:min": f.From.String(), "datum:max": f.To.String(), "id:min": f.MinID.String(), "id:max": f.MaxID.String(),
		"empfaenger_konto": cmp.Or(likeParty(f.Party), likeIBAN(f.IBAN)), "empfaenger_name": likeName(f.Name), "zweck": likeIBAN(sepa.IBAN(f.Mention)),
	} {
		if value != "" {
			params[key] = value
		}
	}
	if f.Amount != 0 { // a span, since Hibiscus holds doubles
		params["betrag:min"], params["betrag:max"] = (float64(f.Amount)-0.5)/100, (float64(f.Amount)+0.5)/100
	}
	return params
}

// isNarrow reports whether the list is short enough to be asked for whole.
func (f TransactionFilter) isNarrow() bool {
	return f.IBAN != "" || f.Party != "" || f.Mention != "" || f.Amount != 0 || f.MinID != 0 || literals(f.Name) >= 3
}

func (f TransactionFilter) hasParty(t Transaction) bool {
	if f.Party != "" {
		return f.Party.ShownAs(t.IBAN, t.BankCode)
	}
	return f.IBAN == "" || holdsIBAN(string(t.IBAN), f.IBAN)
}

// likeParty matches what every form of an account has: a German account number, or else the start of the IBAN.
func likeParty(iban sepa.IBAN) string {
	const accountAt, distinctive = 12, 4
	if len(iban) == 22 && iban[:2] == "DE" {
		account := strings.TrimLeft(string(iban[accountAt:]), "0")
		if len(strings.ReplaceAll(account, "0", "")) >= distinctive {
			firstGroup := (len(account) + 2) % 4 // as the whole IBAN would be grouped
			return strings.TrimPrefix(likeName(account[:firstGroup])+"%"+likeIBAN(sepa.IBAN(account[firstGroup:])), "%")
		}
		return likeIBAN(iban)
	}
	return likeIBAN(iban[:min(len(iban), sepa.ShortestCut)])
}

func (f TransactionFilter) excludes(t Transaction) bool {
	return f.Account != 0 && t.Account != 0 && t.Account != f.Account || t.Date < f.From || f.To != 0 && t.Date > f.To || t.ID < f.MinID || f.MaxID != 0 && t.ID > f.MaxID
}

func newestFirst(a, b Transaction) int {
	return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(b.ID, a.ID))
}
