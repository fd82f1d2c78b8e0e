package tools

import "errors"

// maxRowBytes bounds Hibiscus's own fields in one list. A result is copied many
// times on its way out, so a reply of 64 MiB would take a gigabyte.
const maxRowBytes = 1 << 20

var errRowsTooLarge = errors.New("Hibiscus's rows for this result are larger than the limit of 1 MiB. Ask for one account, or look for overlong texts in Hibiscus.")

// rowBudget counts the rows of one result.
type rowBudget struct{ spent int }

func (b *rowBudget) spend(fields map[string]any) error {
	if b.spent += sizeOf(fields); b.spent > maxRowBytes {
		return errRowsTooLarge
	}
	return nil
}

// sizeOf is about the length of a value in JSON.
func sizeOf(value any) int {
	size := len(`"",`)
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += sizeOf(item)
		}
	case map[string]any:
		for name, member := range value {
			size += len(name) + len(`"":`) + sizeOf(member)
		}
	}
	return size
}
