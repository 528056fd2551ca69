package jinja

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// guardFilter is put before operators by rewrite. Its argument is the number of
// times that the value is about to be repeated.
const guardFilter = "_guard"

func (r *run) environment() *exec.Environment {
	functions := exec.EmptyContext().Update(builtins.GlobalFunctions)
	functions.Set("none", nil)
	functions.Set("range", r.numbers)
	functions.Set("lipsum", func() string { r.refuseRandom("lipsum"); return "" })
	methods := builtins.Methods
	methods.Dict, methods.Str = dictMethods(), r.textMethods()
	return &exec.Environment{Context: functions, Filters: r.filters(), Tests: builtins.Tests, ControlStructures: r.statements(), Methods: methods}
}

func (r *run) refuseRandom(name string) {
	r.refuse("%s would give another render on each run; write a fixed value", name)
}

func (r *run) hold(size int) {
	if size > MaxOutput || size < 0 {
		r.refuse("a value is larger than the limit of %d MiB", MaxOutput>>20)
	}
}

func size(v *exec.Value) int {
	const listItem = 64 // bytes that an element is taken to cost
	switch {
	case v.IsString():
		return len(v.String())
	case v.IsList():
		return v.Len() * listItem
	}
	return 0
}

func (r *run) filters() *exec.FilterSet {
	own := map[string]exec.FilterFunction{
		"random": func(*exec.Evaluator, *exec.Value, *exec.VarArgs) *exec.Value { r.refuseRandom("random"); return nil },
		guardFilter: func(_ *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			if size(in) > 0 && len(args.Args) == 0 {
				r.refuse("text is repeated only by a plain number or name, within the limit of %d MiB; set the count first", MaxOutput>>20)
			} else if size(in) > 0 {
				r.hold(size(in) * min(max(args.Args[0].Integer(), 0), MaxOutput+1))
			}
			return in
		},
	}
	maps.Copy(own, pythonFilters())
	// These make a value as large as an argument says.
	for _, name := range []string{"batch", "center", "indent", "join", "replace", "slice"} {
		filter, _ := builtins.Filters.Get(name)
		own[name] = func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			r.holdWidths(args)
			out := filter(e, in, args)
			r.hold(size(out))
			return out
		}
	}
	return exec.NewFilterSet(map[string]exec.FilterFunction{}).Update(builtins.Filters).Update(exec.NewFilterSet(own))
}

// numbers is range, as a list of bounded length.
func (r *run) numbers(_ *exec.Evaluator, args *exec.VarArgs) ([]int, error) {
	bounds := []int{0, 0, 1} // start, stop, step
	first := 0
	if len(args.Args) == 1 {
		first = 1
	}
	for i, arg := range args.Args {
		if i < len(bounds) {
			bounds[first+i] = arg.Integer()
		}
		if i >= len(bounds) || !arg.IsNumber() || bounds[2] == 0 {
			return nil, errors.New("range takes whole numbers: [start,] stop[, step]")
		}
	}
	list := []int{}
	for n := bounds[0]; bounds[2] > 0 && n < bounds[1] || bounds[2] < 0 && n > bounds[1]; n += bounds[2] {
		if list = append(list, n); len(list) > MaxSteps {
			r.refuse("range gives more than the limit of %d numbers", MaxSteps)
		}
	}
	return list, nil
}

// ordered converts YAML to values whose mappings loop in the file's order, as
// Python's do.
func ordered(n *yaml.Node) any {
	switch n.Kind {
	case yaml.MappingNode:
		if len(n.Content) == 0 {
			return map[string]any{} // to gonja, an empty Dict is true
		}
		dict := exec.NewDict()
		for key, value := range yamlfile.Pairs(n) {
			dict.Pairs = append(dict.Pairs, &exec.Pair{Key: exec.AsValue(key.Value), Value: exec.AsValue(ordered(value))})
		}
		return dict
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = ordered(item)
		}
		return list
	}
	if number, ok := yamlfile.Plain(n).(int64); ok {
		return int(number)
	}
	return yamlfile.Plain(n)
}

// unpack copies a set of methods, which gonja offers no way to list or extend.
func unpack[T any](set *exec.MethodSet[T]) map[string]exec.Method[T] {
	methods := map[string]exec.Method[T]{}
	for _, name := range reflect.ValueOf(set).Elem().FieldByName("methods").MapKeys() {
		methods[name.String()], _ = set.Get(name.String())
	}
	return methods
}

// textMethods bounds the methods that pad text to a width.
func (r *run) textMethods() *exec.MethodSet[string] {
	methods := unpack(builtins.Methods.Str)
	maps.Copy(methods, pythonTextMethods())
	for _, name := range []string{"center", "expandtabs", "ljust", "rjust", "zfill"} {
		pad := methods[name]
		methods[name] = func(text string, self *exec.Value, args *exec.VarArgs) (any, error) {
			r.holdWidths(args)
			return pad(text, self, args)
		}
	}
	return exec.NewMethodSet(methods)
}

func (r *run) holdWidths(args *exec.VarArgs) {
	for _, arg := range slices.AppendSeq(slices.Clone(args.Args), maps.Values(args.KwArgs)) {
		if arg.IsNumber() {
			r.hold(max(arg.Integer(), 0))
		}
	}
}

// dictMethods keeps the order of a mapping, which gonja's own sort.
func dictMethods() *exec.MethodSet[map[string]any] {
	methods := unpack(builtins.Methods.Dict)
	for name, pick := range map[string]func(*exec.Pair) any{
		"keys":   func(p *exec.Pair) any { return p.Key.Interface() },
		"values": func(p *exec.Pair) any { return p.Value.Interface() },
		"items":  func(p *exec.Pair) any { return []any{p.Key.Interface(), p.Value.Interface()} },
	} {
		sorted := methods[name]
		methods[name] = func(plain map[string]any, self *exec.Value, args *exec.VarArgs) (any, error) {
			dict, ok := self.Interface().(*exec.Dict)
			if !ok {
				return sorted(plain, self, args)
			}
			list := make([]any, len(dict.Pairs))
			for i, pair := range dict.Pairs {
				list[i] = pick(pair)
			}
			return list, nil
		}
	}
	get := methods["get"]
	methods["get"] = func(plain map[string]any, self *exec.Value, args *exec.VarArgs) (any, error) {
		if len(args.Args) > 0 {
			if value, found := self.GetItem(args.Args[0].String()); found {
				return value.Interface(), nil
			}
		}
		return get(plain, self, args)
	}
	return exec.NewMethodSet(methods)
}
