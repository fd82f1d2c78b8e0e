package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// settingsFiles are the KEY=value files, each with the comment that a new one starts with.
var settingsFiles = []struct{ name, header string }{
	{secretsFile, "# Secrets of Hibiscus MCP. After an edit, run ./setup.sh --no-config."},
	{configFile, "# Settings of Hibiscus MCP. After an edit, run ./setup.sh --no-config."},
	{containerFile, "# Settings of the Quadlet alone. After an edit, run ./setup.sh --no-config."},
}

// config is the three settings files, with the owner's comments and unknown keys.
type config struct {
	dir, home  string
	configHome string            // where systemd looks for units
	lines      map[string][]line // by file
	values     map[string]string // of the known keys; missing if no one set it
	found      bool              // at least one of the files exists
	notices    []lang.Text

	answers      *answers // set if the Caddyfile is to be made from them
	token        string   // the assistant's, if it is new
	newTANSecret bool
	toDo         []string // what the owner must still turn on in Hibiscus
	start        string   // the variant to start, if any

	loaded       *doctor.Caddyfile // what the service's Caddyfile sets up, if it loads
	unedited     bool              // that file is as setup wrote it
	scopesUnused bool              // it does not read the variable, which is at its default
}

func loadConfig(dir, home string) (*config, error) {
	c := &config{dir: dir, home: home, lines: map[string][]line{}, values: map[string]string{}}
	for _, file := range settingsFiles {
		content, err := readSmallFile(filepath.Join(dir, file.name))
		if errors.Is(err, fs.ErrNotExist) {
			c.lines[file.name] = []line{{comment: file.header}}
			continue
		}
		if err != nil {
			return nil, err
		}
		c.found = true
		if c.lines[file.name], err = parseEnvFile(content); err != nil {
			return nil, lang.Errorf("%s, %s", "%s, %s", file.name, err)
		}
	}
	return c, c.collectValues()
}

// collectValues finds each known key, in whichever of the files it stands.
func (c *config) collectValues() error {
	source := map[string]string{}
	for _, file := range settingsFiles {
		inFile := map[string]string{}
		for _, l := range c.lines[file.name] {
			if !isKnown(l.key) {
				if strings.HasPrefix(strings.ToUpper(l.key), "HIBISCUS") {
					c.notice("%s, line %d: %s is kept, but it is not a setting of this server. Check its spelling.",
						"%s, Zeile %d: %s bleibt stehen, ist aber keine Einstellung dieses Servers. Prüfen Sie die Schreibweise.", file.name, l.number, l.key)
				}
				continue
			}
			if earlier, ok := inFile[l.key]; ok && earlier != l.value {
				c.notice("%s, line %d: %s is set again. The last value counts, as it does for systemd.",
					"%s, Zeile %d: %s ist ein zweites Mal gesetzt. Wie bei systemd gilt der letzte Wert.", file.name, l.number, l.key)
			}
			inFile[l.key] = l.value
		}
		for _, k := range keys {
			value, here := inFile[k.name]
			other, elsewhere := c.values[k.name]
			// An empty line is a blank left unfilled, but for the port, where it is a choice.
			bothChosen := k.name == keyPublishPort || (value != "" && other != "")
			if here && elsewhere && value != other && bothChosen {
				return lang.Errorf("%s has one value in %s and another in %s: delete the line that is wrong",
					"%s hat in %s einen anderen Wert als in %s. Löschen Sie die falsche Zeile.", k.name, source[k.name], file.name)
			}
			if here && other == "" {
				c.values[k.name], source[k.name] = value, file.name
			}
		}
	}
	return nil
}

// takeEnvironment takes the variables that are set, over the files' values or only where those lack one.
func (c *config) takeEnvironment(o Options, override bool) {
	for _, k := range keys {
		// Shells in containers often have a CONTAINER_NAME, which is not meant for us.
		if _, stored := c.values[k.name]; (stored && !override) || k.name == keyContainerName {
			continue
		}
		if value, set := o.LookupEnv(k.name); strings.TrimSpace(value) != "" || (set && k.name == keyPublishPort) {
			c.values[k.name] = value
		}
	}
	if value := o.getenv(keyAdditionalLine); !meansEmpty(strings.TrimSpace(value)) {
		c.addQuadletLine(value)
	}
}

