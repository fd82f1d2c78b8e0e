package setup

import (
	"bytes"
	"embed"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"path":   func(path string) string { return strings.ReplaceAll(path, "%", "%%") },
	"folder": filepath.Dir,
}).ParseFS(templateFiles, "*.tmpl"))

// checkUnitPath refuses a path that some line of a unit cannot hold: systemd
// allows no quote or backslash in a program's path, and expands variables and
// wildcards elsewhere; a colon separates the parts of a mount.
func checkUnitPath(path string) error {
	if checkText(path) != nil || strings.ContainsAny(path, "\"'\\$*?[]:\t") || strings.HasSuffix(path, " ") {
		return lang.Errorf(`is at %q, which a systemd unit cannot name: move it to a path without quotes, control characters and \ $ * ? [ ] :`,
			`liegt unter %q, was eine systemd-Unit nicht nennen kann: Wählen Sie einen Pfad ohne Anführungszeichen, Steuerzeichen und \ $ * ? [ ] :`, path)
	}
	return nil
}

// units is what the two templates need.
type units struct {
	Dir, Executable, Caddyfile    string
	ContainerName, Image, Publish string
	Variables, AdditionalLines    []string
	// Storage is the checkout's folder for it, if the Caddyfile names that.
	Storage string
	// State gives any other Caddyfile of the owner's a place for Caddy's default storage.
	State bool
}

func (c *config) units(executable string) units {
	u := units{
		Dir:             c.dir,
		Executable:      executable,
		Caddyfile:       c.value(settings.EnvCaddyfile),
		ContainerName:   c.value(keyContainerName),
		Image:           c.value(keyImage),
		AdditionalLines: c.quadletLines(),
	}
	if c.loaded != nil && c.loaded.Storage == c.storage() {
		u.Storage = c.storage()
	}
	u.State = u.Caddyfile != "" && !c.unedited
	if port := c.value(keyPublishPort); port != "" {
		u.Publish = net.JoinHostPort(c.value(keyPublishHost), port) + ":" + c.value(settings.EnvPort)
	}
	// Unknown keys go in too, for {env.X} in the owner's Caddyfile.
	for _, l := range slices.Concat(c.stored(configFile), c.stored(secretsFile)) {
		differsInside := l.key == settings.EnvHost || l.key == settings.EnvCaddyfile
		if l.key != "" && !differsInside && !additionalLineKey.MatchString(l.key) && !slices.Contains(u.Variables, l.key) {
			u.Variables = append(u.Variables, l.key)
		}
	}
	return u
}

func (u units) render(name string) (output, error) {
	var content bytes.Buffer
	err := templates.ExecuteTemplate(&content, name+".tmpl", u)
	return output{name, content.Bytes()}, err
}
