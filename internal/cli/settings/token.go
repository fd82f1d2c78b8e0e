package settings

import (
	"crypto/rand"
	"encoding/base64"
	"regexp"
)

var plainName = regexp.MustCompile(`^[\pL\pN_.-]{1,64}$`)

// IsPlainName reports whether a client's or owner's name can stand in a Caddyfile without quotes.
func IsPlainName(name string) bool { return plainName.MatchString(name) }

// NewClientToken makes the bearer of a client block.
func NewClientToken() string {
	random := make([]byte, 32)
	rand.Read(random)
	return "hmcp_" + base64.RawURLEncoding.EncodeToString(random)
}
