package affected

import (
	"cmp"
	"reflect"
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
)

// describeSources says how a parsed source differs between the revisions, if it
// does. The reason has no Path yet.
func describeSources(pair sourcePair) (reason Reason, differs bool) {
	before := cmp.Or(pair.before, new(graph.Source))
	after := cmp.Or(pair.after, new(graph.Source))

	oldValue := throughJSON(before.Value)
	newValue := throughJSON(after.Value)
	problemsDiffer := !reflect.DeepEqual(
		throughJSON(yamlfile.Problems(before.Problems)),
		throughJSON(yamlfile.Problems(after.Problems)),
	)

	reason = newReason("")

	onOneRevision := (oldValue == nil) != (newValue == nil)
	onBothRevisions := oldValue != nil && newValue != nil
	field := cmp.Or(after.Field, before.Field)

	switch {
	case onOneRevision && field != "":
		// A part such as a new shard is named, and its fields are not.
		reason.Edits = []Edit{{Field: field, Line: after.Origin.Line(field)}}
	case onBothRevisions && !after.Opaque:
		from := place{origin: before.Origin, field: before.Field}
		to := place{origin: after.Origin, field: after.Field}
		reason.Edits = edits(from, to, oldValue, newValue)
	}

	for _, edit := range reason.Edits {
		reason.Fields = append(reason.Fields, edit.Field)
	}

	switch {
	case after.Unparsed != "":
		reason.Note = "does not parse"
	case before.Unparsed != "":
		reason.Note = "did not parse before"
	case problemsDiffer && len(reason.Edits) == 0:
		reason.Note = problemsNote(before.Problems, after.Problems)
		reason.Fields = fieldsOfChangedProblems(before.Problems, after.Problems)
	}

	differs = valuesDiffer(oldValue, newValue) || problemsDiffer || before.Unparsed != after.Unparsed
	if !differs && onBothRevisions {
		// Such a difference, as between 1 and 1.0, has no Edit to show it.
		differs = graph.Digest(before.Value) != graph.Digest(after.Value)
	}

	return reason, differs
}

// valuesDiffer compares two values from throughJSON. An empty one equals a missing one.
func valuesDiffer(before, after any) bool {
	if before == nil || after == nil {
		return !isEmpty(before) || !isEmpty(after)
	}

	return !reflect.DeepEqual(before, after)
}

func problemsNote(before, after finding.List) string {
	switch {
	case len(after) == 0:
		return "no longer has a fault"
	case len(before) == 0:
		return "has a fault"
	default:
		return "has other faults than before"
	}
}

// fieldsOfChangedProblems lists the fields of the new problems, then of those that are gone.
func fieldsOfChangedProblems(before, after finding.List) []string {
	fields := []string{}
	for _, problem := range slices.Concat(problemsNotIn(after, before), problemsNotIn(before, after)) {
		if problem.Field != "" && !slices.Contains(fields, problem.Field) {
			fields = append(fields, problem.Field)
		}
	}

	return fields
}

// problemsNotIn returns the problems whose message none of the others has.
func problemsNotIn(problems, others finding.List) finding.List {
	messages := map[string]bool{}
	for _, other := range others {
		messages[other.Message] = true
	}

	return problems.Where(func(problem finding.Finding) bool { return !messages[problem.Message] })
}
