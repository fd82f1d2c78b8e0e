package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// frameTexts are those of the frame, the refusals, and the forms of numbers and days.
var frameTexts = table{
	"format.day":       lang.New("2 January 2006", "02.01.2006"),
	"format.decimal":   lang.New(".", ","),
	"format.euros":     lang.New("€%s", "%s\u00a0€"),
	"format.thousands": lang.New(",", "."),

	"frame.offline": lang.New(
		"The server does not answer, so this page may be out of date.",
		"Der Server antwortet nicht; diese Seite ist womöglich veraltet."),
	"frame.signed_in_as": lang.New("Signed in as", "Angemeldet als"),

	"refusal.foreign_form": lang.New("Form refused", "Formular abgewiesen"),
	"refusal.foreign_form_why": lang.New(
		"This form did not come from its own page, or is from before a restart, so it changed nothing. If you clicked on another site just now, that site tried to decide a transfer in your name.",
		"Dieses Formular kam nicht von seiner eigenen Seite oder stammt von vor einem Neustart und hat daher nichts bewirkt. Falls Sie eben auf einer anderen Website geklickt haben, wollte diese in Ihrem Namen über eine Überweisung entscheiden."),
	"refusal.method":      lang.New("Method not allowed", "Methode nicht erlaubt"),
	"refusal.no_decision": lang.New("The form holds no clear decision", "Das Formular enthält keine klare Entscheidung"),
	"refusal.not_found":   lang.New("No such page", "Seite nicht gefunden"),
	"refusal.not_found_why": lang.New(
		"The link is incomplete or old. The overview shows all that waits for you.",
		"Der Link ist unvollständig oder alt. Die Übersicht zeigt alles, was auf Sie wartet."),
	"refusal.not_owner": lang.New("You may not approve transfers", "Sie dürfen nichts freigeben"),
	"refusal.not_owner_why": lang.New(
		"The name you signed in with is not among the owners that “approvals” lists in the Caddyfile. Sign in as one of them, or add the name there, in the same letter case.",
		"Ihr Anmeldename gehört nicht zu den Inhabern, die im Caddyfile unter „approvals“ stehen. Melden Sie sich als Inhaber an, oder tragen Sie den Namen dort in genau dieser Schreibweise ein."),
	"refusal.password": lang.New("With a password", "Mit Passwort"),
	"refusal.password_how": lang.New(
		"OWNER is a name listed under “approvals”. “hibiscus-mcp hash-password” makes the HASH.",
		"OWNER ist ein Name, der unter „approvals“ steht. Den HASH erzeugt „hibiscus-mcp hash-password“."),
	"refusal.sso": lang.New("With single sign-on", "Mit Single Sign-on"),
	"refusal.sso_how": lang.New(
		"HOST:PORT, CHECK-PATH and the header that names the user depend on your single sign-on. owner_from goes into the hibiscus_mcp block that you have.",
		"HOST:PORT, CHECK-PATH und der Header mit dem Benutzernamen hängen von Ihrem Single Sign-on ab. owner_from gehört in Ihren vorhandenen hibiscus_mcp-Block."),
	"refusal.storage": lang.New("The server cannot use its storage", "Der Server kann seinen Speicher nicht nutzen"),
	"refusal.storage_why": lang.New(
		"Its disk may be full; its log has the cause. Mend that, and try again.",
		"Vielleicht ist seine Festplatte voll; die Ursache steht in seinem Log. Beheben Sie das, und versuchen Sie es erneut."),
	"refusal.too_large": lang.New("The form is larger than 16 KiB", "Das Formular ist größer als 16 KiB"),
	"refusal.too_many":  lang.New("Too many requests", "Zu viele Anfragen"),
	"refusal.too_many_why": lang.New(
		"Too many came from your address without a sign-in. Try again in a minute.",
		"Von Ihrer Adresse kamen zu viele ohne Anmeldung. Versuchen Sie es in einer Minute erneut."),
	"refusal.unprotected": lang.New("This page is not protected", "Diese Seite ist nicht geschützt"),
	"refusal.unprotected_why": lang.New(
		"Nobody is signed in, so it shows nothing and approves nothing: anyone with the link could pay, the assistant too. Put a sign-in in front of it in the Caddyfile.",
		"Niemand ist angemeldet, daher zeigt sie nichts an und gibt nichts frei: Sonst könnte jeder mit dem Link zahlen, auch der Assistent. Schalten Sie im Caddyfile eine Anmeldung davor."),
	"refusal.use_buttons": lang.New(
		"Nothing was changed. Open the page again and use its buttons.",
		"Es wurde nichts geändert. Öffnen Sie die Seite erneut und nutzen Sie ihre Schaltflächen."),
}
