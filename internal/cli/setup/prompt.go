package setup

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ask repeats a question, each time with the cause, until parse takes the answer. Enter means fallback.
func (iv interview) ask(label, fallback string, parse func(string) (string, error)) (string, error) {
	for {
		answer, err := iv.read(fmt.Sprintf("%s [%s]: ", label, fallback))
		if err != nil {
			return "", err
		}
		if answer == "" {
			answer = fallback
		}
		if answer, err = parse(answer); err == nil {
			return answer, nil
		}
		iv.say("%s.", strings.TrimSuffix(err.Error(), "."))
	}
}

func (iv interview) confirm(question string, fallback bool) (bool, error) {
	answer, err := iv.ask(question+" (yes or no)", map[bool]string{true: "yes", false: "no"}[fallback], func(text string) (string, error) {
		switch strings.ToLower(text) {
		case "y", "yes", "j", "ja":
			return "yes", nil
		case "n", "no", "nein":
			return "no", nil
		}
		return "", errors.New("Answer yes or no")
	})
	return answer == "yes", err
}

// option is one answer to a question: the word that is stored, and what the owner reads.
type option struct{ word, text string }

// choose takes an option's number or its word.
func (iv interview) choose(question, fallback string, options ...option) (string, error) {
	iv.say("\n%s", question)
	for i, o := range options {
		iv.say("  %d  %s", i+1, o.text)
	}
	find := func(word string) int {
		return slices.IndexFunc(options, func(o option) bool { return o.word == word })
	}
	return iv.ask("Your choice", strconv.Itoa(max(find(fallback), 0)+1), func(text string) (string, error) {
		i := find(strings.ToLower(text))
		if number, err := strconv.Atoi(strings.TrimRight(text, ".)")); err == nil {
			i = number - 1
		}
		if i < 0 || i >= len(options) {
			return "", fmt.Errorf("Type one number from 1 to %d", len(options))
		}
		return options[i].word, nil
	})
}

func (iv interview) read(prompt string) (string, error) {
	iv.terminal.SetPrompt(prompt)
	answer, err := iv.terminal.ReadLine()
	return strings.TrimSpace(answer), err
}

func (iv interview) say(format string, args ...any) {
	fmt.Fprintf(iv.terminal, format+"\n", args...)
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
