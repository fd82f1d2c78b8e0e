package setup

import (
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// The files that setup writes.
const (
	secretsFile   = "hibiscus-mcp.env"
	configFile    = "hibiscus-mcp_config.conf"
	containerFile = "hibiscus-mcp_container.conf"
	quadletFile   = "hibiscus-mcp.container"
	serviceFile   = "hibiscus-mcp.service"
	caddyfileName = "Caddyfile"
	storageFolder = "storage"
)

// The keys that only the Quadlet needs.
const (
	keyImage          = "HIBISCUS_MCP_IMAGE"
	keyContainerName  = "CONTAINER_NAME"
	keyPublishHost    = "HIBISCUS_MCP_PUBLISH_HOST"
	keyPublishPort    = settings.EnvPublishPort
	keyAdditionalLine = "ADDITIONAL_LINE"
)

// keyTANSecret is read by the Caddyfile alone.
const keyTANSecret = "HIBISCUS_MCP_TAN_SECRET"

const (
	defaultImage       = "localhost/hibiscus-mcp:latest"
	defaultPublishPort = "8000"
)

// key is a setting with one value and the file it belongs in.
type key struct{ name, file string }

var keys = []key{
	{settings.EnvGateway, secretsFile},
	{settings.EnvPassword, secretsFile},
	{keyTANSecret, secretsFile},
	{settings.EnvUpstreamURL, configFile},
	{settings.EnvUpstreamPin, configFile},
	{settings.EnvHost, configFile},
	{settings.EnvPort, configFile},
	{settings.EnvScopes, configFile},
	{settings.EnvDuplicateDays, configFile},
	{settings.EnvCaddyfile, configFile},
	{keyContainerName, containerFile},
	{keyImage, containerFile},
	{keyPublishHost, containerFile},
	{keyPublishPort, containerFile},
}

var (
	additionalLineKey = regexp.MustCompile(`^ADDITIONAL_LINE(_[0-9]+)?$`)
	quadletLine       = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*\s*=(.*[^\\])?$`)
	containerName     = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,62}$`)
	imageName         = regexp.MustCompile(`^[a-z0-9][a-z0-9._:/-]{0,254}(:\w[\w.-]{0,127})?$`)
	nodeImage         = regexp.MustCompile(`^ghcr\.io/[^/]+/[^/]*hibiscus`)
)

func isSecret(name string) bool { return slices.Contains(keys, key{name, secretsFile}) }

func isKnown(name string) bool {
	return slices.ContainsFunc(keys, func(k key) bool { return k.name == name })
}

// normalise checks one value and returns it as it is stored.
func (c *config) normalise(name, value string) (string, error) {
	value = strings.TrimSpace(value)
	err := checkText(value)
	switch {
	case err != nil || name == keyTANSecret:
	case name == settings.EnvGateway && strings.HasPrefix(value, "example:"):
		err = lang.Errorf("is the Node server's placeholder, which anyone can read: set a token of your own, or empty it",
			"ist der Platzhalter des Node-Servers, den jeder lesen kann: Setzen Sie ein eigenes Token, oder leeren Sie den Wert")
	case name == settings.EnvCaddyfile && value != "":
		value, err = c.caddyfilePath(value)
	case name == keyContainerName:
		value, err = matching(containerName, value, "hibiscus-mcp", lang.Errorf("is not a container name: use up to 63 letters, digits, _ . and -",
			"ist kein Containername: Verwenden Sie bis zu 63 Buchstaben, Ziffern, _ . und -"))
	case name == keyImage:
		value, err = matching(imageName, value, defaultImage, lang.Errorf("is not a name that a build can be given: write one such as %s",
			"ist kein Name für ein Image: Schreiben Sie etwa %s", defaultImage))
	case name == keyPublishHost:
		value, err = publishHost(value)
	case (name == keyPublishPort || additionalLineKey.MatchString(name)) && meansEmpty(value):
		value = ""
	case name == keyPublishPort:
		value, err = settings.Port(value)
	case additionalLineKey.MatchString(name):
		value, err = matching(quadletLine, value, "", lang.Errorf(`is not one line of a Quadlet's [Container] section: write one such as Network=edge, with no \ at its end`,
			`ist keine Zeile für den Abschnitt [Container] eines Quadlets: Schreiben Sie etwa Network=edge, ohne \ am Ende`))
	default:
		return settings.Normalise(name, value)
	}
	if err != nil {
		return "", lang.Errorf("%s %s", "%s %s", name, err)
	}
	return value, nil
}

// meansEmpty knows the words that the Node server's setup accepts for "none".
func meansEmpty(value string) bool {
	return slices.Contains([]string{"", "blank", "null"}, strings.ToLower(value))
}

func matching(pattern *regexp.Regexp, value, fallback string, fault error) (string, error) {
	if value == "" {
		return fallback, nil
	}
	if !pattern.MatchString(value) {
		return "", fault
	}
	return value, nil
}

func publishHost(value string) (string, error) {
	if value == "" || strings.EqualFold(value, "localhost") {
		return "127.0.0.1", nil
	}
	host, err := settings.Host(value)
	if ip, notIP := netip.ParseAddr(host); err == nil && notIP == nil && ip.Zone() == "" {
		return host, nil
	}
	return "", lang.Errorf("is not an IP address: write 127.0.0.1 for this machine alone, or 0.0.0.0 for every network",
		"ist keine IP-Adresse: Schreiben Sie 127.0.0.1 für diesen Rechner allein oder 0.0.0.0 für alle Netzwerke")
}

// absolute reads a path from the checkout, or after ~/ from the home folder.
func (c *config) absolute(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(c.home, rest)
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(c.dir, path)
	}
	return filepath.Clean(path)
}

func (c *config) caddyfilePath(path string) (string, error) {
	path = c.absolute(path)
	if err := checkUnitPath(path); err != nil {
		return "", err
	}
	// With answers, setup is about to write it.
	if info, err := os.Stat(path); c.answers == nil && (err != nil || !info.Mode().IsRegular()) {
		return "", lang.Errorf("names %s, which is not a file: write the Caddyfile first, or empty the setting",
			"nennt %s, aber das ist keine Datei: Schreiben Sie erst das Caddyfile, oder leeren Sie den Wert", path)
	}
	return path, nil
}
