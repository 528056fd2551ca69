package jinja

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

const (
	// maxJSONIndent is the limit on the spaces per level that tojson writes.
	maxJSONIndent = 100
	// maxExactInteger is the size from which a float64 cannot hold every integer.
	maxExactInteger = 1 << 53
	// verbPattern matches a verb of the % operator, with a limited width and precision.
	verbPattern = `%[-+ 0]*\d{0,3}(\.\d{1,2})?.`
)

// filters returns gonja's filters with this package's additions and replacements.
func (x *expander) filters() *exec.FilterSet {
	overrides := map[string]exec.FilterFunction{
		// rewrite puts these into templates.
		guardFilter:   x.guard,
		printFilter:   asFilter(toString),
		percentFilter: asFilter(percentFormat),
		powerFilter:   asFilter(power),
		emptyFilter:   asFilter(emptyDict),

		// gonja's versions of these would give other text than Jinja's.
		"string":   asFilter(toString),
		"tojson":   asFilter(toJSON),
		"reverse":  asFilter(reverse),
		"items":    asFilter(dictItems),
		"default":  defaultFilter,
		"d":        defaultFilter,
		"dictsort": dictsortFilter,
		"round":    roundFilter,

		"random": x.randomFilter,
	}

	// These make a value as large as an argument says.
	for _, name := range []string{"batch", "center", "indent", "join", "replace", "slice"} {
		overrides[name] = x.limitedFilter(builtinFilter(name))
	}

	all := exec.NewFilterSet(map[string]exec.FilterFunction{})
	all.Update(builtins.Filters)
	all.Update(exec.NewFilterSet(overrides))
	return all
}

// builtinFilter returns gonja's own filter of a name.
func builtinFilter(name string) exec.FilterFunction {
	filter, _ := builtins.Filters.Get(name)
	return filter
}

// asFilter makes a filter of a function that returns either a value or an error.
// An input that is an error passes through, without a call.
func asFilter(convert func(in *exec.Value, args *exec.VarArgs) any) exec.FilterFunction {
	return func(_ *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
		if in.IsError() {
			return in
		}
		return exec.AsValue(convert(in, args))
	}
}

// limitedFilter returns a filter that aborts if a width among its arguments, or
// its result, exceeds MaxOutput.
func (x *expander) limitedFilter(filter exec.FilterFunction) exec.FilterFunction {
	return func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
		x.checkWidths(args)
		out := filter(e, in, args)
		x.checkSize(sizeOf(out))
		return out
	}
}

// guard returns its input, but aborts if that is a string or a list that would
// exceed MaxOutput once it is repeated as often as the argument says. Without an
// argument the count is unknown, so any such input that is not empty aborts.
func (x *expander) guard(_ *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
	size := sizeOf(in)
	if size == 0 {
		return in
	}
	if len(args.Args) == 0 {
		x.abort("text is repeated only by a plain number or name, within the limit of %d MiB; set the count first",
			MaxOutput>>20)
	}

	// Capping the count keeps the product from overflowing.
	count := min(max(args.Args[0].Integer(), 0), MaxOutput+1)
	x.checkSize(size * count)
	return in
}

func (x *expander) randomFilter(*exec.Evaluator, *exec.Value, *exec.VarArgs) *exec.Value {
	x.abortRandom("random")
	return nil
}

// defaultFilter keeps None, which to Jinja is a defined value, unless the
// argument boolean asks to replace every false value.
func defaultFilter(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
	if in.IsNil() && !argument(args, 1, "boolean", false).IsTrue() {
		return in
	}
	return builtinFilter("default")(e, in, args)
}

// dictsortFilter converts a dict to a Go map for gonja's filter, which cannot sort a Dict.
func dictsortFilter(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
	if in.IsDict() {
		in = exec.AsValue(in.ToGoSimpleType(false))
	}
	return builtinFilter("dictsort")(e, in, args)
}

