package jinja

import (
	"errors"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// environment returns all that the template can use: its variables, and gonja's
// functions, filters, tests, tags and methods with this package's replacements.
func (x *expander) environment() *exec.Environment {
	methods := builtins.Methods
	methods.Dict = dictMethods()
	methods.Str = x.stringMethods()

	return &exec.Environment{
		Context:           x.globals(),
		Filters:           x.filters(),
		Tests:             builtins.Tests,
		ControlStructures: x.statements(),
		Methods:           methods,
	}
}

// globals returns the functions and variables that are defined when the template starts.
func (x *expander) globals() *exec.Context {
	globals := exec.EmptyContext().Update(builtins.GlobalFunctions)
	globals.Set("none", nil)
	globals.Set("range", x.rangeFunction)
	globals.Set("lipsum", func() string {
		x.abortRandom("lipsum")
		return ""
	})

	for name, value := range x.Variables {
		if node, ok := value.(*yaml.Node); ok {
			value = valueFromYAML(node)
		}
		globals.Set(name, value)
	}
	return globals
}

// rangeFunction is Python's range. It returns a list, and aborts if that would
// have more than MaxSteps numbers.
func (x *expander) rangeFunction(_ *exec.Evaluator, args *exec.VarArgs) ([]int, error) {
	bounds, ok := parseRange(args.Args)
	if !ok {
		return nil, errors.New("range takes whole numbers: [start,] stop[, step]")
	}

	numbers := []int{}
	for n := bounds.start; bounds.isBeforeStop(n); n += bounds.step {
		numbers = append(numbers, n)
		if len(numbers) > MaxSteps {
			x.abort("range gives more than the limit of %d numbers", MaxSteps)
		}
	}
	return numbers, nil
}

// rangeBounds holds the arguments of range.
type rangeBounds struct {
	start int
	stop  int
	step  int // negative to count down
}

// parseRange reads the arguments [start,] stop[, step], and reports whether they are valid.
func parseRange(args []*exec.Value) (rangeBounds, bool) {
	for _, arg := range args {
		if !arg.IsNumber() {
			return rangeBounds{}, false
		}
	}

	switch len(args) {
	case 0:
		return rangeBounds{step: 1}, true
	case 1:
		return rangeBounds{stop: args[0].Integer(), step: 1}, true
	case 2:
		return rangeBounds{start: args[0].Integer(), stop: args[1].Integer(), step: 1}, true
	case 3:
		step := args[2].Integer()
		return rangeBounds{start: args[0].Integer(), stop: args[1].Integer(), step: step}, step != 0
	default:
		return rangeBounds{}, false
	}
}

func (b rangeBounds) isBeforeStop(n int) bool {
	if b.step < 0 {
		return n > b.stop
	}
	return n < b.stop
}

// valueFromYAML converts a node to a value for gonja. A loop over one of its
// mappings follows the order of the file, as it does in Python.
func valueFromYAML(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		return dictFromYAML(node)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = valueFromYAML(item)
		}
		return list
	}

	scalar := yamlfile.Plain(node)
	if number, ok := scalar.(int64); ok {
		return int(number)
	}
	return scalar
}

func dictFromYAML(mapping *yaml.Node) any {
	// To gonja an empty Dict is true, and an empty map is false as it should be.
	if len(mapping.Content) == 0 {
		return map[string]any{}
	}

	dict := exec.NewDict()
	for key, value := range yamlfile.Pairs(mapping) {
		dict.Pairs = append(dict.Pairs, &exec.Pair{
			Key:   exec.AsValue(key.Value),
			Value: exec.AsValue(valueFromYAML(value)),
		})
	}
	return dict
}
