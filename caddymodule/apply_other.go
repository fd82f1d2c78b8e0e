//go:build !linux

package caddymodule

import (
	"errors"
	"io"
)

func apply(io.Writer, string) error {
	return errors.New("apply needs Linux; send the server SIGUSR1, and read the outcome in its log")
}

func findApply() (tell func(error)) { return func(error) {} }
