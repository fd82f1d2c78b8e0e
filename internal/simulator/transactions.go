package simulator

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"regexp"
	"slices"
	"sort"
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

	EndToEndID  string // the default is the purpose's EREF+
	CustomerRef string // customer_ref; a bank may return an order's pmtinfid there
	GVCode      string
	// Only REST shows these.
	MandateID, CreditorID string
	Pending               bool
}

// Transactions returns all transactions, newest first.
func (s *Simulator) Transactions() []Transaction {
	defer s.lock()()
	all := slices.Clone(s.transactions)
	slices.Reverse(all)
	return all
}

// SetTransactions replaces all transactions. Balances of accounts stay.
func (s *Simulator) SetTransactions(transactions []Transaction) {
	defer s.lock()()
	s.transactions, s.lastBooking = nil, 0
	s.addTransactions(transactions...)
}

// AddTransactions adds transactions, of any date. Balances of accounts stay.
func (s *Simulator) AddTransactions(transactions ...Transaction) {
	defer s.lock()()
	s.addTransactions(transactions...)
}

func (s *Simulator) addTransactions(added ...Transaction) {
	for i := range added {
		s.lastBooking = max(s.lastBooking, added[i].ID)
	}
	known := len(s.transactions)
	s.transactions = append(s.transactions, added...)
	for t := range each(s.transactions[known:]) {
		if t.ID == 0 {
			s.lastBooking++
			t.ID = s.lastBooking
		}
		t.AccountID = cmp.Or(t.AccountID, "1")
		t.Date, t.ValueDate = dayOf(t.Date), dayOf(cmp.Or(t.ValueDate, t.Date))
	}
	byAge := func(a, b Transaction) int { return cmp.Or(a.Date.Compare(b.Date), a.ID-b.ID) }
	if !slices.IsSortedFunc(s.transactions[max(0, known-1):], byAge) {
		slices.SortFunc(s.transactions, byAge)
	}
}

// bookedBetween yields the newest first, and looks at no other day. Zero is no bound.
func (s *Simulator) bookedBetween(from, to time.Time) iter.Seq[*Transaction] {
	all := s.transactions
	end := sort.Search(len(all), func(i int) bool { return !to.IsZero() && all[i].Date.After(to) })
	return func(yield func(*Transaction) bool) {
		for i := end - 1; i >= 0 && !all[i].Date.Before(from); i-- {
			if !yield(&all[i]) {
				return
			}
		}
	}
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
	from, _ := parseDate(options["datum:min"])
	to, _ := parseDate(options["datum:max"])
	matching := func(yield func(*Transaction) bool) {
		for t := range s.bookedBetween(from, to) {
			if !slices.ContainsFunc(filters, func(f filter) bool { return !f(t) }) && !yield(t) {
				return
			}
		}
	}
	writeList(s, out, matching, func(t *Transaction) {
		id := strconv.Itoa(t.ID)
		out.odd = s.odd[rowKey{ListTransactions, id}]
		purpose, endToEndID := t.untagged()
		out.members("datum", t.Date.Format(time.DateOnly), "art", t.Kind, "valuta", t.ValueDate.Format(time.DateOnly),
			"empfaenger_konto", t.IBAN, "primanota", "", "betrag", s.options.Locale.format(t.Cents))
		if len(t.Purpose) == 0 {
			out.lines("zweck_raw", []string{""})
		} else {
			out.lines("zweck_raw", t.Purpose)
		}
		out.members("konto_id", t.AccountID, "empfaenger_name", t.Name, "saldo", javaDouble(t.Balance), "gvcode", t.GVCode)
		if t.Category != "" {
			out.members("umsatz_typ", t.Category)
		}
		if !s.options.OldServer {
			out.members("endtoendid", cmp.Or(t.EndToEndID, endToEndID))
		}
		out.members("id", id, "empfaenger_blz", t.BIC, "customer_ref", t.CustomerRef,
			"zweck", purpose, "kommentar", t.Comment)
	})
	return nil
}
