package hibiscus

import (
	"cmp"
	"errors"
	"fmt"
)

// Problem is the kind of a failed call. Test for one with errors.Is.
type Problem string

// What can go wrong with a call.
const (
	ErrUnreachable Problem = "unreachable"
	ErrTimeout     Problem = "timeout"
	ErrCancelled   Problem = "cancelled"
	ErrCertificate Problem = "certificate"
	ErrPassword    Problem = "password"
	ErrNotShared   Problem = "not_shared"
	ErrRefused     Problem = "refused"
	ErrNonsense    Problem = "nonsense"
)

func (p Problem) Error() string { return string(p) }

// Error is a failed call. Its text says what happened and the cure. That text
// may quote Hibiscus, and so bank data: log only its Problem.
type Error struct {
	Problem Problem
	// Words is what Hibiscus said, for ErrRefused.
	Words string
	// HTTPStatus is 0 if no reply came.
	HTTPStatus int
	// NoEffect is true if Hibiscus has certainly not acted: the request never
	// left, or was turned down. Otherwise it may have arrived.
	NoEffect bool

	text string
}

func (e *Error) Error() string {
	switch {
	case e.text != "":
		return e.text
	case e.Problem == ErrTimeout:
		return "Hibiscus did not answer in time"
	default:
		return "Hibiscus failed: " + string(e.Problem)
	}
}

// Unwrap gives the Problem.
func (e *Error) Unwrap() error { return e.Problem }

// NoEffect reports whether err proves that Hibiscus has not acted on a call.
func NoEffect(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.NoEffect
}

func nonsense(format string, args ...any) *Error {
	return &Error{Problem: ErrNonsense, text: "Hibiscus's answer makes no sense (" + fmt.Sprintf(format, args...) +
		"). Check that the configured URL leads to a Hibiscus Server."}
}

func (n Names) wrongPassword(status int) *Error {
	return &Error{Problem: ErrPassword, HTTPStatus: status, NoEffect: true,
		text: "Hibiscus refuses the password. Give its master password as " + cmp.Or(n.Password, "the client's password") + "."}
}

func (n Names) wrongCertificate() *Error {
	return &Error{Problem: ErrCertificate, NoEffect: true,
		text: "Hibiscus's certificate does not match " + cmp.Or(n.Pin, "the pin") + ". If it was renewed, pin the fingerprint that `hibiscus-mcp doctor` prints."}
}

func (n Names) unverified() *Error {
	return &Error{Problem: ErrCertificate, NoEffect: true,
		text: "Hibiscus is at a public address and shows no certificate that verifies, so the password was not sent. " +
			"Use https, and set " + cmp.Or(n.Pin, "the pin") + " to the fingerprint that `hibiscus-mcp doctor` prints."}
}

func timedOut(connected bool) *Error {
	return &Error{Problem: ErrTimeout, NoEffect: !connected, text: "Hibiscus did not answer in time. It may be busy or hanging; try again later."}
}

func refusal(words string) *Error {
	words = fmt.Sprintf("%.300s", words)
	return &Error{Problem: ErrRefused, Words: words, NoEffect: true, text: "Hibiscus refused: " + words}
}

func notShared(service string) *Error {
	return &Error{Problem: ErrNotShared, NoEffect: true, text: fmt.Sprintf(
		"Hibiscus does not share the XML-RPC service %[1]s. Turn it on in Hibiscus under \"System-Einstellungen\", \"XML-RPC Einstellungen\", or set %[1]s.shared=true in its cfg/de.willuhn.jameica.xmlrpc.Plugin.properties.", service)}
}

func cutList(of string) *Error {
	return &Error{Problem: ErrNonsense, text: fmt.Sprintf("Hibiscus holds %d or more %s and cuts such a list, so it cannot be read whole.", cutAt, of)}
}
