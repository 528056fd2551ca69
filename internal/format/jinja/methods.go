package jinja

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

type (
	stringMethod = exec.Method[string]
	dictMethod   = exec.Method[map[string]any]
)

// copyMethods returns the methods of a set by name. It uses reflection, because
// gonja offers no way to list or extend a set.
func copyMethods[T any](set *exec.MethodSet[T]) map[string]exec.Method[T] {
	methods := map[string]exec.Method[T]{}
	for _, key := range reflect.ValueOf(set).Elem().FieldByName("methods").MapKeys() {
		name := key.String()
		methods[name], _ = set.Get(name)
	}
	return methods
}

// stringMethods returns gonja's methods of strings with this package's replacements.
func (x *expander) stringMethods() *exec.MethodSet[string] {
	methods := copyMethods(builtins.Methods.Str)

	// gonja's versions of these lack Python's default arguments.
	methods["replace"] = replaceMethod
	methods["split"] = splitMethod
	methods["rsplit"] = rsplitMethod

	// These pad text to a width.
	for _, name := range []string{"center", "expandtabs", "ljust", "rjust", "zfill"} {
		methods[name] = x.limitedMethod(methods[name])
	}
	return exec.NewMethodSet(methods)
}

// limitedMethod returns a method that aborts if a width among its arguments exceeds MaxOutput.
func (x *expander) limitedMethod(method stringMethod) stringMethod {
	return func(text string, self *exec.Value, args *exec.VarArgs) (any, error) {
		x.checkWidths(args)
		return method(text, self, args)
	}
}

// replaceMethod is Python's str.replace. It fails if the replacements would exceed MaxOutput.
func replaceMethod(text string, _ *exec.Value, args *exec.VarArgs) (any, error) {
	old := argument(args, 0, "old", "").String()
	replacement := argument(args, 1, "new", "").String()
	count := argument(args, 2, "count", -1).Integer()

	if strings.Count(text, old)*len(replacement) > MaxOutput {
		return nil, fmt.Errorf("a value is larger than the limit of %d MiB", MaxOutput>>20)
	}
	return strings.Replace(text, old, replacement, count), nil
}

// splitMethod is Python's str.split. What is left after maxsplit splits is the last part.
func splitMethod(text string, _ *exec.Value, args *exec.VarArgs) (any, error) {
	parts, separator := splitEverywhere(text, args)
	maxSplits := argument(args, 1, "maxsplit", -1).Integer()
	if maxSplits < 0 || maxSplits >= len(parts)-1 {
		return parts, nil
	}

	rest := strings.Join(parts[maxSplits:], separator)
	return append(parts[:maxSplits], rest), nil
}

// rsplitMethod is Python's str.rsplit. What is left after maxsplit splits from
// the right is the first part.
func rsplitMethod(text string, _ *exec.Value, args *exec.VarArgs) (any, error) {
	parts, separator := splitEverywhere(text, args)
	maxSplits := argument(args, 1, "maxsplit", -1).Integer()
	if maxSplits < 0 || maxSplits >= len(parts)-1 {
		return parts, nil
	}

	firstSplit := len(parts) - maxSplits
	rest := strings.Join(parts[:firstSplit], separator)
	return append([]string{rest}, parts[firstSplit:]...), nil
}

// splitEverywhere splits text at every occurrence of the argument sep, or at white
// space if there is none. It also returns the separator that joins the parts again.
func splitEverywhere(text string, args *exec.VarArgs) (parts []string, separator string) {
	sep := argument(args, 0, "sep", nil)
	if sep.IsNil() {
		return strings.Fields(text), " "
	}
	return strings.Split(text, sep.String()), sep.String()
}

// dictMethods returns gonja's methods of dicts, changed to keep the order of a
// mapping. gonja's own sort it.
func dictMethods() *exec.MethodSet[map[string]any] {
	methods := copyMethods(builtins.Methods.Dict)

	methods["keys"] = listInOrder(methods["keys"], func(pair *exec.Pair) any {
		return pair.Key.Interface()
	})
	methods["values"] = listInOrder(methods["values"], func(pair *exec.Pair) any {
		return pair.Value.Interface()
	})
	methods["items"] = listInOrder(methods["items"], func(pair *exec.Pair) any {
		return []any{pair.Key.Interface(), pair.Value.Interface()}
	})
	methods["get"] = getKeepingOrder(methods["get"])

	return exec.NewMethodSet(methods)
}

// listInOrder returns a method that lists one item for each pair of a Dict, in
// order. A Go map has no order, and is left to gonja's builtin method.
func listInOrder(builtin dictMethod, itemOf func(*exec.Pair) any) dictMethod {
	return func(asMap map[string]any, self *exec.Value, args *exec.VarArgs) (any, error) {
		dict, ok := self.Interface().(*exec.Dict)
		if !ok {
			return builtin(asMap, self, args)
		}

		items := make([]any, len(dict.Pairs))
		for i, pair := range dict.Pairs {
			items[i] = itemOf(pair)
		}
		return items, nil
	}
}

// getKeepingOrder returns a get method that takes the value from the dict itself.
// gonja's builtin method takes it from a copy made of Go maps, in which a nested
// mapping has lost its order, so it serves only for a key that is missing.
func getKeepingOrder(builtin dictMethod) dictMethod {
	return func(asMap map[string]any, self *exec.Value, args *exec.VarArgs) (any, error) {
		if len(args.Args) > 0 {
			if value, found := self.GetItem(args.Args[0].String()); found {
				return value.Interface(), nil
			}
		}
		return builtin(asMap, self, args)
	}
}
