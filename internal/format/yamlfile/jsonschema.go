package yamlfile

import (
	"encoding/json"
	"reflect"
	"strings"
)

// jsonSchema is the part of JSON Schema draft 7 that the tags can express.
type jsonSchema struct {
	Dialect              string                 `json:"$schema,omitempty"`
	Title                string                 `json:"title,omitempty"`
	Description          string                 `json:"description,omitempty"`
	Deprecated           string                 `json:"deprecationMessage,omitempty"`
	Type                 []string               `json:"type,omitempty"`
	Enum                 []*string              `json:"enum,omitempty"`
	Pattern              string                 `json:"pattern,omitempty"`
	Minimum              json.Number            `json:"minimum,omitempty"`
	MinLength            int                    `json:"minLength,omitempty"`
	MinItems             int                    `json:"minItems,omitempty"`
	Items                *jsonSchema            `json:"items,omitempty"`
	Required             []string               `json:"required,omitempty"`
	Properties           map[string]*jsonSchema `json:"properties,omitempty"`
	PatternProperties    map[string]*jsonSchema `json:"patternProperties,omitempty"`
	PropertyNames        *jsonSchema            `json:"propertyNames,omitempty"`
	AdditionalProperties any                    `json:"additionalProperties,omitempty"`
}

// JSONSchema describes, for editors, the files that Decode accepts into value's type.
func (s *Schema) JSONSchema(title string, value any) ([]byte, error) {
	root := s.describeType(reflect.TypeOf(value), "")
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", title
	root.PatternProperties = map[string]*jsonSchema{`^(x-|\.)`: {Description: "Holds a YAML anchor."}}
	data, err := json.MarshalIndent(root, "", "  ")
	return append(data, '\n'), err
}

func (s *Schema) describeType(t reflect.Type, tag reflect.StructTag) *jsonSchema {
	switch t {
	case reflect.TypeFor[Nullable]():
		return s.describeText(tag)
	case reflect.TypeFor[TextOrList]():
		return &jsonSchema{Type: []string{"string", "array"}, Items: s.describeText(tag)}
	case reflect.TypeFor[Object]():
		return &jsonSchema{Type: []string{"object"}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.describeType(t.Elem(), tag)
	case reflect.Struct:
		return s.describeStruct(t)
	case reflect.Map:
		values := s.describeType(t.Elem(), tag)
		if t.Elem().Kind() == reflect.Struct {
			values.allowNull()
		}
		object := &jsonSchema{Type: []string{"object"}, AdditionalProperties: values}
		if values.Pattern != "" {
			object.PropertyNames = &jsonSchema{Pattern: values.Pattern}
		}
		return object
	case reflect.Slice:
		return &jsonSchema{Type: []string{"array"}, Items: s.describeType(t.Elem(), tag)}
	case reflect.String:
		return s.describeText(tag)
	case reflect.Bool:
		return &jsonSchema{Type: []string{"boolean"}}
	}
	return &jsonSchema{Type: []string{"integer"}, Minimum: json.Number(tag.Get("min"))}
}

func (s *Schema) describeText(tag reflect.StructTag) *jsonSchema {
	text := &jsonSchema{Type: []string{"string"}, Pattern: s.Formats[tag.Get("format")].Pattern}
	if enum, ok := tag.Lookup("enum"); ok {
		for value := range strings.SplitSeq(enum, "|") {
			text.Enum = append(text.Enum, &value)
		}
	}
	return text
}

func (s *Schema) describeStruct(t reflect.Type) *jsonSchema {
	object := &jsonSchema{Type: []string{"object"}, Properties: map[string]*jsonSchema{}, AdditionalProperties: false}
	for _, f := range s.fields(t) {
		property := s.describeType(t.FieldByIndex(f.index).Type, f.tag)
		property.Description, property.Deprecated = f.tag.Get("doc"), f.tag.Get("deprecated")
		switch filled := f.tag.Get("must") == "fill"; {
		case filled && property.Items != nil:
			property.MinItems = 1
		case filled:
			property.MinLength = 1
		}
		if f.required() {
			object.Required = append(object.Required, f.key)
		} else {
			property.allowNull()
		}
		object.Properties[f.key] = property
	}
	return object
}

func (j *jsonSchema) allowNull() {
	j.Type = append(j.Type, "null")
	if j.Enum != nil {
		j.Enum = append(j.Enum, nil)
	}
}
