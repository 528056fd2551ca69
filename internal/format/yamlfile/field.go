package yamlfile

import (
	"strconv"
	"strings"
)

// fieldSeparators are the characters that start a new part of a field.
const fieldSeparators = ".["

// Child names a key of the mapping at field.
func Child(field, key string) string {
	if field == "" {
		return key
	}
	return field + "." + key
}

// Item names an element of the list at field.
func Item(field string, index int) string {
	return field + "[" + strconv.Itoa(index) + "]"
}

// Top returns the top-level key that a field is under.
func Top(field string) string {
	if i := strings.IndexAny(field, fieldSeparators); i >= 0 {
		return field[:i]
	}
	return field
}

// Under reports whether field is parent, or lies below it. Every field is under "".
func Under(field, parent string) bool {
	if parent == "" || field == parent {
		return true
	}

	rest, hasPrefix := strings.CutPrefix(field, parent)
	if !hasPrefix {
		return false
	}
	return rest[0] == '.' || rest[0] == '['
}

// parentOf returns the field that holds field, which is "" for a top-level key.
func parentOf(field string) string {
	if i := strings.LastIndexAny(field, fieldSeparators); i >= 0 {
		return field[:i]
	}
	return ""
}
