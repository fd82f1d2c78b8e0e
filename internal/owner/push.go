package owner

import (
	_ "embed"
	"encoding/json"
	"errors"
	"html/template"
	"net/http"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

const (
	pushPath     = "notifications"
	workerPath   = "worker.js"
	manifestPath = "manifest.json"
	iconPath     = "icon.png"
)

var (
	//go:embed icon.png
	icon []byte

	pushScript = template.JS(inline("push.js"))

	tooManyDevices  = refusal{http.StatusConflict, phrase("push.too_many", push.MaxDevices), phrase("push.too_many_why")}
	pushUnreachable = refusal{http.StatusBadGateway, phrase("push.not_on"), phrase("push.unreachable")}
)

// UsePush lets the owners have their devices notified.
func (p *Pages) UsePush(site *push.Site) {
	p.push = site
	p.more = append(p.more,
		page{path: pushPath, get: func(v *visit) { v.redirect("") }, post: changePush},
		publicFile(workerPath, "text/javascript; charset=utf-8", []byte(inline("worker.js"))),
		publicFile(manifestPath, "application/manifest+json", p.manifest()),
		publicFile(iconPath, "image/png", icon))
}

// publicFile is one that a browser fetches by itself, also when nobody is signed in.
func publicFile(path, contentType string, content []byte) page {
	return page{path: path, public: true, get: func(v *visit) {
		v.w.Header().Set("Content-Type", contentType)
		v.w.Header().Set("Cache-Control", "private, max-age=3600")
		_, _ = v.w.Write(content) // fails only if the browser has left
	}}
}

// manifest lets the pages be put on a home screen, without which an iPhone gets no push.
func (p *Pages) manifest() []byte {
	manifest, _ := json.Marshal(map[string]any{ // it is plain data
		"name": "Hibiscus MCP", "short_name": "Hibiscus", "display": "standalone", "start_url": p.Href(""), "scope": p.Href(""),
		"icons": []map[string]string{{"src": p.Href(iconPath), "type": "image/png", "sizes": "512x512", "purpose": "any maskable"}},
	})
	return manifest
}

// HasPush reports whether the pages offer notifications.
func (p *Pages) HasPush() bool { return p.push != nil }

// pushControl is what the template "push" shows.
type pushControl struct {
	Key string
	// Devices counts the owner's subscriptions, and IDs names them.
	Devices int
	IDs     string
}

// offerPush readies a page for the template "push". It comes after live.
func (v *visit) offerPush() {
	if !v.HasPush() {
		return
	}
	var ids []string
	for _, sub := range v.push.Of(v.Owner) {
		ids = append(ids, sub.ID())
	}
	v.Push = &pushControl{Key: push.PublicKey(), Devices: len(ids), IDs: strings.Join(ids, " ")}
	v.Script += pushScript
}

func changePush(v *visit) {
	switch form := v.r.PostForm; {
	case form.Has("endpoint"):
		v.subscribe(&push.Subscription{
			Owner: v.Owner, Language: string(v.Lang),
			Endpoint: form.Get("endpoint"), P256DH: form.Get("p256dh"), Auth: form.Get("auth"),
		})
	case form.Has("off"):
		v.pushChanged("unsubscribed", v.push.End(v.Owner, form.Get("off")))
	case form.Has("all_off"):
		v.pushChanged("unsubscribed", v.endPush())
	default:
		v.refuse(noDecision)
	}
}

// subscribe keeps a subscription only if its push service takes a first message.
// Otherwise the owner would rely on notifications that never come.
func (v *visit) subscribe(sub *push.Subscription) {
	if v.session != nil {
		sub.Passkey = v.session.Passkey
	}
	switch err := v.push.Subscribe(sub); {
	case errors.Is(err, push.ErrInvalid):
		v.refuse(refusal{http.StatusBadRequest, phrase("push.not_on"), phrase("push.invalid", err)})
	case errors.Is(err, push.ErrTooMany):
		v.refuse(tooManyDevices)
	case err != nil || v.greeted(sub):
		v.pushChanged("subscribed", err)
	case !v.storageFailed(v.push.End(v.Owner, sub.ID())):
		v.recordPush("unreachable")
		v.refuse(pushUnreachable)
	}
}

func (v *visit) greeted(sub *push.Subscription) bool {
	greeting := push.Message{Event: "subscribed", Title: phrase("push.greeting"), Body: phrase("push.greeting_text")}
	status, err := v.push.Send(v.r.Context(), sub, greeting)
	return err == nil && status < http.StatusMultipleChoices
}

// endPush turns notifications off on all of the owner's devices.
func (v *visit) endPush() error {
	if !v.HasPush() {
		return nil
	}
	return v.push.EndAll(v.Owner)
}

func (v *visit) pushChanged(outcome string, err error) {
	if !v.storageFailed(err) {
		v.recordPush(outcome)
		v.redirect("")
	}
}

func (v *visit) recordPush(outcome string) {
	v.Trail.Write(audit.Record{Event: "push", Outcome: outcome, Owner: v.Owner})
}
