package passkey

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
)

const (
	// sessionLife counts from the last use of the passkey.
	sessionLife           = time.Hour
	maxSessionsPerPasskey = 20
	// minKey is the length of 128 bits in hex.
	minKey = 32
)

// sessions are the sign-ins, the oldest first. A restart ends them.
type sessions struct {
	mu   sync.Mutex
	open []Session
}

// Session is a browser's sign-in. Its cookie only names it, since browsers send
// cookies to every port of a host. The proof is the browser's key, which it
// keeps where only this origin can read it, or a pass.
type Session struct {
	Owner string
	// Passkey is the id of the one that has signed in.
	Passkey string

	cookie, key [sha256.Size]byte
	until       time.Time
	signOuts    int
}

// HasKey reports whether the browser signed in with this key.
func (s *Session) HasKey(key string) bool {
	return len(key) >= minKey && s.key == sha256.Sum256([]byte(key))
}

// Pass stands for the key in one address, where a log may keep it: it works once, and only beside the cookie.
func (s *Site) Pass(session *Session) string {
	return base64.RawURLEncoding.EncodeToString(s.memory.challenges.issue("pass", string(session.cookie[:])))
}

// UsePass is true once for a pass of the session.
func (s *Site) UsePass(session *Session, pass string) bool {
	head, ok := s.memory.challenges.open(pass, "pass", string(session.cookie[:]))
	return ok && s.memory.challenges.use(head)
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
func (s *Site) SignIn(w http.ResponseWriter, r *http.Request, p *Passkey, key string) *Session {
	t, secret, earlier := &s.memory.sessions, rand.Text(), s.cookieOf(r)
	session := Session{p.Owner, p.ID(), sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(key)), time.Now().Add(sessionLife), p.SignOuts}
	t.end(func(old Session) bool { return old.cookie == earlier || !time.Now().Before(old.until) })
	t.mu.Lock()
	defer t.mu.Unlock()
	var same []int
	for i, old := range t.open {
		if old.Passkey == session.Passkey {
			same = append(same, i)
		}
	}
	if len(same) >= maxSessionsPerPasskey {
		t.open = slices.Delete(t.open, same[0], same[0]+1)
	}
	t.open = append(t.open, session)
	http.SetCookie(w, s.cookie(secret, int(sessionLife.Seconds())))
	return &session
}

// SignOut ends a browser's session.
func (s *Site) SignOut(w http.ResponseWriter, r *http.Request) {
	cookie := s.cookieOf(r)
	s.memory.sessions.end(func(old Session) bool { return old.cookie == cookie })
	http.SetCookie(w, s.cookie("", -1))
}

// SignOutEverywhere ends all of an owner's sessions, and an open link, which one of them may have made.
// After an error those of these pages have ended all the same.
func (s *Site) SignOutEverywhere(owner string) error {
	writing.Lock()
	defer writing.Unlock()
	s.memory.sessions.end(func(old Session) bool { return old.Owner == owner })
	list, err := s.List(owner)
	for _, p := range list {
		p.SignOuts++
		err = errors.Join(err, s.passkeys.Put(p.ID(), p))
	}
	return errors.Join(err, s.endLink(owner))
}

// Start is for when the config runs. It ends for good the sessions of owners that it lacks.
func (s *Site) Start() {
	s.memory.sessions.end(func(old Session) bool { return !slices.Contains(s.owners, old.Owner) })
}

// Session gives the one that a request's cookie names, or nil. For a stranger it reads nothing.
func (s *Site) Session(r *http.Request) (*Session, error) {
	session := s.memory.sessions.find(s.cookieOf(r))
	if session == nil {
		return nil, nil
	}
	p, err := s.passkeys.Get(session.Passkey)
	if errors.Is(err, storage.ErrDamaged) {
		return nil, nil // the sign-in says so
	}
	if p == nil || !slices.Contains(s.owners, p.Owner) || p.SignOuts != session.signOuts {
		return nil, err
	}
	return session, nil
}

func (t *sessions) find(cookie [sha256.Size]byte) *Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, open := range t.open {
		if open.cookie == cookie && time.Now().Before(open.until) {
			return &open
		}
	}
	return nil
}

func (t *sessions) end(ends func(Session) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, ends)
}
