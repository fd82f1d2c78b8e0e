package recurring

import (
	"cmp"
	"slices"
	"strings"
)

// groupByParty joins bookings of one sign that share a name, an IBAN or a
// creditor id, so a party can change one of them at a time.
func groupByParty(entries []*entry) []*group {
	joined := map[string]string{}
	root := func(id string) string {
		for joined[id] != "" {
			joined[id] = cmp.Or(joined[joined[id]], joined[id]) // shortens the way for the next time
			id = joined[id]
		}
		return id
	}
	firstIDs := make([]string, len(entries))
	for i, e := range entries {
		sign := "+"
		if e.Amount < 0 {
			sign = "-"
		}
		ids := []string{strings.Join(PlainWords(e.Name), " "), e.IBAN, e.Creditor}
		firstIDs[i] = sign + cmp.Or(cmp.Or(ids...), e.Name)
		for _, id := range ids {
			if a, b := root(sign+id), root(firstIDs[i]); id != "" && a != b {
				joined[a] = b
			}
		}
	}
	var parties groups
	for i, e := range entries {
		e.party = parties.add(key{word: root(firstIDs[i])}, e)
	}
	return parties.all
}

// groupByText goes by the words and long numbers that come up in several
// months. That keeps a contract's number, and drops an invoice's.
func groupByText(party *group) {
	firstMonth, lasting := map[string]int{}, map[string]bool{}
	texts := make([][]string, len(party.entries))
	for i, e := range party.entries {
		texts[i] = slices.DeleteFunc(words(e.Name+" "+e.Purpose), func(word string) bool {
			return !isPlain(word) && !isLongNumber(word)
		})
		for _, word := range texts[i] {
			if month, seen := firstMonth[word]; !seen {
				firstMonth[word] = e.day / evenMonth
			} else if month != e.day/evenMonth {
				lasting[word] = true
			}
		}
	}
	var alike groups
	for i, e := range party.entries {
		e.text = alike.add(key{word: strings.Join(slices.DeleteFunc(texts[i], func(word string) bool { return !lasting[word] }), " ")}, e)
	}
}

// groupByRenaming goes by two of these: the amount, the purpose's words and the name's first word.
func groupByRenaming(entries []*entry) {
	var byName, byPurpose, byBoth groups
	for _, e := range entries {
		purpose := strings.Join(PlainWords(e.Purpose), " ")
		if name := PlainWords(e.Name); len(name) > 0 {
			e.renamed = append(e.renamed, byName.add(key{word: name[0], amount: e.Amount}, e), byBoth.add(key{word: name[0] + " " + purpose}, e))
		}
		if purpose != "" {
			e.renamed = append(e.renamed, byPurpose.add(key{word: purpose, amount: e.Amount}, e))
		}
	}
}
