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
)

var errCancelled = errors.New("setup was cancelled, and nothing was written")

// interview asks the owner for the settings, with the stored ones as defaults.
type interview struct {
	*config
	ctx      context.Context
	user     string // the login name
	terminal *term.Terminal
}

// askAtTerminal keeps the terminal raw throughout, so that a secret typed or
// pasted ahead of its question does not show either.
func askAtTerminal(ctx context.Context, c *config, o Options) error {
	in := o.Stdin
	state, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return fmt.Errorf("cannot ask at this terminal: %w; set the variables and run setup with </dev/null", err)
	}
	defer func() { _ = term.Restore(int(in.Fd()), state) }()
	terminal := newTerminal(in, o.Stdout)
	if width, height, err := term.GetSize(int(in.Fd())); err == nil && width > 0 {
		_ = terminal.SetSize(width, height)
	}
	err = interview{c, ctx, o.Getenv("USER"), terminal}.run()
	if errors.Is(err, errCancelled) { // past the terminal, which would print its question again
		fmt.Fprint(o.Stdout, "\r\n")
	}
	return err
}

func newTerminal(in io.Reader, out io.Writer) *term.Terminal {
	return term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "")
}

func (iv interview) run() error {
	iv.say("Enter takes the value in brackets. Ctrl-C leaves without a change.\n")
	err := iv.askAll()
	if errors.Is(err, io.EOF) {
		return errCancelled
	}
	iv.say("")
	return err
}

// askAll guides a new owner to a Caddyfile. A set-up from variables or with a
// Caddyfile elsewhere keeps its questions, one for each setting.
func (iv interview) askAll() error {
	named := strings.TrimSpace(iv.value(settings.EnvCaddyfile))
	inUse := named != "" && iv.absolute(named) == iv.ownCaddyfile()
	last, foreign := iv.lastAnswers()
	switch {
	case named != "" && !inUse:
		return iv.askEachSetting()
	case foreign != nil && (inUse || iv.found):
		iv.say("Your Caddyfile stays as it is. To have a new one written, move it away and run setup again.")
		if inUse && errors.Is(foreign, errEdited) { // it uses no other setting that is worth a question
			return iv.askHibiscus()
		}
		return iv.askEachSetting()
	case foreign != nil:
		if use, err := iv.confirm("There is a Caddyfile of yours here, which setup never overwrites. Run with it?", true); err != nil || !use {
			return cmp.Or(err, fmt.Errorf("nothing was written: move %s away, and run setup again", iv.ownCaddyfile()))
		}
		iv.values[settings.EnvCaddyfile] = iv.ownCaddyfile()
		return iv.askHibiscus()
	case iv.found && !inUse:
		iv.say("This set-up has no limits and no approval. With them, clients need a new token.")
		if guide, err := iv.confirm("Set them up now?", false); err != nil {
			return err
		} else if !guide {
			return iv.askEachSetting()
		}
	}
	iv.values[settings.EnvCaddyfile] = iv.ownCaddyfile()
	return inOrder(iv.askHibiscus, func() error { return iv.askAccess(last) })
}
