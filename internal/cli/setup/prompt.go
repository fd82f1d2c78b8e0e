package setup

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// ask repeats a question, each time with the cause, until parse takes the answer. Enter means fallback.
func (iv interview) ask(label lang.Text, fallback string, parse func(string) (string, error)) (string, error) {
	iv.terminal.SetPrompt(fmt.Sprintf("%s [%s]: ", label.In(iv.language), fallback))
	for {
		answer, err := iv.terminal.ReadLine()
		if err != nil {
			return "", err
		}
		if answer, err = parse(cmp.Or(strings.TrimSpace(answer), fallback)); err == nil {
			return answer, nil
		}
		iv.show(lang.Of(err))
	}
}

// confirm takes yes and no in either language.
func (iv interview) confirm(question lang.Text, fallback bool) (bool, error) {
	words := map[bool]lang.Text{true: lang.New("yes", "ja"), false: lang.New("no", "nein")}
	label := lang.Join(question, lang.New("(yes or no)", "(ja oder nein)"))
	answer, err := iv.ask(label, words[fallback].In(iv.language), func(text string) (string, error) {
		switch strings.ToLower(text) {
		case "y", "yes", "j", "ja":
			return "yes", nil
		case "n", "no", "nein":
			return "no", nil
		}
		return "", lang.Errorf("Answer yes or no.", "Antworten Sie mit ja oder nein.")
	})
	return answer == "yes", err
}

// option is one answer to a question: the word that is stored, what the owner reads, and what follows from it.
type option struct {
	word          string
	text, follows lang.Text
}

// choose takes an option's number or its word.
func (iv interview) choose(question lang.Text, fallback string, options ...option) (string, error) {
	iv.say("\n%s", "\n%s", question)
	for i, o := range options {
		const layout = "  %d  %s\n     %s"
		iv.say(layout, layout, i+1, o.text, o.follows)
	}
	find := func(word string) int {
		return slices.IndexFunc(options, func(o option) bool { return o.word == word })
	}
	return iv.ask(lang.New("Your choice", "Ihre Wahl"), strconv.Itoa(max(find(fallback), 0)+1), func(text string) (string, error) {
		i := find(strings.ToLower(text))
		if number, err := strconv.Atoi(strings.TrimRight(text, ".)")); err == nil {
			i = number - 1
		}
		if i < 0 || i >= len(options) {
			return "", lang.Errorf("Type one number from 1 to %d.", "Geben Sie eine Zahl von 1 bis %d ein.", len(options))
		}
		return options[i].word, nil
	})
}

// inOrder asks until a question fails.
func inOrder(questions ...func() error) error {
	for _, ask := range questions {
		if err := ask(); err != nil {
			return err
		}
	}
	return nil
}
