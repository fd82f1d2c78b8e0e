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
	unprotected = refusal{http.StatusForbidden,
		lang.New("This page is not protected", "Diese Seite ist nicht geschützt"),
		lang.New(
			"Nobody is signed in, so it shows nothing and approves nothing: anyone with the link could pay, the assistant too. Put a sign-in in front of it in the Caddyfile.",
			"Niemand ist angemeldet, daher zeigt sie nichts an und gibt nichts frei: Sonst könnte jeder mit dem Link zahlen, auch der Assistent. Schalten Sie im Caddyfile eine Anmeldung davor.")}
	notOwner = refusal{http.StatusForbidden,
		lang.New("You may not approve transfers", "Sie dürfen nichts freigeben"),
		lang.New(
			"The name you signed in with is not among the owners that “approvals” lists in the Caddyfile. Sign in as one of them, or add the name there, in the same letter case.",
			"Ihr Anmeldename gehört nicht zu den Inhabern, die im Caddyfile unter „approvals“ stehen. Melden Sie sich als Inhaber an, oder tragen Sie den Namen dort in genau dieser Schreibweise ein.")}
	foreignForm = refusal{http.StatusForbidden,
		lang.New("Form refused", "Formular abgewiesen"),
		lang.New(
			"This form did not come from its own page, or is from before a restart, so it changed nothing. If you clicked on another site just now, that site tried to decide a transfer in your name.",
			"Dieses Formular kam nicht von seiner eigenen Seite oder stammt von vor einem Neustart und hat daher nichts bewirkt. Falls Sie eben auf einer anderen Website geklickt haben, wollte diese in Ihrem Namen über eine Überweisung entscheiden.")}
	notFound = refusal{http.StatusNotFound,
		lang.New("No such request", "Anfrage nicht gefunden"),
		lang.New(
			"The link is incomplete or old, or the server has restarted. If you have already approved this transfer, look for it in Hibiscus before paying again. If not, have the assistant ask again.",
			"Der Link ist unvollständig oder alt, oder der Server wurde neu gestartet. Falls Sie die Überweisung schon freigegeben haben, sehen Sie vor einer erneuten Zahlung in Hibiscus nach. Sonst lassen Sie den Assistenten neu anfragen.")}

	wrongMethod  = refusal{http.StatusMethodNotAllowed, lang.New("Method not allowed", "Methode nicht erlaubt"), useTheButtons}
	formTooLarge = refusal{http.StatusRequestEntityTooLarge, lang.New("The form is larger than 16 KiB", "Das Formular ist größer als 16 KiB"), useTheButtons}
	noDecision   = refusal{http.StatusBadRequest, lang.New("The form holds no clear decision", "Das Formular enthält keine klare Entscheidung"), useTheButtons}

	useTheButtons = lang.New(
		"Nothing was changed. Open the page again and use its buttons.",
		"Es wurde nichts geändert. Öffnen Sie die Seite erneut und nutzen Sie ihre Schaltflächen.")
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
