package passkey

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"maps"
	"sync"
	"time"
)

const (
	challengeLife = 5 * time.Minute
	// A challenge is its expiry and a nonce, which make the head, and then a MAC.
	expirySize, headSize = 8, 8 + 16
)

// challenges binds each challenge to its purpose by a MAC, and remembers only
// those that were answered. So strangers who ask for challenges take no memory,
// and cannot push the owner's out.
type challenges struct {
	once sync.Once
	key  [32]byte

	mu   sync.Mutex
	used map[[headSize]byte]time.Time
}

func (c *challenges) issue(purpose ...string) []byte {
	head := make([]byte, headSize)
	binary.BigEndian.PutUint64(head, uint64(time.Now().Add(challengeLife).Unix()))
	rand.Read(head[expirySize:])
	return c.sign(head, purpose)
}

func (c *challenges) sign(head []byte, purpose []string) []byte {
	c.once.Do(func() { rand.Read(c.key[:]) })
	mac := hmac.New(sha256.New, c.key[:])
	fmt.Fprintf(mac, "%x %q", head, purpose)
	return mac.Sum(head[:headSize:headSize])
}

// open gives the head of a challenge that was issued for a purpose and is still in time.
func (c *challenges) open(text string, purpose ...string) (head [headSize]byte, ok bool) {
	challenge, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(challenge) < headSize {
		return head, false
	}
	head = [headSize]byte(challenge)
	return head, hmac.Equal(challenge, c.sign(head[:], purpose)) && time.Now().Before(expiry(head))
}

// use is true once for a challenge. go-webauthn would accept the same answer again.
func (c *challenges) use(head [headSize]byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(c.used, func(_ [headSize]byte, until time.Time) bool { return !now.Before(until) })
	if _, again := c.used[head]; again || !now.Before(expiry(head)) {
		return false
	}
	if c.used == nil {
		c.used = map[[headSize]byte]time.Time{}
	}
	c.used[head] = expiry(head)
	return true
}

func expiry(head [headSize]byte) time.Time {
	return time.Unix(int64(binary.BigEndian.Uint64(head[:])), 0)
}
