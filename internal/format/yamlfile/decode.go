package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
)

// Decode fills the struct that into points at, as far as the file allows, and
// reports every problem. A key that is null counts as absent.
func (s *Schema) Decode(path string, root *yaml.Node, into any) (Origin, finding.List) {
	origin := Origin{Path: path, lines: new(fieldTable), spellings: new(fieldTable)}
	findings := s.DecodeAt(origin, "", root, into)
	origin.lines.trim()
	origin.spellings.trim()
	return origin, findings
}

// DecodeAt is Decode for the part of a file at field. It serves parts whose shape
// depends on another key. The lines of the part are added to origin.
func (s *Schema) DecodeAt(origin Origin, field string, n *yaml.Node, into any) finding.List {
	d := decoder{schema: s, origin: origin}
	d.decode(n, reflect.ValueOf(into).Elem(), field, "")
	return d.findings
}

// decoder collects the lines and the findings of one call of DecodeAt.
//
// Its methods take the node to read, the Go value to fill, the field that names the
// node in messages, and the tag of the nearest struct field, which holds the constraints.
type decoder struct {
	schema   *Schema
	origin   Origin
	findings finding.List
}

// decode fills target from n, in the way that target's type calls for.
func (d *decoder) decode(n *yaml.Node, target reflect.Value, field string, tag reflect.StructTag) {
	// This package's own types come first. An Object that is no mapping is left to
	// the code for any map, below.
	switch into := target.Addr().Interface().(type) {
	case *Nullable:
		into.Present = true
		if isNull(n) {
			d.noteSpelling(n, field)
		} else {
			into.Text = d.decodeText(n, field, tag)
		}
		return
	case *TextOrList:
		if n.Kind == yaml.ScalarNode {
			into.Text = d.decodeText(n, field, tag)
		} else {
			d.decodeSlice(n, reflect.ValueOf(&into.List).Elem(), field, tag)
		}
		return
	case *Object:
		if n.Kind == yaml.MappingNode {
			*into = d.decodeObject(n, field)
			return
		}
	}

	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(n, target.Elem(), field, tag)
	case reflect.Struct:
		d.decodeStruct(n, target, field)
	case reflect.Map:
		d.decodeMap(n, target, field, tag)
	case reflect.Slice:
		d.decodeSlice(n, target, field, tag)
	case reflect.String:
		target.SetString(d.decodeText(n, field, tag))
	case reflect.Bool:
		d.decodeBool(n, target, field)
	case reflect.Int, reflect.Int64:
		d.decodeInt(n, target, field, tag)
	default:
		panic(fmt.Sprintf("yamlfile: %s has the unsupported type %s", field, target.Type()))
	}
}

// decodeObject returns the content of a mapping, and records the lines of its own keys.
func (d *decoder) decodeObject(mapping *yaml.Node, field string) Object {
	for key := range Pairs(mapping) {
		d.origin.setLine(Child(field, key.Value), key.Line)
	}
	d.noteSpellingsBelow(mapping, field)
	return Plain(mapping).(map[string]any)
}

// decodeMap fills a map. A format tag applies to its keys as well as its values.
func (d *decoder) decodeMap(n *yaml.Node, target reflect.Value, field string, tag reflect.StructTag) {
	if n.Kind != yaml.MappingNode {
		d.reportWrongType(n, field, "a mapping ({} for none)")
		return
	}

	format := tag.Get("format")
	target.Set(reflect.MakeMapWithSize(target.Type(), len(n.Content)/2))
	for key, value := range Pairs(n) {
		child := Child(field, key.Value)
		d.origin.setLine(child, key.Line)
		if format != "" && !d.schema.Fits(format, key.Value) {
			d.report(RuleFormat, child, "the key %s of %s must be %s",
				Quote(key.Value), field, d.schema.Formats[format].Want)
		}

		element := reflect.New(target.Type().Elem()).Elem()
		isEmptyStruct := isNull(value) && element.Kind() == reflect.Struct
		if !isEmptyStruct {
			d.decode(value, element, child, tag)
		}
		target.SetMapIndex(reflect.ValueOf(key.Value), element)
	}
}

