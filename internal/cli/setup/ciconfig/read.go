// Package ciconfig reads a project's own GitLab CI configuration, as far as its
// repository holds it.
//
// [Read] does what GitLab does before it makes a pipeline: it fills in inputs, merges
// local includes, and resolves `extends` and `!reference`. The [Config] then answers
// what the jobs inherit, and whether a job or the workflow admits a [Pipeline].
package ciconfig

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
)

// inputPattern matches $[[ inputs.NAME ]], with or without functions after the name.
var inputPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\[\[\s*inputs\.([\w-]+)[^\]]*\]\]`)
})

// File is a file of the configuration, with its inputs filled in.
type File struct {
	Path string
	Body *yaml.Node
	// Overrides names the unread includes that GitLab merges before this file. They
	// are the first of Config.Unread.
	Overrides []string
	// InputFaults says, in phrases, why GitLab would refuse the inputs that the file is given.
	InputFaults []string
}

// Config is a whole configuration.
type Config struct {
	// Files are in the order in which GitLab merges them: the later one wins.
	Files []File
	// Unread names the includes that are not files of the repository.
	Unread []string

	root *yaml.Node
}

// Read reads the configuration whose main file is name. The files in first are
// merged before all others, as if they began its include list. The error wraps
// fs.ErrNotExist only if the main file is missing.
func Read(files fs.FS, name string, first ...File) (*Config, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}

	main, err := Parse(name, data, nil)
	if err != nil {
		return nil, err
	}

	r := reader{files: files, config: &Config{Files: slices.Clone(first)}}
	if err := r.add(main); err != nil {
		return nil, err
	}

	var merged *yaml.Node
	for _, file := range r.config.Files {
		merged = merge(merged, file.Body)
	}
	r.config.root = resolve(merged)

	return r.config, nil
}

// Parse reads one file. inputs is the mapping that its include passes, or nil.
func Parse(name string, data []byte, inputs *yaml.Node) (File, error) {
	documents, findings := yamlfile.Parse(name, data)
	if len(documents) == 0 && len(findings) > 0 {
		return File{}, fmt.Errorf("%s:%d: %s", name, findings[0].Line, findings[0].Message)
	}

	var declared *yaml.Node
	if len(documents) > 0 && isHeader(documents[0]) {
		declared = yamlfile.Get(documents[0], "spec", "inputs")
		documents = documents[1:]
	}
	if len(documents) == 0 {
		return File{Path: name, Body: &yaml.Node{Kind: yaml.MappingNode}}, nil
	}

	body := documents[0]
	if body.Kind != yaml.MappingNode {
		return File{}, fmt.Errorf("%s:%d: the file must be a mapping of keywords and jobs", name, body.Line)
	}

	fillInputs(body, func(input string) *yaml.Node {
		if given := yamlfile.Get(inputs, input); given != nil {
			return given
		}
		return yamlfile.Get(declared, input, "default")
	})

	return File{Path: name, Body: withoutRepeatedKeys(body), InputFaults: inputFaults(declared, inputs)}, nil
}

// inputFaults compares the inputs that a file is given with those that it declares.
func inputFaults(declared, given *yaml.Node) []string {
	var faults []string

	for key, declaration := range yamlfile.Pairs(declared) {
		if fault := inputFault(declaration, yamlfile.Get(given, key.Value)); fault != "" {
			faults = append(faults, fmt.Sprintf("`%s` %s", key.Value, fault))
		}
	}

	for key := range yamlfile.Pairs(given) {
		if yamlfile.Get(declared, key.Value) == nil {
			faults = append(faults, fmt.Sprintf("`%s` is unknown", key.Value))
		}
	}

	return faults
}

// inputFault says what is wrong with the value of one input, or returns "".
func inputFault(declaration, value *yaml.Node) string {
	isRequired := yamlfile.Get(declaration, "default") == nil
	wantsList := slices.Contains(Texts(yamlfile.Get(declaration, "type")), "array")

	switch {
	case !isSet(value) && isRequired:
		return "is required"
	case !isSet(value) || inputPattern().MatchString(value.Value):
		return "" // the default applies, or only GitLab knows the value
	case wantsList && value.Kind != yaml.SequenceNode:
		return "must be a list"
	case !wantsList && value.Kind != yaml.ScalarNode:
		return "must be a single value"
	default:
		return ""
	}
}

// withoutRepeatedKeys keeps the last of the keys that inputs have made equal.
func withoutRepeatedKeys(mapping *yaml.Node) *yaml.Node {
	last := map[string]*yaml.Node{}
	for key := range yamlfile.Pairs(mapping) {
		last[key.Value] = key
	}

	kept := &yaml.Node{Kind: yaml.MappingNode}
	for key, value := range yamlfile.Pairs(mapping) {
		if last[key.Value] == key {
			kept.Content = append(kept.Content, key, value)
		}
	}

	return kept
}

// isHeader tells a `spec` header from a file with a job of that name.
func isHeader(document *yaml.Node) bool {
	return yamlfile.Get(document, "spec") != nil && len(document.Content) == 2 &&
		yamlfile.Get(document, "spec", "script") == nil
}

// fillInputs replaces the inputs in and below n. One without a value stays as it is.
func fillInputs(n *yaml.Node, valueOf func(input string) *yaml.Node) {
	for _, child := range n.Content {
		fillInputs(child, valueOf)
	}

	whole := inputPattern().FindStringSubmatch(n.Value)
	if whole != nil && whole[0] == n.Value && valueOf(whole[1]) != nil {
		*n = *valueOf(whole[1])
		return
	}

	n.Value = inputPattern().ReplaceAllStringFunc(n.Value, func(reference string) string {
		value := valueOf(inputPattern().FindStringSubmatch(reference)[1])

		switch {
		case value == nil:
			return reference
		case value.Kind == yaml.SequenceNode:
			return fmt.Sprintf("%q", Texts(value))
		default:
			return value.Value
		}
	})
}
