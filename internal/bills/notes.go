package bills

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// The codes of notes.
const (
	// IBANChanged is a known name at a new IBAN: see [Past.ChangedIBAN].
	IBANChanged = "iban_changed"
	// NewPayee is an IBAN that was never paid.
	NewPayee = "new_payee"
	// MoneyCameFrom stands in its place if money came from there. It has the last Date and Amount.
	MoneyCameFrom = "money_came_from"
	// CameBack has the Date on which the last payment to this IBAN was sent back.
	CameBack = "came_back"
	// OtherName is an IBAN that is known under other names only.
	OtherName = "other_name"
	// PaidBefore is a payment that is alike, but no duplicate. It has its Date, Amount and Index.
	PaidBefore = "paid_before"
	// CollectsByDebit has the Date of the last direct debit.
	CollectsByDebit = "collects_by_debit"
	// StandingOrder has the Date on which one last paid this amount to this payee.
	StandingOrder = "standing_order"
	// ExceedsBalance has the account's balance as its Amount.
	ExceedsBalance = "exceeds_balance"
	// NotBankDay has the next bank day as its Date.
	NotBankDay = "not_bank_day"
	// FarDate is a date over a year away.
	FarDate = "far_date"
	// Placeholder is a word such as $monat in the purpose.
	Placeholder = "placeholder"
)

// Note is something that the user should know of a bill. It refuses nothing, and holds no stranger's text.
type Note struct {
	Code   string
	Date   hibiscus.Date
	Amount sepa.Amount
	// Index is the place in [Past.Payments] of the payment that PaidBefore is about.
	Index int
}

// Moot reports whether a note says nothing of a bill that is refused as a duplicate.
func (n Note) Moot() bool {
	return slices.Contains([]string{NewPayee, MoneyCameFrom, CameBack, PaidBefore, ExceedsBalance, NotBankDay}, n.Code)
}

const (
	// balanceDays is how far ahead today's balance says something.
	balanceDays = 7
	// reminderDays is how long a similar amount is worth a note.
	reminderDays = 90
)

var placeholder = regexp.MustCompile(`\$[A-Za-z]{3}`)

// Notes gives what should be known of a bill, the gravest first.
func (p *Past) Notes(bill Payment) (notes []Note) {
	add := func(applies bool, note Note) {
		if applies {
			notes = append(notes, note)
		}
	}
	c := p.compare(bill)
	old, _ := c.changedIBAN()
	add(old != "", Note{Code: IBANChanged})
	returned := c.lastReturn()
	add(returned != 0, Note{Code: CameBack, Date: returned})
	add(returned == 0 && !c.isKnown(), c.stranger())
	add(c.hasOtherName(), Note{Code: OtherName})
	notes = append(notes, c.nearMisses()...)
	collected := c.lastDay(func(o candidate) bool { return o.Debit })
	add(collected != 0, Note{Code: CollectsByDebit, Date: collected})
	standing := c.lastDay(func(o candidate) bool { return o.StandingOrder && o.Amount == bill.Amount })
	add(standing != 0, Note{Code: StandingOrder, Date: standing})
	for _, account := range p.Accounts {
		if account.ID == bill.Account && account.Balance != nil && p.drawsSoon(bill) {
			add(p.Spent[account.ID]+bill.Amount > *account.Balance, Note{Code: ExceedsBalance, Amount: *account.Balance})
		}
	}
	day := max(bill.Date, p.Today)
	add(!bill.Instant && !IsBankDay(day), Note{Code: NotBankDay, Date: NextBankDay(day)})
	add(day > p.Today+366, Note{Code: FarDate})
	add(placeholder.MatchString(bill.Purpose), Note{Code: Placeholder})
	return notes
}

// Spend takes a bill that goes ahead from the balance that is left for the call's later bills.
func (p *Past) Spend(bill Payment) {
	if p.Spent == nil {
		p.Spent = map[hibiscus.ID]sepa.Amount{}
	}
	if p.drawsSoon(bill) {
		p.Spent[bill.Account] += bill.Amount
	}
}

func (p *Past) drawsSoon(bill Payment) bool { return bill.Date <= p.Today+balanceDays }

// ChangedIBAN gives the IBAN at which a bill's name was last paid, or is in the address book, if the bill's own was
// never paid and is no own account. That stops the payment, unless the address book has the new one.
func (p *Past) ChangedIBAN(bill Payment) (old sepa.IBAN, stops bool) {
	return p.beside(bill).changedIBAN()
}

