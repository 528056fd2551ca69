package affected

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"scoper/internal/format/yamlfile"
)

// Edit is one changed field. Its values are shortened for display.
type Edit struct {
	Field string `json:"field"`
	// Line is in head's file. For a field that is gone, it is that of its parent.
	Line   int    `json:"line"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Added and Removed stand in for Before and After where the field is a list.
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// generic returns a value as encoding/json reads it back.
func generic(value any) any {
	var plain any
	if data, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(data, &plain) // it was just written
	}
	return plain
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return isEmpty(slices.Collect(maps.Values(v)))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isEmpty(item) })
	}
	return value == nil || reflect.ValueOf(value).IsZero()
}

// edits lists the fields below at in which two values differ, in the order of the file.
func edits(origin yamlfile.Origin, at string, before, after any) []Edit {
	var found []Edit
	var walk func(field string, before, after any)
	walk = func(field string, before, after any) {
		if reflect.DeepEqual(before, after) {
			return
		}
		oldMap, wasMap := before.(map[string]any)
		newMap, isMap := after.(map[string]any)
		oldList, wasList := before.([]any)
		newList, isList := after.([]any)
		edit := Edit{Field: field, Line: origin.Line(field)}
		switch {
		case (wasMap || before == nil) && (isMap || after == nil) && len(oldMap)+len(newMap) > 0:
			for _, key := range sorted(slices.AppendSeq(slices.Collect(maps.Keys(oldMap)), maps.Keys(newMap))) {
				walk(yamlfile.Child(field, key), oldMap[key], newMap[key])
			}
			return
		case len(oldList) == len(newList) && slices.ContainsFunc(newList, isObject):
			for i := range newList {
				walk(yamlfile.Item(field, i), oldList[i], newList[i])
			}
			return
		case wasList || isList:
			edit.Added, edit.Removed = missingFrom(oldList, newList), missingFrom(newList, oldList)
		case field != "pullSecret" && field != "icon":
			edit.Before, edit.After = show(before), show(after)
		}
		found = append(found, edit)
	}
	walk(at, before, after)
	slices.SortStableFunc(found, func(a, b Edit) int { return cmp.Compare(a.Line, b.Line) })
	return found
}

func isObject(value any) bool {
	_, ok := value.(map[string]any)
	return ok
}

// missingFrom shows the items that a list lacks.
func missingFrom(list, items []any) []string {
	have := map[string]bool{}
	for _, item := range list {
		have[compact(item)] = true
	}
	var shown []string
	for _, item := range items {
		if !have[compact(item)] {
			shown = append(shown, show(item))
		}
	}
	return shown
}

func compact(value any) string {
	data, _ := json.Marshal(value) // it came from JSON
	return string(data)
}

// show gives a value in a few words. A long one keeps both ends, since digests
// and versions differ at the far one.
func show(value any) string {
	var text string
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		text = cmp.Or(strings.Join(strings.Fields(v), " "), `""`)
	case map[string]any:
		id, _ := v["id"].(string)
		name, _ := v["name"].(string)
		text = cmp.Or(id, name, compact(v))
	default:
		text = compact(v)
	}
	if runes := []rune(text); len(runes) > 60 {
		return string(runes[:42]) + "…" + string(runes[len(runes)-12:])
	}
	return text
}
