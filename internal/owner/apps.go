package owner

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var tooManyApps = refusal{http.StatusConflict,
	lang.New("100 apps are connected", "100 Apps sind verbunden"),
	lang.New("That is the limit. Disconnect one first.", "Mehr gehen nicht. Trennen Sie zuerst eine.")}

// apps are the pages on which owners connect and disconnect apps.
type apps struct{ server *oauth.Server }

// UseOAuth adds the list of apps and the consent.
func (p *Pages) UseOAuth(server *oauth.Server) {
	a := apps{server}
	p.more = append(p.more,
		page{path: oauth.AppsPage, link: lang.New("Apps", "Apps"), get: a.showList, post: a.change},
		page{path: oauth.AuthorizePage, get: a.showConsent, post: a.decide})
}

type appList struct {
	Address string
	Clients []*policy.Client
	// Awaited is the client as which an app can be connected now.
	Awaited     *policy.Client
	Until       time.Time
	Connections []oauth.Connection
}

func (a apps) showList(v *visit) {
	v.awaitBeat()
	list := appList{Address: a.server.Resource(), Clients: a.server.Clients(), Connections: a.server.Connections()}
	list.Awaited, list.Until = a.server.Awaited(v.Owner)
	if v.Title = "Apps"; list.Awaited != nil {
		v.Title = v.Say("Paste this address into your app", "Fügen Sie diese Adresse in Ihre App ein")
	}
	v.live()
	v.show(http.StatusOK, "apps", list)
}

func (a apps) change(v *visit) {
	switch form := v.r.PostForm; {
	case form.Has("connect"):
		if errors.Is(a.server.Await(v.Owner, form.Get("connect")), oauth.ErrTooMany) {
			v.refuse(tooManyApps)
			return
		}
	case form.Has("disconnect"):
		if a.server.Disconnect(v.Owner, form.Get("disconnect")) != nil {
			v.Notice = &notice{Tone: doubt, Title: v.Say("Disconnected, but not saved", "Getrennt, aber nicht gespeichert"), Lines: []string{
				v.Say("The app is locked out now, but a restart would let it in again: the server cannot write to its storage.",
					"Die App ist jetzt ausgesperrt, käme nach einem Neustart aber wieder herein: Der Server kann nicht in seinen Speicher schreiben."),
				v.In(storageFailed.text),
			}}
			v.show(http.StatusServiceUnavailable, "not-saved", form.Get("disconnect"))
			return
		}
	default:
		v.refuse(noDecision)
		return
	}
	v.redirect(oauth.AppsPage)
}

// AppName gives an app's name, also if it has none.
func (v *visit) AppName(app oauth.App) string {
	if app.Name == "" {
		return v.Say("An app without a name", "Eine App ohne Namen")
	}
	return app.Name
}

var scopeWords = map[policy.Scope]lang.Text{
	policy.Balance:      lang.New("Reads balances", "Liest Kontostände"),
	policy.Transactions: lang.New("Reads transactions", "Liest Umsätze"),
	policy.Sync:         lang.New("Starts syncs, which send what is due", "Startet Synchronisierungen, die Fälliges senden"),
}

// Rights says in a line each what an app may do as a client.
func (v *visit) Rights(c *policy.Client) (lines []string) {
	add := func(applies bool, english, german string, values ...any) {
		if applies {
			lines = append(lines, v.In(lang.New(english, german).With(values...)))
		}
	}
	for _, scope := range policy.AllScopes {
		if words, plain := scopeWords[scope]; plain && c.Has(scope) {
			lines = append(lines, v.In(words))
		}
	}
	if c.Has(policy.Transfer) {
		if above := c.ApproveAbove; above != nil && *above > 0 {
			add(true, "Pays up to %s at a time without asking you", "Zahlt bis %s je Überweisung, ohne Sie zu fragen", v.Euros(*above))
		} else {
			add(above != nil, "Pays only after your approval", "Zahlt nur nach Ihrer Freigabe")
			add(above == nil, "Pays without asking you", "Zahlt, ohne Sie zu fragen")
		}
		if c.MaxTransfer != nil {
			add(true, "At most %s a transfer", "Höchstens %s je Überweisung", v.Euros(*c.MaxTransfer))
		}
		if c.MaxDaily != nil {
			add(true, "At most %s a day", "Höchstens %s am Tag", v.Euros(*c.MaxDaily))
		}
		add(c.MaxTransfer == nil && c.MaxDaily == nil, "No limit on the amount", "Keine Grenze für den Betrag")
		listed := len(c.Payees) > 0 || c.AddressBook
		add(!listed, "To any payee", "An beliebige Empfänger")
		add(listed && !c.AskOtherPayees, "Only to the payees you have listed", "Nur an die Empfänger, die Sie eingetragen haben")
		add(listed && c.AskOtherPayees, "Asks you about payees you have not listed", "Fragt Sie bei Empfängern, die Sie nicht eingetragen haben")
	}
	var accounts []string
	for _, id := range c.AccountIDs {
		accounts = append(accounts, id.String())
	}
	for _, iban := range c.AccountIBANs {
		accounts = append(accounts, iban.Grouped())
	}
	add(accounts == nil, "On all accounts", "Auf allen Konten")
	add(accounts != nil, "Only on these accounts: %s", "Nur auf diesen Konten: %s", strings.Join(accounts, ", "))
	add(c.Expires != 0, "Until %s", "Bis %s", v.Day(c.Expires))
	return lines
}
