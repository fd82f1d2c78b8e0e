package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Findings are the facts about all matches that pages and summaries share.
type Findings struct {
	Currency string `json:"currency"`
	Freshness
	// KnownCategories tells a wrongly guessed category from one in which nothing was spent.
	KnownCategories []string      `json:"known_categories,omitempty" jsonschema:"Comes if no booking of the period has the category asked for: ask again with one of these."`
	AnyText         []PhraseTotal `json:"any_text,omitempty" jsonschema:"The matches of each phrase, in the order given. Not on later pages."`
	Unmatched       *Sums         `json:"unmatched,omitempty" jsonschema:"With any_text: the bookings in this currency that pass the other filters, and fit no phrase."`
	Note            string        `json:"note,omitempty" jsonschema:"What was searched if nothing matched, what nearly did, why a sum may mislead, and what was cut or left out."`
}

// AddNote adds a sentence to the note, unless it is empty.
func (f *Findings) AddNote(sentence string) { f.Note = strings.TrimSpace(f.Note + " " + sentence) }

// collector takes the matches of a scan, newest first.
type collector interface {
	// add returns false to end the scan.
	add(Transaction) bool
	// reset drops all so far, since a booking has come that fits the filter better.
	reset()
}

// scan is one reading of the bookings for a filter. Only those that fit it best are matches.
type scan struct {
	*reader
	accounts []hibiscus.Account
	match    *matcher
	// at is where it starts. The scan fills in what a later page must know.
	at cursor
	// newestWillDo ends it without an error when its time is up.
	newestWillDo bool

	found       *matches
	others      otherFits
	misses      *nearMisses
	settlements *settlements
	sawBatch    bool
	maxID       hibiscus.ID
}

func (r *reader) newScan(f Filter, at cursor) (*scan, error) {
	accounts, err := r.choose(f.Account)
	match := newMatcher(f)
	return &scan{
		reader: r, accounts: accounts, match: match, at: at, found: newMatches(match), others: newOtherFits(match),
		misses: newNearMisses(match), settlements: newSettlements(accounts, r.visible),
	}, err
}

func (s *scan) run(ctx context.Context, into collector) (Findings, error) {
	fetched, whole := s.askFetches(ctx, s.accounts), s.at.Date == 0
	if err := s.read(ctx, into); err != nil {
		return Findings{}, err
	}
	if s.found.mixed {
		return Findings{}, fmt.Errorf("The matches are in different currencies, which are never added up. Ask again with one account_id: %s.", s.choices())
	}
	findings := Findings{Currency: s.currency(), Freshness: s.freshness(ctx, fetched(), s.match.To)}
	if since := s.at.Since; since != 0 {
		findings.AddNote(fmt.Sprintf("There was time only for the newest bookings: every figure here is for those from %s on. For older ones, ask again with to %s.", since, since-1))
	}
	findings.AddNote(s.at.Rank.note())
	if whole {
		s.explain(ctx, &findings)
	}
	return findings, nil
}

func (s *scan) read(ctx context.Context, into collector) error {
	f, later := s.match.Filter, s.at.Date != 0
	var lastDay hibiscus.Date
	for t, err := range s.bookings(ctx, s.accounts, hibiscus.TransactionFilter{From: max(f.From, s.at.Since), To: cmp.Or(s.at.Date, f.To), MaxID: s.at.MaxID}) {
		if err != nil && s.newestWillDo && lastDay != 0 && errors.Is(context.Cause(ctx), errTooSlow) {
			s.at.Since = lastDay
			return nil
		}
		if err != nil {
			return err
		}
		lastDay = t.Date
		v := s.match.judge(t)
		s.see(t, v)
		rank := v.rank(f)
		if rank == (ranking{}) || rank.below(s.at.Rank) {
			continue
		}
		if s.at.Rank.below(rank) && !later {
			s.at.Rank, s.found = rank, newMatches(s.match)
			s.settlements.reset()
			into.reset()
		}
		s.found.addCurrency(s.currencies[t.Account])
		s.found.addPhrases(t, v.phrasesAt(rank.anyText))
		if f.Unmatched && v.anyText == wholeWords {
			continue
		}
		if t.Pending = s.isPending(ctx, t); t.Pending {
			s.found.pending.add(sumsOf(t.Amount))
		}
		s.settlements.match(t)
		if !into.add(t) {
			break
		}
	}
	return nil
}

// see looks at every booking that is read, match or not.
func (s *scan) see(t Transaction, v verdict) {
	s.settlements.see(t)
	s.others.see(t, v, s.currencies[t.Account])
	s.sawBatch, s.maxID = s.sawBatch || t.mayBeBatch(), max(s.maxID, t.ID)
	if s.at.Rank == (ranking{}) {
		s.misses.see(t, v)
	}
}

// explain adds what only a scan of all matches can tell.
func (s *scan) explain(ctx context.Context, findings *Findings) {
	findings.AnyText = s.found.phraseTotals(s.others)
	findings.AddNote(s.batchNote(ctx, findings.AnyText))
	if s.at.Rank == (ranking{}) {
		findings.KnownCategories = s.misses.knownCategories()
		findings.AddNote(s.misses.note(s.accounts))
	}
	findings.Unmatched = s.others.unmatched(s.at.Rank, findings.Currency)
	findings.AddNote(s.found.phraseNote(findings.AnyText, findings.Unmatched))
	findings.AddNote(s.others.note(s.at.Rank, findings.Currency))
	findings.AddNote(s.settlements.note())
	findings.AddNote(s.found.pendingNote())
	findings.AddNote(s.oddNote())
}

func (s *scan) currency() string {
	if s.found.currency == "" && len(s.accounts) > 0 {
		return currencyOf(s.accounts[0])
	}
	return cmp.Or(s.found.currency, defaultCurrency)
}
