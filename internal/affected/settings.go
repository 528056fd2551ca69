package affected

// A target that is on one revision only has no other side to compare its settings with.
// This file compares the two configurations instead, so that a reason names only what changed.

import (
	"reflect"
	"slices"
	"strings"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
)

// settings is a whole configuration, as throughJSON gives it.
type settings struct {
	byField map[string]any
	// entries holds the items of all lists, by entryKey.
	entries map[string]bool
}

func newSettings(c *config.Config) *settings {
	s := &settings{byField: map[string]any{}, entries: map[string]bool{}}
	s.add("", throughJSON(c))

	return s
}

func (s *settings) add(field string, value any) {
	s.byField[field] = value

	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			s.add(yamlfile.Child(field, key), item)
		}

	case []any:
		for i, item := range value {
			s.add(yamlfile.Item(field, i), item)
			s.entries[entryKey(field, item)] = true
		}
	}
}

// entryKey leaves out an item's index, which changes when another is put before it.
func entryKey(list string, item any) string { return list + "\x00" + compactJSON(item) }

// withoutShared drops the sources, from this configuration, that the other one gives too.
func (s *settings) withoutShared(sources []graph.Source, other *settings) []graph.Source {
	return slices.DeleteFunc(slices.Clone(sources), func(source graph.Source) bool {
		return source.Origin.Path == config.FileName && source.Value != nil && s.shares(source, other)
	})
}

// shares reports whether the other configuration has the same in all that a source reads.
func (s *settings) shares(source graph.Source, other *settings) bool {
	if strings.HasSuffix(source.Field, "]") {
		list := source.Field[:strings.LastIndex(source.Field, "[")]

		return other.entries[entryKey(list, s.byField[source.Field])]
	}

	isSame := func(field string) bool { return reflect.DeepEqual(s.byField[field], other.byField[field]) }

	read, isObject := throughJSON(source.Value).(map[string]any)
	if !isObject {
		return isSame(source.Field)
	}

	for key, value := range read {
		if !isEmpty(value) && !isSame(yamlfile.Child(source.Field, key)) {
			return false
		}
	}

	return true
}

// explainOneSided explains a target that came or went. The settings that stayed the same are
// not why. Unless a file came or went too, JSON lists them all the same, so they are marked.
func (r revisions) explainOneSided(before, after []graph.Source) []Reason {
	base, head := r.settings()
	changes := r.explain(base.withoutShared(before, head), head.withoutShared(after, base))

	fileCameOrWent := func(reason Reason) bool { return reason.cameOrWent() && !reason.isConfig() }
	if slices.ContainsFunc(changes, fileCameOrWent) {
		return changes
	}

	isChanged := map[string]bool{}
	for _, change := range filter(changes, Reason.isConfig) {
		for _, field := range change.Fields {
			isChanged[field] = true
		}
	}

	all := r.explain(before, after)
	for _, reason := range filter(all, Reason.isConfig) {
		for i, edit := range reason.Edits {
			reason.Edits[i].isUnchanged = !isChanged[edit.Field]
		}
	}

	return all
}
