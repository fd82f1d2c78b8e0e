package bills

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// returnDays is how long after a payment its return may be booked.
const returnDays = 30

var (
	returnKind = regexp.MustCompile(`retoure|return|storno|r(ue|u)ck ?(ueberw|uberw|buch|gabe|leit|lastschr|ruf)`)
	// bankText has the banks' words, and the codes for their reasons. "Retoure" and "Rückgabe" alone are a shop's.
	bankText = regexp.MustCompile(`r(ue|u)ck ?(leitung|lastschr)|(retoure|rueckgabe|rueckbuchung|return)\W+(sepa|ueberw|credit)|` +
		`konto\w* (ist |wurde )?(aufgeloest|erloschen|gesperrt|unbekannt)|(iban|kontonummer) (ist )?(fehlerhaft|ungueltig|falsch)|` +
		`account closed|\b(ac0[1346]|ag0[12]|am05|be04|md07|ms0[23]|rc01|rr0[1-4])\b`)
	// returnText is what a bank, a payee and a shop may write.
	returnText = regexp.MustCompile(`r(ue|u)ck ?(ueberw|uberw)|returned (payment|transfer)`)
	// refundText is why a payee sends money back. eitherText is a payee's too, unless it stands beside returnText.
	refundText = regexp.MustCompile(`erstatt|refund|ruecksend|rueckzahl|widerruf|guthaben|kaution|doppel|ueberzahl|zu ?viel|bereits`)
	eitherText = regexp.MustCompile(`gutschrift|retoure|rueckgabe|storn`)
)

func bankSaysReturn(t hibiscus.Transaction) bool {
	return t.Returned || returnKind.MatchString(Fold(t.Kind)) || bankText.MatchString(Fold(t.Purpose))
}

// SaysReturn reports whether a booking calls itself money that was sent back.
func SaysReturn(t hibiscus.Transaction) bool {
	return bankSaysReturn(t) || returnText.MatchString(Fold(t.Purpose))
}

// Returns gives, by its index in outgoing, each payment that came back, and the booking that sent it back.
// That has the payment's account and amount, and is a return by its kind, its text or the payment's reference.
func Returns(outgoing []Payment, incoming []hibiscus.Transaction) map[int]hibiscus.Transaction {
	byAmount := map[int64][]int{}
	for i, p := range outgoing {
		if p.Paid && !p.Card && p.Amount > 0 && p.Date != 0 {
			byAmount[int64(p.Amount)] = append(byAmount[int64(p.Amount)], i)
		}
	}
	returned, seen := map[int]hibiscus.Transaction{}, map[hibiscus.Transaction]bool{}
	for _, t := range slices.SortedStableFunc(slices.Values(incoming), func(a, b hibiscus.Transaction) int { return cmp.Compare(a.Date, b.Date) }) {
		if t.Card || seen[t] {
			continue
		}
		seen[t] = true
		candidates := slices.DeleteFunc(slices.Clone(byAmount[int64(t.Amount)]), func(i int) bool {
			p := outgoing[i]
			_, taken := returned[i]
			return taken || p.Account != t.Account || t.Date < min(p.Date, cmp.Or(p.ValueDate, p.Date)) || t.Date > p.Date+returnDays
		})
		if i, ok := sentBack(t, outgoing, candidates); ok {
			returned[i] = t
		}
	}
	return returned
}

// tie is what a return has of a payment, the weakest first.
type tie int

const (
	noTie tie = iota
	byAmountAlone
	byPayee
	byText
	byReference
)

// sentBack chooses by the strongest tie. Among equals it takes the last before the return's day, since one of
// that very day is more likely the second try. Between several payees, an amount alone decides nothing.
func sentBack(t hibiscus.Transaction, outgoing []Payment, candidates []int) (index int, ok bool) {
	age := func(i int) hibiscus.Date { return cmp.Or(max(t.Date-outgoing[i].Date, 0), 6) }
	slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(age(a), age(b)) })
	best, rivals := noTie, false
	for _, i := range candidates {
		if tied := tieOf(t, outgoing[i]); tied > best {
			index, best, rivals = i, tied, false
		} else if tied == best && !SamePayee(outgoing[i], outgoing[index]) {
			rivals = true
		}
	}
	return index, best > noTie && !rivals
}

func tieOf(t hibiscus.Transaction, p Payment) tie {
	back, says := OfBooking(t), SaysReturn(t)
	anonymous := back.IBAN == "" && back.Name == ""
	fromPayee := SamePayee(p, back) || says && SameName(p.Name, t.Name+" "+t.Purpose)
	added := strings.Replace(Fold(t.Purpose), Fold(p.Purpose), "", 1) // a return may quote the payment
	refund := refundText.MatchString(added) || !says && eitherText.MatchString(added)
	if (refund || !fromPayee && !anonymous) && !bankSaysReturn(t) {
		return noTie
	}
	if sameReference(p, back) || p.Marker != "" && p.Marker == back.Marker {
		return byReference
	}
	// The bank's own words hold codes and dates, so only an invoice's number or a longer period shows another payment.
	paid, told := readText(p), readText(back)
	ofBill := func(n, m number) bool { return (n.role == invoice || n.reference) && m.role == invoice }
	quotes := anyPair(paid.numbers, told.numbers, func(n, m number) bool { return n.role != standing && !n.isPeriod() && n.same(m) }) ||
		(fromPayee || anonymous) && anyPair(paid.periods, told.periods, period.same)
	switch {
	case !says, apartByNumber(paid, told, ofBill), apartByPeriod(paid, told, aWeek):
		return noTie
	case quotes:
		return byText
	case fromPayee:
		return byPayee
	case anonymous && (bankSaysReturn(t) || len(told.all) <= 2):
		return byAmountAlone
	}
	return noTie
}
