package caddymodule

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

const maxSecretFile = 4096

var (
	// The Caddyfile adapter takes {file.NAME}, with no slash or dot, for a part of the request's path.
	reference = regexp.MustCompile(`^\{(env|file|http\.request\.uri\.path\.file)\.([^{}]+)\}$`)
	// nearReference is what a slip of the pen makes of one. As a literal it would be easy to guess.
	nearReference = regexp.MustCompile(`(?i:\{(env|file)\.|^\$?\{[a-z_]\w*([.:][^{}]*)?\}$)|^(\$|env\.)[A-Z_][A-Z0-9_]*$`)
)

// resolve reads {env.NAME} or {file.PATH}, and takes anything else as it is.
// Caddy's replacer would mangle a literal with braces, and make "" of a missing
// file, which turns a gateway into passthrough. Errors never show the value.
func resolve(value string) (string, error) {
	value = strings.TrimSpace(value)
	switch parts := reference.FindStringSubmatch(value); {
	case parts != nil && parts[1] == "env":
		return strings.TrimSpace(os.Getenv(parts[2])), nil
	case parts != nil:
		return readSecretFile(parts[2])
	case nearReference.MatchString(value):
		return "", errors.New("looks like a mistyped placeholder; write {env.NAME} or {file.PATH} as the whole value")
	}
	return value, nil
}

func readSecretFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; create the file, or correct its path or permissions", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxSecretFile+1))
	secret := strings.TrimSpace(strings.TrimPrefix(string(content), "\ufeff"))
	switch {
	case err != nil:
		return "", fmt.Errorf("%w; name a file that holds the secret", err)
	case secret == "":
		return "", fmt.Errorf("the file %s is empty; put the secret in it", path)
	case len(content) > maxSecretFile || strings.ContainsAny(secret, "\r\n\x00"):
		return "", fmt.Errorf("the file %s must hold the secret alone: one line of UTF-8, at most %d bytes", path, maxSecretFile)
	}
	return secret, nil
}
