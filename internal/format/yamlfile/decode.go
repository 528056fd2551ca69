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
// reports every fault. A key that is null counts as absent.
func (s *Schema) Decode(path string, root *yaml.Node, into any) (Origin, finding.List) {
	origin := Origin{Path: path, lines: map[string]int{}}
	return origin, s.DecodeAt(origin, "", root, into)
}

// DecodeAt is Decode for the part of a file at field, for parts whose shape
// depends on another key.
func (s *Schema) DecodeAt(origin Origin, field string, n *yaml.Node, into any) finding.List {
	d := decoder{schema: s, origin: origin}
	d.value(n, reflect.ValueOf(into).Elem(), field, "")
	return d.findings
}

type decoder struct {
	schema   *Schema
	origin   Origin
	findings finding.List
}

func (d *decoder) report(rule, field, format string, args ...any) {
	d.findings = append(d.findings, d.origin.Errorf(rule, field, format, args...))
}

func (d *decoder) mismatch(n *yaml.Node, field, want string) {
	subject := field
	if subject == "" {
		subject = "the file"
	}
	d.report(RuleSchema, field, "%s must be %s, but is %s", subject, want, describe(n))
}

func describe(n *yaml.Node) string {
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
	if text, ok := scalar(n).(string); ok {
		return "the text " + Quote(text)
	}
	return n.Value
}

// Quote shows a value in a message, cut to a readable length.
func Quote(text string) string {
	const most = 100
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strconv.Quote(text)
}

func (d *decoder) value(n *yaml.Node, v reflect.Value, field string, tag reflect.StructTag) {
	switch into := v.Addr().Interface().(type) {
	case *Nullable:
		into.Present = true
		if !isNull(n) {
			into.Text = d.text(n, field, tag)
		}
		return
	case *TextOrList:
		if n.Kind == yaml.ScalarNode {
			*into = TextOrList{d.text(n, field, tag)}
			return
		}
	case *Object:
		if object, ok := Plain(n).(map[string]any); ok {
			*into = object
			for key := range Pairs(n) {
				d.origin.lines[Child(field, key.Value)] = key.Line
			}
			return
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(n, v.Elem(), field, tag)
	case reflect.Struct:
		d.structure(n, v, field)
	case reflect.Map:
		d.mapping(n, v, field, tag)
	case reflect.Slice:
		d.list(n, v, field, tag)
	case reflect.String:
		v.SetString(d.text(n, field, tag))
	case reflect.Bool:
		if truth, ok := Plain(n).(bool); ok {
			v.SetBool(truth)
		} else {
			d.mismatch(n, field, "true or false, without quotes")
		}
	case reflect.Int, reflect.Int64:
		d.integer(n, v, field, tag)
	default:
		panic(fmt.Sprintf("yamlfile: %s has the unsupported type %s", field, v.Type()))
	}
}

func (d *decoder) mapping(n *yaml.Node, v reflect.Value, at string, tag reflect.StructTag) {
	if n.Kind != yaml.MappingNode {
		d.mismatch(n, at, "a mapping ({} for none)")
		return
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Content)/2))
	for key, value := range Pairs(n) {
		name := Child(at, key.Value)
		d.origin.lines[name] = key.Line
		if format := tag.Get("format"); format != "" && !d.schema.Fits(format, key.Value) {
			d.report(RuleFormat, name, "the key %s of %s must be %s", Quote(key.Value), at, d.schema.Formats[format].Want)
		}
		element := reflect.New(v.Type().Elem()).Elem()
		if !isNull(value) || element.Kind() != reflect.Struct {
			d.value(value, element, name, tag)
		}
		v.SetMapIndex(reflect.ValueOf(key.Value), element)
	}
}

func (d *decoder) list(n *yaml.Node, v reflect.Value, at string, tag reflect.StructTag) {
	if n.Kind != yaml.SequenceNode {
		d.mismatch(n, at, "a list ([] for none)")
		return
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
	for i, item := range n.Content {
		name := Item(at, i)
		d.origin.lines[name] = item.Line
		d.value(item, v.Index(i), name, tag)
	}
}

func (d *decoder) text(n *yaml.Node, field string, tag reflect.StructTag) string {
	if n.Kind != yaml.ScalarNode || isNull(n) {
		d.mismatch(n, field, "text")
		return ""
	}
	// off is a severity, and nobody who writes it there means false.
	enum, hasEnum := tag.Lookup("enum")
	allowed := strings.Split(enum, "|")
	if _, isText := scalar(n).(string); !isText && (n.Tag != "!!str" || !slices.Contains(allowed, n.Value)) {
		d.report(RuleSchema, field, "%s must be text, and YAML does not read %s as text; quote it: %q", field, n.Value, n.Value)
		return n.Value
	}
	if hasEnum && !slices.Contains(allowed, n.Value) {
		d.report(RuleSchema, field, "%s is %s, and must be one of %s%s", field, Quote(n.Value),
			`"`+strings.Join(allowed, `", "`)+`"`, finding.DidYouMean(n.Value, allowed))
	}
	if format := tag.Get("format"); format != "" && !d.schema.Fits(format, n.Value) {
		d.report(RuleFormat, field, "%s is %s, and must be %s", field, Quote(n.Value), d.schema.Formats[format].Want)
	}
	return n.Value
}

func (d *decoder) integer(n *yaml.Node, v reflect.Value, field string, tag reflect.StructTag) {
	number, ok := Plain(n).(int64)
	if !ok {
		d.mismatch(n, field, "a whole number, without quotes")
		return
	}
	if least, err := strconv.ParseInt(tag.Get("min"), 10, 64); err == nil && number < least {
		d.report(RuleSchema, field, "%s is %d, and must be at least %d", field, number, least)
	}
	v.SetInt(number)
}
