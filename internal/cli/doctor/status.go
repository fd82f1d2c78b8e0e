package doctor

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var (
	needsAnswer = lang.New("needs an answer from Hibiscus", "Hibiscus antwortet nicht wie erwartet")
	syncRuns    = lang.New("a sync is running", "es läuft eine Synchronisierung")
	hiddenREST  = lang.New("/webadmin/rest/ does not tell; a proxy may hide it", "/webadmin/rest/ gibt keine Auskunft; vielleicht verbirgt es ein Proxy")
)

// checkPassword asks for the page, which is harmless even during a sync.
func (e *exam) checkPassword(ctx context.Context) finding {
	if e.Password == "" {
		return e.block(lang.New("needs the password", "das Passwort fehlt"), finding{level: levelSkip, text: lang.New(
			"Not given. To check it and all below, set it for this run, in bash: (read -rsp 'Password: ' p; %s=$p hibiscus-mcp doctor)",
			"Nicht angegeben. Um es und alles Weitere zu prüfen, setzen Sie es für diesen Lauf, in bash: (read -rsp 'Passwort: ' p; %s=$p hibiscus-mcp doctor)").With(settings.EnvPassword)})
	}
	e.page, e.pageErr = e.client.Status(ctx)
	err := e.pageErr
	if errors.Is(err, hibiscus.ErrNonsense) { // a proxy may let only XML-RPC through
		err = e.ask(ctx, accountService, e.readAccounts)
	}
	e.signInErr = err
	failure, _ := errors.AsType[*hibiscus.Error](err)
	switch {
	case err == nil, errors.Is(err, hibiscus.ErrNotShared), errors.Is(err, hibiscus.ErrRefused):
		return ok(lang.New("Hibiscus accepts it.", "Hibiscus nimmt es an."))
	case errors.Is(err, hibiscus.ErrPassword):
		return e.block(lang.New("needs the right password", "das Passwort ist falsch"), fail(lang.New(
			"Hibiscus refuses it. Set %s to Hibiscus's master password.",
			"Hibiscus lehnt es ab. Tragen Sie in %s das Master-Passwort von Hibiscus ein.").With(e.names.Password)))
	case failure != nil && failure.HTTPStatus == http.StatusNotFound:
		return e.block(needsAnswer, fail(lang.New(
			"Neither /hibiscus/ nor /xmlrpc/ is there (HTTP 404). End %s before those paths, like https://hibiscus:8080.",
			"Dort gibt es weder /hibiscus/ noch /xmlrpc/ (HTTP 404). Lassen Sie diese Pfade in %s weg, wie bei https://hibiscus:8080.").With(e.names.URL)))
	case e.peer.fingerprint == "" && !errors.Is(err, hibiscus.ErrTimeout):
		return e.block(needsAnswer, fail(lang.Join(e.describe(err),
			lang.New("Hibiscus usually speaks https://, not http://.", "Hibiscus spricht gewöhnlich https://, nicht http://."))))
	}
	return e.block(needsAnswer, fail(e.describe(err)))
}

// describe leaves out Hibiscus's own words, which may hold bank data. The English of most errors is the client's own.
func (e *exam) describe(err error) lang.Text {
	english := strings.ReplaceAll(err.Error(), "the configured URL", e.names.URL)
	unshared, isUnshared := errors.AsType[notShared](err)
	switch {
	case errors.Is(err, hibiscus.ErrRefused):
		return lang.New(
			"Hibiscus answers with an error. Its system log, on the page /hibiscus/, says why.",
			"Hibiscus antwortet mit einem Fehler. Den Grund nennt sein System-Log auf der Seite /hibiscus/.")
	case isUnshared:
		name := "hibiscus.xmlrpc." + string(unshared.service)
		return lang.New(english, "Hibiscus gibt den XML-RPC-Dienst "+name+" nicht frei. Schalten Sie ihn in Hibiscus unter „System-Einstellungen“, "+
			"„XML-RPC Einstellungen“ ein, oder setzen Sie "+name+".shared=true in dessen cfg/de.willuhn.jameica.xmlrpc.Plugin.properties.")
	case errors.Is(err, hibiscus.ErrTimeout):
		return lang.New(english, "Hibiscus hat nicht rechtzeitig geantwortet. Vielleicht ist es beschäftigt oder hängt; versuchen Sie es später erneut.")
	case errors.Is(err, hibiscus.ErrUnreachable):
		return lang.New(english, "Die Verbindung zu Hibiscus kam nicht zustande oder brach ab. Prüfen Sie, ob es läuft, und Rechner und Port in "+e.names.URL+".")
	}
	return lang.New(english, "Die Antwort ist nicht brauchbar. Prüfen Sie, ob unter "+e.names.URL+" ein Hibiscus Server antwortet. (Auf Englisch: "+err.Error()+")")
}

