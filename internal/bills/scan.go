package bills

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	// labels say what the number after them is, alone or with "Nr.".
	labels = rolesOf(map[role]string{
		invoice: `r re rg rn ar rng rech rechn rechng rechnung rechnungs rechnungen schlussrechnung teilrechnung abschlagsrechnung
			inv invoice invoices beleg faktura`,
		matter: `auftrag auftrags bestellung bestell best order aktenzeichen az kassenzeichen kz buchungszeichen vorgang vorgangs
			bescheid buchung buchungs`,
		reminder: "mahnung mahn erinnerung zahlungserinnerung reminder",
		standing: `kd knd kunde kunden kundenkonto customer debitor debitoren vertrag vertrags vertr vertragskonto contract mietvertrag
			mieter objekt whg wohnung mitglied mitglieds mitgl st steuer steuerid ustid vs vers versicherung versicherungs versicherungsschein police
			zaehler personal pers betriebs beitrags beitragskonto konto kto depot darlehen darlehens mandat mandatsreferenz patienten gs gutschrift
			matrikel matr versicherten teilnehmer steuerkonto`,
		technical: "iban bic blz tan tel",
	})
	numberWords = setOf("nr no nummer nummern number")
	// smallWords are never part of a number. Between two numbers, listWords make a list.
	smallWords = setOf("am an das der die f fuer im in v vom von zu zum zur")
	listWords  = setOf("u und and sowie bis")
)

func rolesOf(lists map[role]string) map[string]role {
	roles := map[string]role{}
	for r, list := range lists {
		for word := range strings.FieldsSeq(list) {
			roles[word] = r
		}
	}
	return roles
}

// labelOf reads "Rechnung", "Kundennummer" or "Nr". The last has no role of its own.
func labelOf(word string) (r role, isLabel bool) {
	for _, ending := range []string{"nr", "nummer"} {
		if stem, found := strings.CutSuffix(word, ending); found {
			return labels[stem], true
		}
	}
	return labels[word], labels[word] != unnamed || numberWords[word]
}

// scanner reads the numbers and periods out of one text.
type scanner struct {
	text
	tokens []token
	// next is what the words so far say of the number to come.
	next number
	// last is the number before, while only a list's words and marks have come since. listWord is the last of those.
	last       number
	lastGroups []token
	listWord   string
}

func scan(raw string) text { return scanTokens(tokenize(Fold(raw))) }

func scanTokens(tokens []token) text {
	s := scanner{text: text{all: tokens}, tokens: tokens, next: number{faint: true}}
	for len(s.tokens) > 1 {
		p, length, either := periodAt(s.tokens)
		if length == 2 && p.unit == noUnit && s.next.role == invoice {
			if step := steps(s.tokens[0].text, s.tokens[1].text); step > 0 && step < 10 {
				length = 0 // "RE 77,78" is no amount
			}
		}
		if length > 0 && p.unit != noUnit {
			s.periods = append(s.periods, p)
		}
		switch {
		case length > 0 && !either:
			s.tokens, s.next, s.lastGroups = s.tokens[length:], number{faint: true}, nil
		case s.tokens[0].digits:
			s.readNumbers(length)
		default:
			s.readWord()
		}
	}
	return s.text
}

func (s *scanner) readWord() {
	word, following := s.tokens[0].text, s.tokens[1]
	s.tokens = s.tokens[1:]
	r, isLabel := labelOf(word)
	if r > invoice && len(word) == 2 && word != "kd" && following.digits && following.joined() && following.gap != "." {
		isLabel = false // "ST-4711" may be anyone's way to number invoices
	}
	switch {
	case listWords[word] && s.lastGroups != nil:
		s.listWord = word
	case isLabel && r == unnamed:
		s.next.faint, s.next.letters = false, ""
	case isLabel:
		s.next = number{role: r}
	case following.joined() && (following.digits || len(word) <= 3) && (!smallWords[word] || following.gap != "."):
		s.next.letters, s.next.faint = s.next.letters+word, false
	case smallWords[word]:
		s.next, s.lastGroups = number{faint: true}, nil
	case len(word) <= 2 && s.next.role != unnamed: // "Rechnung W 5521"
		s.next.before = word
	default:
		s.next, s.lastGroups = number{before: word, faint: true}, nil
		s.words = append(s.words, word)
	}
}

