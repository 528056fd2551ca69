package addonform

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/client/hive"
)

// ledger reads the fields of an object and remembers which were read. What is
// never read is what the Addon would lose, so a field that nobody foresaw is
// refused by construction. Paths are dotted, with numbers for list items.
type ledger struct {
	object hive.Object
	read   map[string]bool
}

func newLedger(object hive.Object) *ledger {
	l := &ledger{object, map[string]bool{}}
	l.accept("apiVersion", "kind", "metadata.name", "metadata.namespace")
	return l
}

// peek returns the value at a path, or nil, without accounting for it.
func (l *ledger) peek(path string) any {
	var value any = l.object.Object
	for key := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i >= len(parent) {
				return nil
			}
			value = parent[i]
		default:
			return nil
		}
	}
	return value
}

// accept accounts for the paths and all below them, whatever they hold.
func (l *ledger) accept(paths ...string) {
	for _, path := range paths {
		l.read[path] = true
	}
}

// expect accounts for a path that holds exactly what the operator writes there.
func (l *ledger) expect(path string, want any) {
	if hive.Digest(l.peek(path)) == hive.Digest(want) {
		l.accept(path)
	}
}

func (l *ledger) text(path string) string {
	text, ok := l.peek(path).(string)
	if ok {
		l.accept(path)
	}
	return text
}

// items returns the path of each item of a list.
func (l *ledger) items(path string) []string {
	list, _ := l.peek(path).([]any)
	paths := make([]string, len(list))
	for i := range list {
		paths[i] = fmt.Sprintf("%s.%d", path, i)
	}
	return paths
}

func (l *ledger) textMap(path string) map[string]string {
	fields, _ := l.peek(path).(map[string]any)
	texts := map[string]string{}
	for key, value := range fields {
		if text, ok := value.(string); ok {
			texts[key] = text
			l.accept(path + "." + key)
		}
	}
	return texts
}

// unread lists the paths that hold a value and were not accounted for.
func (l *ledger) unread() []string { return l.unreadBelow("", l.object.Object) }

func (l *ledger) unreadBelow(path string, value any) []string {
	if l.read[path] || value == nil {
		return nil
	}
	var paths []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			paths = append(paths, l.unreadBelow(strings.TrimPrefix(path+"."+key, "."), value[key])...)
		}
	case []any:
		for i, item := range value {
			if fields, ok := item.(map[string]any); ok && len(fields) == 0 {
				item = true // an empty rule in a list is still a rule
			}
			paths = append(paths, l.unreadBelow(fmt.Sprintf("%s.%d", path, i), item)...)
		}
	default:
		paths = []string{path}
	}
	return paths
}

// expectMap accounts for those keys of a map of texts that hold the wanted value.
func (l *ledger) expectMap(path string, want map[string]string) {
	fields, _ := l.peek(path).(map[string]any)
	for key, value := range want {
		if text, ok := fields[key].(string); ok && text == value {
			l.accept(path + "." + key)
		}
	}
}
