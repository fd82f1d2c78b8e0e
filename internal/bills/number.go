package bills

import (
	"strconv"
	"strings"
)

// role is what a word in front says of a number.
type role int

const (
	unnamed role = iota
	// invoice is the number of one bill.
	invoice
	// reminder is that of a reminder, or of the bill that it is about.
	reminder
	// matter is that of an order or a case, which may have several bills.
	matter
	// standing is a customer's, a contract's or a tax number.
	standing
	// technical is the bank's.
	technical
)

// number is a number as it is printed.
type number struct {
	// letters are joined to its front. before and after are words beside it, which may or may not belong to it.
	letters, before, after string
	// cut has its groups without their leading zeros, joined by dashes. whole has them as printed, in one piece.
	cut, whole string
	role       role
	// faint is true if it has under three digits, and nothing marks it as a number.
	faint bool
	// short is true if it has under three digits.
	short bool
	// reference is true if it was given as the reference.
	reference bool
	// dateLike is true if it can also be read as a period.
	dateLike bool
	// guess is true for a second way to read a text. It can match, but it tells nothing apart.
	guess bool
}

// with gives the number these groups of digits and letters.
func (n number) with(groups []token) number {
	n.cut, n.whole = "", ""
	for i, group := range groups {
		if i > 0 {
			n.cut += "-"
		}
		n.cut, n.whole = n.cut+withoutZeros(group.text), n.whole+group.text
	}
	n.short, n.whole = len(n.whole) < 3, withoutZeros(n.whole)
	n.faint = n.faint && n.short
	return n
}

func withoutZeros(digits string) string {
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

// isPeriod reports whether it may be a period, and no word says otherwise.
func (n number) isPeriod() bool { return n.dateLike && n.role != invoice }

func (n number) uncut() string { return strings.ReplaceAll(n.cut, "-", "") }

// same reports whether two printings are of one number.
func (n number) same(m number) bool {
	if n.guess && m.guess || (n.faint || m.faint) && (n.word() == "" || n.word() != m.word()) {
		return false
	}
	return n.sameDigits(m) && n.sameLetters(m)
}

func (n number) word() string {
	if n.letters != "" {
		return n.letters
	}
	return n.before
}

// sameDigits takes "2026-044" for "2026/44", "2026044" and "26-44", but not "1-12" for "11-2".
func (n number) sameDigits(m number) bool {
	const unmistakable = 6
	return n.cut == m.cut || n.uncut() == m.cut || n.cut == m.uncut() || abridgesYear(n.cut, m.cut) || abridgesYear(m.cut, n.cut) ||
		n.whole == m.whole && (len(n.whole) >= unmistakable || n.cut == n.whole || m.cut == m.whole)
}

// abridgesYear reports whether short is full without the century of a year at its start or its end.
func abridgesYear(short, full string) bool {
	first, last := strings.Index(full, "-"), strings.LastIndex(full, "-")+1
	return len(short)+2 == len(full) && first > 0 &&
		(isYear(full[:first]) && short == full[2:] || isYear(full[last:]) && short == full[:last]+full[last+2:])
}

func (n number) sameLetters(m number) bool {
	if n.after != m.after && n.after != "" && m.after != "" {
		return false
	}
	if n.letters != "" || m.letters != "" {
		return n.word() == m.word()
	}
	return n.before == m.before || n.before == "" || m.before == "" || len(n.before) > 2 || len(m.before) > 2
}

// shortens reports whether n may be m as someone typed it in a hurry: without its letters, its year or its first digits,
// or with its year at the other end.
func (n number) shortens(m number) bool {
	if n.letters != "" && n.letters != m.word() || n.cut == "" || n.isPeriod() || m.isPeriod() {
		return false
	}
	rest, begins := strings.CutPrefix(m.cut, n.cut+"-")
	front, back, _ := strings.Cut(n.cut, "-")
	return (isYear(front) || isYear(back)) && m.cut == back+"-"+front ||
		n.sameDigits(m) && (m.letters == "" || len(n.before) > 2 || n.before == "") || strings.HasSuffix(m.cut, "-"+n.cut) ||
		begins && (isYear(rest) || isShortYear(rest) || !strings.ContainsFunc(rest, isDigit)) ||
		!n.short && len(m.whole) >= len(n.whole)+3 && strings.HasSuffix(m.whole, n.whole)
}

// resembles reports whether two numbers may be of one series of bills.
func (n number) resembles(m number) bool {
	ofBill := func(n number) bool { return !n.short && n.role != standing && n.role != reminder }
	return ofBill(n) && ofBill(m) && n.letters == m.letters && len(n.whole) == len(m.whole)
}

// maxStep is how far apart two invoices of one list are taken to be.
const maxStep = 50

// successor reads the 102 of "54101/102" as 54102. It gives "" for what continues no list.
func successor(previous, digits string) string {
	if len(digits) < 2 || len(digits) > len(previous) || isYear(previous) {
		return ""
	}
	full := previous[:len(previous)-len(digits)] + digits
	if step := steps(previous, full); step > 0 && step <= maxStep || len(digits) >= 6 && previous[:3] == full[:3] {
		return full
	}
	return ""
}

// steps is 0 unless both are digits.
func steps(from, to string) int {
	a, errA := strconv.Atoi(from)
	b, errB := strconv.Atoi(to)
	if errA != nil || errB != nil {
		return 0
	}
	return b - a
}
