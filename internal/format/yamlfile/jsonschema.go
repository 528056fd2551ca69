package yamlfile

import (
	"encoding/json"
	"reflect"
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
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	root.Title = title
	root.PatternProperties = map[string]*jsonSchema{
		`^(x-|\.)`: {Description: "Holds a YAML anchor."},
	}

	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// describeType returns the schema of a Go type, under the constraints of a struct tag.
func (s *Schema) describeType(goType reflect.Type, tag reflect.StructTag) *jsonSchema {
	switch goType {
	case reflect.TypeFor[Nullable]():
		return s.describeText(tag)
	case reflect.TypeFor[TextOrList]():
		return &jsonSchema{Type: []string{"string", "array"}, Items: s.describeText(tag)}
	case reflect.TypeFor[Object]():
		return &jsonSchema{Type: []string{"object"}}
	}

	switch goType.Kind() {
	case reflect.Pointer:
		return s.describeType(goType.Elem(), tag)
	case reflect.Struct:
		return s.describeStruct(goType)
	case reflect.Map:
		return s.describeMap(goType, tag)
	case reflect.Slice:
		return &jsonSchema{Type: []string{"array"}, Items: s.describeType(goType.Elem(), tag)}
	case reflect.String:
		return s.describeText(tag)
	case reflect.Bool:
		return &jsonSchema{Type: []string{"boolean"}}
	default:
		// Integers are the only other kind that Decode supports.
		return &jsonSchema{Type: []string{"integer"}, Minimum: json.Number(tag.Get("min"))}
	}
}

func (s *Schema) describeText(tag reflect.StructTag) *jsonSchema {
	text := &jsonSchema{
		Type:    []string{"string"},
		Pattern: s.Formats[tag.Get("format")].Pattern,
	}
	for _, value := range enumValues(tag) {
		text.Enum = append(text.Enum, &value)
	}
	return text
}

// describeMap follows Decode: a struct in a map may be null, and the format of the values
// applies to the keys too.
func (s *Schema) describeMap(mapType reflect.Type, tag reflect.StructTag) *jsonSchema {
	values := s.describeType(mapType.Elem(), tag)
	if mapType.Elem().Kind() == reflect.Struct {
		values.allowNull()
	}

	object := &jsonSchema{Type: []string{"object"}, AdditionalProperties: values}
	if values.Pattern != "" {
		object.PropertyNames = &jsonSchema{Pattern: values.Pattern}
	}
	return object
}

func (s *Schema) describeStruct(structType reflect.Type) *jsonSchema {
	object := &jsonSchema{
		Type:                 []string{"object"},
		Properties:           map[string]*jsonSchema{},
		AdditionalProperties: false,
	}

	for _, p := range s.properties(structType) {
		value := s.describeType(structType.FieldByIndex(p.index).Type, p.tag)
		value.Description = p.tag.Get("doc")
		value.Deprecated = p.tag.Get("deprecated")

		if p.mustNotBeEmpty() {
			value.forbidEmpty()
		}
		if p.required() {
			object.Required = append(object.Required, p.key)
		} else {
			value.allowNull()
		}
		object.Properties[p.key] = value
	}
	return object
}

// forbidEmpty requires at least one item of a list, or one character of text.
func (j *jsonSchema) forbidEmpty() {
	if j.Items != nil {
		j.MinItems = 1
	} else {
		j.MinLength = 1
	}
}

func (j *jsonSchema) allowNull() {
	j.Type = append(j.Type, "null")
	if j.Enum != nil {
		j.Enum = append(j.Enum, nil)
	}
}
