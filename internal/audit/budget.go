package audit

import (
	"slices"
	"sync"
	"time"
)

// Of each kind of record that a stranger can cause, the log takes budgetLines in budgetTime.
const (
	budgetLines = 30
	budgetTime  = 10 * time.Minute
)

// byStranger reports whether someone with no valid token or sign-in can cause such a record at will.
func (r Record) byStranger() bool {
	refusedVisit := slices.Contains([]string{"wrong_secret", "unprotected", "not_owner", "cross_site"}, r.Outcome)
	return refusedVisit || r.Event == "bearer" || r.Event == "storage" || r.ClientIP != "" && r.Owner == "" && r.Grant == ""
}

type kind struct{ event, outcome string }

// budget keeps a flood from pushing the records of payments out of a rotated log.
type budget struct {
	// leftOut is told how many records of a kind were over the budget.
	leftOut func(kind, int)

	mu    sync.Mutex
	seen  map[kind]int
	renew *time.Timer
}

func (b *budget) allows(r Record) bool {
	if !r.byStranger() {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.seen == nil {
		b.seen, b.renew = map[kind]int{}, time.AfterFunc(budgetTime, b.settle)
	}
	k := kind{r.Event, r.Outcome}
	b.seen[k]++
	return b.seen[k] <= budgetLines
}

func (b *budget) isSpent(r Record) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.seen[kind{r.Event, r.Outcome}] >= budgetLines
}

// settle tells what was left out, and begins anew.
func (b *budget) settle() {
	b.mu.Lock()
	seen := b.seen
	if b.seen = nil; seen != nil {
		b.renew.Stop()
	}
	b.mu.Unlock()
	for k, count := range seen {
		if count > budgetLines {
			b.leftOut(k, count-budgetLines)
		}
	}
}
