package yamlfile

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"sync"
)

// Schema decodes files into structs. The tags of a struct's fields describe the
// file, for Decode and for JSONSchema alike:
//
//	json:"key"         the key
//	must:"set"         the key is required
//	must:"fill"        the key is required, and its value is not empty
//	format:"name"      text, or each text of a list or map, fits that Format
//	enum:"a|b"         text is one of these
//	min:"0"            an integer is at least this
//	deprecated:"hint"  using the key gives a warning
//	example:"[a, b]"   a value in YAML, for the finding about a missing key
//	doc:"…"            what editors show
//
// A Schema is safe for concurrent use.
type Schema struct {
	// Formats holds the formats that format tags name.
	Formats map[string]Format

	patternCache  sync.Map // format name to *regexp.Regexp
	propertyCache sync.Map // reflect.Type to []property
}

// Format is a constraint on text.
type Format struct {
	// Pattern is a regular expression that Go and JSON Schema read alike.
	Pattern string
	// Want finishes the sentence "the value must be …".
	Want string
}

// Fits reports whether text has the named format. Patterns are compiled on
// first use, to keep start-up short.
func (s *Schema) Fits(format, text string) bool {
	pattern, ok := s.patternCache.Load(format)
	if !ok {
		compiled := regexp.MustCompile(s.Formats[format].Pattern)
		pattern, _ = s.patternCache.LoadOrStore(format, compiled)
	}
	return pattern.(*regexp.Regexp).MatchString(text)
}

// property is a key that a mapping may have, with the struct field that takes its value.
type property struct {
	key string
	// index locates the struct field, for FieldByIndex.
	index  []int
	goType reflect.Type
	tag    reflect.StructTag
}

func (p property) required() bool { return p.tag.Get("must") != "" }

func (p property) mustNotBeEmpty() bool { return p.tag.Get("must") == "fill" }

// properties lists the properties of a struct type, with those of embedded structs.
// Callers share the result, and must not change it.
func (s *Schema) properties(structType reflect.Type) []property {
	if cached, ok := s.propertyCache.Load(structType); ok {
		return cached.([]property)
	}

	var properties []property
	for _, structField := range reflect.VisibleFields(structType) {
		key, _, _ := strings.Cut(structField.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		properties = append(properties, property{
			key:    key,
			index:  structField.Index,
			goType: structField.Type,
			tag:    structField.Tag,
		})
	}

	s.propertyCache.Store(structType, properties)
	return properties
}

// Keys lists the keys that the struct T takes.
func Keys[T any]() []string {
	var schema Schema
	return keysOf(schema.properties(reflect.TypeFor[T]()))
}

func keysOf(properties []property) []string {
	keys := make([]string, len(properties))
	for i, p := range properties {
		keys[i] = p.key
	}
	return keys
}

// enumValues returns the values that an enum tag allows, or nil if there is no such tag.
func enumValues(tag reflect.StructTag) []string {
	enum, ok := tag.Lookup("enum")
	if !ok {
		return nil
	}
	return strings.Split(enum, "|")
}

// Nullable is text whose key means something even when it is null.
type Nullable struct {
	// Present is true if the file has the key, whatever its value.
	Present bool
	Text    string
}

// MarshalJSON gives the text, or null if it is empty.
func (n Nullable) MarshalJSON() ([]byte, error) {
	if n.Text == "" {
		return []byte("null"), nil
	}
	return json.Marshal(n.Text)
}

// TextOrList is one text or a list of them.
type TextOrList struct {
	// List is nil if the file has one text.
	List []string
	Text string
}

// MarshalJSON gives the text or the list, as the file has it.
func (t TextOrList) MarshalJSON() ([]byte, error) {
	if t.List == nil {
		return json.Marshal(t.Text)
	}
	return json.Marshal(t.List)
}

// Object is a mapping that may have any keys and values.
type Object map[string]any
