package passkey

import (
	"slices"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"
)

// Action is what an assertion is good for. The zero Action is a sign-in, by any owner.
type Action struct {
	Owner string
	// Exactly spells out all that will be done. An answer for any other text is refused.
	Exactly string
}

// Ask gives the options of navigator.credentials.get. For a sign-in it reads
// nothing, and names no passkey.
func (s *Site) Ask(action Action) (*protocol.PublicKeyCredentialRequestOptions, error) {
	var asked user
	if action.Owner != "" {
		var err error
		if asked.passkeys, err = s.List(action.Owner); err != nil {
			return nil, err
		}
	}
	request, _, err := s.webauthn.BeginDiscoverableLogin(
		webauthn.WithChallenge(s.memory.challenges.issue(s.pages.String(), action.Owner, action.Exactly)),
		webauthn.WithAllowedCredentials(asked.descriptors()))
	if err != nil {
		return nil, err
	}
	return &request.Response, nil
}

// Check takes the browser's answer to Ask, once, and gives the passkey that signed it.
// For a passkey whose file is damaged, its error has [storage.ErrDamaged].
func (s *Site) Check(action Action, answer string) (*Passkey, error) {
	assertion, err := protocol.ParseCredentialRequestResponseBytes([]byte(answer))
	if err != nil {
		return nil, ErrRefused
	}
	challenge := assertion.Response.CollectedClientData.Challenge
	head, ok := s.memory.challenges.open(challenge, s.pages.String(), action.Owner, action.Exactly)
	if !ok {
		return nil, ErrRefused
	}

	writing.Lock()
	defer writing.Unlock()
	p, err := s.passkeys.Get(nameOf(assertion.RawID))
	if err != nil {
		return nil, err
	}
	if p == nil || !slices.Contains(s.owners, p.Owner) || action.Owner != "" && p.Owner != action.Owner {
		return nil, ErrRefused
	}
	// go-webauthn wants the backup flags as they were, but they change when a passkey
	// moves to another manager. The signature covers the raw flags.
	flags := &assertion.Response.AuthenticatorData.Flags
	p.BackupEligible = flags.HasBackupEligible()
	*flags &^= protocol.FlagBackupEligible | protocol.FlagBackupState
	credential, err := s.webauthn.ValidateLogin(user{p.Owner, p.UserHandle, []*Passkey{p}},
		webauthn.SessionData{Challenge: challenge, UserID: p.UserHandle, UserVerification: protocol.VerificationRequired}, assertion)
	// The copies of a synced passkey count apart, if at all.
	if err != nil || credential.Authenticator.CloneWarning && !p.BackupEligible || !s.memory.challenges.use(head) {
		return nil, ErrRefused
	}
	p.SignCount, p.LastUsed = credential.Authenticator.SignCount, time.Now().UTC().Truncate(time.Second)
	_ = s.passkeys.Put(p.ID(), p) // a full disk must not keep the owner from disconnecting an app
	return p, nil
}
