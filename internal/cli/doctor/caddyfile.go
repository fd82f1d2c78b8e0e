package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

const maxCaddyfileBytes = 1 << 20

// ReadCaddyfile reads a file of a Caddyfile's size.
func ReadCaddyfile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxCaddyfileBytes {
		return nil, lang.Errorf(
			"%s names %s, which is not a file of at most 1 MiB: correct the path",
			"%s nennt %s, aber das ist keine Datei von höchstens 1 MiB: Korrigieren Sie den Pfad", settings.EnvCaddyfile, path)
	}
	return os.ReadFile(path)
}

// File loads the Caddyfile at path.
func (load Loader) File(path string) (*Caddyfile, error) {
	content, err := ReadCaddyfile(path)
	if err != nil {
		return nil, err
	}
	return load(path, content)
}

func (c *Caddyfile) describe(path string) finding {
	if len(c.Handlers) == 0 {
		return fail(lang.New(
			"%s loads, but has no hibiscus_mcp block, so it serves no assistant. Start from Caddyfile.example.",
			"%s lässt sich laden, hat aber keinen Block hibiscus_mcp und bedient daher keinen Assistenten. Gehen Sie von Caddyfile.example aus.").With(path))
	}
	return ok(lang.New("%s loads.", "%s lässt sich laden.").With(path))
}

func (c *Caddyfile) checkSecrets() finding {
	var all findings
	if c.Admin {
		all.add(warn(lang.New(
			"Caddy's admin endpoint is on, and hands the Hibiscus password to any local user. Add the global option `admin off`.",
			"Der Admin-Zugang von Caddy ist an und gibt jedem Benutzer dieses Rechners das Hibiscus-Passwort. Ergänzen Sie die globale Option `admin off`.")))
	}
	if c.PersistConfig {
		all.add(warn(lang.New(
			"Caddy saves a copy of the config, with any secret that is written out in it. Add the global option `persist_config off`.",
			"Caddy speichert eine Kopie der Konfiguration, mit jedem Geheimnis, das darin ausgeschrieben ist. Ergänzen Sie die globale Option `persist_config off`.")))
	}
	if c.Debug {
		all.add(warn(lang.New(
			"At the level debug, Caddy's own modules log whole requests. Take `debug` out.",
			"Mit debug schreiben die Module von Caddy ganze Anfragen ins Log. Entfernen Sie `debug`.")))
	}
	if c.LogCredentials {
		all.add(warn(lang.New(
			"Bearers and cookies are logged. Take `log_credentials` out.",
			"Tokens und Cookies landen im Log. Entfernen Sie `log_credentials`.")))
	}
	return all.or(ok(lang.New(
		"The admin endpoint, the saved config and debug logs are off.",
		"Admin-Zugang, gespeicherte Konfiguration und Debug-Log sind aus.")))
}

func (c *Caddyfile) checkStorage() finding {
	cure := lang.New(
		"Name a lasting folder of your own in the global option `storage file_system FOLDER`.",
		"Nennen Sie in der globalen Option `storage file_system ORDNER` einen eigenen, dauerhaften Ordner.")
	switch {
	case !c.NeedsStorage() && !slices.ContainsFunc(c.Handlers, Handler.hasDevices):
		return ok(lang.New("None is needed.", "Es wird keiner gebraucht."))
	case c.Storage == "":
		return skip(lang.New("it is no folder", "er ist kein Ordner"))
	}
	if err := tryWriting(c.Storage); err != nil {
		return fail(lang.New(
			"%s cannot be written, and passkeys, apps and certificates need it. %s",
			"In %s lässt sich nicht schreiben; Passkeys, Apps und Zertifikate brauchen das. %s").With(c.Storage, cure))
	}
	if c.StorageErr != nil {
		return fail(lang.New("%s cannot be read: %v.", "%s lässt sich nicht lesen: %v.").With(c.Storage, c.StorageErr))
	}
	if c.Damaged != nil {
		return c.damage()
	}
	if !filepath.IsAbs(c.Storage) {
		return warn(lang.New(
			"%s is another folder wherever a command is started. %s",
			"%s ist je nach dem Ort, an dem ein Befehl startet, ein anderer Ordner. %s").With(c.Storage, cure))
	}
	for _, temporary := range []string{"/tmp/", "/run/", "/dev/shm/"} {
		if strings.HasPrefix(c.Storage+"/", temporary) {
			return warn(lang.New(
				"%s may be emptied at a reboot, and all passkeys and apps would be lost. %s",
				"%s wird bei einem Neustart womöglich geleert; alle Passkeys und Apps wären dann verloren. %s").With(c.Storage, cure))
		}
	}
	return ok(lang.New("%s can be written.", "In %s lässt sich schreiben.").With(c.Storage))
}

// tryWriting makes and removes a file in the folder, or in its nearest parent that exists.
func tryWriting(folder string) error {
	file, err := os.CreateTemp(folder, ".hibiscus-mcp.*.tmp")
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(folder) != folder {
		return tryWriting(filepath.Dir(folder))
	}
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
