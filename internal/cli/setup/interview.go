package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

var errCancelled = lang.Errorf("setup was cancelled, and nothing was written", "Die Einrichtung wurde abgebrochen. Es wurde nichts geschrieben.")

// interview asks the owner for the settings, with the stored ones as defaults.
type interview struct {
	*config
	screen
	ctx      context.Context
	user     string // the login name
	terminal *term.Terminal
	isTaken  func(address string) bool
}

// askAtTerminal keeps the terminal raw throughout, so that a secret typed or
// pasted ahead of its question does not show either.
func askAtTerminal(c *config, o Options) error {
	in := o.Stdin
	state, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return lang.Errorf("cannot ask at this terminal: %s; set the variables and run setup with </dev/null",
			"An diesem Terminal sind keine Fragen möglich: %s. Setzen Sie die Variablen, und starten Sie die Einrichtung mit </dev/null.", err)
	}
	defer func() { _ = term.Restore(int(in.Fd()), state) }()
	iv := newInterview(context.Background(), c, o, in)
	if width, height, err := term.GetSize(int(in.Fd())); err == nil && width > 0 {
		_ = iv.terminal.SetSize(width, height)
	}
	err = iv.run()
	fmt.Fprint(o.Stdout, "\r\n") // past the terminal, which after Ctrl-C would print its question again
	return err
}

func newInterview(ctx context.Context, c *config, o Options, in io.Reader) interview {
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, o.Stdout}, "")
	return interview{c, screen{terminal, o.language}, ctx, o.getenv("USER"), terminal, o.isTaken}
}

func (iv interview) run() error {
	iv.say("Enter takes the value in brackets. Ctrl-C leaves without a change.\n",
		"Die Eingabetaste übernimmt den Wert in eckigen Klammern. Strg-C bricht ab, ohne etwas zu ändern.\n")
	err := inOrder(iv.askSettings, iv.askStart)
	if errors.Is(err, io.EOF) {
		return errCancelled
	}
	return err
}

// askSettings leads to a Caddyfile, unless the owner keeps one of their own, or none.
func (iv interview) askSettings() error {
	named := strings.TrimSpace(iv.value(settings.EnvCaddyfile))
	inUse := named != "" && iv.absolute(named) == iv.ownCaddyfile()
	last, mayWrite := iv.lastAnswers()
	switch {
	case named != "" && !inUse:
		return iv.askHibiscusAlone()
	case !mayWrite && (inUse || iv.found):
		iv.say("Your Caddyfile stays as it is. To have a new one written, move it away and run setup again.",
			"Ihr Caddyfile bleibt, wie es ist. Wenn Sie ein neues möchten, verschieben Sie es, und starten Sie die Einrichtung erneut.")
		return iv.askHibiscusAlone()
	case !mayWrite:
		iv.say("There is a Caddyfile of yours here, which setup never overwrites.", "Hier liegt ein Caddyfile von Ihnen. Die Einrichtung überschreibt es nie.")
		if use, err := iv.confirm(lang.New("Run the server with it?", "Den Server damit betreiben?"), true); err != nil || !use {
			return cmp.Or(err, lang.Errorf("nothing was written: move %s away, and run setup again",
				"Es wurde nichts geschrieben. Verschieben Sie %s, und starten Sie die Einrichtung erneut.", iv.ownCaddyfile()))
		}
		iv.values[settings.EnvCaddyfile] = iv.ownCaddyfile()
		return iv.askHibiscus(true)
	case iv.found && !inUse:
		iv.say("This set-up has no limits and no approval. With them, each assistant needs a new token.",
			"Diese Installation hat weder Limits noch Freigaben. Wenn Sie sie einrichten, braucht jeder Assistent ein neues Token.")
		if guide, err := iv.confirm(lang.New("Set them up now?", "Jetzt einrichten?"), false); err != nil {
			return err
		} else if !guide {
			return iv.askHibiscusAlone()
		}
	}
	iv.values[settings.EnvCaddyfile] = iv.ownCaddyfile()
	if err := iv.askHibiscus(true); err != nil {
		return err
	}
	return iv.askAccess(last)
}

// askHibiscusAlone asks for no password where clients send it themselves.
func (iv interview) askHibiscusAlone() error {
	iv.say("Setup asks only about Hibiscus. The other settings are in %s, or in your Caddyfile.\n",
		"Die Einrichtung fragt nur nach Hibiscus. Die übrigen Einstellungen stehen in %s oder in Ihrem Caddyfile.\n", configFile)
	return iv.askHibiscus(iv.value(settings.EnvPassword)+iv.value(settings.EnvGateway) != "")
}