func (c *comparison) changedIBAN() (old sepa.IBAN, stops bool) {
	if c.isKnown() {
		return "", false
	}
	stops = !slices.ContainsFunc(c.AddressBook, func(a hibiscus.Address) bool { return a.IBAN == c.bill.IBAN })
	for _, o := range c.others {
		if o.Paid && !o.Card && o.sameName && o.IBAN != "" && (o.Date == 0 || o.Date >= c.Today-HistoryDays) {
			return o.IBAN, stops
		}
	}
	for _, a := range c.AddressBook {
		if a.IBAN != "" && a.IBAN != c.bill.IBAN && !c.isOwn(a.IBAN) && SameName(c.bill.Name, a.Name) {
			return a.IBAN, stops
		}
	}
	return "", false
}

func (c *comparison) isKnown() bool {
	return c.isOwn(c.bill.IBAN) || slices.ContainsFunc(c.others, func(o candidate) bool { return o.Paid && sameAccount(c.bill, o.Payment) })
}

// MostPaid is the largest payment to a bill's IBAN. "Paid before" alone says little, as a model can send one cent first.
func (p *Past) MostPaid(bill Payment) (most sepa.Amount) {
	for _, other := range p.Payments {
		if other.Paid && sameAccount(bill, other) {
			most = max(most, other.Amount)
		}
	}
	return most
}

// lastDay gives the day of the latest such payment to the payee, or zero.
func (c *comparison) lastDay(is func(candidate) bool) hibiscus.Date {
	if i := slices.IndexFunc(c.others, func(o candidate) bool { return o.samePayee && is(o) }); i >= 0 {
		return c.others[i].Date
	}
	return 0
}

// lastReturn gives the day on which a bank sent money back from the bill's IBAN, unless a payment has stayed there since.
func (c *comparison) lastReturn() (day hibiscus.Date) {
	paid := c.lastDay(func(o candidate) bool { return o.Paid })
	for _, t := range c.Incoming {
		if t.Amount > 0 && t.Date > paid && c.bill.IBAN.ShownAs(t.IBAN, t.BankCode) && bankSaysReturn(t) && !strings.Contains(Fold(t.Kind+t.Purpose), "lastschr") {
			day = max(day, t.Date)
		}
	}
	return day
}

func (c *comparison) stranger() Note {
	note := Note{Code: NewPayee}
	for _, t := range c.Incoming {
		// A payer writes the text, so an IBAN that stands only there shows nothing.
		if t.Amount > 0 && t.Date > note.Date && c.bill.IBAN.ShownAs(t.IBAN, t.BankCode) && !SaysReturn(t) {
			note = Note{Code: MoneyCameFrom, Date: t.Date, Amount: t.Amount}
		}
	}
	return note
}

func (c *comparison) hasOtherName() bool {
	var names []string
	for _, o := range c.others {
		if o.Paid && o.Name != "" && sameAccount(c.bill, o.Payment) {
			names = append(names, o.Name)
		}
	}
	for _, a := range c.AddressBook {
		if a.IBAN == c.bill.IBAN && a.Name != "" {
			names = append(names, a.Name)
		}
	}
	return names != nil && !c.isOwn(c.bill.IBAN) && !slices.ContainsFunc(names, func(name string) bool { return SameName(c.bill.Name, name) })
}

// nearMisses gives the latest payment for each way of being alike.
func (c *comparison) nearMisses() (notes []Note) {
	others := slices.DeleteFunc(slices.Clone(c.others), func(o candidate) bool {
		return !o.samePayee || daysApart(c.bill, o.Payment) > HistoryDays || c.rule(o) != 0
	})
	for _, alike := range []func(candidate) bool{c.hasLikeNumber, c.sharesPeriod, c.hasLikeAmount} {
		if i := slices.IndexFunc(others, alike); i >= 0 {
			if note := (Note{PaidBefore, others[i].Date, others[i].Amount, others[i].index}); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

func (c *comparison) hasLikeNumber(other candidate) bool {
	for i, n := range c.text.numbers {
		like := func(m number) bool {
			return !m.faint && m.role != standing && (n.same(m) || n.shortens(m) || m.shortens(n))
		}
		if c.roles[i] != standing && !n.faint && !n.isPeriod() && slices.ContainsFunc(other.text.numbers, like) {
			return true
		}
	}
	return false
}

// hasLikeAmount is false of last month's rent.
func (c *comparison) hasLikeAmount(other candidate) bool {
	days, amount := daysApart(c.bill, other.Payment), c.bill.Amount
	if days <= soonDays && sameAmount(c.bill, other.Payment) {
		return true
	}
	if days > reminderDays || !nearAmount(c.bill, other.Payment) || apart(c.text, other.text) {
		return false
	}
	recurs := squeeze(c.text.all) == squeeze(other.text.all) || count(c.others, func(o candidate) bool { return o.samePayee && o.Amount == amount }) > 1
	return other.Amount != amount || !recurs
}
