package caddymodule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
	"github.com/caddyserver/certmagic"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit/notify"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// inspect loads a Caddyfile for doctor and setup, and tells what it sets up.
func inspect(path string, content []byte) (*doctor.Caddyfile, error) {
	config, err := readConfig(path, content)
	if err != nil {
		return nil, err
	}
	if err := validate(config); err != nil {
		return nil, lang.Errorf("%s does not load: %s", "%s lässt sich nicht laden: %s", path, innermost(err))
	}
	admin := cmp.Or(config.Admin, new(caddy.AdminConfig))
	file := &doctor.Caddyfile{
		Admin:         !admin.Disabled,
		PersistConfig: admin.Config == nil || admin.Config.Persist == nil || *admin.Config.Persist,
	}
	for _, log := range cmp.Or(config.Logging, new(caddy.Logging)).Logs {
		file.Debug = file.Debug || strings.EqualFold(log.Level, "debug")
	}
	var storage struct{ Module, Root string }
	if file.DefaultStorage = config.StorageRaw == nil; file.DefaultStorage {
		file.Storage = caddy.AppDataDir()
	} else if json.Unmarshal(config.StorageRaw, &storage) == nil && storage.Module == "file_system" {
		file.Storage = filepath.Clean(storage.Root)
	}

	servers := serversOf(config)
	for _, s := range servers {
		file.Certificates = file.Certificates || s.tls
		file.LogCredentials = file.LogCredentials || s.Logs != nil && s.Logs.ShouldLogCredentials
	}
	for _, block := range blocksOf(servers) {
		handler, err := block.describe(file.Storage)
		if err != nil {
			return nil, lang.Errorf("%s does not load: %v", "%s lässt sich nicht laden: %v", path, err)
		}
		handler.Enrolled, err = enrolled(handler, file.Storage)
		damaged, unread := damagedFiles(handler, file.Storage)
		file.Damaged, file.StorageErr = append(file.Damaged, damaged...), cmp.Or(file.StorageErr, err, unread)
		file.Handlers = append(file.Handlers, handler)
	}
	return file, nil
}

func readConfig(path string, content []byte) (*caddy.Config, error) {
	config, _, err := adaptCaddyfile(path, content)
	return config, err
}

// adaptCaddyfile refuses what Caddy would take for an empty config, which opens its admin endpoint.
func adaptCaddyfile(path string, content []byte) (config *caddy.Config, warnings []caddyconfig.Warning, err error) {
	adapted, warnings, err := caddyconfig.GetAdapter("caddyfile").Adapt(content, map[string]any{"filename": path})
	switch {
	case errors.Is(err, io.EOF):
		err = lang.Errorf("%s is empty: start from Caddyfile.example",
			"%s ist leer: Gehen Sie von Caddyfile.example aus", path)
	case bytes.Contains(content, []byte("\r")) && !bytes.Contains(content, []byte("\n")): // Caddy sees one line, often a comment
		err = lang.Errorf("%s has lines that end with CR alone: save it with LF or CRLF",
			"%s hat Zeilen, die nur mit CR enden: Speichern Sie die Datei mit LF oder CRLF", path)
	case err != nil && !utf8.Valid(content):
		err = lang.Errorf("%s does not load: save it as UTF-8", "%s lässt sich nicht laden: Speichern Sie die Datei als UTF-8", path)
	case err != nil:
		err = lang.Errorf("%s does not load: %v", "%s lässt sich nicht laden: %v", path, err)
	case string(adapted) == "{}":
		err = lang.Errorf("%s configures nothing: start from Caddyfile.example, and save it with LF or CRLF",
			"%s richtet nichts ein: Gehen Sie von Caddyfile.example aus, und speichern Sie die Datei mit LF oder CRLF", path)
	default:
		err = json.Unmarshal(adapted, &config)
	}
	return config, warnings, err
}

// innermost drops the chain of modules through which Caddy has passed an error of ours.
func innermost(err error) string {
	if _, ours, found := strings.Cut(err.Error(), "provision http.handlers."+directive+": "); found {
		return directive + ": " + ours
	}
	return err.Error()
}