func (d *decoder) decodeSlice(n *yaml.Node, target reflect.Value, field string, tag reflect.StructTag) {
	if n.Kind != yaml.SequenceNode {
		d.reportWrongType(n, field, "a list ([] for none)")
		return
	}

	target.Set(reflect.MakeSlice(target.Type(), len(n.Content), len(n.Content)))
	for i, item := range n.Content {
		itemField := Item(field, i)
		d.origin.setLine(itemField, item.Line)
		d.decode(item, target.Index(i), itemField, tag)
	}
}

// decodeText returns the text of a scalar, even if it reports that the text breaks a
// constraint. It returns "" for null and for a node that is no scalar.
func (d *decoder) decodeText(n *yaml.Node, field string, tag reflect.StructTag) string {
	if n.Kind != yaml.ScalarNode || isNull(n) {
		d.reportWrongType(n, field, "text")
		return ""
	}

	if n.Value == "" {
		d.noteSpelling(n, field)
	}

	allowed := enumValues(tag)
	isAllowed := slices.Contains(allowed, n.Value)

	// YAML 1.1 reads a bare off as false. Where an enum lists such a word, as that of
	// the severities does, the author means the word.
	isEnumWord := isAllowed && n.Tag == "!!str"
	_, isText := scalarValue(n).(string)
	if !isText && !isEnumWord {
		d.report(RuleSchema, field, "%s must be text, and YAML does not read %s as text; quote it: %q",
			field, n.Value, n.Value)
		return n.Value
	}

	if allowed != nil && !isAllowed {
		choices := `"` + strings.Join(allowed, `", "`) + `"`
		d.report(RuleSchema, field, "%s is %s, and must be one of %s%s",
			field, Quote(n.Value), choices, finding.DidYouMean(n.Value, allowed))
	}

	format := tag.Get("format")
	if format != "" && !d.schema.Fits(format, n.Value) {
		d.report(RuleFormat, field, "%s is %s, and must be %s",
			field, Quote(n.Value), d.schema.Formats[format].Want)
	}
	return n.Value
}

func (d *decoder) decodeBool(n *yaml.Node, target reflect.Value, field string) {
	value, ok := Plain(n).(bool)
	if !ok {
		d.reportWrongType(n, field, "true or false, without quotes")
		return
	}
	target.SetBool(value)
	d.noteSpelling(n, field)
}

func (d *decoder) decodeInt(n *yaml.Node, target reflect.Value, field string, tag reflect.StructTag) {
	number, ok := Plain(n).(int64)
	if !ok {
		d.reportWrongType(n, field, "a whole number, without quotes")
		return
	}
	target.SetInt(number)
	d.noteSpelling(n, field)

	minimum, err := strconv.ParseInt(tag.Get("min"), 10, 64)
	hasMinimum := err == nil
	if hasMinimum && number < minimum {
		d.report(RuleSchema, field, "%s is %d, and must be at least %d", field, number, minimum)
	}
}

// report adds an error about a field.
func (d *decoder) report(rule, field, format string, args ...any) {
	d.findings = append(d.findings, d.origin.Errorf(rule, field, format, args...))
}

// reportWrongType adds an error that says what the field must be, and what n is instead.
func (d *decoder) reportWrongType(n *yaml.Node, field, want string) {
	d.noteSpelling(n, field)

	subject := field
	if subject == "" {
		subject = "the file"
	}
	d.report(RuleSchema, field, "%s must be %s, but is %s", subject, want, describeNode(n))
}

// describeNode finishes the sentence "the value is …".
func describeNode(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n) && n.Value != "":
		return "empty, as YAML reads " + n.Value + " without quotes"
	case isNull(n):
		return "empty"
	}

	if text, ok := scalarValue(n).(string); ok {
		return "the text " + Quote(text)
	}
	return n.Value
}

// Quote shows a value in a message, cut to a readable length.
func Quote(text string) string {
	const maxRunes = 100

	runes := []rune(text)
	if len(runes) > maxRunes {
		text = string(runes[:maxRunes]) + "…"
	}
	return strconv.Quote(text)
}
