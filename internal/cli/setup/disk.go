package setup

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

const maxFileBytes = 64 << 10

func readSmallFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, lang.Errorf("%s is not a file of at most %d KiB: move it away",
			"%s ist keine Datei von höchstens %d KiB. Verschieben Sie sie.", path, maxFileBytes>>10)
	}
	return os.ReadFile(path)
}

type output struct {
	name    string
	content []byte
}

// writeAll replaces the files, each atomically and with mode 0600. It replaces
// none before all are safely on disk, so a full disk leaves the old set.
func writeAll(dir string, outputs []output) error {
	type move struct{ from, to string }
	var moves []move
	defer func() {
		for _, m := range moves {
			_ = os.Remove(m.from) // gone already, unless something failed
		}
	}()
	for _, out := range outputs {
		path := filepath.Join(dir, out.name)
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target // the owner keeps this file elsewhere
		}
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return lang.Errorf("%s is not a file: move it away", "%s ist keine Datei. Verschieben Sie, was dort liegt.", path)
		}
		if len(out.content) > maxFileBytes {
			return lang.Errorf("%s would be larger than %d KiB: shorten the settings",
				"%s wäre größer als %d KiB. Kürzen Sie die Einstellungen.", path, maxFileBytes>>10)
		}
		temporary, err := os.CreateTemp(filepath.Dir(path), ".hibiscus-mcp.*.tmp")
		if err == nil {
			moves = append(moves, move{temporary.Name(), path})
			_, err = temporary.Write(out.content)
			err = errors.Join(err, temporary.Chmod(0o600), temporary.Sync(), temporary.Close())
		}
		if err != nil {
			return lang.Errorf("cannot write %s: %s", "%s lässt sich nicht schreiben: %s", path, err)
		}
	}
	for _, m := range moves {
		if err := os.Rename(m.from, m.to); err != nil {
			return err
		}
	}
	return nil
}
