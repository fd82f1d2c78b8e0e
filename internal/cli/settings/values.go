package settings

import (
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

// The errors in this file continue a sentence that starts with the variable's
// name. They leave the value out: a secret may have landed in the wrong line.

var (
	hostName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_-]{0,62}(\.[A-Za-z0-9_][A-Za-z0-9_-]{0,62})*\.?$`)
	onlyIPv4 = regexp.MustCompile(`^[0-9.]+$`)
	zoneName = regexp.MustCompile(`^[A-Za-z0-9_.-]*$`)
)

// Host checks a host name or IP address, and takes the brackets off IPv6.
// Its error reads on from the name of the variable.
func Host(value string) (string, error) {
	bare := value
	if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
		bare = value[1 : len(value)-1]
	}
	if ip, err := netip.ParseAddr(bare); err == nil && zoneName.MatchString(ip.Zone()) {
		return ip.String(), nil
	}
	if len(value) <= 253 && hostName.MatchString(value) && !onlyIPv4.MatchString(value) {
		return value, nil
	}
	return "", lang.Errorf("is not a host name or IP address: write one such as 127.0.0.1, 0.0.0.0 or ::1, without a scheme or port",
		"ist weder Rechnername noch IP-Adresse: Schreiben Sie etwa 127.0.0.1, 0.0.0.0 oder ::1, ohne Schema und Port")
}

// Port checks a TCP port. Its error reads on from the name of the variable.
func Port(value string) (string, error) {
	port, err := strconv.ParseUint(value, 10, 16)
	if err != nil || port == 0 {
		return "", lang.Errorf("is not a port: write a number from 1 to 65535, such as 8000",
			"ist kein Port: Schreiben Sie eine Zahl von 1 bis 65535, etwa 8000")
	}
	return strconv.FormatUint(port, 10), nil
}

// inGerman adds the German to another package's error.
func inGerman(err error, german string) error {
	if err == nil {
		return nil
	}
	return lang.Error{Text: lang.New(err.Error(), german)}
}

func pin(value string) (string, error) {
	value, err := upstream.ParsePin(value)
	return value, inGerman(err, "ist kein SHA-256-Fingerabdruck aus 64 Hex-Ziffern: Leeren Sie den Wert, dann nennt `hibiscus-mcp doctor` den richtigen")
}

// URL checks that of Hibiscus, and refuses what could leave its place in a
// Caddyfile. Its error reads on from the name of the variable.
func URL(value string) (string, error) {
	u, err := upstream.ParseURL(value)
	if err != nil {
		return "", inGerman(err, "ist keine Adresse wie https://hibiscus:8080: Schreiben Sie sie mit https:// und gültigem Port, ohne Benutzer, Passwort, ? und #")
	}
	if strings.ContainsFunc(value, unicode.IsSpace) || strings.ContainsAny(value, "\"'`{}<>\\") {
		return "", lang.Errorf("holds a space, quote, brace, angle bracket or backslash: write the bare URL, such as https://hibiscus:8080",
			"enthält Leerzeichen, Anführungszeichen, Klammern oder einen Backslash: Schreiben Sie nur die Adresse, etwa https://hibiscus:8080")
	}
	if _, err := Host(u.Hostname()); err != nil {
		return "", lang.Errorf("has no usable host: write a name or IP address, IPv6 in brackets, such as https://hibiscus:8080",
			"nennt keinen brauchbaren Rechner: Schreiben Sie einen Namen oder eine IP-Adresse, IPv6 in eckigen Klammern, etwa https://hibiscus:8080")
	}
	return u.String(), nil
}

func scopes(value string) (string, error) {
	chosen, err := policy.ParseScopes(value)
	if err != nil {
		return "", lang.Errorf("is not a list of scopes: choose from balance, transactions, transfer, sync, with spaces or commas between",
			"ist keine Liste von Berechtigungen: Wählen Sie aus balance, transactions, transfer und sync, getrennt durch Leerzeichen oder Kommas")
	}
	return strings.Trim(fmt.Sprint(chosen), "[]"), nil
}

func duplicateDays(value string) (string, error) {
	days, err := policy.ParseDuplicateDays(value)
	if days < 0 {
		return "off", nil
	}
	return strconv.Itoa(days), inGerman(err, fmt.Sprintf("ist keine Zahl von Tagen: Schreiben Sie 0 bis %d, oder off, um Wiederholungen erneut zu bezahlen", policy.MaxDuplicateDays))
}

func gateway(value string) (string, error) {
	if len(value) > policy.MaxBearer {
		return "", lang.Errorf("is longer than %d bytes: use a shorter token",
			"ist länger als %d Bytes: Verwenden Sie ein kürzeres Token", policy.MaxBearer)
	}
	return oneLine(value)
}

func oneLine(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return "", lang.Errorf("holds a line break or control character: write it on one line",
			"enthält einen Zeilenumbruch oder ein Steuerzeichen: Schreiben Sie es in eine Zeile")
	}
	return value, nil
}
