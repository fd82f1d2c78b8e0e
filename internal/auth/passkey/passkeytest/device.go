// Package passkeytest stands in for a browser and its passkey, where no browser runs.
package passkeytest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"
)

// Device holds one passkey. A test may change its fields to make it misbehave.
type Device struct {
	Origin, Host string
	ID           []byte
	Flags        protocol.AuthenticatorFlags
	// Count goes up with each answer, unless it is 0, as for a synced passkey.
	Count uint32
	Key   ed25519.PrivateKey
}

// NewDevice gives the same passkey for the same seed.
func NewDevice(seed, origin, host string) *Device {
	key, id := sha256.Sum256([]byte("key "+seed)), sha256.Sum256([]byte("id "+seed))
	return &Device{
		Origin: origin, Host: host, ID: id[:16], Key: ed25519.NewKeyFromSeed(key[:]),
		Flags: protocol.FlagUserPresent | protocol.FlagUserVerified,
	}
}

var encode = base64.RawURLEncoding.EncodeToString

// Create answers navigator.credentials.create.
func (d *Device) Create(challenge []byte) string {
	const keyType, algorithm, curve, x = 1, 3, -1, -2 // COSE's labels
	publicKey, _ := webauthncbor.Marshal(map[int]any{keyType: 1, algorithm: -8, curve: 6, x: []byte(d.Key.Public().(ed25519.PublicKey))})
	data := slices.Concat(d.data(protocol.FlagAttestedCredentialData), make([]byte, 16),
		binary.BigEndian.AppendUint16(nil, uint16(len(d.ID))), d.ID, publicKey)
	attestation, _ := webauthncbor.Marshal(map[string]any{"fmt": "none", "attStmt": map[string]any{}, "authData": data})
	return d.answer(map[string]string{
		"clientDataJSON": encode(d.clientData("webauthn.create", challenge)), "attestationObject": encode(attestation),
	})
}

// Get answers navigator.credentials.get.
func (d *Device) Get(challenge []byte) string {
	if d.Count > 0 {
		d.Count++
	}
	client, data := d.clientData("webauthn.get", challenge), d.data(0)
	hash := sha256.Sum256(client)
	return d.answer(map[string]string{
		"clientDataJSON": encode(client), "authenticatorData": encode(data),
		"signature": encode(ed25519.Sign(d.Key, slices.Concat(data, hash[:]))),
	})
}

func (d *Device) data(more protocol.AuthenticatorFlags) []byte {
	host := sha256.Sum256([]byte(d.Host))
	return binary.BigEndian.AppendUint32(append(host[:], byte(d.Flags|more)), d.Count)
}

func (d *Device) clientData(kind string, challenge []byte) []byte {
	data, _ := json.Marshal(map[string]string{"type": kind, "challenge": encode(challenge), "origin": d.Origin})
	return data
}

func (d *Device) answer(response map[string]string) string {
	data, _ := json.Marshal(map[string]any{"id": encode(d.ID), "rawId": encode(d.ID), "type": "public-key", "response": response})
	return string(data)
}
