package owner

import (
	"html/template"
	"net/http"
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
)

// The bank's questions stand at the top of every live page, and their forms post to this path.
const tanPath = "tan"

var (
	tanShape = regexp.MustCompile(`^[0-9A-Za-z]{1,32}$`)

	badTAN = refusal{http.StatusBadRequest,
		lang.New("That is not a TAN", "Das ist keine TAN"),
		lang.New("Nothing was sent. Enter up to 32 digits or letters.", "Es wurde nichts gesendet. Geben Sie bis zu 32 Ziffern oder Buchstaben ein.")}
	lateTAN = refusal{http.StatusGone,
		lang.New("The bank is no longer waiting for this", "Darauf wartet die Bank nicht mehr"),
		lang.New("This answer was not sent: the question was already answered, or its time was over. The overview shows what is true now.",
			"Diese Antwort wurde nicht gesendet: Die Frage war schon beantwortet, oder ihre Zeit war um. Die Übersicht zeigt den aktuellen Stand.")}
)

// question is a TAN request as its template sees it.
type question struct {
	tan.Request
	Picture template.URL
	InApp   bool
	// Unshown says which code cannot be shown here, and what to do.
	Unshown string
}

func (v *visit) tanWaits() bool { return v.TANs != nil && len(v.TANs.Waiting()) > 0 }

// askForTANs puts the bank's questions on the page. The first one is its headline.
func (v *visit) askForTANs() {
	if !v.tanWaits() {
		return
	}
	for _, r := range v.TANs.Waiting() {
		q := question{Request: r, Picture: template.URL(r.Image), InApp: r.Kind == tan.Decoupled}
		switch {
		case r.Kind == tan.Flicker:
			q.Unshown = v.Say("A flicker code cannot be shown here. Type the data from the bank's text into your TAN generator, or cancel and choose another TAN method in Hibiscus.",
				"Ein Flickercode lässt sich hier nicht anzeigen. Tippen Sie die Daten aus dem Text der Bank in Ihren TAN-Generator, oder brechen Sie ab und wählen Sie in Hibiscus ein anderes TAN-Verfahren.")
		case (r.Kind == tan.Photo || r.Kind == tan.QR) && r.Image == "":
			q.Unshown = v.Say("The bank's picture cannot be shown: it is no PNG, JPEG or GIF. Cancel, and choose another TAN method in Hibiscus.",
				"Das Bild der Bank lässt sich nicht anzeigen: Es ist kein PNG, JPEG oder GIF. Brechen Sie ab, und wählen Sie in Hibiscus ein anderes TAN-Verfahren.")
		}
		v.Questions = append(v.Questions, q)
	}
	switch {
	case len(v.Questions) == 0:
	case v.Questions[0].InApp:
		v.Notice = &notice{Tone: doubt, Title: v.Say("Confirm in your bank's app now", "Jetzt in der App Ihrer Bank freigeben")}
	default:
		v.Notice = &notice{Tone: doubt, Title: v.Say("Your bank asks for a TAN", "Ihre Bank fragt nach einer TAN")}
	}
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
		v.askForTANs()
		v.refuse(badTAN)
		return
	}
	if !delivered {
		v.refuse(lateTAN)
		return
	}
	back := form.Get("back")
	if !idShape.MatchString(back) {
		back = ""
	}
	v.redirect(back)
}
