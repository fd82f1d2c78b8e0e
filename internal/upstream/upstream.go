// Package upstream reads the URL of a Hibiscus and the pin of its certificate.
// Its errors continue a sentence that starts with the setting's name. They
// leave the value out, which may hold a password.
package upstream

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// ParseURL reads an http or https URL, and drops the slashes at its end.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	switch {
	case err != nil && strings.Contains(text, "@"), err == nil && u.User != nil:
		return nil, errors.New("holds a user or password: take the part up to the @ out, and give the password in its own setting")
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("is not an http or https URL: write one such as https://hibiscus:8080")
	case u.RawQuery != "" || u.ForceQuery || u.Fragment != "":
		return nil, errors.New("has a query or fragment: end it before the ? or #")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("has a port outside 1 to 65535: write that of Hibiscus, usually 8080")
	}
	return u, nil
}

var pinDecoration = strings.NewReplacer("sha256", "", "sha-256", "", "fingerprint", "", "=", "", ":", "")

// ParsePin reads a SHA-256 fingerprint as tools print it, and gives its hex digits in lower case.
func ParsePin(text string) (string, error) {
	digits := pinDecoration.Replace(strings.ToLower(strings.Join(strings.Fields(text), "")))
	if sum, err := hex.DecodeString(digits); err != nil || len(sum) != sha256.Size {
		return "", errors.New("is not a SHA-256 fingerprint of 64 hex digits: leave it empty and run `hibiscus-mcp doctor`, which prints the one to pin")
	}
	return digits, nil
}
