package terminal

// This file joins the reasons of related targets, so that a plan gives each once.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/output/gather"
)

func targetsAt(targets []affected.Selected, indexes []int) []affected.Selected {
	picked := make([]affected.Selected, len(indexes))
	for i, index := range indexes {
		picked[i] = targets[index]
	}

	return picked
}

// cause is the reasons that select the same targets.
type cause struct {
	reasons []affected.Reason
	// only names those targets, or is "" if they are the whole group.
	only string
}

// changedFile is what reasons must have in common to be given as one.
type changedFile struct {
	path, oldPath, via string
	isGlobal           bool
}

// fieldReason is one changed field, or a whole file, as one target sees it.
type fieldReason struct {
	file changedFile
	// reason has at most one field.
	reason affected.Reason
	target int
}

// field returns "" for a whole file.
func (s fieldReason) field() string {
	if len(s.reason.Fields) == 0 {
		return ""
	}

	return s.reason.Fields[0]
}

// change is one changed field, or a whole file, with the indexes of the targets that it selects.
type change struct {
	fieldReason
	targets []int
	// notes are what any of those targets says of it.
	notes []string
}

// causesOf returns each change that selects any of the targets once, those that select most first.
func causesOf(targets []affected.Selected) []cause {
	var changes []change
	for _, ofFile := range gather.By(fieldReasonsOf(targets), func(s fieldReason) changedFile { return s.file }) {
		changes = append(changes, changesIn(ofFile)...)
	}

	byTargets := gather.By(changes, func(c change) string { return fmt.Sprint(c.targets) })
	slices.SortStableFunc(byTargets, func(a, b []change) int { return len(b[0].targets) - len(a[0].targets) })

	var causes []cause
	for _, same := range byTargets {
		c := cause{only: namePart(targetsAt(targets, same[0].targets), targets)}
		for _, ofFile := range gather.By(same, func(c change) changedFile { return c.file }) {
			c.reasons = append(c.reasons, joinFields(ofFile))
		}
		causes = append(causes, c)
	}

	return causes
}

// fieldReasonsOf splits the targets' reasons by field. A reason keeps only the part of its
// chain that leads through other targets than these.
func fieldReasonsOf(targets []affected.Selected) []fieldReason {
	isListed := map[graph.ID]bool{}
	for _, t := range targets {
		isListed[t.ID] = true
	}

	var all []fieldReason
	for i, t := range targets {
		for _, reason := range changesOf(t) {
			reason.Via = slices.DeleteFunc(slices.Clone(reason.Via), func(id graph.ID) bool { return isListed[id] })

			file := changedFile{
				path:     reason.Path,
				oldPath:  reason.OldPath,
				via:      fmt.Sprint(reason.Via),
				isGlobal: reason.Global,
			}
			for _, part := range splitFields(reason) {
				all = append(all, fieldReason{file: file, reason: part, target: i})
			}
		}
	}

	return all
}

// changesIn joins the fieldReasons of one file. A target that sees the whole file sees each field.
func changesIn(fieldReasons []fieldReason) []change {
	byField := gather.By(fieldReasons, fieldReason.field)

	var whole []fieldReason
	i := slices.IndexFunc(byField, func(same []fieldReason) bool { return same[0].field() == "" })
	if i >= 0 && len(byField) > 1 {
		whole = byField[i]
		byField = slices.Delete(byField, i, i+1)
	}

	var changes []change
	for _, same := range byField {
		targets := map[int]bool{}
		var notes []string

		for _, s := range slices.Concat(same, whole) {
			targets[s.target] = true
			notes = addNew(notes, s.reason.Note)
		}

		changes = append(changes, change{fieldReason: same[0], targets: slices.Sorted(maps.Keys(targets)), notes: notes})
	}

	return changes
}

// splitFields gives a reason for each field, or the reason itself if it has none.
func splitFields(reason affected.Reason) []affected.Reason {
	if len(reason.Fields) == 0 {
		return []affected.Reason{reason}
	}

	edits := map[string][]affected.Edit{}
	for _, edit := range reason.Edits {
		edits[edit.Field] = []affected.Edit{edit}
	}

	var parts []affected.Reason
	for _, field := range reason.Fields {
		part := reason
		part.Fields = []string{field}
		part.Edits = edits[field]
		parts = append(parts, part)
	}

	return parts
}

// joinFields undoes splitFields for changes to one file.
func joinFields(changes []change) affected.Reason {
	joined := changes[0].reason
	joined.Fields = nil
	joined.Edits = nil

	var notes []string
	for _, c := range changes {
		notes = addNew(notes, c.notes...)
		joined.Fields = append(joined.Fields, c.reason.Fields...)
		joined.Edits = append(joined.Edits, c.reason.Edits...)
	}
	joined.Note = strings.Join(notes, ", ")

	return joined
}

// addNew appends the texts that are not empty, and not in the list yet.
func addNew(list []string, texts ...string) []string {
	for _, text := range texts {
		if text != "" && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}

	return list
}

// namePart names some of all the targets, or returns "" for all. As on the command line,
// the start of an id stands for every target that it fits.
func namePart(part, all []affected.Selected) string {
	if len(part) == len(all) {
		return ""
	}

	outside := map[string]int{}
	for _, t := range all {
		for _, start := range startsOf(t.ID) {
			outside[start]++
		}
	}
	for _, t := range part {
		for _, start := range startsOf(t.ID) {
			outside[start]--
		}
	}

	var names []string
	for _, t := range part {
		name := string(t.ID)

		starts := startsOf(t.ID)
		if i := slices.IndexFunc(starts, func(start string) bool { return outside[start] == 0 }); i >= 0 {
			name = starts[i]
		}
		names = append(names, name)
	}

	return words.JoinFew(slices.Compact(names))
}

// startsOf returns the shorter names that fit an id, from its kind on.
func startsOf(id graph.ID) []string {
	var starts []string
	for i, r := range id {
		if r == '/' {
			starts = append(starts, string(id[:i]))
		}
	}

	return starts
}
