package graph

import (
	"maps"
	"slices"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Source is one part of a target's inputs, and the file that it came from. The
// planner pairs the sources of two revisions by Role and path, and turns their
// differences into reasons.
type Source struct {
	// Origin is the file, with the lines of its fields.
	Origin yamlfile.Origin
	// Role tells apart two sources of one file.
	Role string
	// Moves pairs the source by Role alone, for a part that different files may play.
	Moves bool

	// Value is compared as JSON. Its keys are the file's own, below Field.
	Value any
	Field string
	// Opaque keeps the fields and values of Value out of the reason.
	Opaque bool
	// ByPresence gives a reason only if the file is new or gone.
	ByPresence bool
	// Problems are the findings of loading the file.
	Problems finding.List
	// Unparsed identifies the content of a file that does not parse, and is otherwise "".
	Unparsed string
	// Files is set in place of Value, Problems and Unparsed where bytes count. It
	// gives a reason for each changed file.
	Files *snapshot.Folder

	// Also lists other files whose change can alter Value.
	Also []string
	// Via is the chain of targets through which the source arrives, farthest first.
	Via []ID
}

// FromValue is the source of a value whose JSON keys are those of the file, below field.
func FromValue(origin yamlfile.Origin, field string, value any) Source {
	return Source{
		Origin: origin,
		Role:   field,
		Field:  field,
		Value:  value,
	}
}

// FromFolder is the source of files whose bytes count.
func FromFolder(folder snapshot.Folder) Source {
	return Source{
		Origin: yamlfile.Origin{Path: folder.Path},
		Role:   "files",
		Files:  &folder,
	}
}

// FromProblems gives a source for each file that has findings.
func FromProblems(problems yamlfile.Problems) []Source {
	byPath := map[string]finding.List{}
	for _, problem := range problems {
		byPath[problem.Path] = append(byPath[problem.Path], problem)
	}

	var sources []Source
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		sources = append(sources, Source{
			Origin:   yamlfile.Origin{Path: path},
			Role:     "problems",
			Problems: byPath[path],
		})
	}

	return sources
}

// Through returns the sources as they arrive by way of another target.
func Through(id ID, sources ...Source) []Source {
	passed := slices.Clone(sources)
	for i := range passed {
		passed[i].Via = append(slices.Clip(passed[i].Via), id)
	}

	return passed
}
