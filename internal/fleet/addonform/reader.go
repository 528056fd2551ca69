package addonform

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"scoper/internal/client/hive"
)

// fieldReader reads the fields of an object, and remembers which were read. What
// is never read is what the Addon would lose, so even a field that nobody foresaw
// is refused. Paths are dotted, with numbers for list items: "spec.secrets.0".
type fieldReader struct {
	object hive.Object
	read   map[string]bool // by path
}

// newFieldReader returns a reader that has accepted the fields that name the object.
func newFieldReader(object hive.Object) *fieldReader {
	r := &fieldReader{object: object, read: map[string]bool{}}
	r.accept("apiVersion", "kind", "metadata.name", "metadata.namespace")
	return r
}

// peek returns the value at a path, or nil, without marking it as read.
func (r *fieldReader) peek(path string) any {
	var value any = r.object.Object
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

// accept marks the paths and all below them as read, whatever they hold.
func (r *fieldReader) accept(paths ...string) {
	for _, path := range paths {
		r.read[path] = true
	}
}

// acceptIfEqual marks a path as read if its value is the same as want in JSON.
func (r *fieldReader) acceptIfEqual(path string, want any) {
	if hive.Digest(r.peek(path)) == hive.Digest(want) {
		r.accept(path)
	}
}

// acceptEqualEntries marks as read each entry of the map at a path that want has too.
func (r *fieldReader) acceptEqualEntries(path string, want map[string]string) {
	entries, _ := r.peek(path).(map[string]any)
	for key, wantValue := range want {
		if value, ok := entries[key].(string); ok && value == wantValue {
			r.accept(path + "." + key)
		}
	}
}

// readString reads the string at a path. Any other value gives "", and stays unread.
func (r *fieldReader) readString(path string) string {
	value, ok := r.peek(path).(string)
	if ok {
		r.accept(path)
	}
	return value
}

// readStringMap reads the map at a path. An entry that is not a string stays unread.
func (r *fieldReader) readStringMap(path string) map[string]string {
	entries, _ := r.peek(path).(map[string]any)

	values := map[string]string{}
	for key, entry := range entries {
		if value, ok := entry.(string); ok {
			values[key] = value
			r.accept(path + "." + key)
		}
	}
	return values
}

// itemPaths returns the path of each item of the list at a path.
func (r *fieldReader) itemPaths(path string) []string {
	list, _ := r.peek(path).([]any)

	paths := make([]string, len(list))
	for i := range list {
		paths[i] = fmt.Sprintf("%s.%d", path, i)
	}
	return paths
}

// unread lists the paths that hold a value and were not read.
func (r *fieldReader) unread() []string {
	return r.unreadBelow("", r.object.Object)
}

// unreadBelow lists the unread paths within the value at a path. Nulls, empty
// lists and empty maps hold nothing to lose, except an empty map in a list: an
// empty rule is still a rule.
func (r *fieldReader) unreadBelow(path string, value any) []string {
	if r.read[path] || value == nil {
		return nil
	}

	var paths []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			keyPath := strings.TrimPrefix(path+"."+key, ".")
			paths = append(paths, r.unreadBelow(keyPath, value[key])...)
		}
	case []any:
		for i, item := range value {
			itemPath := fmt.Sprintf("%s.%d", path, i)
			if isEmptyMap(item) && !r.read[itemPath] {
				paths = append(paths, itemPath)
				continue
			}
			paths = append(paths, r.unreadBelow(itemPath, item)...)
		}
	default:
		paths = []string{path}
	}
	return paths
}

func isEmptyMap(value any) bool {
	entries, isMap := value.(map[string]any)
	return isMap && len(entries) == 0
}
