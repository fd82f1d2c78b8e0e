package setup

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// line is a KEY=value line or, without a key, a comment or an empty line.
type line struct {
	key, value string
	comment    string
	number     int // in the file as it was read
}

var (
	assignment      = regexp.MustCompile(`^(?:export\s+)?([A-Za-z_][A-Za-z0-9_]*)\s*=(.*)$`)
	commentStart    = regexp.MustCompile(`\s#`)
	quotedValue     = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'\\'')*)')(?:\s+(#.*))?$`)
	curlyQuoted     = regexp.MustCompile(`^[“„”‘‚].*[”“’‘]$`)
	tokenAndComment = regexp.MustCompile(`^[A-Za-z0-9._~+/=-]{16,}\s+#`)
	needsNoQuote    = regexp.MustCompile(`^[A-Za-z0-9_./:@,+=%-]*$`)

	// systemd and the shell agree on these four escapes between double quotes.
	escaper   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`")
	unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// parseEnvFile reads KEY=value lines as editors, shells and the Node server's
// setup write them. Its errors start with the line's number and show no value.
func parseEnvFile(content []byte) ([]line, error) {
	content, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, lang.Errorf("line 1: %s: save the file as UTF-8", "Zeile 1: %s: Speichern Sie die Datei als UTF-8", err)
	}
	var lines []line
	for text := range strings.Lines(lineEnds.Replace(string(content))) {
		// Files joined with cat have a byte order mark in the middle too.
		parsed, err := parseLine(strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")))
		parsed.number = len(lines) + 1
		if err != nil {
			return nil, lang.Errorf("line %d: %s", "Zeile %d: %s", parsed.number, err)
		}
		lines = append(lines, parsed)
	}
	return lines, nil
}

func parseLine(text string) (line, error) {
	if strings.ContainsRune(text, 0) {
		return line{}, lang.Errorf("holds a zero byte: save the file as UTF-8", "enthält ein Nullbyte: Speichern Sie die Datei als UTF-8")
	}
	if text == "" || text[0] == '#' {
		return line{comment: text}, nil
	}
	if text[0] == ';' {
		return line{comment: "#" + text[1:]}, nil
	}
	match := assignment.FindStringSubmatch(text)
	if match == nil {
		return line{}, lang.Errorf("is not KEY=value: write it so, or put a # before it",
			"hat nicht die Form NAME=Wert: Schreiben Sie sie so, oder setzen Sie ein # davor")
	}
	parsed, err := parseValue(match[1], match[2])
	if err == nil {
		err = checkText(parsed.value)
	}
	if err != nil {
		return line{}, lang.Errorf("%s %s", "%s %s", match[1], err)
	}
	return parsed, nil
}

func parseValue(key, text string) (line, error) {
	trimmed := strings.TrimSpace(text)
	if strings.HasPrefix(trimmed, `"`) || strings.HasPrefix(trimmed, `'`) {
		match := quotedValue.FindStringSubmatch(trimmed)
		if match == nil {
			return line{}, lang.Errorf(`starts with a quote but does not end with it: put the whole value in double quotes, with a \ before each " and \ in it`,
				`beginnt mit einem Anführungszeichen, endet aber nicht damit: Setzen Sie den ganzen Wert in doppelte, mit einem \ vor jedem " und \ darin`)
		}
		value := unescaper.Replace(match[1]) + strings.ReplaceAll(match[2], `'\''`, `'`)
		return line{key: key, value: value, comment: match[3]}, nil
	}
	if curlyQuoted.MatchString(trimmed) {
		return line{}, lang.Errorf(`stands in typographic quotes, which may or may not belong to it: put the value in straight ones (")`,
			`steht in typografischen Anführungszeichen, die dazugehören könnten: Setzen Sie den Wert in gerade (")`)
	}
	at := commentStart.FindStringIndex(text)
	if at == nil {
		return line{key: key, value: trimmed}, nil
	}
	value := strings.TrimSpace(text[:at[0]])
	plainToken := key == settings.EnvGateway && tokenAndComment.MatchString(trimmed)
	if value != "" && isSecret(key) && !plainToken {
		// A shell sees a comment here; systemd and Podman see the rest of the secret.
		return line{}, lang.Errorf("has a # after a space, which may or may not start a comment: put the secret in quotes",
			"enthält ein # nach einem Leerzeichen, das einen Kommentar beginnen könnte: Setzen Sie den Wert in Anführungszeichen")
	}
	return line{key: key, value: value, comment: text[at[0]+1:]}, nil
}

// checkText refuses what cannot stand on one line of a file that systemd reads.
func checkText(value string) error {
	if !utf8.ValidString(value) {
		return lang.Errorf("is not UTF-8: save or enter it as UTF-8", "ist kein UTF-8: Speichern oder tippen Sie es als UTF-8")
	}
	if strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return lang.Errorf("holds a line break or control character: write it on one line",
			"enthält einen Zeilenumbruch oder ein Steuerzeichen: Schreiben Sie es in eine Zeile")
	}
	return nil
}

// formatEnvFile writes lines so that systemd and a shell read the same values.
func formatEnvFile(lines []line) []byte {
	var out bytes.Buffer
	for _, l := range lines {
		switch {
		case strings.HasSuffix(l.comment, `\`):
			// Before version 254, systemd would take the next line into the comment.
			out.WriteString(l.comment + " \n")
		case l.comment != "" || l.key == "":
			out.WriteString(l.comment + "\n")
		}
		switch {
		case l.key == "":
		case needsNoQuote.MatchString(l.value):
			fmt.Fprintf(&out, "%s=%s\n", l.key, l.value)
		default:
			fmt.Fprintf(&out, "%s=\"%s\"\n", l.key, escaper.Replace(l.value))
		}
	}
	return out.Bytes()
}
