package simulator

import (
	"crypto/rand"
	"net/http"
)

// SetPassword changes the master password.
func (s *Simulator) SetPassword(password string) {
	defer s.lock()()
	s.password = password
}

func (s *Simulator) authorize(r *http.Request) bool {
	user, password, _ := r.BasicAuth()
	defer s.lock()()
	if user != "" && fromLatin1(password) == s.password {
		return true
	}
	s.stats.Unauthorized++
	if user != "" {
		s.write(warn("JameicaLoginService", "invalid password for user "+fromLatin1(user)))
	}
	return false
}

// joinSession makes a web session for a request that names none.
func (s *Simulator) joinSession(w http.ResponseWriter, r *http.Request, path string) {
	if cookie, err := r.Cookie("JSESSIONID"); err == nil && s.sessions[cookie.Value] {
		return
	}
	id := rand.Text()
	s.sessions[id] = true
	s.stats.Sessions++
	http.SetCookie(w, &http.Cookie{Name: "JSESSIONID", Value: id, Path: s.options.PathPrefix + path, Secure: !s.options.PlainHTTP})
}

func fromLatin1(raw string) string {
	runes := make([]rune, len(raw))
	for i := range len(raw) {
		runes[i] = rune(raw[i])
	}
	return string(runes)
}
