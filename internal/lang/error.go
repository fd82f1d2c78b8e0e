package lang

import "strings"

// Error is an error that its reader gets in their language.
type Error struct{ Text }

func (e Error) Error() string { return e.English }

// Errorf fills both texts as [Text.With] does. It wraps nothing.
func Errorf(english, german string, values ...any) error {
	return Error{New(english, german).With(values...)}
}

// Of gives what an error says, and a line for each of several that are joined.
// One that knows a single language says the same in both.
func Of(err error) Text {
	switch err := err.(type) { //nolint:errorlint // what wraps an Error has words of its own
	case interface{ In(string) string }:
		return New(err.In("en"), err.In("de"))
	case interface{ Unwrap() []error }:
		var english, german []string
		for _, each := range err.Unwrap() {
			english, german = append(english, Of(each).English), append(german, Of(each).German)
		}
		if all := New(strings.Join(english, "\n"), strings.Join(german, "\n")); all.English == err.(error).Error() {
			return all
		}
	}
	return New(err.Error(), err.Error())
}
