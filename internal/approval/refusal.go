package approval

import "net/http"

// refusal is a page without bank data that says why not, in English and in German.
type refusal struct {
	status      int
	title, text [2]string
}

var (
	unprotected = refusal{http.StatusForbidden,
		[2]string{"This page is not protected", "Diese Seite ist nicht geschützt"},
		[2]string{
			"Nobody is signed in, so it shows nothing and approves nothing: anyone with the link could pay, the assistant too. Put a sign-in in front of it in the Caddyfile.",
			"Niemand ist angemeldet, daher zeigt sie nichts an und gibt nichts frei: Sonst könnte jeder mit dem Link zahlen, auch der Assistent. Schalten Sie im Caddyfile eine Anmeldung davor."}}
	notOwner = refusal{http.StatusForbidden,
		[2]string{"You may not approve transfers", "Sie dürfen nichts freigeben"},
		[2]string{
			"The name you signed in with is not among the owners that “approvals” lists in the Caddyfile. Sign in as one of them, or add the name there, in the same letter case.",
			"Ihr Anmeldename gehört nicht zu den Inhabern, die im Caddyfile unter „approvals“ stehen. Melden Sie sich als Inhaber an, oder tragen Sie den Namen dort in genau dieser Schreibweise ein."}}
	foreignForm = refusal{http.StatusForbidden,
		[2]string{"Form refused", "Formular abgewiesen"},
		[2]string{
			"This form did not come from the request's own page, so it changed nothing. If you clicked on another site just now, that site tried to decide a transfer in your name.",
			"Dieses Formular kam nicht von der Seite der Anfrage und hat daher nichts bewirkt. Falls Sie eben auf einer anderen Website geklickt haben, wollte diese in Ihrem Namen über eine Überweisung entscheiden."}}
	notFound = refusal{http.StatusNotFound,
		[2]string{"No such request", "Anfrage nicht gefunden"},
		[2]string{
			"The link is incomplete or old, or the server has restarted. If you have already approved this transfer, look for it in Hibiscus before paying again. If not, have the assistant ask again.",
			"Der Link ist unvollständig oder alt, oder der Server wurde neu gestartet. Falls Sie die Überweisung schon freigegeben haben, sehen Sie vor einer erneuten Zahlung in Hibiscus nach. Sonst lassen Sie den Assistenten neu anfragen."}}

	wrongMethod  = refusal{http.StatusMethodNotAllowed, [2]string{"Method not allowed", "Methode nicht erlaubt"}, useTheButtons}
	formTooLarge = refusal{http.StatusRequestEntityTooLarge, [2]string{"The form is larger than 4 KiB", "Das Formular ist größer als 4 KiB"}, useTheButtons}
	noDecision   = refusal{http.StatusBadRequest, [2]string{"The form holds no clear decision", "Das Formular enthält keine klare Entscheidung"}, useTheButtons}

	useTheButtons = [2]string{
		"Nothing was changed. Open the request and choose Approve or Reject.",
		"Es wurde nichts geändert. Öffnen Sie die Anfrage und wählen Sie Freigeben oder Ablehnen."}
)
