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

// The rules whose findings come from loading, beside those of package yamlfile.
const (
	RuleUnreadable    = "unreadable"
	RuleCatalogSource = "catalog-source"
	RuleImageset      = "imageset"
	RuleExtra         = "extra-resource"
)

// File is what is known of a file apart from its values.
type File struct {
	yamlfile.Origin
	Problems yamlfile.Problems `json:"problems,omitempty"`
	// Unparsed is set when the file gave no values. It stands for the file's
	// bytes, so that any edit of a broken file counts as a change.
	Unparsed string `json:"unparsed,omitempty"`
}

// Findings returns the file's problems.
func (f File) Findings() finding.List { return finding.List(f.Problems) }

// Valid reports whether the values at and below a field are as their author
// meant them: the file parsed, and loading found no fault there.
func (f File) Valid(field string) bool { return f.Unparsed == "" && len(f.Errors(field)) == 0 }

// Errors returns the errors of loading that touch a field: at it, below it,
// above it, or at a misspelling of one of those.
func (f File) Errors(field string) finding.List {
	touches := func(other string) bool {
		return other != "" && (yamlfile.Under(other, field) || yamlfile.Under(field, other))
	}
	return f.Findings().Where(func(p finding.Finding) bool {
		return p.Severity == finding.Error && p.Path == f.Path && (touches(p.Field) || touches(p.Meant))
	})
}

// withdraw takes back the problems that a more telling one is about to replace.
func (f *File) withdraw(superseded func(finding.Finding) bool) {
	f.Problems = slices.DeleteFunc(f.Problems, superseded)
}

func (f *File) report(findings ...finding.Finding) { f.Problems = append(f.Problems, findings...) }

func fingerprint(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// decode fills into from the YAML file at path, and returns its root, which is
// nil if the file gave no values.
func decode(files *snapshot.Snapshot, path string, into any) (File, *yaml.Node) {
	file, root := parse(files, path)
	if root != nil {
		origin, findings := schema.Decode(path, root, into)
		file.Origin = origin
		file.report(findings...)
	}
	return file, root
}

func parse(files *snapshot.Snapshot, path string) (File, *yaml.Node) {
	file := File{Origin: yamlfile.Origin{Path: path}}
	data, err := files.ReadFile(path)
	if err != nil {
		return unreadable(path, err), nil
	}
	root, findings := yamlfile.ParseOne(path, data)
	file.report(findings...)
	if root != nil && root.Kind != yaml.MappingNode {
		file.report(finding.Errorf(yamlfile.RuleSchema, path, root.Line, "the file must hold keys and their values"))
		root = nil
	}
	if root != nil && len(root.Content) == 0 {
		file.report(finding.Errorf(yamlfile.RuleSchema, path, 1, "the file is empty; fill it in or remove it"))
		root = nil
	}
	if root == nil {
		file.Unparsed = fingerprint(data)
	}
	return file, root
}

func unreadable(path string, err error) File {
	file := File{Origin: yamlfile.Origin{Path: path}, Unparsed: "unreadable"}
	file.report(finding.Errorf(RuleUnreadable, path, 1, "cannot be read: %v", snapshot.Cause(err)))
	return file
}
