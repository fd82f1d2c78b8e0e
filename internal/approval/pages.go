// Package approval keeps the transfers that wait for the owner, and serves the
// pages on which the owner approves or rejects them. Signing in is left to the
// web server in front; it knows neither Caddy nor MCP.
package approval

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	maxForm = 4 << 10
	// patience is how long a click waits for the result, before a page that reloads itself takes over.
	patience = 5 * time.Second
)

// Pages is the owner's pages under one config; a reload makes new Pages on the same Queue.
type Pages struct {
	Queue *Queue
	// URL comes from ParseURL. Links are built from it, never from Host.
	URL *url.URL
	// Owners may see and decide the requests. Letter case matters, as it does to basic_auth.
	Owners []string
	// Pay runs the ordinary sequence as approved, under today's config, and
	// writes the transfer's audit entry. It may outlast the call of Serve.
	Pay func(ctx context.Context, asker Asker, request transfer.Request, owner string) transfer.Result
	// Audit is told of a rejection ("rejected"), of refused visits
	// ("unprotected", "not_owner", "cross_site") and of a Pay that did not
	// return ("panicked"). client and owner may be "".
	Audit func(outcome, client, owner string)
}

// Ask files a transfer and gives the link to it. While it waits, the same
// request gets the same link, and its time starts again. The error names the
// cap that is reached.
func (p *Pages) Ask(asker Asker, proposal transfer.Proposal) (link string, err error) {
	id, err := p.Queue.file(p.site(), asker, proposal)
	if err != nil {
		return "", err
	}
	return p.site() + "/" + id, nil
}

func (p *Pages) site() string { return p.URL.String() }

// Serve answers a request for a path that the pages serve. owner is who has
// signed in, and "" if nothing asked them to.
func (p *Pages) Serve(w http.ResponseWriter, r *http.Request, owner string) {
	id, ours := p.route(r.URL.Path)
	asked, known := p.Queue.get(p.site(), id)
	v := p.visit(w, r, owner)
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	switch {
	case owner == "":
		p.Audit("unprotected", asked.asker.Client, "")
		v.showUnprotected()
	case !slices.Contains(p.Owners, owner):
		p.Audit("not_owner", asked.asker.Client, owner)
		v.refuse(notOwner)
	case p.crossSite(r):
		p.Audit("cross_site", asked.asker.Client, owner)
		v.refuse(foreignForm)
	case !ours || id != "" && !known:
		v.refuse(notFound)
	case reads && id == "":
		v.showIndex(p.Queue.list(p.site()))
	case reads:
		v.showRequest(asked)
	case id == "":
		w.Header().Set("Allow", "GET, HEAD")
		v.refuse(wrongMethod)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", "GET, HEAD, POST")
		v.refuse(wrongMethod)
	default:
		p.decide(v, r, asked)
	}
}

// crossSite trusts the URL's origin, since a proxy in front may have rewritten Host.
func (p *Pages) crossSite(r *http.Request) bool {
	var protection http.CrossOriginProtection
	return protection.AddTrustedOrigin(p.URL.Scheme+"://"+p.URL.Host) != nil || protection.Check(r) != nil
}

// decide answers the form with a redirect, so that a reload only reads.
func (p *Pages) decide(v visit, r *http.Request, asked request) {
	r.Body = http.MaxBytesReader(v.w, r.Body, maxForm)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		v.refuse(formTooLarge)
		return
	}
	// The client knows the link, and CrossOriginProtection passes a post that
	// names no origin, as from an old browser or through a proxy that drops it.
	if subtle.ConstantTimeCompare([]byte(r.PostForm.Get("token")), []byte(asked.formToken)) != 1 {
		p.Audit("cross_site", asked.asker.Client, v.Owner)
		v.refuse(foreignForm)
		return
	}
	switch decision := r.PostForm["decision"]; {
	case err == nil && slices.Equal(decision, []string{"approve"}):
		asked = p.approve(r.Context(), asked.id, v.Owner)
	case err == nil && slices.Equal(decision, []string{"reject"}):
		asked = p.reject(asked.id, v.Owner)
	default:
		v.refuse(noDecision)
		return
	}
	if asked.state == paying {
		select {
		case <-asked.attemptOver:
		case <-time.After(patience):
		case <-r.Context().Done():
		}
	}
	v.redirect(asked.id)
}

func (p *Pages) approve(ctx context.Context, id, owner string) request {
	asked, first := p.Queue.begin(p.site(), id, owner)
	if first {
		go p.attempt(context.WithoutCancel(ctx), asked) // an owner who closes the tab stops nothing
	}
	return asked
}

// attempt counts a Pay that does not return as unclear: it may have stored.
func (p *Pages) attempt(ctx context.Context, asked request) {
	result := transfer.Unclear()
	defer close(asked.attemptOver)
	defer func() {
		if recover() != nil { // its value may hold bank data
			p.Audit("panicked", asked.asker.Client, asked.approver)
		}
		if after, nowRejected := p.Queue.finish(asked.site, asked.id, result); nowRejected {
			p.Audit("rejected", after.asker.Client, after.rejecter)
		}
	}()
	result = p.Pay(ctx, asked.asker, asked.proposal.Request, asked.approver)
}

func (p *Pages) reject(id, owner string) request {
	asked, nowRejected := p.Queue.reject(p.site(), id, owner)
	if nowRejected {
		p.Audit("rejected", asked.asker.Client, owner)
	}
	return asked
}
