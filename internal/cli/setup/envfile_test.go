package setup

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

func TestLinesAsPeopleWriteThem(t *testing.T) {
	const secret = "HIBISCUS_STORE_PASSWORD"
	for text, want := range map[string]string{
		"A=b":                             "b",
		"\uFEFFA=b\r\n":                   "b",
		"# one\r; two\r\rA=b\r":           "b",
		"\xFF\xFEA\x00=\x00\xFC\x00":      "ü",
		"\xFE\xFF\x00A\x00=\x00\xFC":      "ü",
		"# gr\xFCn\nA=b":                  "b",
		"  export\tA = b c  ":             "b c",
		"A=b # why":                       "b",
		"A= # why":                        "",
		`A="b # c" # "why"`:               "b # c",
		`A="\" \\ \$ \n"`:                 `" \ $ \n`,
		`A='b \\ "c" $d'`:                 `b \\ "c" $d`,
		`A='it'\''s'`:                     "it's",
		`A=""`:                            "",
		secret + `=#a"b" $c%d#e\f\\ 'ü'\`: `#a"b" $c%d#e\f\\ 'ü'\`,
		"HIBISCUS_MCP_GATEWAY=0123456789abcdef # why": "0123456789abcdef",
		secret + "= # none":                           "",
	} {
		lines, err := parseEnvFile([]byte(text))
		if err != nil || lines[len(lines)-1].key == "" || lines[len(lines)-1].value != want {
			t.Errorf("%q: got %+v, %v; want %q", text, lines, err, want)
		}
	}
}

func TestUnclearLinesAreRefusedAndNotShown(t *testing.T) {
	for text, want := range map[string]string{
		"s3cret":                            "is not KEY=value",
		"A: s3cret":                         "is not KEY=value",
		`A="s3cret`:                         "starts with a quote",
		`A="s3cret"x`:                       "starts with a quote",
		`A="s3cret\"`:                       "starts with a quote",
		"A=s3cret\xFC":                      "not UTF-8",
		"A=s3cret\x1b":                      "control character",
		"A\x00=\x00s3cret":                  "zero byte",
		"A=„s3cret“":                        "typographic quotes",
		"HIBISCUS_MCP_GATEWAY=s3cret #1":    "put the secret in quotes",
		"HIBISCUS_STORE_PASSWORD=s3cret #1": "put the secret in quotes",
	} {
		_, err := parseEnvFile([]byte("\n" + text))
		if err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWrittenValuesComeBackHereAndInAShell(t *testing.T) {
	alphabet := []rune("ab \t\"'`$%#\\üß€~;=(){}*!&")
	random := rand.New(rand.NewPCG(3, 4))
	var script, want strings.Builder
	for range 2000 {
		value := make([]rune, random.IntN(8))
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
		}
		written := formatEnvFile([]line{{key: "HIBISCUS_STORE_PASSWORD", value: string(value)}})
		if lines, err := parseEnvFile(written); err != nil || lines[0].value != string(value) {
			t.Fatalf("%q came back as %+v, %v", string(value), lines, err)
		}
		script.WriteString(string(written) + `printf '%s\n' "$HIBISCUS_STORE_PASSWORD"` + "\n")
		want.WriteString(string(value) + "\n")
	}
	shell := exec.Command("sh")
	shell.Dir, shell.Stdin = t.TempDir(), strings.NewReader(script.String())
	if got, err := shell.Output(); err != nil || string(got) != want.String() {
		t.Errorf("the shell read other values: %v", err)
	}
}

func TestACommentCannotSwallowTheNextLine(t *testing.T) {
	got := string(formatEnvFile([]line{{comment: `# C:\`, key: "A", value: "b"}}))
	if want := "# C:\\ \nA=b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
