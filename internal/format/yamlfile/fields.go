package yamlfile

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"sync"
)

// Format is a constraint on text.
type Format struct {
	// Pattern is a regular expression that Go and JSON Schema read alike.
	Pattern string
	// Want finishes the sentence "the value must be …".
	Want string
}

// Schema decodes files into structs. The tags of a struct's fields describe the
// file, for Decode and for JSONSchema alike:
//
//	json:"key"         the key
//	must:"set"         the key is required
//	must:"fill"        required, and not empty
//	format:"name"      text, or each text of a list or map, fits that Format
//	enum:"a|b"         text is one of these
//	min:"0"            an integer is at least this
//	deprecated:"hint"  the key warns
//	doc:"…"            what editors show
//
// A Schema is safe for concurrent use.
type Schema struct {
	Formats map[string]Format

	patterns sync.Map // format name to *regexp.Regexp
	structs  sync.Map // reflect.Type to []field
}

type field struct {
	key   string
	index []int
	tag   reflect.StructTag
}

func (f field) required() bool { return f.tag.Get("must") != "" }

// fields lists the keys of a struct, with those of embedded structs.
func (s *Schema) fields(t reflect.Type) []field {
	if known, ok := s.structs.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			fields = append(fields, field{key, f.Index, f.Tag})
		}
	}
	s.structs.Store(t, fields)
	return fields
}

// Keys lists the keys that the struct T takes.
func Keys[T any]() []string { return keys(new(Schema).fields(reflect.TypeFor[T]())) }

func keys(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.key
	}
	return names
}

// Fits reports whether text has the named format. Patterns are compiled on
// first use, to keep start-up short.
func (s *Schema) Fits(format, text string) bool {
	pattern, ok := s.patterns.Load(format)
	if !ok {
		pattern, _ = s.patterns.LoadOrStore(format, regexp.MustCompile(s.Formats[format].Pattern))
	}
	return pattern.(*regexp.Regexp).MatchString(text)
}

// Nullable is text whose key means something even when it is null.
type Nullable struct {
	Present bool
	Text    string
}

// MarshalJSON gives the text, or null.
func (n Nullable) MarshalJSON() ([]byte, error) {
	if n.Text == "" {
		return []byte("null"), nil
	}
	return json.Marshal(n.Text)
}

// TextOrList is one text or a list of them.
type TextOrList []string

// Object is a mapping whose keys are free.
type Object map[string]any
