package jinja

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/exec"
)

// argument returns the argument of a call that is given at a position or by
// name, as Python allows, or else its default.
func argument(args *exec.VarArgs, index int, name string, defaultValue any) *exec.Value {
	if index < len(args.Args) {
		return args.Args[index]
	}
	if value, given := args.KwArgs[name]; given {
		return value
	}
	return exec.AsValue(defaultValue)
}

// forEach visits what a for loop over v would: each key of a dict with its
// value, or each item of a list with nil.
func forEach(v *exec.Value, visit func(item, value *exec.Value)) {
	onItem := func(_, _ int, item, value *exec.Value) bool {
		visit(item, value)
		return true
	}
	onEmpty := func() {}
	v.Iterate(onItem, onEmpty)
}

// pythonStr returns a value as Python's str does.
func pythonStr(v *exec.Value) string {
	switch {
	case v.IsNil():
		return "None"
	case v.IsDict():
		var pairs []string
		forEach(v, func(key, value *exec.Value) {
			pairs = append(pairs, pythonRepr(key)+": "+pythonRepr(value))
		})
		return "{" + strings.Join(pairs, ", ") + "}"
	case v.IsList():
		var items []string
		forEach(v, func(item, _ *exec.Value) {
			items = append(items, pythonRepr(item))
		})
		return "[" + strings.Join(items, ", ") + "]"
	default:
		return v.String()
	}
}

// pythonRepr returns a value as Python's repr does, which puts a string in quotes.
func pythonRepr(v *exec.Value) string {
	if !v.IsString() {
		return pythonStr(v)
	}

	text := v.String()
	quote := "'"
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = `"`
	}

	escaper := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`, quote, `\`+quote)
	return quote + escaper.Replace(text) + quote
}
