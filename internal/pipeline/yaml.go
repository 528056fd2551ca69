package pipeline

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

type header struct {
	Include []include `yaml:"include,omitempty"`
	// Without a rule, GitLab drops every job from the child of a merge request.
	Workflow  workflow           `yaml:"workflow"`
	Stages    []string           `yaml:"stages,flow"`
	Variables map[string]literal `yaml:"variables"`
	Default   defaults           `yaml:"default,omitempty"`
}

type include struct {
	Local string `yaml:"local"`
}

type workflow struct {
	Rules []rule `yaml:"rules"`
}

type rule struct {
	When string `yaml:"when"`
}

type defaults struct {
	Image       string   `yaml:"image,omitempty"`
	Tags        []string `yaml:"tags,omitempty,flow"`
	AfterScript []string `yaml:"after_script,omitempty"`
}

// YAML returns the child pipeline. Equal plans and options give equal bytes.
func (p *Pipeline) YAML() ([]byte, error) {
	origin, err := json.Marshal(p.plan.Origin)
	if err != nil {
		return nil, err
	}
	top := header{
		Workflow: workflow{[]rule{{"always"}}}, Stages: p.stages,
		Variables: map[string]literal{originVariable: {Value: string(origin)}},
		Default:   defaults{Image: p.options.Image, Tags: p.tags(nil)},
	}
	if p.options.AfterScripts {
		// Once a job is cancelled, GitLab does not start the report job.
		top.Default.AfterScript = []string{`if [ "$CI_JOB_STATUS" = canceled ]; then ` + p.reportCommand() + "; fi"}
	}
	for _, file := range p.plan.Tree.Config.Pipeline.Include {
		top.Include = append(top.Include, include{file})
	}
	out := bytes.NewBufferString("# Written by scoper pipeline. Change it through `pipeline` in .scoper.yaml.\n")
	err = encode(out, top)
	for i := 0; i < len(p.Jobs) && err == nil; i++ {
		out.WriteString("\n")
		err = encode(out, map[string]jobSpec{p.Jobs[i].Name: p.spec(p.Jobs[i])})
	}
	return out.Bytes(), err
}

func encode(out *bytes.Buffer, value any) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("writing the pipeline: %w", err)
	}
	return encoder.Close()
}

// size estimates the memory that GitLab counts for the jobs: their text, and an
// object for each key and value.
func (p *Pipeline) size() int {
	const perNode = 60
	var count func(*yaml.Node) int
	count = func(n *yaml.Node) int {
		size := perNode + len(n.Value)
		for _, child := range n.Content {
			size += count(child)
		}
		return size
	}
	size := 0
	for _, job := range p.Jobs {
		var node yaml.Node
		_ = node.Encode(p.spec(job)) // YAML reports what cannot be encoded
		size += len(job.Name) + count(&node)
	}
	return size
}
