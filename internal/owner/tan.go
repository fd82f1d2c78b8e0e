package owner

import (
	"html/template"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
)

const (
	// The bank's questions stand at the top of every live page, and their forms post to this path.
	tanPath = "tan"
	// answerTakes is how long the bank may take over a TAN.
	answerTakes = 30 * time.Second
)

var (
	tanShape = regexp.MustCompile(`^[0-9A-Za-z]{1,32}$`)
	// backShape is that of the pages to which an answer leads back.
	backShape = regexp.MustCompile(`^(bills|orders)/[\w-]+$`)

	badTAN  = refusal{http.StatusBadRequest, phrase("tan.bad"), phrase("tan.bad_why")}
	lateTAN = refusal{http.StatusGone, phrase("tan.late"), phrase("tan.late_why")}
)

// question is a TAN request as its template sees it.
type question struct {
	tan.Request
	synclog.Prompt
	Picture template.URL
	InApp   bool
	// Unshown says which code cannot be shown here, and what to do.
	Unshown string
	// For is the order that it is for, if that is certain. Doubts may be paid already, and it may be for one of them.
	For, Doubts []row
}

func (v *visit) tanWaits() bool { return v.TANs != nil && len(v.TANs.Waiting()) > 0 }

// tanIsHere reports whether the bank's question is, or just was, on these pages. It then speaks for itself.
func (v *visit) tanIsHere() bool {
	if v.TANs == nil {
		return false
	}
	ended, _ := v.TANs.Last()
	return v.tanWaits() || time.Since(ended) < answerTakes
}

// askForTANs puts the bank's questions on the page. The first one is its headline.
func (v *visit) askForTANs(now present) {
	if !v.tanIsHere() {
		return
	}
	waiting := v.TANs.Waiting()
	for _, r := range waiting {
		v.Questions = append(v.Questions, v.question(now, r, len(waiting) == 1))
	}
	ended, answered := v.TANs.Last()
	switch withBank := answered != "" && (now.Book.Running || now.read.Before(ended)); {
	case len(waiting) > 0 && v.Questions[0].InApp:
		v.Notice = v.notice(doubt, phrase("tan.in_app"))
	case len(waiting) > 0:
		v.Notice = v.notice(doubt, phrase("tan.asked"))
	case withBank && answered == tan.Decoupled:
		v.Notice, v.Reloads = v.notice(working, phrase("tan.asking_bank"), phrase("status.updates")), true
	case withBank:
		v.Notice, v.Reloads = v.notice(working, phrase("tan.sent"), phrase("tan.sent_why")), true
	}
}

func (v *visit) question(now present, r tan.Request, alone bool) question {
	q := question{Request: r, Picture: template.URL(r.Image), InApp: r.Kind == tan.Decoupled} //nolint:gosec // package tan has checked the picture
	switch {
	case r.Kind == tan.Flicker:
		q.Unshown = v.T("tan.flicker")
	case (r.Kind == tan.Photo || r.Kind == tan.QR) && r.Image == "":
		q.Unshown = v.T("tan.no_picture")
	}
	possible := now.Book.Where(now.Book.Sends)
	if alone && now.read.After(r.Asked) { // an older log tells of the question before
		var o *orders.Order
		if q.Prompt, o = now.Book.Asking(); o != nil {
			possible, q.For = []*orders.Order{o}, []row{v.row(now, o)}
		}
	}
	q.Doubts = v.rows(now, slices.DeleteFunc(possible, func(o *orders.Order) bool { return !mayBePaid(o) }))
	return q
}

// mayBePaid reports whether the bank may have an order from an earlier attempt.
func mayBePaid(o *orders.Order) bool {
	return o.Status == orders.InDoubt || o.Marker.Doubted ||
		slices.ContainsFunc(o.Attempts, func(a orders.Attempt) bool { return a.Finding.Outcome == synclog.MayHavePaid })
}

// answerTAN needs no passkey: the TAN, or the bank's app, is the proof.
func answerTAN(v *visit) {
	form := v.r.PostForm
	id, typed := form.Get("id"), strings.Join(strings.Fields(form.Get("tan")), "")
	var delivered bool
	switch decision := form.Get("decision"); {
	case v.TANs == nil:
	case decision == "cancel":
		delivered = v.TANs.Cancel(id, v.Owner)
	case decision == "approved":
		delivered = v.TANs.Answer(id, "", v.Owner)
	case tanShape.MatchString(typed):
		delivered = v.TANs.Answer(id, typed, v.Owner)
	default:
		v.askForTANs(v.lastSeen())
		v.refuse(badTAN)
		return
	}
	if !delivered {
		v.refuse(lateTAN)
		return
	}
	v.redirect(backShape.FindString(form.Get("back")))
}
