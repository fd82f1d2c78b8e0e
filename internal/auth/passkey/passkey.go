// Package passkey signs owners in, and has them confirm single actions, with
// WebAuthn. go-webauthn checks the signatures; this package adds the links that
// enrol a passkey, challenges that work once for one action, and sessions.
package passkey

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
)

// ErrRefused is for an answer that proves nothing: it is wrong, used, too late or for another action.
var ErrRefused = errors.New("the passkey's answer was refused")

// Passkey is the stored record. It holds no secret.
type Passkey struct {
	Version  int       `json:"version"`
	Owner    string    `json:"owner"`
	Name     string    `json:"name"`
	Added    time.Time `json:"added"`
	LastUsed time.Time `json:"last_used,omitzero"`

	CredentialID   []byte `json:"credential_id"`
	PublicKey      []byte `json:"public_key"`
	UserHandle     []byte `json:"user_handle"`
	SignCount      uint32 `json:"sign_count"`
	BackupEligible bool   `json:"backup_eligible"`

	// SignOuts counts "Sign out everywhere", so that it reaches all pages of the host.
	SignOuts int `json:"sign_outs,omitempty"`
}

// Complete tells the storage whether the record can be used.
func (p *Passkey) Complete() bool {
	return p.Owner != "" && len(p.CredentialID) > 0 && len(p.PublicKey) > 0 && len(p.UserHandle) > 0
}

// ID names the passkey in the storage and in forms.
func (p *Passkey) ID() string { return nameOf(p.CredentialID) }

func nameOf(value []byte) string {
	sum := sha256.Sum256(value)
	return hex.EncodeToString(sum[:16])
}

// writing orders the changes of all sites, since those on one host share their
// records. Without it, noting a use could bring a removed passkey back.
var writing sync.Mutex

// Memory is what a site keeps across reloads. Its zero value is ready.
type Memory struct {
	challenges challenges
	sessions   sessions
}

// Site is the passkeys of the owner's pages under one config. They are read from
// the storage at each use, since the passkey command writes from another process.
type Site struct {
	pages    *url.URL
	owners   []string
	storage  storage.Storage
	passkeys storage.Folder[Passkey]
	memory   *Memory
	damaged  []error
	webauthn *webauthn.WebAuthn
}

// CheckURL tells why browsers would offer no passkey at a URL, if so.
func CheckURL(pages *url.URL) error {
	host := pages.Hostname()
	switch {
	case protocol.ValidateRPID(host) != nil:
		return errors.New("browsers offer passkeys only under a full host name or localhost, not under an IP address; change the URL of approvals")
	case strings.ContainsFunc(host, func(r rune) bool { return r > '~' }):
		return errors.New("write the host name of approvals as browsers send it, in its xn-- form")
	case pages.Scheme != "https" && host != "localhost" && !strings.HasSuffix(host, ".localhost"):
		return errors.New("browsers offer passkeys only over https, or on localhost; change the URL of approvals")
	}
	return nil
}

// New gives the site of the pages at a URL. A passkey belongs to the host name,
// as it does in the browser, so it outlives a change of port or path.
func New(pages *url.URL, owners []string, store storage.Storage, memory *Memory) (*Site, error) {
	if err := CheckURL(pages); err != nil {
		return nil, err
	}
	checker, err := webauthn.New(&webauthn.Config{
		RPID: pages.Hostname(), RPDisplayName: "Hibiscus MCP", RPOrigins: []string{pages.Scheme + "://" + pages.Host},
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			RequireResidentKey: new(true), ResidentKey: protocol.ResidentKeyRequirementRequired,
			UserVerification: protocol.VerificationRequired,
		},
		// Password managers report extensions that nobody asked for.
		ExtensionsUnsolicitedOutputPolicy: protocol.UnsolicitedOutputPolicyIgnore,
	})
	if err != nil {
		return nil, err
	}
	s := &Site{pages: pages, owners: owners, storage: store, memory: memory, webauthn: checker}
	s.passkeys = storage.NewFolder[Passkey](store, "passkeys", pages.Hostname())
	_, s.damaged, err = s.passkeys.All()
	return s, err
}

// Damaged names the files that New could not use.
func (s *Site) Damaged() []error { return s.damaged }

// List gives an owner's passkeys, the oldest first.
func (s *Site) List(owner string) (list []*Passkey, err error) {
	all, _, err := s.passkeys.All()
	for _, p := range all {
		if p.Owner == owner {
			list = append(list, p)
		}
	}
	slices.SortFunc(list, func(a, b *Passkey) int { return cmp.Or(a.Added.Compare(b.Added), cmp.Compare(a.ID(), b.ID())) })
	return list, err
}

// Remove deletes one of an owner's passkeys, and so ends its sessions. An open
// link goes too, since that passkey may have made it.
func (s *Site) Remove(owner, id string) error {
	writing.Lock()
	defer writing.Unlock()
	list, err := s.List(owner)
	if !slices.ContainsFunc(list, func(p *Passkey) bool { return p.ID() == id }) {
		return err
	}
	if err := s.endLink(owner); err != nil {
		return err
	}
	s.memory.sessions.end(func(old Session) bool { return old.Passkey == id })
	return s.passkeys.Delete(id)
}

// user shows an owner to go-webauthn.
type user struct {
	name     string
	handle   []byte
	passkeys []*Passkey
}

func (u user) WebAuthnID() []byte          { return u.handle }
func (u user) WebAuthnName() string        { return u.name }
func (u user) WebAuthnDisplayName() string { return u.name }

func (u user) WebAuthnCredentials() (credentials []webauthn.Credential) {
	for _, p := range u.passkeys {
		credentials = append(credentials, webauthn.Credential{
			ID: p.CredentialID, PublicKey: p.PublicKey,
			Authenticator: webauthn.Authenticator{SignCount: p.SignCount},
		})
	}
	return credentials
}

func (u user) descriptors() []protocol.CredentialDescriptor {
	return webauthn.Credentials(u.WebAuthnCredentials()).CredentialDescriptors()
}