// maxGroups is the most that spaces divide a number into.
const maxGroups = 9

// readNumbers reads digits up to the next word. What spaces divide may be one number or several.
// periodLength is how many of the tokens can also be read as a period.
func (s *scanner) readNumbers(periodLength int) {
	n := s.next
	if s.next = (number{faint: true}); periodLength > 0 && len(n.letters) > 4 { // "Miete-12/2026"
		n.before, n.letters = n.letters, ""
	}
	run := [][]token{s.chunk(n.letters)}
	for len(run) == 1 && len(run[0]) < periodLength && s.tokens[0].digits || s.runsOn() {
		run = append(run, s.chunk(n.letters))
	}
	all := slices.Concat(run...)
	_, isLabel := labelOf(s.tokens[0].text)
	switch following := s.tokens[0]; {
	case len(all) == 1 && len(all[0].text) == 1 && n.role != invoice && isOrdinal(following): // "2. Rate"
		n = number{before: following.text, faint: true}
	case following.joined() && !following.digits && !isLabel && following.text != n.letters:
		n.after = following.text
	}
	if len(run) == 1 || len(all) == periodLength || isGrouped(run, n.role) {
		n.dateLike = len(all) == periodLength && n.letters == ""
		s.add(n, all)
		return
	}
	for end := 2; end <= min(len(run), maxGroups); end++ {
		joined := n.with(slices.Concat(run[:end]...))
		joined.guess = true
		s.numbers = append(s.numbers, joined)
	}
	n.dateLike = len(run[0]) == periodLength && n.letters == ""
	for _, chunk := range run {
		s.add(n, chunk)
		n = number{faint: true}
	}
}

func isOrdinal(following token) bool {
	return strings.HasPrefix(following.gap, ".") && !following.digits && following.text != ""
}

// runsOn reports whether more digits follow that only a space divides from those before.
func (s *scanner) runsOn() bool {
	t := s.tokens[0]
	if !t.digits || t.joined() || strings.Trim(t.gap, " -/") != "" || len(t.text) == 1 && isOrdinal(s.tokens[1]) {
		return false
	}
	_, length, _ := periodAt(s.tokens)
	return length == 0
}

// chunk takes the tokens that are written as one number. letters stand in front of it.
func (s *scanner) chunk(letters string) []token {
	end := 1
	for s.tokens[end].joined() && !beginsAnew(letters, s.tokens[:end], s.tokens[end], s.tokens[end+1]) {
		end++
	}
	chunk := s.tokens[:end]
	s.tokens = s.tokens[end:]
	return chunk
}

// beginsAnew reports whether t is no part of the number so far, though it is joined to it.
func beginsAnew(letters string, soFar []token, t, after token) bool {
	first, last := soFar[0].text, soFar[len(soFar)-1].text
	if t.digits { // "2026/104/2026/107" and "133/26/140/26"
		return len(soFar) > 1 && (len(first) > 1 && t.text == first || t.gap == "/" && isShortYear(last) && after.text == last)
	}
	_, isLabel := labelOf(t.text)
	inside := after.digits && after.joined()
	switch {
	case t.gap != "" && t.text == letters: // "W-41/W-45"
		return true
	case smallWords[t.text], listWords[t.text]: // "4711v.3.1."
		return len(t.text) > 1 || strings.HasPrefix(after.gap, ".")
	case isLabel && (t.gap != "" || len(t.text) > 1): // "Kd12345/RE4711", but not "2026-RE-044"
		return len(soFar) > 1 || !inside || !isYear(first) && !isShortYear(first)
	}
	return len(t.text) > 3 && (!inside || t.gap != "")
}