// roundFilter rounds a half to the even neighbor, as Python does. It leaves
// integers and the methods ceil and floor to gonja.
func roundFilter(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
	method := argument(args, 1, "method", "common")
	if !in.IsFloat() || method.String() != "common" {
		return builtinFilter("round")(e, in, args)
	}

	scale := math.Pow10(argument(args, 0, "precision", 0).Integer())
	return exec.AsValue(math.RoundToEven(in.Float()*scale) / scale)
}

func toString(in *exec.Value, _ *exec.VarArgs) any {
	return pythonStr(in)
}

// emptyDict returns an empty dict that is false in a condition.
func emptyDict(*exec.Value, *exec.VarArgs) any {
	return map[string]any{}
}

// dictItems returns the [key, value] pairs of a dict, in its order.
func dictItems(in *exec.Value, _ *exec.VarArgs) any {
	pairs := []any{}
	forEach(in, func(key, value *exec.Value) {
		pairs = append(pairs, []any{key.Interface(), value.Interface()})
	})
	return pairs
}

// reverse returns the characters of a string, or the items of a list, in reverse order.
func reverse(in *exec.Value, _ *exec.VarArgs) any {
	if in.IsString() {
		characters := []rune(in.String())
		slices.Reverse(characters)
		return string(characters)
	}

	items := []any{}
	forEach(in, func(item, _ *exec.Value) {
		items = append(items, item.Interface())
	})
	slices.Reverse(items)
	return items
}

// toJSON writes JSON with Python's spaces and escapes, which matter where the
// JSON ends up inside a string.
func toJSON(in *exec.Value, args *exec.VarArgs) any {
	indent := argument(args, 0, "indent", nil)
	spaces := min(max(indent.Integer(), 0), maxJSONIndent)
	data, err := json.MarshalIndent(in.ToGoSimpleType(false), "", strings.Repeat(" ", spaces))
	if err != nil {
		return err
	}

	text := string(data)
	if indent.IsNil() {
		// Python writes one line, with a space after each comma and colon.
		text = strings.NewReplacer(",\n", ", ", "\n", "").Replace(text)
	}
	return escapeLikeJinja(text)
}

// escapeLikeJinja replaces apostrophes, DEL and all that is not ASCII with the
// \u escapes of JSON.
func escapeLikeJinja(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < unicode.MaxASCII && r != '\'' {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// percentFormat is Python's 'text' % values, for the verbs %s, %d, %x and %f.
func percentFormat(in *exec.Value, args *exec.VarArgs) any {
	remaining := args.Args
	var err error
	text := regexp.MustCompile(verbPattern).ReplaceAllStringFunc(in.String(), func(verb string) string {
		if verb == "%%" {
			return "%"
		}

		if len(remaining) > 0 {
			if formatted, ok := formatVerb(verb, remaining[0]); ok {
				remaining = remaining[1:]
				return formatted
			}
		}
		err = fmt.Errorf("%s has no value, or is not one of %%s %%d %%x %%f", verb)
		return ""
	})
	if err != nil {
		return err
	}
	return text
}

// formatVerb formats a value with a verb such as %02d, and reports whether the verb is supported.
func formatVerb(verb string, value *exec.Value) (string, bool) {
	switch verb[len(verb)-1] {
	case 's':
		return fmt.Sprintf(verb, pythonStr(value)), true
	case 'd', 'x':
		return fmt.Sprintf(verb, value.Integer()), true
	case 'f':
		return fmt.Sprintf(verb, value.Float()), true
	default:
		return "", false
	}
}

// power is Python's **, which gives an integer for integers unless the exponent is negative.
func power(base *exec.Value, args *exec.VarArgs) any {
	exponent := argument(args, 0, "", 1)
	result := math.Pow(base.Float(), exponent.Float())

	isInteger := base.IsInteger() && exponent.IsInteger() && exponent.Integer() >= 0
	if isInteger && math.Abs(result) < maxExactInteger {
		return int(result)
	}
	return result
}
