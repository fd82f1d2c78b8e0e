package passkey

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-webauthn/webauthn/protocol"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
)

const host, origin = "bank.example.org", "https://bank.example.org"

var approval = Action{"anna", "approve bills 1 and 2"}

type rig struct {
	*Site
	t     testing.TB
	store *storagetest.Memory
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t testing.TB, store *storagetest.Memory) *rig {
	return &rig{must(New(must(url.Parse(origin+"/approvals")), []string{"anna", "ben"}, store, new(Memory))), t, store}
}

func newDevice(seed string) *passkeytest.Device { return passkeytest.NewDevice(seed, origin, host) }

func (r *rig) secretFor(owner string) string { return must(url.Parse(must(r.Invite(owner)))).Fragment }

func (r *rig) create(secret string, device *passkeytest.Device) (*Passkey, error) {
	_, options, err := r.Offer(secret)
	if err != nil {
		return nil, err
	}
	return r.Enrol(secret, " My\n phone ", device.Create(options.Challenge))
}

func (r *rig) enrolled(owner string) (*passkeytest.Device, *Passkey) {
	device := newDevice(owner)
	return device, must(r.create(r.secretFor(owner), device))
}

func (r *rig) answer(action Action, device *passkeytest.Device) string {
	return device.Get(must(r.Ask(action)).Challenge)
}

