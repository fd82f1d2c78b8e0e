package bills

import (
	"regexp"
	"slices"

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
	// OtherName is an IBAN that is known under other names only.
	OtherName = "other_name"
	// PaidBefore is a payment that is alike, but no duplicate. It has its Date, Amount and Index.
	PaidBefore = "paid_before"
	// CollectsByDebit has the Date of the last direct debit.
	CollectsByDebit = "collects_by_debit"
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
	return slices.Contains([]string{NewPayee, MoneyCameFrom, PaidBefore, ExceedsBalance, NotBankDay}, n.Code)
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
	add(!c.isKnown(), c.stranger())
	add(c.hasOtherName(), Note{Code: OtherName})
	notes = append(notes, c.nearMisses()...)
	if i := slices.IndexFunc(c.others, func(o candidate) bool { return o.Debit && o.samePayee && o.Date != 0 }); i >= 0 {
		add(true, Note{Code: CollectsByDebit, Date: c.others[i].Date})
	}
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

func (c *comparison) stranger() Note {
	note := Note{Code: NewPayee}
	for _, t := range c.Incoming {
		// A payer writes the text, so an IBAN that stands only there shows nothing.
		if t.Amount > 0 && t.Date > note.Date && c.bill.IBAN.ShownAs(t.IBAN, t.BankCode) && !saysReturn(t) {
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

// hasLikeAmount allows for a cash discount and a reminder's fee. Last month's rent is not alike.
func (c *comparison) hasLikeAmount(other candidate) bool {
	days, amount := daysApart(c.bill, other.Payment), c.bill.Amount
	if days <= soonDays && sameAmount(c.bill, other.Payment) {
		return true
	}
	if days > reminderDays || distance(amount, other.Amount) > max(amount*3/100, min(10_00, amount/3)) || apart(c.text, other.text) {
		return false
	}
	recurs := squeeze(c.text.all) == squeeze(other.text.all) || count(c.others, func(o candidate) bool { return o.samePayee && o.Amount == amount }) > 1
	return other.Amount != amount || !recurs
}
