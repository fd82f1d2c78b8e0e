package passkey

import (
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// sessionLife counts from the last use of the passkey.
	sessionLife           = time.Hour
	maxSessionsPerPasskey = 20
)

// sessions are the sign-ins, the oldest first. A restart ends them.
type sessions struct {
	mu   sync.Mutex
	open []session
}

type session struct {
	cookie  [sha256.Size]byte
	passkey string
	until   time.Time
}

// cookie has a name of these pages alone, since browsers share cookies between the ports of a host.
func (s *Site) cookie(value string, maxAge int) *http.Cookie {
	c := &http.Cookie{
		Name: "hibiscus-mcp-" + nameOf([]byte(s.pages.String()))[:8], Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: s.pages.Scheme == "https",
		SameSite: http.SameSiteLaxMode, // the owner comes by links from chats and apps
	}
	if c.Secure {
		c.Name = "__Host-" + c.Name
	}
	return c
}

func (s *Site) cookieOf(r *http.Request) (hash [sha256.Size]byte) {
	if c, err := r.Cookie(s.cookie("", 0).Name); err == nil {
		return sha256.Sum256([]byte(c.Value))
	}
	return hash
}

// SignIn opens the pages to the browser that has just used a passkey, in place of the session that it had.
func (s *Site) SignIn(w http.ResponseWriter, r *http.Request, p *Passkey) {
	t, secret, earlier, id := &s.memory.sessions, rand.Text(), s.cookieOf(r), p.ID()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, func(old session) bool { return old.cookie == earlier || !time.Now().Before(old.until) })
	var same []int
	for i, old := range t.open {
		if old.passkey == id {
			same = append(same, i)
		}
	}
	if len(same) >= maxSessionsPerPasskey {
		t.open = slices.Delete(t.open, same[0], same[0]+1)
	}
	t.open = append(t.open, session{sha256.Sum256([]byte(secret)), id, time.Now().Add(sessionLife)})
	http.SetCookie(w, s.cookie(secret, int(sessionLife.Seconds())))
}

// SignOut ends a browser's session.
func (s *Site) SignOut(w http.ResponseWriter, r *http.Request) {
	t, cookie := &s.memory.sessions, s.cookieOf(r)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, func(old session) bool { return old.cookie == cookie })
	http.SetCookie(w, s.cookie("", -1))
}

// SignedIn gives the passkey that a browser has signed in with, or nil. For a stranger it reads nothing.
func (s *Site) SignedIn(r *http.Request) (*Passkey, error) {
	id := s.memory.sessions.passkeyOf(s.cookieOf(r))
	if id == "" {
		return nil, nil
	}
	p, err := s.passkeys.Get(id)
	if p == nil || !slices.Contains(s.owners, p.Owner) {
		return nil, err
	}
	return p, nil
}

func (t *sessions) passkeyOf(cookie [sha256.Size]byte) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, open := range t.open {
		if open.cookie == cookie && time.Now().Before(open.until) {
			return open.passkey
		}
	}
	return ""
}
