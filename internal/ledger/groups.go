package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// The most groups that a summary has unless it is told otherwise, the folded one included.
const (
	DefaultGroups = 30
	maxMonths     = 144
)

const monthLayout = "2006-01"

// Group is the matches of one month, category or counterparty.
type Group struct {
	Key    string `json:"key" jsonschema:"YYYY-MM, a name, or (none)."`
	Folded int    `json:"folded,omitempty" jsonschema:"Set if this group stands for that many others."`
	Sums
}

// tally has the groups by folded key, each under the first spelling that it met.
type tally map[string]*Group

func (t tally) add(key string, sums Sums) {
	folded := bills.Fold(key)
	if t[folded] == nil {
		t[folded] = &Group{Key: shorten(key, maxLabel)}
	}
	t[folded].add(sums)
}

// bySize gives the groups that moved the most money after the skipped ones, and
// folds the rest into a last one. listed does not count that.
func (t tally) bySize(skipped, limit int) (groups []Group, listed int) {
	groups = make([]Group, 0, len(t))
	for _, group := range t {
		groups = append(groups, *group)
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Income-b.Expenses, a.Income-a.Expenses), strings.Compare(a.Key, b.Key))
	})
	if groups = groups[skipped:]; len(groups) <= cmp.Or(limit, DefaultGroups) {
		return groups, len(groups)
	}
	listed = cmp.Or(limit, DefaultGroups-1)
	return slices.Concat(groups[:listed], []Group{foldGroups("(%d others)", groups[listed:])}), listed
}

// byMonth gives every month of the period asked for, oldest first. Where those
// are too many, it drops the empty ends, and then folds the oldest into one.
func (t tally) byMonth(asked, booked period) []Group {
	first, count := asked.months()
	if count > maxMonths {
		first, count = booked.months()
	}
	groups := make([]Group, count)
	for i := range groups {
		groups[i].Key = first.AddDate(0, i, 0).Format(monthLayout)
		if group := t[groups[i].Key]; group != nil {
			groups[i] = *group
		}
	}
	if count <= maxMonths {
		return groups
	}
	oldest := count - (maxMonths - 1)
	return slices.Concat([]Group{foldGroups("(%d earlier months)", groups[:oldest])}, groups[oldest:])
}

func foldGroups(keyFormat string, groups []Group) Group {
	folded := Group{Key: fmt.Sprintf(keyFormat, len(groups)), Folded: len(groups)}
	for _, group := range groups {
		folded.add(group.Sums)
	}
	return folded
}

// period has both of its ends included.
type period struct{ from, to hibiscus.Date }

// months gives none if an end is missing.
func (p period) months() (first time.Time, count int) {
	first, firstErr := time.Parse(monthLayout, p.from.Format(monthLayout))
	last, lastErr := time.Parse(monthLayout, p.to.Format(monthLayout))
	if firstErr != nil || lastErr != nil {
		return first, 0
	}
	return first, 12*(last.Year()-first.Year()) + int(last.Month()-first.Month()) + 1
}
