package simulator

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Transaction is a booking on an account.
type Transaction struct {
	ID        int       // zero takes the next one
	AccountID string    // the default is "1"
	Date      time.Time // datum
	ValueDate time.Time // valuta; the default is Date
	Cents     int64
	Balance   int64 // saldo, after this booking
	Name      string
	IBAN, BIC string
	Kind      string   // art, such as "Lastschrift"
	Purpose   []string // zweck_raw: the stored lines, with any SEPA tags
	Category  string   // umsatz_typ
	Comment   string
}

// Transactions returns all transactions, newest first.
func (s *Simulator) Transactions() []Transaction {
	defer s.lock()()
	return slices.Clone(s.transactions)
}

// SetTransactions replaces all transactions. Balances of accounts stay.
func (s *Simulator) SetTransactions(transactions []Transaction) {
	defer s.lock()()
	s.transactions = nil
	s.addTransactions(transactions...)
}

// AddTransactions adds transactions, of any date. Balances of accounts stay.
func (s *Simulator) AddTransactions(transactions ...Transaction) {
	defer s.lock()()
	s.addTransactions(transactions...)
}

func (s *Simulator) addTransactions(added ...Transaction) {
	all, lastID := slices.Concat(s.transactions, added), 0
	for i := range all {
		lastID = max(lastID, all[i].ID)
	}
	for i := len(s.transactions); i < len(all); i++ {
		t := &all[i]
		if t.ID == 0 {
			lastID++
			t.ID = lastID
		}
		t.AccountID = cmp.Or(t.AccountID, "1")
		t.Date, t.ValueDate = dayOf(t.Date), dayOf(cmp.Or(t.ValueDate, t.Date))
	}
	slices.SortFunc(all, func(a, b Transaction) int { return cmp.Or(b.Date.Compare(a.Date), b.ID-a.ID) })
	s.transactions = all
}

var sepaTag = regexp.MustCompile(`(EREF|KREF|MREF|CRED|DBET|SVWZ|ABWA|IBAN|BIC)\+`)

// untagged returns the purpose and the end-to-end id. Lines without tags are
// joined with spaces, even in the middle of a word.
func (t *Transaction) untagged() (purpose, endToEndID string) {
	whole := strings.Join(t.Purpose, "")
	var tags [][]int
	if strings.Contains(whole, "+") {
		tags = sepaTag.FindAllStringIndex(whole, -1)
	}
	if tags == nil {
		return strings.Join(t.Purpose, " "), ""
	}
	purpose = whole[:tags[0][0]]
	for _, tag := range slices.Backward(tags) {
		switch whole[tag[0]:tag[1]] {
		case "SVWZ+":
			purpose = whole[tag[1]:]
		case "EREF+":
			endToEndID = whole[tag[1]:]
		}
		whole = whole[:tag[0]]
	}
	return strings.TrimSpace(purpose), strings.TrimSpace(endToEndID)
}

func (s *Simulator) listTransactions(call invocation, out *encoder) error {
	options := call.args[0].(map[string]any)
	var filters []filter
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if options[key] == nil {
			continue
		}
		f, err := s.readFilter(strings.TrimSpace(key), options[key])
		if errors.Is(err, errNotNumber) {
			return s.sqlError(options[key])
		}
		if err != nil {
			s.write(failure(transactionService, "error while parsing parameter: "+key+", value: "+asText(options[key])+", skipping\n"+err.Error()+stackTrace))
		} else if f != nil {
			filters = append(filters, f)
		}
	}
	matches := func(t *Transaction) bool {
		return !slices.ContainsFunc(filters, func(f filter) bool { return !f(t) })
	}
	writeList(s, out, s.transactions, matches, func(t *Transaction) {
		purpose, endToEndID := t.untagged()
		out.members("datum", t.Date.Format(time.DateOnly), "art", t.Kind, "valuta", t.ValueDate.Format(time.DateOnly),
			"empfaenger_konto", t.IBAN, "primanota", "", "betrag", s.options.Locale.format(t.Cents))
		if len(t.Purpose) == 0 {
			out.lines("zweck_raw", []string{""})
		} else {
			out.lines("zweck_raw", t.Purpose)
		}
		out.members("konto_id", t.AccountID, "empfaenger_name", t.Name, "saldo", javaDouble(t.Balance), "gvcode", "")
		if t.Category != "" {
			out.members("umsatz_typ", t.Category)
		}
		out.members("endtoendid", endToEndID, "id", strconv.Itoa(t.ID), "empfaenger_blz", t.BIC, "customer_ref", "",
			"zweck", purpose, "kommentar", t.Comment)
	})
	return nil
}
