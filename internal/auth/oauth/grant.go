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
	// grace is how long a used refresh token still gets its successor: clients
	// refresh in parallel, and replies get lost.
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
	Version   int       `json:"version"`
	Resource  string    `json:"resource"`
	Owner     string    `json:"owner"`
	Client    string    `json:"client"`
	App       App       `json:"app"`
	Connected time.Time `json:"connected"`
	LastUsed  time.Time `json:"last_used"`
	// Pairs are those that can still be used, the oldest first.
	Pairs []pair `json:"tokens"`

	id string
	// used is LastUsed as a Unix time, kept up in memory and written with each refresh.
	used *atomic.Int64
	// unsure says that a write has failed, so the storage may be a refresh ahead. The lock guards it.
	unsure bool
}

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
			return "", nil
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
	salt, next := rand.Text(), *g
	token = token.successor(salt)
	next.Pairs = append(slices.Clone(kept), token.pair(salt, now))
	next.LastUsed = time.Unix(g.used.Load(), 0).UTC()
	return token, &next
}
