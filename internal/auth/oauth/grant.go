package oauth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"sync/atomic"
	"time"
)

const (
	accessLife = time.Hour
	// grace is how long a used refresh token still gets a successor that is
	// used as well: clients refresh in parallel.
	grace = 5 * time.Minute
	// idleLife ends a grant that is not refreshed.
	idleLife = 90 * 24 * time.Hour
	// maxPairs bounds a grant's size, and its writes in an hour.
	maxPairs = 64

	accessPrefix  = "hmcpa_"
	refreshPrefix = "hmcpr_"
)

// refreshShape has the part that all refresh tokens of a grant share, and then
// the token's own. The first names the grant, and shows that a token which is
// no longer stored was once its own.
var refreshShape = regexp.MustCompile(`^(` + refreshPrefix + `[\w-]{43}\.)[\w-]{43}$`)

// grant is the stored record of a connected app. A refresh makes a new one.
type grant struct {
	Version  int    `json:"version"`
	Resource string `json:"resource"`
	Owner    string `json:"owner"`
	Client   string `json:"client"`
	App      App    `json:"app"`
	// Passkey is the id of the one that connected the app, where that is known.
	Passkey   string    `json:"passkey,omitempty"`
	Connected time.Time `json:"connected"`
	LastUsed  time.Time `json:"last_used"`
	// Pairs are those that can still be used, the oldest first.
	Pairs []pair `json:"tokens"`

	id   string
	used *usage
	// unsure says that a write has failed, so the storage may be a refresh ahead. The lock guards it.
	unsure bool
}

// usage is what calls tell of a grant. They write nothing: each comes within
// an hour of a refresh, so the storage knows the last use to the hour.
type usage struct {
	// at is a Unix time.
	at atomic.Int64
	// access is the hash of the newest access token, once that has been used.
	access atomic.Value
}

func usedAt(t time.Time) *usage {
	u := new(usage)
	u.at.Store(t.Unix())
	return u
}

// Complete tells the storage whether the record can be used.
func (g *grant) Complete() bool { return g.Owner != "" && g.Client != "" && len(g.Pairs) > 0 }

// pair is a refresh token and its access token, as hashes.
type pair struct {
	Issued  time.Time `json:"issued"`
	Refresh string    `json:"refresh_sha256"`
	Access  string    `json:"access_sha256"`
	// Salt makes this refresh token out of the one before it. So a repeat gets
	// the same answer after a restart too, and the record alone gives no token.
	Salt string `json:"salt,omitempty"`
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func nameOf(text string) string { return hashOf(text)[:32] }

func derive(secret, label string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(label))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func newSecret() string {
	secret := make([]byte, 32)
	rand.Read(secret)
	return base64.RawURLEncoding.EncodeToString(secret)
}

// refreshToken has refreshShape.
type refreshToken string

func firstRefreshToken() refreshToken {
	return refreshToken(refreshPrefix + newSecret() + "." + newSecret())
}

func (t refreshToken) shared() string { return refreshShape.FindStringSubmatch(string(t))[1] }

func (t refreshToken) grantID() string { return nameOf(t.shared()) }

func (t refreshToken) accessToken() string { return accessPrefix + derive(string(t), "access") }

func (t refreshToken) successor(salt string) refreshToken {
	return refreshToken(t.shared() + derive(string(t), "refresh "+salt))
}

func (t refreshToken) pair(salt string, now time.Time) pair {
	return pair{Issued: now.UTC(), Refresh: hashOf(string(t)), Access: hashOf(t.accessToken()), Salt: salt}
}

func (g *grant) newest() pair { return g.Pairs[len(g.Pairs)-1] }

func (g *grant) lapsed(now time.Time) bool { return now.Sub(g.newest().Issued) >= idleLife }

// refreshed gives the token that answers a refresh, and the grant that holds it,
// which must be written unless it is g. It gives no grant for a replay.
func (g *grant) refreshed(token refreshToken, now time.Time) (refreshToken, *grant) {
	hash := hashOf(string(token))
	at := slices.IndexFunc(g.Pairs, func(p pair) bool { return p.Refresh == hash })
	if at < 0 {
		return "", nil
	}
	if later := g.Pairs[at+1:]; len(later) > 0 {
		if now.Sub(later[0].Issued) > grace {
			return g.repeated(token, later, now)
		}
		// If the successor is used as well, a client that saved it would be taken for a thief in an hour.
		for _, p := range later {
			token = token.successor(p.Salt)
		}
		return token, g
	}

	kept := g.Pairs
	for len(kept) > 1 && now.Sub(kept[0].Issued) >= accessLife && now.Sub(kept[1].Issued) > grace {
		kept = kept[1:]
	}
	if len(kept) >= maxPairs { // then the newest is under an hour old
		return token, g
	}
	salt := rand.Text()
	token = token.successor(salt)
	return token, g.with(kept, token.pair(salt, now))
}

// repeated answers a token whose reply was lost, as far as can be seen: nothing of its
// successor has been used. That is issued anew, since its access token may have run out.
func (g *grant) repeated(token refreshToken, later []pair, now time.Time) (refreshToken, *grant) {
	lost := later[0]
	if len(later) > 1 || g.used.access.Load() == lost.Access {
		return "", nil
	}
	token = token.successor(lost.Salt)
	return token, g.with(g.Pairs[:len(g.Pairs)-1], token.pair(lost.Salt, now))
}

func (g *grant) with(kept []pair, newest pair) *grant {
	next := *g
	next.Pairs, next.LastUsed = append(slices.Clone(kept), newest), newest.Issued.Truncate(time.Second)
	return &next
}
