package jinja

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/jinja/python"
	"scoper/internal/format/yamlfile"
)

// yamlReader gives templates the values that PyYAML would load, by YAML 1.1.
// Each expansion reads its own, since a template can change a list or a dict.
type yamlReader struct {
	*python.Meter
	// anchored lets an alias share the value of its anchor.
	anchored map[*yaml.Node]python.Value
}

// scalarForms holds the forms of unquoted scalars that begin with a digit or a sign.
type scalarForms struct{ integer, float, timestamp *regexp.Regexp }

// forms is compiled on first use, to keep start-up short.
var forms = sync.OnceValue(func() scalarForms {
	const sixties = `(:[0-5]?\d)+`
	const exponent = `([eE][-+]\d+)?`

	return scalarForms{
		integer: regexp.MustCompile(`^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(` + sixties + `)?)$`),
		float:   regexp.MustCompile(`^([-+]?\d[\d_]*(\.[\d_]*` + exponent + `|` + sixties + `\.[\d_]*)|\.\d[\d_]*` + exponent + `)$`),
		timestamp: regexp.MustCompile(
			`^(\d{4}-\d\d?-\d\d?)(?:[Tt]|[ \t]+)(\d\d?:\d\d:\d\d)(\.\d*)?(?:[ \t]*(Z|[-+]\d\d?(?::\d\d)?))?$`),
	}
})

// value returns a python.Unreadable for a collection with a tag of its own, so that
// only the templates that use it are refused.
func (r yamlReader) value(node *yaml.Node) python.Value {
	if value, isRead := r.anchored[node]; isRead {
		return value
	}

	var value python.Value
	switch node.Kind {
	case yaml.MappingNode:
		value = r.mapping(node)
	case yaml.SequenceNode:
		value = r.sequence(node)
	default:
		value = r.scalar(node)
	}

	if node.Anchor != "" {
		r.anchored[node] = value
	}

	return value
}

func (r yamlReader) mapping(node *yaml.Node) python.Value {
	if node.ShortTag() != "!!map" {
		return unreadableTag(node)
	}

	dict := r.NewDict()
	for key, item := range yamlfile.Pairs(node) {
		dict.Set(r.Meter, r.scalar(key), r.value(item))
	}

	return dict
}

// sequence is unreadable as a whole if one of its items is.
func (r yamlReader) sequence(node *yaml.Node) python.Value {
	if node.ShortTag() != "!!seq" {
		return unreadableTag(node)
	}

	list := r.NewList(python.Mutable)
	for _, item := range node.Content {
		value := r.value(item)
		if _, isUnreadable := value.(python.Unreadable); isUnreadable {
			return value
		}
		list.Append(r.Meter, value)
	}

	return list
}

func unreadableTag(node *yaml.Node) python.Unreadable {
	return python.Unreadable{
		What: fmt.Sprintf("using a list or a mapping that has the tag %.40s, as on line %d", node.Tag, node.Line),
	}
}

func (r yamlReader) scalar(node *yaml.Node) python.Value {
	text := node.Value

	isTagged := node.Style&yaml.TaggedStyle != 0
	switch {
	case isTagged && node.Tag != "!!str":
		return r.tagged(node)
	case node.Style != 0:
		return python.Str(text)
	default:
		return r.unquoted(text)
	}
}

// tagged supports the tags that agree with how the text would be read without them.
func (r yamlReader) tagged(node *yaml.Node) python.Value {
	value := r.unquoted(node.Value)

	var tag string
	switch value.(type) {
	case python.None:
		tag = "!!null"
	case python.Bool:
		tag = "!!bool"
	case python.Int:
		tag = "!!int"
	case python.Float:
		tag = "!!float"
	}

	switch {
	case node.Tag == tag:
		return value
	case node.Tag == "!!float" && tag == "!!int" && !strings.HasPrefix(strings.TrimLeft(node.Value, "+-"), "0"):
		return python.Float(python.ToFloat(value))
	default:
		python.Unsupported("templates whose variables have the tag %.40s, as on line %d", node.Tag, node.Line)

		return nil
	}
}

func (r yamlReader) unquoted(text string) python.Value {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return python.None{}
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return python.Bool(true)
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return python.Bool(false)
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF", ".nan", ".NaN", ".NAN":
		python.Unsupported("templates whose variables hold %s; quote it", text)
	}

	if !strings.ContainsAny(text[:1], "0123456789+-.") {
		return python.Str(text)
	}
	r.Step(len(text))

	switch {
	case forms().integer.MatchString(text):
		return r.number(text, r.integerPart)
	case forms().float.MatchString(text):
		return r.number(text, r.floatPart)
	default:
		return dateOrText(text)
	}
}

// number reads a number, which may have parts in base 60, as in 1:30.
func (r yamlReader) number(text string, readPart func(string) python.Value) python.Value {
	parts := strings.Split(strings.ReplaceAll(strings.TrimLeft(text, "+-"), "_", ""), ":")

	total := readPart(parts[len(parts)-1])
	for i := len(parts) - 2; i >= 0; i-- {
		weight := r.Binary("**", python.NewInt(60), python.NewInt(len(parts)-1-i))
		total = r.Binary("+", total, r.Binary("*", readPart(parts[i]), weight))
	}

	if text[0] == '-' {
		return r.Unary("-", total)
	}

	return total
}

func (r yamlReader) integerPart(digits string) python.Value {
	base := 0
	if len(digits) > 1 && digits[0] == '0' && digits[1] <= '7' {
		base = 8
	} else if len(digits) == 2 {
		base = 10 // such as the 08 of 1:08
	}

	n, ok := r.ParseInt(digits, base)
	if !ok {
		python.Unsupported("templates whose variables hold %s; quote it", digits)
	}

	return n
}

func (r yamlReader) floatPart(digits string) python.Value {
	f, _ := r.ParseFloat(digits) // its form is checked

	return f
}

// dateOrText returns a date or a time with the text that Python prints for it, or else a string.
func dateOrText(text string) python.Value {
	if _, err := time.Parse(time.DateOnly, text); err == nil {
		return python.Date{Text: text}
	}

	parts := forms().timestamp.FindStringSubmatch(text)
	if parts == nil {
		return python.Str(text)
	}

	moment, err := time.Parse("2006-1-2 15:04:05", parts[1]+" "+parts[2])
	if err != nil {
		return python.Str(text)
	}
	printed := moment.Format(time.DateTime)

	if microseconds := (strings.TrimPrefix(parts[3], ".") + "000000")[:6]; microseconds != "000000" {
		printed += "." + microseconds
	}

	return python.Date{Text: printed + printedZone(parts[4])}
}

func printedZone(zone string) string {
	if zone == "" {
		return ""
	}

	// Z has neither number, and -5 has no minutes.
	var hours, minutes int
	_, _ = fmt.Sscanf(zone[1:], "%d:%d", &hours, &minutes)
	minutes += 60 * hours

	sign := "+"
	if zone[0] == '-' && minutes > 0 {
		sign = "-"
	}

	return fmt.Sprintf("%s%02d:%02d", sign, minutes/60, minutes%60)
}
