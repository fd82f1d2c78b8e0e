package owner

import (
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var (
	badAmount = refusal{http.StatusBadRequest, phrase("form.amount"), phrase("form.amount_why")}
	badDate   = refusal{http.StatusBadRequest, phrase("form.date"), phrase("form.date_why")}
)

// release is an order as a form names it: its attempt, how it was shown, and what it repeats on purpose.
type release transfer.Release

func releaseOf(o *orders.Order) release { return release{Ref: o.AttemptRef(), Version: o.Version()} }

func (r release) String() string {
	text := r.Ref.String() + " " + r.Version
	if !r.Again.IsZero() {
		text += " " + r.Again.String()
	}
	return text
}

// readReleases reads what String writes.
func readReleases(values []string) (releases []transfer.Release, ok bool) {
	for _, value := range values {
		ref, rest, _ := strings.Cut(value, " ")
		version, again, _ := strings.Cut(rest, " ")
		refs, ok := readRefs(ref + " " + again)
		if !ok || ref == "" || version == "" || len(refs) == 0 || len(refs) > 2 {
			return nil, false
		}
		refs = append(refs, orders.Ref{})
		releases = append(releases, transfer.Release{Ref: refs[0], Version: version, Again: refs[1]})
	}
	return releases, true
}

func readRefs(text string) (refs []orders.Ref, ok bool) {
	for field := range strings.FieldsSeq(text) {
		ref, err := orders.ParseRef(field)
		if err != nil {
			return nil, false
		}
		refs = append(refs, ref)
	}
	return refs, true
}

// readTerms takes the form's amount and date, where it has them. It has answered if it says false.
func (v *visit) readTerms(r *transfer.Release) bool {
	form, today := v.r.PostForm, hibiscus.DateOf(time.Now())
	var err error
	if form.Has("amount") {
		if r.Amount, err = sepa.ParseAmount(form.Get("amount")); err != nil || r.Amount < 1 || r.Amount > sepa.MaxAmount {
			v.refuse(badAmount)
			return false
		}
	}
	if form.Has("date") {
		if r.Date, err = hibiscus.ParseDate(strings.TrimSpace(form.Get("date"))); err != nil || r.Date < today || r.Date > orders.LastDate {
			v.refuse(badDate)
			return false
		}
	}
	return true
}
