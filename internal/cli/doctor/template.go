package doctor

import (
	"bytes"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"scoper/ci/templates"
	"scoper/internal/cli/setup"
	"scoper/internal/format/yamlfile"
	"scoper/internal/output/checklist"
)

// checkTemplate compares the repository's copy with this release's, as YAML.
func (d *doctor) checkTemplate() checklist.Line {
	path := d.ci.templatePath

	if !setup.IsCurrentTemplate(d.template()) {
		return checklist.Fail("%s is not the template of this release of scoper", path).
			WithFix("delete it, and run `scoper init` for a new %s; changes of your own belong in %s",
				setup.IncludeFile, d.ci.project.PipelineFile)
	}

	return checklist.Pass("%s is current", path)
}

// template returns the repository's copy, or else this release's.
func (d *doctor) template() []byte {
	text, err := d.files.ReadFile(d.ci.templatePath)
	if err != nil {
		return []byte(templates.Scoper)
	}

	return text
}

// templateWithInputs returns the template as a whole configuration. The include's
// inputs become its defaults, so that GitLab itself fills them in and checks their types.
func (d *doctor) templateWithInputs() ([]byte, error) {
	var header, body yaml.Node

	decoder := yaml.NewDecoder(bytes.NewReader(d.template()))
	if err := errors.Join(decoder.Decode(&header), decoder.Decode(&body)); err != nil {
		return nil, errors.New("the template has no `spec` header with the jobs below it")
	}

	declared := yamlfile.Get(header.Content[0], "spec", "inputs")
	for name, value := range yamlfile.Pairs(d.inputs()) {
		input := yamlfile.Get(declared, name.Value)
		if input == nil {
			return nil, fmt.Errorf("the template has no input named %s", name.Value)
		}

		set(input, "default", value)
	}

	// Whether the project has that stage is another line's business.
	if stage := yamlfile.Get(declared, "stage", "default"); stage != nil {
		set(body.Content[0], "stages", &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{stage}})
	}

	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	err := errors.Join(encoder.Encode(&header), encoder.Encode(&body), encoder.Close())

	return text.Bytes(), err
}

// inputs returns those of the include or, before there is one, those that `scoper init` gives.
func (d *doctor) inputs() *yaml.Node {
	if d.ci.inputs != nil || d.ci.templatePath != "" {
		return d.ci.inputs
	}

	inputs := new(yaml.Node)
	set(inputs, "image", &yaml.Node{Kind: yaml.ScalarNode, Value: setup.DefaultImage})

	return inputs
}

// set gives a key of a mapping a value. A null becomes a mapping.
func set(mapping *yaml.Node, key string, value *yaml.Node) {
	if mapping.Kind != yaml.MappingNode {
		*mapping = yaml.Node{Kind: yaml.MappingNode}
	}

	if old := yamlfile.Get(mapping, key); old != nil {
		*old = *value
		return
	}

	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
}
