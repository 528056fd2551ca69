package addon

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// These are the rules whose findings come from loading, besides those of package yamlfile.
const (
	RuleUnreadable    = "unreadable"
	RuleCatalogSource = "catalog-source"
	RuleImageset      = "imageset"
	RuleExtra         = "extra-resource"
)

// File is what is known of a file apart from its values: where it and its fields
// are, and what is wrong with it.
type File struct {
	yamlfile.Origin
	Problems yamlfile.Problems `json:"problems,omitempty"`
	// Unparsed is set when the file gave no values. It is a fingerprint of the
	// file's bytes, so that any edit of a broken file counts as a change.
	Unparsed string `json:"unparsed,omitempty"`
}

// Findings returns the file's problems.
func (f File) Findings() finding.List {
	return finding.List(f.Problems)
}

// Valid reports whether the values at and below a field are as their author
// meant them: the file parsed, and loading found no error there.
func (f File) Valid(field string) bool {
	return f.Unparsed == "" && len(f.Errors(field)) == 0
}

// Errors returns the errors of loading that affect a field: those at it, below
// it, above it, or at a misspelling of one of those.
func (f File) Errors(field string) finding.List {
	var errs finding.List
	for _, problem := range f.Problems {
		if problem.Severity != finding.Error || problem.Path != f.Path {
			continue
		}
		if affectsField(problem.Field, field) || affectsField(problem.IntendedField, field) {
			errs = append(errs, problem)
		}
	}
	return errs
}

// affectsField reports whether the field of a problem is the given field, or lies
// above or below it. A problem without a field affects none.
func affectsField(problemField, field string) bool {
	if problemField == "" {
		return false
	}
	return yamlfile.Under(problemField, field) || yamlfile.Under(field, problemField)
}

// report adds to the file's problems.
func (f *File) report(findings ...finding.Finding) {
	f.Problems = append(f.Problems, findings...)
}

// dropProblems removes the problems that turn out not to apply.
func (f *File) dropProblems(drop func(finding.Finding) bool) {
	f.Problems = slices.DeleteFunc(f.Problems, drop)
}

// fingerprint returns a short hash of a file's bytes, for File.Unparsed.
func fingerprint(data []byte) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// decodeFile fills the struct that into points at from the YAML file at path. It
// also returns the file's root node, which is nil if the file gave no values.
func decodeFile(files *snapshot.Snapshot, path string, into any) (File, *yaml.Node) {
	file, root := parseFile(files, path)
	if root == nil {
		return file, nil
	}

	origin, findings := schema.Decode(path, root, into)
	file.Origin = origin
	file.report(findings...)
	return file, root
}

// parseFile reads the YAML file at path. The node is a mapping with at least one
// key, or else it is nil and the File says why.
func parseFile(files *snapshot.Snapshot, path string) (File, *yaml.Node) {
	data, err := files.ReadFile(path)
	if err != nil {
		return unreadableFile(path, err), nil
	}

	file := fileAt(path)
	root, findings := yamlfile.ParseOne(path, data)
	file.report(findings...)

	if root != nil {
		switch {
		case root.Kind != yaml.MappingNode:
			file.report(finding.Errorf(yamlfile.RuleSchema, path, root.Line,
				"the file must hold keys and their values"))
		case len(root.Content) == 0:
			file.report(finding.Errorf(yamlfile.RuleSchema, path, 1,
				"the file is empty; fill it in or remove it"))
		default:
			return file, root
		}
	}

	file.Unparsed = fingerprint(data)
	return file, nil
}

// fileAt returns a File that has only its path so far.
func fileAt(path string) File {
	return File{Origin: yamlfile.Origin{Path: path}}
}

// unreadableFile returns the File of a path that could not be read.
func unreadableFile(path string, err error) File {
	file := fileAt(path)
	file.Unparsed = "unreadable"
	file.report(finding.Errorf(RuleUnreadable, path, 1, "cannot be read: %v", snapshot.Cause(err)))
	return file
}
