package hibiscus

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// readPurpose takes the purpose that Hibiscus found among the tags. Where it
// found none, it gives all stored lines with spaces between, even inside a word.
func readPurpose(f *fields) string {
	purpose, lines := f.text("zweck"), f.lines("zweck_raw")
	if len(lines) > 1 && purpose == strings.Join(lines, " ") {
		var whole strings.Builder
		for _, line := range lines {
			whole.WriteString(line)
			if !slices.Contains(fullLines, utf8.RuneCountInString(line)) {
				whole.WriteByte(' ')
			}
		}
		purpose = whole.String()
	}
	return strings.TrimSpace(withoutTags(purpose))
}

// fullLines are the lengths at which banks and Hibiscus break a text, wherever that falls.
var fullLines = []int{27, 35, 255}

var sepaTag = regexp.MustCompile(`(?:EREF|KREF|MREF|CRED|DEBT|DBET|COAM|OAMT|SVWZ|ABWA|ABWE|PURP|IBAN|BIC)\+`)

// withoutTags keeps what stands before the first tag, and what is tagged as the purpose.
func withoutTags(text string) string {
	if !strings.Contains(text, "+") {
		return text
	}
	parts := sepaTag.Split(text, -1)
	kept := strings.TrimSpace(parts[0])
	for i, tag := range sepaTag.FindAllString(text, -1) {
		if tag == "SVWZ+" {
			kept += " " + strings.TrimSpace(parts[i+1])
		}
	}
	return kept
}
