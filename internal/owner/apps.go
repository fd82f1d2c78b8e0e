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

var tooManyApps = refusal{http.StatusConflict, phrase("apps.too_many"), phrase("apps.too_many_why")}

// apps are the pages on which owners connect and disconnect apps.
type apps struct{ server *oauth.Server }

// UseOAuth adds the list of apps and the consent.
func (p *Pages) UseOAuth(server *oauth.Server) {
	a := apps{server}
	p.more = append(p.more,
		page{path: oauth.AppsPage, link: phrase("apps.title"), get: a.showList, post: a.change},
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
	if v.Title = v.T("apps.title"); list.Awaited != nil {
		v.Title = v.T("apps.paste")
	}
	v.live()
	v.show(http.StatusOK, "apps", list)
}

func (a apps) change(v *visit) {
	before := a.server.Connections()
	switch form := v.r.PostForm; {
	case form.Has("connect"):
		if errors.Is(a.server.Await(v.Owner, form.Get("connect")), oauth.ErrTooMany) {
			v.refuse(tooManyApps)
			return
		}
	case form.Has("disconnect"):
		if a.server.Disconnect(v.Owner, form.Get("disconnect")) != nil {
			v.Notice = &notice{Tone: doubt, Title: v.T("apps.not_saved"), Lines: []string{
				v.T("apps.not_saved_why"),
				v.In(storageFailed.text),
			}}
			v.show(http.StatusServiceUnavailable, "not-saved", form.Get("disconnect"))
			return
		}
	default:
		v.refuse(noDecision)
		return
	}
	for _, app := range before {
		if app.ID == v.r.PostForm.Get("disconnect") && v.offerRejection(app.Client) {
			return
		}
	}
	v.redirect(oauth.AppsPage)
}

// AppName gives an app's name, also if it has none.
func (v *visit) AppName(app oauth.App) string {
	if app.Name == "" {
		return v.T("apps.nameless")
	}
	return app.Name
}

var scopeWords = map[policy.Scope]lang.Text{
	policy.Balance:      phrase("rights.balance"),
	policy.Transactions: phrase("rights.transactions"),
	policy.Sync:         phrase("rights.sync"),
}

// Rights says in a line each what an app may do as a client.
func (v *visit) Rights(c *policy.Client) (lines []string) {
	add := func(applies bool, line lang.Text) {
		if applies {
			lines = append(lines, v.In(line))
		}
	}
	for _, scope := range policy.AllScopes {
		if words, plain := scopeWords[scope]; plain && c.Has(scope) {
			lines = append(lines, v.In(words))
		}
	}
	if c.Has(policy.Transfer) {
		if above := c.ApproveAbove; above != nil && *above > 0 {
			add(true, phrase("rights.pays_up_to", v.Euros(*above)))
		} else {
			add(above != nil, phrase("rights.pays_approved"))
			add(above == nil, phrase("rights.pays_alone"))
		}
		if c.MaxTransfer != nil {
			add(true, phrase("rights.max_transfer", v.Euros(*c.MaxTransfer)))
		}
		if c.MaxDaily != nil {
			add(true, phrase("rights.max_daily", v.Euros(*c.MaxDaily)))
		}
		add(c.MaxTransfer == nil && c.MaxDaily == nil, phrase("rights.no_limit"))
		listed := len(c.Payees) > 0 || c.AddressBook
		add(!listed, phrase("rights.any_payee"))
		add(listed && !c.AskOtherPayees, phrase("rights.listed_payees"))
		add(listed && c.AskOtherPayees, phrase("rights.other_payees"))
	}
	var accounts []string
	for _, id := range c.AccountIDs {
		accounts = append(accounts, id.String())
	}
	for _, iban := range c.AccountIBANs {
		accounts = append(accounts, iban.Grouped())
	}
	add(accounts == nil, phrase("rights.all_accounts"))
	add(accounts != nil, phrase("rights.accounts", strings.Join(accounts, ", ")))
	add(c.Expires != 0, phrase("rights.until", v.Day(c.Expires)))
	return lines
}
