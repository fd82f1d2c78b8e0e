package transfer

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Note is something that the user should know of a bill. It refuses nothing,
// and quotes neither a stranger nor a hidden account.
type Note struct {
	Code string    `json:"code" jsonschema:"new_payee, iban_changed, paid_before, collects_by_debit, exceeds_balance, far_date or placeholder."`
	Text lang.Text `json:"text"`
}

var (
	noteNewPayee = Note{"new_payee", lang.New(
		"No earlier payment to this IBAN was found. Check it against a source that you trust.",
		"Keine frühere Zahlung an diese IBAN gefunden. Gleichen Sie sie mit einer verlässlichen Quelle ab.")}
	noteIBANChanged = Note{"iban_changed", lang.New(
		"This name was paid before at another IBAN. That is how invoice fraud works: ask the payee, by a way that is not on the invoice.",
		"An diesen Namen wurde früher mit einer anderen IBAN gezahlt. So funktioniert Rechnungsbetrug: Fragen Sie beim Empfänger nach, auf einem Weg, der nicht auf der Rechnung steht.")}
	notePaidBefore = Note{"paid_before", lang.New(
		"A payment to this IBAN with the same amount and purpose, or for the same invoice, is dated %s. This may be the same bill.",
		"Eine Zahlung an diese IBAN mit gleichem Betrag und Zweck oder für dieselbe Rechnung datiert vom %s. Es kann dieselbe Rechnung sein.")}
	noteDebit = Note{"collects_by_debit", lang.New(
		"This payee collects by direct debit, last on %s. If it collects this bill too, it is paid twice.",
		"Dieser Empfänger zieht per Lastschrift ein, zuletzt am %s. Zieht er auch diese Rechnung ein, ist sie doppelt bezahlt.")}
	noteBalance = Note{"exceeds_balance", lang.New(
		"This takes more than the account's balance of %s EUR.", "Das übersteigt den Kontostand von %s EUR.")}
	noteFarDate = Note{"far_date", lang.New(
		"The date is more than a year away. Check the year.", "Der Termin liegt mehr als ein Jahr entfernt. Prüfen Sie das Jahr.")}
	notePlaceholder = Note{"placeholder", lang.New(
		"Hibiscus replaces words such as $monat in the purpose when it sends the order.", "Hibiscus ersetzt Wörter wie $monat im Zweck, wenn es den Auftrag sendet.")}

	placeholder = regexp.MustCompile(`\$[A-Za-z]{3}`)
)

func (n Note) with(value any) Note { return Note{n.Code, n.Text.With(value)} }

func day(d hibiscus.Date) lang.Text { return lang.New(d.String(), d.Format("02.01.2006")) }

// note adds the notes that follow from what the guards have read. plan holds the bills before this one.
func (h *history) note(bill *Bill, plan Plan) {
	if bill.Verdict == ReasonForbidden || bill.Verdict == ReasonInvalid {
		return
	}
	known := slices.ContainsFunc(h.accounts, func(a hibiscus.Account) bool { return a.IBAN == bill.IBAN && h.view.Sees(a.ID) })
	var sameBill, debited hibiscus.Date
	for _, e := range h.where(func(e *entry) bool { return e.IBAN == bill.IBAN && h.view.Sees(e.Account) && !e.unclear }) {
		if e.Executed {
			known, bill.MostPaid = true, max(bill.MostPaid, e.Amount)
		}
		if e.debit {
			debited = max(debited, e.Due)
		}
		namesIt := e.EndToEndID != "" && !e.debit && e.Due >= h.today-referenceDays && hasWords(bill.Purpose, e.EndToEndID)
		if namesIt || h.samePurpose(bill.Payment, e) {
			sameBill = max(sameBill, e.Due)
		}
	}
	left := bill.From.Balance
	if left != nil {
		left = new(*left - bill.Amount)
		for _, earlier := range plan.goingAhead() {
			if earlier.Account == bill.Account && earlier.Date == 0 {
				*left -= earlier.Amount
			}
		}
	}

	add := func(applies bool, note Note) {
		if applies {
			bill.Notes = append(bill.Notes, note)
		}
	}
	add(!known && bill.Verdict != ReasonDuplicate, noteNewPayee)
	add(sameBill != 0 && bill.Verdict != ReasonDuplicate && bill.RepeatOf.ID == 0, notePaidBefore.with(day(sameBill)))
	add(debited != 0, noteDebit.with(day(debited)))
	if left != nil && *left < 0 && bill.Date == 0 && bill.Verdict != ReasonDuplicate {
		add(h.Owner != "" || h.Client.Has(policy.Balance), noteBalance.with(policy.Euros(*bill.From.Balance)))
	}
	add(bill.Date > h.today+366, noteFarDate)
	add(placeholder.MatchString(bill.Purpose), notePlaceholder)
}

// namesTime bounds the reads for iban_changed. A payment makes them after its sync.
const namesTime = 8 * time.Second

// noteChangedIBANs looks for payments to the name of each new payee.
func (h *history) noteChangedIBANs(ctx context.Context, bills []*Bill) {
	ctx, cancel := context.WithTimeout(ctx, namesTime)
	defer cancel()
	for _, bill := range bills {
		isNew := slices.Index(bill.Notes, noteNewPayee)
		name := nameWords(bill.Name)
		if isNew < 0 || len(name) == 0 {
			continue
		}
		paidElsewhere := func() bool {
			return slices.ContainsFunc(h.entries, func(e *entry) bool {
				return e.Executed && !e.card && e.IBAN != "" && e.IBAN != bill.IBAN && e.Due >= h.today-referenceDays &&
					h.view.Sees(e.Account) && !h.view.Hides(e.IBAN) && sameName(name, nameWords(e.Name))
			})
		}
		part, since := searchablePart(name), h.today-referenceDays
		if !paidElsewhere() && h.readBookings(ctx, hibiscus.TransactionFilter{Name: part, From: since}) != nil ||
			!paidElsewhere() && h.readOrders(ctx, hibiscus.OrderFilter{Name: part, From: since}) != nil {
			bill.namesUnchecked = true
			h.miss(UncheckedNames)
		}
		if paidElsewhere() {
			bill.Notes = slices.Insert(bill.Notes, isNew, noteIBANChanged)
		}
	}
}

var (
	// fillers are the words in which two spellings of one name differ.
	fillers = strings.Fields("ag co dr eg ev frau gbr gmbh herr inc kg ltd mbh ohg se ug und")
	// unsafeToSearch is what Hibiscus may hold in another spelling.
	unsafeToSearch = regexp.MustCompile(`ae|oe|ue|ss|[^a-z0-9]`)
)

func nameWords(name string) []string {
	return slices.DeleteFunc(words(name), func(word string) bool { return len(word) < 2 || slices.Contains(fillers, word) })
}

// sameName reports whether all words of one name are in the other, in any order.
func sameName(a, b []string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(a) > 0 && !slices.ContainsFunc(a, func(word string) bool { return !slices.Contains(b, word) })
}

// searchablePart gives the longest piece of a name that is the same in every spelling.
func searchablePart(name []string) string {
	longest := func(a, b string) int { return len(a) - len(b) }
	if part := slices.MaxFunc(unsafeToSearch.Split(strings.Join(name, " "), -1), longest); len(part) >= 3 {
		return part
	}
	return slices.MaxFunc(name, longest)
}
