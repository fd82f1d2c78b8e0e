// Package pushtest stands in for a push service and the browser behind it. It shares no code with the sender.
package pushtest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// The browser's keys are fixed, so that a stored subscription can be tested.
var (
	browserKey = must(ecdh.P256().NewPrivateKey(bytes.Repeat([]byte{7}, 32)))
	authSecret = []byte("sixteen bytes ok")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Subscription gives what the browser on a device would make.
func Subscription(owner, language, device string) *push.Subscription {
	encode := base64.RawURLEncoding.EncodeToString
	return &push.Subscription{
		Owner: owner, Language: language,
		Endpoint: "https://push.invalid/" + device, P256DH: encode(browserKey.PublicKey().Bytes()), Auth: encode(authSecret),
	}
}

// Message is one that the service took, decrypted.
type Message struct {
	Event, Title, Body, Page string

	Device string
	Header http.Header
	Size   int
}

// Service takes all that is pushed until the test ends. Nothing is dialled.
type Service struct {
	mu       sync.Mutex
	statuses map[string]int
	messages []Message
}

// Start excludes parallel tests.
func Start(t testing.TB) *Service {
	s, own := &Service{statuses: map[string]int{}}, push.Client.Transport
	push.Client.Transport = s
	t.Cleanup(func() { push.Client.Transport = own })
	return s
}

// Refuse answers a device's messages with a status.
func (s *Service) Refuse(device string, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statuses[device] = status
}

// Take gives the messages since the last call.
func (s *Service) Take() (messages []Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	messages, s.messages = s.messages, nil
	return messages
}

// RoundTrip panics at a message that a browser could not read.
func (s *Service) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body := must(io.ReadAll(r.Body))
	m := Message{Device: r.URL.Path[1:], Header: r.Header, Size: len(body)}
	if status, refused := s.statuses[m.Device]; refused {
		return &http.Response{StatusCode: status, Body: http.NoBody}, nil
	}
	err := json.Unmarshal(decrypt(body), &m)
	s.messages = append(s.messages, must(m, err))
	return &http.Response{StatusCode: http.StatusCreated, Body: http.NoBody}, nil
}

// decrypt follows RFC 8291, section 3.4.
func decrypt(body []byte) []byte {
	salt, senderKey, record := body[:16], body[21:86], body[86:]
	shared := must(browserKey.ECDH(must(ecdh.P256().NewPublicKey(senderKey))))
	info := "WebPush: info\x00" + string(browserKey.PublicKey().Bytes()) + string(senderKey)
	material := must(hkdf.Key(sha256.New, shared, authSecret, info, 32))
	key := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: aes128gcm\x00", 16))
	nonce := must(hkdf.Key(sha256.New, material, salt, "Content-Encoding: nonce\x00", 12))
	padded := must(must(cipher.NewGCM(must(aes.NewCipher(key)))).Open(nil, nonce, record, nil))
	return bytes.TrimSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
}