// validate provisions a copy with a storage of its own and no log, since
// provisioning makes certificates and opens log files.
func validate(config *caddy.Config) error {
	var trial *caddy.Config
	if err := json.Unmarshal(caddyconfig.JSON(config, nil), &trial); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "hibiscus-mcp-")
	if err != nil { // in a read-only container, only this can be written
		scratch, err = os.MkdirTemp("/dev/shm", "hibiscus-mcp-")
	}
	if err != nil {
		return errors.New("there is no temporary folder to try it in; name one in TMPDIR")
	}
	defer os.RemoveAll(scratch)
	trial.StorageRaw = caddyconfig.JSON(map[string]string{"module": "file_system", "root": scratch}, nil)
	trial.Logging = &caddy.Logging{Logs: map[string]*caddy.CustomLog{
		caddy.DefaultLoggerName: {BaseLog: caddy.BaseLog{WriterRaw: json.RawMessage(`{"output":"discard"}`)}},
	}}
	caddy.BufferedLog() // so that the change of the log is not logged either
	return caddy.Validate(trial)
}

func (b block) describe(storage string) (doctor.Handler, error) {
	c, err := b.coreConfig()
	if err != nil {
		return doctor.Handler{}, err
	}
	h := doctor.Handler{
		Upstream: c.Upstream, Pin: c.UpstreamPin, Password: c.Password, Gateway: c.Gateway,
		PinFromVariable: strings.Contains(b.UpstreamPin, settings.EnvUpstreamPin),
		DuplicateDays:   *cmp.Or(c.DuplicateDays, new(policy.DefaultDuplicateDays)),
		Clients:         clientsOf(c.Gateway, c.Rights, c.Clients),
		Listeners:       b.listeners(), Owners: c.Owners, Passkeys: c.Passkeys,
	}
	if c.Notify != "" {
		h.Notify.Webhook, _ = notify.NewWebhook(c.Notify, c.Language) // validate has checked it
	}
	if pages, err := owner.ParseURL(c.Approvals); err == nil {
		if h.Notify.Site = pages.String(); storage != "" {
			h.Notify.Push = push.New(pages, c.Owners, &certmagic.FileStorage{Path: storage})
		}
		h.Pages = b.follow(pages, pages.Path+"/"+strings.Repeat("A", 26), false) // the shape of a link
	}
	if public, err := url.Parse(strings.TrimRight(strings.TrimSpace(c.OAuth), "/")); err == nil && c.OAuth != "" {
		discovery := *public
		discovery.Path = "/.well-known/oauth-protected-resource" + public.Path
		h.OAuth, h.Discovery = b.follow(public, public.Path, true), b.follow(&discovery, discovery.Path, false)
	}
	return h, nil
}

// enrolled gives the owners who have a passkey, or all where that cannot be seen.
func enrolled(h doctor.Handler, storage string) (owners []string, err error) {
	if !h.Passkeys || storage == "" {
		return h.Owners, nil
	}
	site, err := passkey.New(h.Pages.URL, h.Owners, &certmagic.FileStorage{Path: storage}, new(passkey.Memory))
	if err != nil {
		return nil, err
	}
	for _, name := range h.Owners {
		if keys, _ := site.List(name); keys != nil { // New has read them all
			owners = append(owners, name)
		}
	}
	return owners, nil
}

// clientsOf gives everyone who may call, with the default scopes filled in.
func clientsOf(gateway string, rights policy.Client, named []policy.Client) (clients []policy.Client) {
	if gateway != "" || named == nil {
		if rights.Name = policy.Gateway; gateway == "" {
			rights.Name = policy.Passthrough
		}
		clients = append(clients, rights)
	}
	clients = append(clients, named...)
	for i := range clients {
		clients[i].Scopes = clients[i].ScopesOrDefault()
	}
	return clients
}

// inspectAsService loads a Caddyfile with the variables and in the folder that the service has.
func inspectAsService(variables map[string]string, path string, content []byte) (*doctor.Caddyfile, error) {
	if err := errors.Join(setVariables(variables), os.Chdir(filepath.Dir(path))); err != nil {
		return nil, err
	}
	return inspect(path, content)
}
