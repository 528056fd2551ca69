package yamlfile

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// MissingField words the absence of a required field. kind is its type, such as "text",
// and example is a value in YAML, or "".
func MissingField(field, kind, example string) string {
	message := fmt.Sprintf("required field %s is missing; add it as %s", field, kind)
	if example == "" {
		return message
	}

	key := field[strings.LastIndex(field, ".")+1:]
	return fmt.Sprintf("%s, such as `%s: %s`", message, key, example)
}

// describeMissing is MissingField for a property, whose type and tags tell the rest.
func (p property) describeMissing(field string) string {
	kind := describeType(p.goType)
	example := p.tag.Get("example")

	if allowed := enumValues(p.tag); allowed != nil {
		kind += " (" + strings.Join(allowed, " or ") + ")"
		example = cmp.Or(example, allowed[0])
	}
	if p.goType.Kind() == reflect.Bool {
		example = cmp.Or(example, "true")
	}
	return MissingField(field, kind, example)
}

// describeType names a type as the author of a file would.
func describeType(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.Pointer:
		return describeType(goType.Elem())
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "a boolean (true or false)"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Slice:
		if goType.Elem().Kind() == reflect.String {
			return "a list of text"
		}
		return "a list of mappings"
	default:
		return "a mapping"
	}
}
