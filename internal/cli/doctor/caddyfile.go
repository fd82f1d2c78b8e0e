package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

const maxCaddyfileBytes = 1 << 20

// ReadCaddyfile reads a file of a Caddyfile's size.
func ReadCaddyfile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxCaddyfileBytes {
		return nil, fmt.Errorf("%s names %s, which is not a file of at most 1 MiB: correct the path", settings.EnvCaddyfile, path)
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
		return fail("%s loads, but has no hibiscus_mcp block, so it serves no assistant. Start from Caddyfile.example.", path)
	}
	return ok("%s loads.", path)
}

func (c *Caddyfile) checkSecrets() finding {
	var all findings
	if c.Admin {
		all.add(warn("Caddy's admin endpoint is on, and hands the Hibiscus password to any local user. Add the global option `admin off`."))
	}
	if c.PersistConfig {
		all.add(warn("Caddy saves a copy of the config, with any secret that is written out in it. Add the global option `persist_config off`."))
	}
	if c.Debug {
		all.add(warn("At the level debug, Caddy's own modules log whole requests. Take `debug` out."))
	}
	if c.LogCredentials {
		all.add(warn("Bearers and cookies are logged. Take `log_credentials` out."))
	}
	return all.or(ok("The admin endpoint, the saved config and debug logs are off."))
}

func (c *Caddyfile) checkStorage() finding {
	const cure = "Name a lasting folder of your own in the global option `storage file_system FOLDER`."
	switch {
	case !c.NeedsStorage():
		return ok("None is needed.")
	case c.Storage == "":
		return skip("Not checked: it is no folder.")
	}
	if err := tryWriting(c.Storage); err != nil {
		return fail("%s cannot be written, and passkeys, apps and certificates need it. "+cure, c.Storage)
	}
	if c.StorageErr != nil {
		return fail("%s cannot be read: %v.", c.Storage, c.StorageErr)
	}
	if c.Damaged != nil {
		return c.damage()
	}
	if !filepath.IsAbs(c.Storage) {
		return warn("%s is another folder wherever a command is started. "+cure, c.Storage)
	}
	for _, temporary := range []string{"/tmp/", "/run/", "/dev/shm/"} {
		if strings.HasPrefix(c.Storage+"/", temporary) {
			return warn("%s may be emptied at a reboot, and all passkeys and apps would be lost. "+cure, c.Storage)
		}
	}
	return ok("%s can be written.", c.Storage)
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
