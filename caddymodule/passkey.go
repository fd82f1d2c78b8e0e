package caddymodule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/certmagic"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/qr"
)

// printPasskeyLinks prints a link for each host name on which the owner may have
// a passkey. It only adapts the Caddyfile, so it needs no password.
func printPasskeyLinks(out io.Writer, name, path string) error {
	language := lang.FromEnvironment(os.Getenv)
	say := func(english, german string, values ...any) string {
		return lang.New(english, german).With(values...).In(language)
	}
	path = cmp.Or(path, strings.TrimSpace(os.Getenv(settings.EnvCaddyfile)), "Caddyfile")
	content, err := doctor.ReadCaddyfile(path)
	if err != nil {
		return errors.New(say("cannot read the Caddyfile %s: run this in the folder in which setup ran, or name the file with --config",
			"Das Caddyfile %s ist nicht lesbar. Wechseln Sie in den Ordner der Einrichtung, oder nennen Sie die Datei mit --config.", path))
	}
	config, err := readConfig(path, content)
	if err != nil {
		return err
	}
	ctx, cancel := caddy.NewContext(caddy.Context{Context: context.Background()})
	defer cancel()
	storage, err := storageOf(ctx, config)
	if err != nil {
		return err
	}
	var owners, hosts []string
	for _, b := range blocksOf(serversOf(config)) {
		if !b.Passkeys || b.Approvals == nil {
			continue
		}
		var listed []string
		_ = eachOf(b.Approvals.Owners, func(name string) error { listed = append(listed, name); return nil })
		owners = append(owners, listed...)
		pages, err := owner.ParseURL(b.Approvals.URL)
		if err != nil || !slices.Contains(listed, name) || slices.Contains(hosts, pages.Hostname()) {
			continue
		}
		hosts = append(hosts, pages.Hostname())
		link, err := passkey.Invite(storage, pages, name)
		if err != nil {
			return err
		}
		if fmt.Fprintf(out, "%s\n\n", link); pages.Hostname() != "localhost" { // no phone gets there
			fmt.Fprintln(out, qr.Text(link))
		}
	}
	switch {
	case owners == nil:
		return errors.New(say("%s has no hibiscus_mcp block with approvals and passkeys; add them, or give --config another file",
			"%s hat keinen Block hibiscus_mcp mit approvals und passkeys. Ergänzen Sie beide, oder nennen Sie mit --config eine andere Datei.", path))
	case hosts == nil:
		return errors.New(say("OWNER: %.70q is not in the approvals line; its owners are %q, and letter case matters",
			"Den Namen %.70q gibt es hier nicht. Nennen Sie einen aus %q, und achten Sie auf Groß- und Kleinschreibung.", name, slices.Compact(owners)))
	}
	_, err = fmt.Fprintln(out, say("Open it within an hour, on the device that is to hold the passkey, and show it to no one.\n"+
		"It works once, replaces any earlier link, and only for a server whose storage is %v.",
		"Öffnen Sie den Link innerhalb einer Stunde auf dem Gerät, das den Passkey bekommt, und zeigen Sie ihn niemandem.\n"+
			"Er gilt einmal, ersetzt jeden früheren und passt nur zu einem Server mit dem Speicher %v.", storage))
	return err
}

func storageOf(ctx caddy.Context, config *caddy.Config) (certmagic.Storage, error) {
	if config.StorageRaw == nil {
		return caddy.DefaultStorage, nil
	}
	module, err := ctx.LoadModule(config, "StorageRaw")
	if err != nil {
		return nil, err
	}
	return module.(caddy.StorageConverter).CertMagicStorage()
}

// invite gives a link for setup, which knows the folder.
func invite(folder, pages, name string) (string, error) {
	address, err := owner.ParseURL(pages)
	if err != nil {
		return "", err
	}
	return passkey.Invite(&certmagic.FileStorage{Path: folder}, address, name)
}

// damagedFiles names those of a handler's passkeys and grants that cannot be used.
func damagedFiles(h doctor.Handler, folder string) (damaged []error, err error) {
	if folder == "" {
		return nil, nil
	}
	storage := &certmagic.FileStorage{Path: folder}
	if h.Passkeys {
		site, err := passkey.New(h.Pages.URL, h.Owners, storage, new(passkey.Memory))
		if err != nil {
			return nil, err
		}
		damaged = site.Damaged()
	}
	if h.OAuth == nil {
		return damaged, nil
	}
	resource, err := owner.ParseEndpointURL(h.OAuth.URL.String())
	if err != nil {
		return nil, err
	}
	grants, err := oauth.Damaged(storage, resource)
	return append(damaged, grants...), err
}
