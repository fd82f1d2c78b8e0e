package ledger

import (
	"cmp"
	"context"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Findings are the facts about all matches that pages and summaries share.
type Findings struct {
	Currency string `json:"currency"`
	// KnownCategories tells a wrongly guessed category from one in which nothing was spent.
	KnownCategories []string      `json:"known_categories,omitempty" jsonschema:"Comes if no booking of the period has the category asked for: ask again with one of these."`
	AnyText         []PhraseTotal `json:"any_text,omitempty" jsonschema:"The matches of each phrase, in the order given. Not on later pages."`
	Note            string        `json:"note,omitempty" jsonschema:"What was searched if nothing matched, what nearly did, why a sum may mislead, and what was cut or left out."`

	byWords bool
}

// AddNote adds a sentence to the note, unless it is empty.
func (f *Findings) AddNote(sentence string) { f.Note = strings.TrimSpace(f.Note + " " + sentence) }

// PhraseTotal is the matches of one phrase of Filter.AnyText.
type PhraseTotal struct {
	Text    string      `json:"text"`
	Count   int         `json:"count"`
	Total   sepa.Amount `json:"total"`
	Similar int         `json:"similar,omitempty" jsonschema:"If count is 0: bookings that have its words apart, or its number inside a longer one. Pass it as text to see them."`
}

const (
	maxPhraseEcho = 60
	byWordsNote   = "Nothing has the text as one phrase. These have all of its words, in any field, so check that they are what was meant."
)

// scan visits the matches from the cursor's day on, newest first, until visit returns false.
func (r *reader) scan(ctx context.Context, f Filter, from cursor, visit func(Transaction) bool) (Findings, error) {
	accounts, err := r.choose(f.Account)
	if err != nil {
		return Findings{}, err
	}
	match, whole := newMatcher(f, from), from == cursor{}
	found := newMatches(r, accounts, match)
	misses := newNearMisses(match)
	var byWords []Transaction // they count only if no booking has the whole phrase

	for t, err := range r.bookings(ctx, accounts, hibiscus.TransactionFilter{From: f.From, To: cmp.Or(from.Date, f.To), MaxID: from.MaxID}) {
		if err != nil {
			return Findings{}, err
		}
		v, texts := match.judge(t)
		found.see(t, v, texts)
		if v == passesAll {
			if err := found.add(ctx, &t, texts); err != nil {
				return Findings{}, err
			}
			if byWords = nil; !visit(t) {
				break
			}
		} else if whole && found.count == 0 {
			misses.see(t, v, texts)
			if v.text = match.text.wordsIn(texts); v == passesAll {
				byWords = append(byWords, t)
			}
		}
	}
	for _, t := range byWords {
		match.byWords = true
		if err := found.add(ctx, &t, t.searched()); err != nil {
			return Findings{}, err
		}
		visit(t)
	}

	findings := Findings{Currency: found.currency(), byWords: match.byWords}
	if match.byWords {
		findings.AddNote(byWordsNote)
	}
	if whole {
		findings.AnyText = found.totals
		findings.AddNote(found.caveats())
		findings.AddNote(r.oddNote())
	}
	if whole && found.count == 0 {
		findings.KnownCategories = misses.knownCategories()
		findings.AddNote(misses.note(accounts))
	}
	return findings, nil
}