func TestWhereBrowsersOfferPasskeys(t *testing.T) {
	for text, offered := range map[string]bool{
		origin: true, "http://localhost:8000/a": true, "https://bank.fritz.box:8443": true, "https://xn--bcher-kva.example": true,
		"http://bank.example.org": false, "https://192.0.2.1": false, "http://127.0.0.1:8000": false, "https://[::1]": false, "https://bücher.example": false,
	} {
		if err := CheckURL(must(url.Parse(text))); (err == nil) != offered {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestALinkEnrolsOnePasskeyWithinAnHour(t *testing.T) {
	for name, c := range map[string]struct {
		between func(r *rig, secret *string, d *passkeytest.Device)
		want    error
	}{
		"after 59 minutes":      {func(*rig, *string, *passkeytest.Device) { time.Sleep(59 * time.Minute) }, nil},
		"with a chat's bracket": {func(_ *rig, s *string, _ *passkeytest.Device) { *s += ")." }, nil},
		"after a restart":       {func(r *rig, _ *string, _ *passkeytest.Device) { *r = *newRig(r.t, r.store) }, nil},
		"after a write that failed": {func(r *rig, s *string, d *passkeytest.Device) {
			r.store.Fail(storagetest.ReadOnly)
			if _, err := r.create(*s, d); !errors.Is(err, storage.ErrFailed) {
				r.t.Error(err)
			}
			r.store.Fail(storagetest.None)
		}, nil},
		"after an hour":     {func(*rig, *string, *passkeytest.Device) { time.Sleep(time.Hour) }, ErrLink},
		"used":              {func(r *rig, s *string, _ *passkeytest.Device) { must(r.create(*s, newDevice("first"))) }, ErrLink},
		"replaced":          {func(r *rig, _ *string, _ *passkeytest.Device) { r.secretFor("anna") }, ErrLink},
		"cut short":         {func(_ *rig, s *string, _ *passkeytest.Device) { *s = (*s)[:25] }, ErrLink},
		"of a former owner": {func(r *rig, _ *string, _ *passkeytest.Device) { r.owners = r.owners[1:] }, ErrLink},
		"made before a removal": {func(r *rig, s *string, _ *passkeytest.Device) {
			stolen := must(r.create(*s, newDevice("stolen")))
			*s = r.secretFor("anna")
			_ = r.Remove("anna", stolen.ID())
		}, ErrLink},
		"made before signing out everywhere": {func(r *rig, _ *string, _ *passkeytest.Device) { _ = r.SignOutEverywhere("anna") }, ErrLink},
		"on another site":                    {func(_ *rig, _ *string, d *passkeytest.Device) { d.Origin = "https://other.example" }, ErrRefused},
		"with no verification":               {func(_ *rig, _ *string, d *passkeytest.Device) { d.Flags = protocol.FlagUserPresent }, ErrRefused},
		"with another owner's id":            {func(r *rig, _ *string, d *passkeytest.Device) { ben, _ := r.enrolled("ben"); d.ID = ben.ID }, ErrRefused},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, device := newRig(t, new(storagetest.Memory)), newDevice("anna")
			secret := r.secretFor("anna")
			for _, value := range r.store.Values() {
				if strings.Contains(value, secret) {
					t.Error("the link's secret is stored")
				}
			}
			c.between(r, &secret, device)
			if p, err := r.create(secret, device); !errors.Is(err, c.want) || err == nil && (p.Owner != "anna" || p.Name != "My phone") {
				t.Errorf("%s: %+v, %v", name, p, err)
			}
		})
	}
}

func TestAnAnswerIsGoodOnceAndForOneAction(t *testing.T) {
	type device = *passkeytest.Device
	spoiled := func(spoil func(device)) func(*rig, device) string {
		return func(r *rig, d device) string { spoil(d); return r.answer(approval, d) }
	}
	followedBy := func(then func(r *rig, answer string)) func(*rig, device) string {
		return func(r *rig, d device) string { answer := r.answer(approval, d); then(r, answer); return answer }
	}
	for name, answer := range map[string]func(*rig, device) string{
		"for other bills":      func(r *rig, d device) string { return r.answer(Action{"anna", "approve bills 1"}, d) },
		"for a sign-in":        func(r *rig, d device) string { return r.answer(Action{}, d) },
		"to its own challenge": func(_ *rig, d device) string { return d.Get(make([]byte, 56)) },
		"by another owner":     func(r *rig, _ device) string { ben, _ := r.enrolled("ben"); return r.answer(approval, ben) },
		"by a stranger":        func(r *rig, _ device) string { return r.answer(approval, newDevice("stranger")) },
		"by another key":       spoiled(func(d device) { d.Key = newDevice("stranger").Key }),
		"on another port":      spoiled(func(d device) { d.Origin += ":8443" }),
		"for another host":     spoiled(func(d device) { d.Host = "example.org" }),
		"with no verification": spoiled(func(d device) { d.Flags = protocol.FlagUserPresent }),
		"a second time":        followedBy(func(r *rig, answer string) { must(r.Check(approval, answer)) }),
		"after five minutes":   followedBy(func(*rig, string) { time.Sleep(5 * time.Minute) }),
		"after a restart":      followedBy(func(r *rig, _ string) { *r = *newRig(r.t, r.store) }),
		"after its removal":    followedBy(func(r *rig, _ string) { _ = r.Remove("anna", must(r.List("anna"))[0].ID()) }),
		"by a former owner":    followedBy(func(r *rig, _ string) { r.owners = r.owners[1:] }),
		"by a clone": func(r *rig, d device) string {
			d.Count = 7
			clone := *d
			must(r.Check(approval, r.answer(approval, d)))
			return r.answer(approval, &clone)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, new(storagetest.Memory))
			d, _ := r.enrolled("anna")
			must(r.Check(approval, r.answer(approval, d)))
			if _, err := r.Check(approval, answer(r, d)); !errors.Is(err, ErrRefused) {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestStrangersKeepNothingAndPushNothingOut(t *testing.T) {
	r := newRig(t, new(storagetest.Memory))
	device, _ := r.enrolled("anna")
	answer, stranger := r.answer(Action{}, device), newDevice("stranger")
	_, writes := r.store.Calls()
	for range 200 {
		_, _ = r.Check(Action{}, r.answer(Action{}, stranger))
		_, _ = r.create("guess", stranger)
	}
	if _, now := r.store.Calls(); now != writes || len(r.memory.challenges.used) > 0 {
		t.Errorf("%d writes, %d challenges kept", now-writes, len(r.memory.challenges.used))
	}
	must(r.Check(Action{}, answer))
}

func TestWhatEndsASession(t *testing.T) {
	for name, end := range map[string]func(*rig, *http.Request, *Passkey){
		"an hour":            func(*rig, *http.Request, *Passkey) { time.Sleep(time.Hour) },
		"signing out":        func(r *rig, browser *http.Request, _ *Passkey) { r.SignOut(httptest.NewRecorder(), browser) },
		"a newer cookie":     func(r *rig, browser *http.Request, p *Passkey) { r.SignIn(httptest.NewRecorder(), browser, p, "") },
		"removing the key":   func(r *rig, _ *http.Request, p *Passkey) { _ = r.Remove("anna", p.ID()) },
		"removing the owner": func(r *rig, _ *http.Request, _ *Passkey) { r.owners = r.owners[1:] },
		"removing the owner for a while": func(r *rig, _ *http.Request, _ *Passkey) {
			must(New(r.pages, []string{"ben"}, r.store, r.memory)).Start()
		},
		"signing out everywhere, on a full disk": func(r *rig, _ *http.Request, _ *Passkey) {
			r.store.Fail(storagetest.ReadOnly)
			_ = r.SignOutEverywhere("anna")
		},
		"signing out everywhere, on other pages of the host": func(r *rig, _ *http.Request, _ *Passkey) {
			_ = newRig(r.t, r.store).SignOutEverywhere("anna")
		},
		"twenty more": func(r *rig, _ *http.Request, p *Passkey) {
			for range maxSessionsPerPasskey {
				r.SignIn(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil), p, "")
			}
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w, browser := newRig(t, new(storagetest.Memory)), httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
			_, p := r.enrolled("anna")
			r.SignIn(w, browser, p, "")
			cookie := must(http.ParseSetCookie(w.Header().Get("Set-Cookie")))
			browser.AddCookie(cookie)
			_ = r.Remove("ben", p.ID()) // it is not his
			_ = r.SignOutEverywhere("ben")
			r.Start()
			if must(r.Session(browser)) == nil || !cookie.Secure || !cookie.HttpOnly || !strings.HasPrefix(cookie.Name, "__Host-") {
				t.Fatalf("not signed in by %s", cookie)
			}
			if end(r, browser, p); must(r.Session(browser)) != nil {
				t.Errorf("still signed in after %s", name)
			}
		})
	}
}

func TestAPassWorksOnceAndForItsSession(t *testing.T) {
	r := newRig(t, new(storagetest.Memory))
	_, p := r.enrolled("anna")
	signIn := func(key string) *Session {
		return r.SignIn(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil), p, key)
	}
	key := strings.Repeat("k", minKey)
	session, other := signIn(key), signIn("")
	pass := r.Pass(session)
	if r.UsePass(other, pass) || r.UsePass(session, "") || !r.UsePass(session, pass) || r.UsePass(session, pass) {
		t.Error("a pass must work once, and for its own session")
	}
	if !session.HasKey(key) || session.HasKey(key+"k") || other.HasKey("") {
		t.Error("only the very key may work, and never an empty one")
	}
}

func TestASyncedPasskeySignsInWhateverItsFlagsAndCount(t *testing.T) {
	const synced = protocol.FlagBackupEligible | protocol.FlagBackupState
	r := newRig(t, new(storagetest.Memory))
	d, _ := r.enrolled("anna")
	for _, flags := range []protocol.AuthenticatorFlags{synced, protocol.FlagBackupEligible, 0, protocol.FlagBackupState, synced} {
		d.Flags = d.Flags&^synced | flags
		must(r.Check(approval, r.answer(approval, d)))
	}
	for _, d.Count = range []uint32{7, 3} {
		must(r.Check(approval, r.answer(approval, d)))
	}
}

func TestOnlyTheCommandsLinkLetsADeviceReplaceItsPasskey(t *testing.T) {
	r := newRig(t, new(storagetest.Memory))
	r.enrolled("anna")
	_, adding, _ := r.Offer(r.secretFor("anna"))
	_, replacing, _ := r.Offer(must(url.Parse(must(Invite(r.store, r.pages, "anna")))).Fragment)
	if len(adding.CredentialExcludeList) != 1 || len(replacing.CredentialExcludeList) != 0 {
		t.Errorf("excluded: %v and %v", adding.CredentialExcludeList, replacing.CredentialExcludeList)
	}
}

func TestADamagedFileStopsOnePasskeyAndIsKept(t *testing.T) {
	r := newRig(t, new(storagetest.Memory))
	hit, p := r.enrolled("anna")
	other, _ := r.enrolled("ben")
	key := "hibiscus_mcp/passkeys/" + host + "/" + p.ID() + ".json"
	damage := r.store.Values()[key][:100]
	_ = r.store.Store(t.Context(), key, []byte(damage))
	_ = r.store.Store(t.Context(), "hibiscus_mcp/links/"+host+"/"+nameOf([]byte("anna"))+".json", nil)
	r = newRig(t, r.store)
	must(r.Check(Action{}, r.answer(Action{}, other)))
	must(r.create(r.secretFor("ben"), newDevice("ben's second")))
	if _, err := r.Check(Action{}, r.answer(Action{}, hit)); !errors.Is(err, storage.ErrDamaged) {
		t.Error(err)
	}
	if _, err := r.create(r.secretFor("anna"), hit); !errors.Is(err, ErrRefused) {
		t.Error(err)
	}
	must(r.create(r.secretFor("anna"), newDevice("anna's second")))
	if damaged := r.Damaged(); len(damaged) != 1 || !strings.Contains(damaged[0].Error(), key) || r.store.Values()[key] != damage {
		t.Errorf("%v; stored %s", damaged, r.store.Values()[key])
	}
}

// The samples were written by the first release with passkeys, and must never be changed.
func TestAStoredPasskeyAndLinkStillWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, storagetest.FromDir(t, "testdata/v1"))
		if p, err := r.Check(approval, r.answer(approval, newDevice("anna"))); err != nil || p.Name != "My phone" {
			t.Errorf("%+v, %v", p, err)
		}
		if p, err := r.create("NQQS4EFG4JGGI5WB7CG6EKOSBK", newDevice("ben")); err != nil || p.Owner != "ben" {
			t.Errorf("%+v, %v", p, err)
		}
	})
}

func FuzzAnswer(f *testing.F) {
	r := newRig(f, new(storagetest.Memory))
	r.enrolled("anna")
	secret, impostor := r.secretFor("ben"), newDevice("anna")
	impostor.Key = newDevice("stranger").Key
	f.Add(r.answer(Action{}, impostor))
	f.Add(impostor.Create(make([]byte, 56)))
	f.Fuzz(func(t *testing.T, answer string) {
		_, checked := r.Check(Action{}, answer)
		if _, enrolled := r.Enrol(secret, answer, answer); checked == nil || enrolled == nil {
			t.Errorf("accepted: %v, %v", checked, enrolled)
		}
	})
}
