// Package push keeps the browsers that owners have asked to notify, and sends
// them Web Push messages. docs/security.md describes the stored format.
package push

import (
	"crypto/ecdh"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"
)

const (
	maxEndpoint = 2000
	authLength  = 16
)

// ErrInvalid is in the error for a subscription that no browser would make.
var ErrInvalid = errors.New("the subscription is not valid")

// Subscription is the stored record. Its keys are in base64url.
type Subscription struct {
	Version  int       `json:"version"`
	Owner    string    `json:"owner"`
	Language string    `json:"language"`
	Added    time.Time `json:"added"`
	// Passkey is the id of the one that the device was signed in with, where that is known.
	Passkey string `json:"passkey,omitempty"`

	// Endpoint, P256DH and Auth come from the browser.
	Endpoint string `json:"endpoint"`
	P256DH   string `json:"p256dh"`
	Auth     string `json:"auth"`
	// ServerKey is the private key to which the browser has bound the subscription.
	// Each record has its copy, so that no one file can silence all devices.
	ServerKey string `json:"server_key"`
}

// ID names the subscription in the storage and in forms.
func (s *Subscription) ID() string { return nameOf(s.Endpoint) }

// Service is the host of the browser's push service. The rest of the endpoint is a secret.
func (s *Subscription) Service() string {
	u, err := url.Parse(s.Endpoint)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func nameOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// newKey is the key of the subscriptions that this process makes. It is stored only with one of them.
var newKey = sync.OnceValue(func() *ecdh.PrivateKey {
	key, _ := ecdh.P256().GenerateKey(rand.Reader) // the system's randomness never fails
	return key
})

// PublicKey is what a browser needs in order to subscribe, in base64url.
func PublicKey() string { return encode(newKey().PublicKey().Bytes()) }

func encode(key []byte) string { return base64.RawURLEncoding.EncodeToString(key) }

// decode gives nothing for what is not base64url as browsers write it.
func decode(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || encode(key) != text { // the decoder skips line breaks
		return nil
	}
	return key
}

func (s *Subscription) serverKey() (*ecdh.PrivateKey, error) {
	return ecdh.P256().NewPrivateKey(decode(s.ServerKey))
}

// Complete tells the storage whether a record can be used.
func (s *Subscription) Complete() bool { return s.check() == nil }

// check quotes nothing of the record.
func (s *Subscription) check() error {
	u, urlErr := url.Parse(s.Endpoint)
	_, browserKeyErr := ecdh.P256().NewPublicKey(decode(s.P256DH))
	_, serverKeyErr := s.serverKey()
	switch {
	case len(s.Endpoint) > maxEndpoint:
		return fmt.Errorf("%w: endpoint has more than %d characters", ErrInvalid, maxEndpoint)
	case urlErr != nil || u.Scheme != "https" || u.Hostname() == "" || u.User != nil || u.Port() != "" && u.Port() != "443":
		return fmt.Errorf("%w: endpoint must be an https URL on port 443", ErrInvalid)
	case browserKeyErr != nil:
		return fmt.Errorf("%w: p256dh must be a P-256 public key in base64url", ErrInvalid)
	case len(decode(s.Auth)) != authLength:
		return fmt.Errorf("%w: auth must be %d bytes in base64url", ErrInvalid, authLength)
	case serverKeyErr != nil:
		return fmt.Errorf("%w: server_key must be a P-256 private key in base64url", ErrInvalid)
	}
	return nil
}
