package owner

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// maxLikes keeps a card short when a payee has many similar payments.
const maxLikes = 3

// card is an order with all that bears on sending it.
type card struct {
	row
	From  hibiscus.Account
	Flags []flag
	// OldIBAN is where the payee's name was known before. Likes may be the same bill.
	OldIBAN sepa.IBAN
	Likes   []row
	// BankDay is the next one, if its date is none.
	BankDay hibiscus.Date
	// Release is what a form sends to send it.
	Release release
	// Blocked is true if it cannot be sent. Otherwise Pledges are what the owner declares by sending it.
	Blocked bool
	Pledges []string
	Ticked  bool
}

func (c *card) flag(t tone, text string) { c.Flags = append(c.Flags, flag{t, text}) }

func (v *visit) card(now present, r row) card {
	c := card{row: r, From: v.account(now, r.Account), Release: releaseOf(r.Order)}
	if r.Status == orders.InDoubt || r.Closed {
		c.Pledges = append(c.Pledges, v.T("card.not_paid"))
	}
	if r.Finding != nil && r.Finding.Cause == synclog.AppApproval && r.Status == orders.InDoubt {
		c.Pledges = append(c.Pledges, v.T("card.old_approval"))
	}
	bill := now.Bills[r.Order]
	if bill == nil {
		return c
	}
	likes := bill.Alike
	switch duplicate := bill.Duplicate; {
	case duplicate != nil && duplicate.Own:
		c.Blocked = true
	case duplicate != nil && duplicate.Latest.IsZero():
		c.Blocked = true
		c.flag(doubt, v.T("card.unclear_twin"))
	case duplicate != nil:
		c.Release.Again, c.Pledges = duplicate.Latest, append(c.Pledges, v.T("card.pay_again"))
		c.flag(doubt, v.T("card.duplicate"))
		likes = slices.Concat([]*orders.Order{duplicate.Order}, duplicate.All, likes)
	case bill.Verdict != transfer.WouldPay:
		c.Blocked = true
		c.flag(bad, v.In(lang.Join(phrase("card.blocked"), obstacle(bill))))
	}
	for _, o := range likes {
		pair := bill.Duplicate == nil && (now.corrects(o) == r.Order || now.corrects(r.Order) == o) // those stand side by side
		if len(c.Likes) < maxLikes && !pair && !slices.ContainsFunc(c.Likes, func(like row) bool { return like.Order == o }) {
			like := v.row(now, o)
			like.Compared = true
			c.Likes = append(c.Likes, like)
		}
	}
	if !c.Blocked {
		v.note(&c, now, bill)
	}
	slices.SortStableFunc(c.Flags, func(a, b flag) int {
		return min(a.Tone.gravity(), doubt.gravity()) - min(b.Tone.gravity(), doubt.gravity())
	})
	return c
}

// askAboutIBAN keeps a bill unticked whose money may go astray: in a long list, Approve is in view before its warning is.
func (c *card) askAboutIBAN(v *visit) {
	if pledge := v.T("card.iban_checked"); c.Status == orders.AwaitingApproval && !slices.Contains(c.Pledges, pledge) {
		c.Pledges = append(c.Pledges, pledge)
	}
}

// note adds what the owner should know of a bill. Only what is unusual has a tone that shows.
func (v *visit) note(c *card, now present, bill *transfer.Bill) {
	c.OldIBAN = bill.OldIBAN
	for _, note := range bill.Notes {
		switch note.Code {
		case bills.IBANChanged:
			c.flag(bad, v.In(words.Note(note)))
			c.askAboutIBAN(v)
		case bills.OtherName, bills.CameBack:
			c.flag(doubt, v.In(words.Note(note)))
			c.askAboutIBAN(v)
		case bills.NewPayee:
			c.flag(neutral, v.T("card.new_payee"))
		case bills.NotBankDay:
			c.BankDay = note.Date
		case bills.MoneyCameFrom:
			c.flag(neutral, v.In(words.Note(note)))
		case bills.PaidBefore:
			if similar := (flag{doubt, v.T("card.similar")}); len(c.Likes) > 0 && !slices.Contains(c.Flags, similar) {
				c.Flags = append(c.Flags, similar)
			}
		default:
			c.flag(doubt, v.In(words.Note(note)))
		}
	}
	switch {
	case bill.MostPaid == 0 || len(c.Likes) > 0 && c.Amount <= bill.MostPaid || slices.Contains(now.Book.Unchecked, orders.UncheckedBookings):
	case c.Amount > 2*bill.MostPaid: // one cent sent first earns no trust
		c.flag(doubt, v.T("card.paid_less", v.Euros(bill.MostPaid)))
	default:
		c.flag(neutral, v.T("card.paid_before", v.Euros(bill.MostPaid)))
	}
	if slices.ContainsFunc(now.Orders, func(o *orders.Order) bool {
		return o.Status == orders.Rejected && o.IBAN == c.IBAN && o.Amount == c.Amount
	}) {
		c.flag(doubt, v.T("card.rejected_before"))
	}
}

// waitingCard is that of a bill that waits for approval. It starts ticked only if nothing speaks against it.
func (v *visit) waitingCard(now present, r row) card {
	c := v.card(now, r)
	if news := v.news(r.Order); !news.Heading.IsZero() {
		c.flag(doubt, v.In(lang.Join(phrase("card.resend"), news.Warning())))
	}
	if i := slices.IndexFunc(now.Orders, func(o *orders.Order) bool { return now.corrects(o) == r.Order }); i >= 0 {
		v.Desk.Ticks.Corrected(c.Release.Ref, now.Orders[i].Ref())
		c.flag(doubt, v.T("card.corrected"))
	}
	// Of a bill from before a restart, we no longer know whether it was unticked.
	usual := len(c.Pledges) == 0 && !r.AskedBeforeStart()
	c.Ticked = !c.Blocked && v.Desk.Ticks.Has(transfer.Release(c.Release), usual)
	return c
}

// corrects gives the older waiting bill that an order seems to correct, or nil.
func (now present) corrects(o *orders.Order) *orders.Order {
	if bill := now.Bills[o]; bill != nil && o.Asked {
		return bill.Corrects
	}
	return nil
}