func (e *exam) checkPage(context.Context) finding {
	if e.page != nil {
		return ok(lang.New("It is readable.", "Sie ist lesbar."))
	}
	cure := lang.New("A proxy must let /hibiscus/ through.", "Ein Proxy muss /hibiscus/ durchlassen.")
	return e.lacking(lang.Join(e.describe(e.pageErr), cure), policy.Transfer, policy.Sync)
}

// lacking reports something that is missing: a fault only if one of the scopes needs it.
func (e *exam) lacking(problem lang.Text, scopes ...policy.Scope) finding {
	if scope := e.granted(scopes...); scope != "" {
		return fail(lang.New("The scope %s needs it. %s", "Für das Recht %s ist das nötig. %s").With(scope, problem))
	}
	return ok(lang.New(
		"Missing, but the scopes do not need it. For the scope %s: %s",
		"Fehlt, ist für die vergebenen Rechte aber nicht nötig. Für das Recht %s: %s").With(scopes[0], problem))
}

// checkScheduler asks both the page and REST: a proxy may hide either, and during a sync the page does not tell.
func (e *exam) checkScheduler(ctx context.Context) finding {
	running, err := e.client.SchedulerRunning(ctx)
	switch e.hasREST = err == nil; {
	case e.hasREST && !running, e.page != nil && e.page.SchedulerStopped:
		return warn(lang.New(
			`It has stopped, as it does after a failed sync: balances grow old and later orders stay unsent. Cure the error in Hibiscus's system log, then click "Service starten" on the page /hibiscus/.`,
			"Er steht, wie nach einer gescheiterten Synchronisierung: Kontostände veralten, und spätere Aufträge bleiben liegen. Beheben Sie den Fehler aus dem System-Log von Hibiscus, und klicken Sie dann auf der Seite /hibiscus/ auf „Service starten“."))
	case e.page != nil && !e.page.NextSync.IsZero():
		return ok(nextSync(e.page.NextSync))
	case !e.hasREST:
		return skip(hiddenREST)
	}
	return ok(lang.New("It is running.", "Er läuft."))
}

func nextSync(next time.Time) lang.Text {
	text := lang.New("It is running. The next sync is on %s at %s, by Hibiscus's clock.", "Er läuft. Die nächste Synchronisierung ist am %s um %s, nach der Uhr von Hibiscus.").
		With(lang.New(next.Format(time.DateOnly), next.Format("02.01.2006")), next.Format("15:04"))
	if next.Hour() >= 23 || next.Hour() < 5 {
		text = lang.Join(text, lang.New("By default, Hibiscus skips those from 23:00 to 05:00.", "Zwischen 23 und 5 Uhr lässt Hibiscus sie normalerweise aus."))
	}
	return text
}

// checkSync ends the exam during a sync: a service that is not shared would
// log an error, and a transfer that watches the log would report a failed sync.
func (e *exam) checkSync(context.Context) finding {
	switch {
	case e.page == nil: // then no transfer can be watching
		return skip(lang.New("needs the status page", "die Statusseite fehlt"))
	case e.page.Running:
		return e.block(syncRuns, warn(lang.New(
			"One is running, and transfers are refused until it ends. It may be waiting for approval in the bank's app. Run doctor again afterwards.",
			"Es läuft gerade eine; so lange werden Überweisungen abgewiesen. Vielleicht wartet sie auf Ihre Freigabe in der App der Bank. Führen Sie doctor danach erneut aus.")))
	}
	return ok(lang.New("None is running.", "Es läuft gerade keine."))
}