// isGrouped tells "804 661 7352" and "2026 044" from "4711 4712" and "4711 3 Stunden".
func isGrouped(run [][]token, r role) bool {
	first, second := run[0][0].text, run[1][0].text
	if len(run) == 2 && len(run[0]) == 1 && isYear(first) && r == invoice {
		return true
	}
	for i, chunk := range run {
		if len(chunk) > 1 && chunk[1].digits || len(chunk[0].text) > 4 {
			return false
		}
		if i > 1 && chunk[0].text == first { // "2026 104 2026 107"
			return false
		}
	}
	if len(first) == len(second) && successor(first, second) != "" {
		return false
	}
	return len(run) > 2 || isYear(first) || len(second) == 3 || second[0] == '0' || len(first) < len(second)
}

// add notes a number, and those that it stands for in a list or a range.
func (s *scanner) add(n number, groups []token) {
	if s.lastGroups != nil && n.role == unnamed && !n.dateLike {
		n, groups = s.continued(n, groups)
	}
	for i := 1; i < len(groups) && !n.dateLike; i++ {
		if list := listAfter(groups[i-1].text, groups[i:]); list != nil {
			whole := n.with(groups)
			// "1001-1005" may as well be a customer's number and an invoice's.
			whole.guess, n.guess = groups[i].gap != "-", groups[i].gap == "-"
			s.numbers = append(s.numbers, whole)
			groups = groups[:i]
			s.addList(n, groups, append(list, groups[i-1].text))
			s.last, s.lastGroups, s.listWord = n.with(groups), groups, ""
			return
		}
	}
	s.last, s.lastGroups, s.listWord = n.with(groups), groups, ""
	s.numbers = append(s.numbers, s.last)
}

// continued gives a number what it has from the one before it in a list: "RE 2026-104, 105 bis 108".
func (s *scanner) continued(n number, groups []token) (number, []token) {
	end := len(s.lastGroups) - 1
	previous, inList := s.lastGroups[end].text, groups[0].gap != " " || s.listWord != ""
	if full := successor(previous, groups[0].text); len(groups) == 1 && n.letters == "" && full != "" && (inList || full == groups[0].text && end == 0) {
		n, groups = s.last, append(slices.Clone(s.lastGroups[:end]), token{text: full})
	}
	own := n.with(groups)
	step := steps(s.last.whole, own.whole)
	if len(groups) == end+1 && (step > 0 && step <= maxStep || len(own.whole) == len(s.last.whole) && (inList || len(own.whole) > 2 && own.whole[:2] == s.last.whole[:2])) {
		n.role, n.faint = s.last.role, s.last.faint
		if s.listWord == "bis" {
			s.addList(n, groups, between(previous, groups[end].text))
		}
	}
	return n, groups
}

// addList notes the numbers that differ from groups in their last one.
func (s *scanner) addList(n number, groups []token, lastGroups []string) {
	const most = 100 // a text full of ranges must not make comparing slow
	if len(s.numbers) > most {
		lastGroups = lastGroups[max(0, len(lastGroups)-2):]
	}
	for _, last := range lastGroups {
		s.numbers = append(s.numbers, n.with(append(slices.Clone(groups[:len(groups)-1]), token{text: last})))
	}
}

// listAfter reads out the rest of "54101/102/107" or "4711-4714". It gives nil if that is no list.
func listAfter(previous string, rest []token) (list []string) {
	for _, t := range rest {
		full := successor(previous, t.text)
		switch {
		case full == "", len(rest) == 1 && isShortYear(t.text): // "123/26"
			return nil
		case t.gap == "-" && len(rest) == 1:
			list = between(previous, full)
		case t.gap != "/":
			return nil
		}
		list, previous = append(list, full), full
	}
	return list
}

func between(from, to string) (inner []string) {
	first, _ := strconv.Atoi(from)
	for i := 1; i < steps(from, to) && steps(from, to) <= maxStep; i++ {
		inner = append(inner, fmt.Sprintf("%0*d", len(from), first+i))
	}
	return inner
}
