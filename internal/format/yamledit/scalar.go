package yamledit

import (
	"fmt"
	"strconv"

	"sigs.k8s.io/yaml"
)

// Scalar writes a string, a bool or nil as YAML on one line, with quotes only if it needs them.
func Scalar(value any) string {
	text, isText := value.(string)
	encoded, err := yaml.Marshal(text)
	if isText && err == nil && string(encoded) == text+"\n" {
		return text
	}
	return encodeJSON(value)
}

// encodeJSON writes a string, a bool or nil in the form that JSON and YAML share.
func encodeJSON(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(value)
	default:
		return fmt.Sprint(value)
	}
}