// replaceNodeImage keeps a build of this checkout from taking the name of the Node server's image.
func (c *config) replaceNodeImage() {
	if old := strings.TrimSpace(c.values[keyImage]); nodeImage.MatchString(old) {
		c.values[keyImage] = defaultImage
		c.notice("The Node server's image %q is replaced by %s, which is built from this checkout.",
			"Das Image %q des Node-Servers wird durch %s ersetzt, das aus diesem Ordner gebaut wird.", old, defaultImage)
	}
}

// check normalises every value, and reports all the bad ones at once.
func (c *config) check() error {
	var faults []error
	for _, k := range keys {
		value, err := c.normalise(k.name, c.value(k.name))
		if err == nil {
			c.values[k.name] = value
		}
		faults = append(faults, err)
	}
	for _, file := range settingsFiles {
		for i, l := range c.lines[file.name] {
			if additionalLineKey.MatchString(l.key) {
				var err error
				c.lines[file.name][i].value, err = c.normalise(l.key, l.value)
				faults = append(faults, err)
			}
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	_, err := settings.Read(c.value)
	return err
}

func (c *config) value(name string) string {
	value, set := c.values[name]
	if !set && name == keyPublishPort {
		return defaultPublishPort
	}
	return value
}

// quadletLines returns the values of ADDITIONAL_LINE, ADDITIONAL_LINE_02 and so on.
func (c *config) quadletLines() []string {
	var values []string
	for _, file := range settingsFiles {
		for _, l := range c.lines[file.name] {
			if additionalLineKey.MatchString(l.key) && !meansEmpty(l.value) && !slices.Contains(values, l.value) {
				values = append(values, l.value)
			}
		}
	}
	return values
}

func (c *config) addQuadletLine(value string) {
	value = strings.TrimSpace(value)
	if slices.Contains(c.quadletLines(), value) {
		return
	}
	lines := c.lines[containerFile]
	for number, name := 2, keyAdditionalLine; ; number++ {
		i := slices.IndexFunc(lines, func(l line) bool { return l.key == name })
		if i < 0 {
			c.lines[containerFile] = append(lines, line{key: name, value: value})
			return
		}
		if meansEmpty(lines[i].value) {
			lines[i].value = value
			return
		}
		name = fmt.Sprintf("%s_%02d", keyAdditionalLine, number)
	}
}

// stored returns a file's new lines: each known key once, in the file it belongs in, and all else as it was.
func (c *config) stored(file string) []line {
	var lines []line
	missing := slices.DeleteFunc(slices.Clone(keys), func(k key) bool {
		return k.file != file || k.name == settings.EnvScopes && c.scopesUnused || k.name == keyTANSecret && c.value(k.name) == ""
	})
	for _, l := range c.lines[file] {
		switch i := slices.Index(missing, key{l.key, file}); {
		case i >= 0:
			missing = slices.Delete(missing, i, i+1)
			l.value = c.values[l.key]
			lines = append(lines, l)
		case !isKnown(l.key):
			lines = append(lines, l)
		case l.comment != "":
			lines = append(lines, line{comment: l.comment})
		}
	}
	for _, k := range missing {
		lines = append(lines, line{key: k.name, value: c.values[k.name]})
	}
	if file == containerFile && !slices.ContainsFunc(lines, func(l line) bool { return additionalLineKey.MatchString(l.key) }) {
		lines = append(lines, line{key: keyAdditionalLine})
	}
	return lines
}

func (c *config) notice(english, german string, values ...any) {
	if text := lang.New(english, german).With(values...); !slices.Contains(c.notices, text) {
		c.notices = append(c.notices, text)
	}
}
