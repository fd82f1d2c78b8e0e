package owner

import (
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
)

// refusal is a page without bank data that says why not.
type refusal struct {
	status      int
	title, text lang.Text
}

var (
	unprotected = refusal{http.StatusForbidden, phrase("refusal.unprotected"), phrase("refusal.unprotected_why")}
	notOwner    = refusal{http.StatusForbidden, phrase("refusal.not_owner"), phrase("refusal.not_owner_why")}
	foreignForm = refusal{http.StatusForbidden, phrase("refusal.foreign_form"), phrase("refusal.foreign_form_why")}
	notFound    = refusal{http.StatusNotFound, phrase("refusal.not_found"), phrase("refusal.not_found_why")}

	wrongMethod  = refusal{http.StatusMethodNotAllowed, phrase("refusal.method"), useTheButtons}
	formTooLarge = refusal{http.StatusRequestEntityTooLarge, phrase("refusal.too_large"), useTheButtons}
	noDecision   = refusal{http.StatusBadRequest, phrase("refusal.no_decision"), useTheButtons}

	useTheButtons = phrase("refusal.use_buttons")
)

func (v *visit) refuse(why refusal) {
	v.Notice = &notice{Tone: bad, Title: v.In(why.title), Lines: []string{v.In(why.text)}}
	v.show(why.status, "refusal", v.Page)
}

// showUnprotected shows the cure, with the matcher that selects the pages in a Caddyfile.
func (v *visit) showUnprotected() {
	v.Page = "not path /mcp /healthz"
	if v.TANs != nil {
		v.Page = "not path /mcp /healthz " + tan.Path
	}
	if prefix := v.URL.Path; prefix != "" {
		v.Page = "path " + prefix + " " + prefix + "/*"
	}
	v.refuse(unprotected)
}
