package passkey

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
)

const (
	// EnrolPage is where a link leads, below the owner's pages.
	EnrolPage = "enrol"
	// MaxName is the length of a passkey's name, in characters.
	MaxName  = 40
	linkLife = time.Hour
)

// ErrLink is for a link that enrols nothing.
var ErrLink = errors.New("the link is used, replaced, over an hour old or cut short")

// invitation is the stored record of a link. An owner has one at most.
type invitation struct {
	Version int       `json:"version"`
	Owner   string    `json:"owner"`
	Hash    []byte    `json:"secret_sha256"`
	Expires time.Time `json:"expires"`
	// Adds keeps a device from replacing a passkey that it has. The command's link
	// does replace it, since the new phone may have the lost one's by sync.
	Adds bool `json:"adds,omitempty"`
}

// challenge follows from the link, so that neither time nor a restart spoils a page that is open.
// It needs no nonce: the link works once.
func (i *invitation) challenge() []byte {
	sum := sha256.Sum256(append([]byte(EnrolPage), i.Hash...))
	return sum[:]
}

func invitations(store storage.Storage, pages *url.URL) storage.Folder[invitation] {
	return storage.NewFolder[invitation](store, "links", pages.Hostname())
}

// Invite gives a link that enrols one passkey within an hour, in place of the
// owner's earlier link. The server need not run. The secret stands in the
// fragment, which browsers do not send, so no access log can hold it.
func Invite(store storage.Storage, pages *url.URL, owner string) (link string, err error) {
	return invite(store, pages, owner, false)
}

func invite(store storage.Storage, pages *url.URL, owner string, adds bool) (link string, err error) {
	if err := CheckURL(pages); err != nil {
		return "", err
	}
	secret := rand.Text()
	hash := sha256.Sum256([]byte(secret))
	record := &invitation{storage.Version, owner, hash[:], time.Now().Add(linkLife).UTC().Truncate(time.Second), adds}
	if err := invitations(store, pages).Put(nameOf([]byte(owner)), record); err != nil {
		return "", err
	}
	return pages.String() + "/" + EnrolPage + "#" + secret, nil
}

// Invite is the function [Invite] for an owner who is signed in, and wants one passkey more.
func (s *Site) Invite(owner string) (link string, err error) {
	writing.Lock()
	defer writing.Unlock()
	return invite(s.storage, s.pages, owner, true)
}

func (s *Site) endLink(owner string) error {
	return invitations(s.storage, s.pages).Delete(nameOf([]byte(owner)))
}

// invited finds the open invitation of a link's secret, whatever punctuation a chat has added to it.
func (s *Site) invited(secret string) (*invitation, error) {
	hash := sha256.Sum256([]byte(strings.TrimRightFunc(strings.TrimSpace(secret), unicode.IsPunct)))
	for _, owner := range s.owners {
		record, err := invitations(s.storage, s.pages).Get(nameOf([]byte(owner)))
		if err != nil && !errors.Is(err, storage.ErrDamaged) {
			return nil, err
		}
		if record != nil && subtle.ConstantTimeCompare(record.Hash, hash[:]) == 1 && time.Now().Before(record.Expires) {
			return record, nil
		}
	}
	return nil, ErrLink
}

// newUser has a handle of these very pages: a device replaces the passkey that
// it holds for the same host name and handle, and a demo shares localhost.
func (s *Site) newUser(owner string) user {
	return user{name: owner, handle: []byte(nameOf([]byte(s.pages.String() + " " + owner)))}
}

// Offer gives the owner of a link and the options of navigator.credentials.create. It does not use the link up.
func (s *Site) Offer(secret string) (owner string, options *protocol.PublicKeyCredentialCreationOptions, err error) {
	link, err := s.invited(secret)
	if err != nil {
		return "", nil, err
	}
	u := s.newUser(link.Owner)
	if link.Adds {
		if u.passkeys, err = s.List(link.Owner); err != nil {
			return "", nil, err
		}
	}
	creation, _, err := s.webauthn.BeginRegistration(u, webauthn.WithExclusions(u.descriptors()))
	if err != nil {
		return "", nil, err
	}
	creation.Response.Challenge = link.challenge()
	return link.Owner, &creation.Response, nil
}

// Enrol takes the browser's answer to Offer, stores the passkey, and uses the link up.
func (s *Site) Enrol(secret, name, answer string) (*Passkey, error) {
	writing.Lock()
	defer writing.Unlock()
	link, err := s.invited(secret)
	if err != nil {
		return nil, err
	}
	p, err := s.created(link, answer)
	if err != nil {
		return nil, err
	}
	switch taken, err := s.passkeys.Get(p.ID()); {
	case taken != nil, errors.Is(err, storage.ErrDamaged): // a device chooses its own id, and could choose another owner's
		return nil, ErrRefused
	case err != nil:
		return nil, err
	}
	letters := []rune(strings.Join(strings.Fields(name), " "))
	p.Name = string(letters[:min(len(letters), MaxName)])

	links, key := invitations(s.storage, s.pages), nameOf([]byte(link.Owner))
	if err := links.Delete(key); err != nil {
		return nil, err
	}
	if err := s.passkeys.Put(p.ID(), p); err != nil {
		if s.passkeys.Delete(p.ID()) == nil {
			_ = links.Put(key, link) // if this fails too, the command makes a new link
		}
		return nil, err
	}
	return p, nil
}

func (s *Site) created(link *invitation, answer string) (*Passkey, error) {
	creation, err := protocol.ParseCredentialCreationResponseBytes([]byte(answer))
	if err != nil {
		return nil, ErrRefused
	}
	u := s.newUser(link.Owner)
	credential, err := s.webauthn.CreateCredential(u, webauthn.SessionData{
		Challenge: protocol.URLEncodedBase64(link.challenge()).String(), UserID: u.handle, UserVerification: protocol.VerificationRequired,
		CredParams: webauthn.CredentialParametersDefault(),
	}, creation)
	if err != nil {
		return nil, ErrRefused
	}
	return &Passkey{
		Version: storage.Version, Owner: link.Owner, Added: time.Now().UTC().Truncate(time.Second),
		CredentialID: credential.ID, PublicKey: credential.PublicKey, UserHandle: u.handle,
		SignCount: credential.Authenticator.SignCount, BackupEligible: credential.Flags.BackupEligible,
	}, nil
}
