package lang

import (
	"cmp"
	"strings"
)

// FromEnvironment gives the language of a terminal's user: "de" or "en". As in
// POSIX, the first of LC_ALL, LC_MESSAGES and LANG that is not empty decides.
func FromEnvironment(getenv func(string) string) string {
	locale := cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG"))
	if end := strings.IndexAny(locale, "_-.@"); end >= 0 {
		locale = locale[:end]
	}
	if strings.EqualFold(locale, "de") {
		return "de"
	}
	return "en"
}
