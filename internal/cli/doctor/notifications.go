package doctor

import (
	"context"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit/notify"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// checkNotifications says who is told, and sends nothing unless it was asked to.
func (e *exam) checkNotifications(ctx context.Context) finding {
	if e.testNotifications {
		return e.sendTest(ctx)
	}
	var all findings
	if e.Notify.Webhook != nil {
		all.add(ok(lang.New("A webhook is set.", "Ein Webhook ist eingerichtet.")))
	}
	if e.Notify.Push != nil {
		devices, err := e.Notify.Push.All()
		if len(devices) > 0 {
			all.add(ok(lang.New("Devices that are notified: %d.", "Geräte, die benachrichtigt werden: %d.").With(len(devices))))
		}
		if err != nil {
			all.add(unreadDevices(err))
		}
	}
	if len(all) > 0 {
		all.add(ok(lang.New("`doctor --notify` sends a test.", "`doctor --notify` sendet einen Test.")))
	}
	return all.or(ok(e.nobodyIsTold()))
}

func (e *exam) sendTest(ctx context.Context) finding {
	var all findings
	results, err := notify.New(ctx, e.Notify).Test(ctx)
	for _, r := range results {
		to, cure := lang.New("the webhook", "den Webhook"), lang.New("Check the URL of `notify`.", "Prüfen Sie die URL bei `notify`.")
		if d := r.Device; d != nil {
			to = lang.New("the device that %q added on %s (%s)", "das Gerät, das %q am %s angemeldet hat (%s)").With(d.Owner, words.Day(hibiscus.DateOf(d.Added)), d.Service)
			cure = lang.New(
				"Check that this machine reaches the internet, then turn notifications on again on that device, at %s",
				"Prüfen Sie, ob dieser Rechner das Internet erreicht, und schalten Sie die Benachrichtigungen auf dem Gerät neu ein, unter %s").With(e.Notify.Site)
		}
		if r.Problem.IsZero() {
			all.add(ok(lang.New("A test to %s was accepted. Look whether it shows.", "Ein Test an %s wurde angenommen. Sehen Sie nach, ob er erscheint.").With(to)))
		} else {
			all.add(fail(lang.New("A test to %s failed: %s. %s", "Ein Test an %s schlug fehl: %s. %s").With(to, r.Problem, cure)))
		}
	}
	if err != nil {
		all.add(unreadDevices(err))
	}
	return all.linesOr(fail(lang.Join(lang.New("No test was sent.", "Es wurde kein Test gesendet."), e.nobodyIsTold())))
}

func (h Handler) hasDevices() bool {
	return h.Notify.Push != nil && slices.ContainsFunc(h.Owners, func(owner string) bool { return len(h.Notify.Push.Of(owner)) > 0 })
}

func unreadDevices(err error) finding {
	return warn(lang.New(
		"Not every device can be read from the storage (%q). Turn notifications on again on one that gets none.",
		"Nicht jedes Gerät lässt sich aus dem Speicher lesen (%q). Schalten Sie die Benachrichtigungen auf einem Gerät neu ein, das keine erhält.").With(err))
}

func (e *exam) nobodyIsTold() lang.Text {
	switch {
	case e.Pages == nil:
		return lang.New(
			"Only the assistant tells you when something is wrong. For notifications, add `approvals` or `notify` in a Caddyfile.",
			"Nur der Assistent sagt Ihnen, wenn etwas nicht stimmt. Für Benachrichtigungen ergänzen Sie `approvals` oder `notify` in einem Caddyfile.")
	case e.Notify.Push == nil:
		return lang.New(
			"There is no webhook, and doctor cannot see the devices: the storage is no folder.",
			"Es gibt keinen Webhook, und die Geräte kann doctor nicht sehen: Der Speicher ist kein Ordner.")
	}
	return lang.New(
		`No device is notified yet. Tap "Notify me" at %s`,
		"Noch wird kein Gerät benachrichtigt. Tippen Sie auf „Mich benachrichtigen“ unter %s").With(e.Pages.URL)
}
