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

// This file corrects gonja where it would give another text than Jinja.

// The filters that rewrite puts into templates.
const (
	printFilter   = "_print"   // around what {{ }} prints
	percentFilter = "_percent" // for 'text' % values
	powerFilter   = "_power"   // for **
	emptyFilter   = "_empty"   // after {}
)

func pythonFilters() map[string]exec.FilterFunction {
	on := func(convert func(in *exec.Value, args *exec.VarArgs) any) exec.FilterFunction {
		return func(_ *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			if in.IsError() {
				return in
			}
			return exec.AsValue(convert(in, args))
		}
	}
	builtin := func(name string) exec.FilterFunction { filter, _ := builtins.Filters.Get(name); return filter }
	orDefault := func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
		if in.IsNil() && !argument(args, 1, "boolean", false).IsTrue() {
			return in // None is defined
		}
		return builtin("default")(e, in, args)
	}
	text := on(func(in *exec.Value, _ *exec.VarArgs) any { return str(in) })
	return map[string]exec.FilterFunction{
		printFilter: text, "string": text, "default": orDefault, "d": orDefault,
		"tojson": on(toJSON), "reverse": on(reverse), percentFilter: on(percent), powerFilter: on(power),
		emptyFilter: on(func(*exec.Value, *exec.VarArgs) any { return map[string]any{} }),
		"items": on(func(in *exec.Value, _ *exec.VarArgs) any {
			pairs := []any{}
			in.Iterate(func(_, _ int, key, value *exec.Value) bool {
				pairs = append(pairs, []any{key.Interface(), value.Interface()})
				return true
			}, func() {})
			return pairs
		}),
		"dictsort": func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			if in.IsDict() {
				in = exec.AsValue(in.ToGoSimpleType(false))
			}
			return builtin("dictsort")(e, in, args)
		},
		"round": func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			if !in.IsFloat() || argument(args, 1, "method", "common").String() != "common" {
				return builtin("round")(e, in, args)
			}
			scale := math.Pow10(argument(args, 0, "precision", 0).Integer())
			return exec.AsValue(math.RoundToEven(in.Float()*scale) / scale)
		},
	}
}

// argument returns one that is given by position or by name, else its default.
func argument(args *exec.VarArgs, at int, name string, otherwise any) *exec.Value {
	if at < len(args.Args) {
		return args.Args[at]
	} else if value, given := args.KwArgs[name]; given {
		return value
	}
	return exec.AsValue(otherwise)
}

func elements(list *exec.Value) []*exec.Value {
	var all []*exec.Value
	list.Iterate(func(_, _ int, item, _ *exec.Value) bool { all = append(all, item); return true }, func() {})
	return all
}

// str is Python's str.
func str(v *exec.Value) string {
	var parts []string
	switch {
	case v.IsNil():
		return "None"
	case v.IsDict():
		v.Iterate(func(_, _ int, key, value *exec.Value) bool {
			parts = append(parts, repr(key)+": "+repr(value))
			return true
		}, func() {})
		return "{" + strings.Join(parts, ", ") + "}"
	case v.IsList():
		for _, item := range elements(v) {
			parts = append(parts, repr(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return v.String()
}

func repr(v *exec.Value) string {
	if !v.IsString() {
		return str(v)
	}
	quote := "'"
	if strings.Contains(v.String(), "'") && !strings.Contains(v.String(), `"`) {
		quote = `"`
	}
	return quote + strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`, quote, `\`+quote).Replace(v.String()) + quote
}

// toJSON has Python's spaces and escapes, which count where the JSON is itself text.
func toJSON(in *exec.Value, args *exec.VarArgs) any {
	indent := argument(args, 0, "indent", nil)
	data, err := json.MarshalIndent(in.ToGoSimpleType(false), "", strings.Repeat(" ", min(max(indent.Integer(), 0), 100)))
	if err != nil {
		return err
	}
	text := string(data)
	if indent.IsNil() {
		text = strings.NewReplacer(",\n", ", ", "\n", "").Replace(text)
	}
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

func reverse(in *exec.Value, _ *exec.VarArgs) any {
	if in.IsString() {
		letters := []rune(in.String())
		slices.Reverse(letters)
		return string(letters)
	}
	reversed := []any{}
	for _, item := range slices.Backward(elements(in)) {
		reversed = append(reversed, item.Interface())
	}
	return reversed
}

func percent(in *exec.Value, args *exec.VarArgs) any {
	values := args.Args
	var fault error
	text := regexp.MustCompile(`%[-+ 0]*\d{0,3}(\.\d{1,2})?.`).ReplaceAllStringFunc(in.String(), func(verb string) string {
		if verb == "%%" {
			return "%"
		}
		if len(values) == 0 || !strings.ContainsAny(verb[len(verb)-1:], "sdxf") {
			fault = fmt.Errorf("%s has no value, or is not one of %%s %%d %%x %%f", verb)
			return ""
		}
		value := values[0]
		values = values[1:]
		return fmt.Sprintf(verb, map[byte]any{'s': str(value), 'd': value.Integer(), 'x': value.Integer(), 'f': value.Float()}[verb[len(verb)-1]])
	})
	if fault != nil {
		return fault
	}
	return text
}

func power(in *exec.Value, args *exec.VarArgs) any {
	exponent := argument(args, 0, "", 1)
	result := math.Pow(in.Float(), exponent.Float())
	if in.IsInteger() && exponent.IsInteger() && exponent.Integer() >= 0 && math.Abs(result) < 1<<53 {
		return int(result)
	}
	return result
}

// pythonTextMethods gives the arguments their defaults.
func pythonTextMethods() map[string]exec.Method[string] {
	return map[string]exec.Method[string]{
		"replace": func(text string, _ *exec.Value, args *exec.VarArgs) (any, error) {
			old, now := argument(args, 0, "old", "").String(), argument(args, 1, "new", "").String()
			if strings.Count(text, old)*len(now) > MaxOutput {
				return nil, fmt.Errorf("a value is larger than the limit of %d MiB", MaxOutput>>20)
			}
			return strings.Replace(text, old, now, argument(args, 2, "count", -1).Integer()), nil
		},
		"split":  splitter(false),
		"rsplit": splitter(true),
	}
}

func splitter(fromRight bool) exec.Method[string] {
	return func(text string, _ *exec.Value, args *exec.VarArgs) (any, error) {
		separator, splits := argument(args, 0, "sep", nil), argument(args, 1, "maxsplit", -1).Integer()
		glue, parts := " ", strings.Fields(text)
		if !separator.IsNil() {
			glue, parts = separator.String(), strings.Split(text, separator.String())
		}
		switch rest := len(parts) - splits; {
		case splits < 0 || rest <= 1:
			return parts, nil
		case fromRight:
			return append([]string{strings.Join(parts[:rest], glue)}, parts[rest:]...), nil
		}
		return append(parts[:splits:splits], strings.Join(parts[splits:], glue)), nil
	}
}
