package pipeline

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// YAML returns the child pipeline. Equal plans and options give equal bytes.
func (p *Pipeline) YAML() ([]byte, error) {
	top, err := p.header()
	if err != nil {
		return nil, err
	}

	out := bytes.NewBufferString("# Written by scoper pipeline. Change it through `pipeline` in .scoper.yaml.\n")
	if err := encode(out, top); err != nil {
		return nil, err
	}

	for _, job := range p.Jobs {
		out.WriteString("\n")
		if err := encode(out, map[string]jobSpec{job.Name: p.spec(job)}); err != nil {
			return nil, err
		}
	}

	return out.Bytes(), nil
}

func (p *Pipeline) header() (header, error) {
	handover, err := json.Marshal(p.Handover())
	if err != nil {
		return header{}, err
	}

	top := header{
		// Without a rule, GitLab drops every job from the child of a merge request.
		Workflow:  workflow{Rules: []rule{{When: whenAlways}}},
		Stages:    p.stages,
		Variables: map[string]variable{originVariable: {value: string(handover), literal: true}},
		Default:   defaults{Image: p.options.Image, Tags: p.tagsWith(nil)},
	}

	if p.options.AfterScripts {
		// Once a job is cancelled, GitLab does not start the report job.
		top.Default.AfterScript = []string{`if [ "$CI_JOB_STATUS" = canceled ]; then ` + p.reportCommand() + "; fi"}
	}

	for _, file := range p.settings().Include {
		top.Include = append(top.Include, include{Local: file})
	}

	return top, nil
}

func encode(out *bytes.Buffer, value any) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)

	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("writing the pipeline: %w", err)
	}

	return encoder.Close()
}

// size estimates the memory that GitLab counts for the jobs.
func (p *Pipeline) size() int {
	size := 0

	for _, job := range p.Jobs {
		var node yaml.Node
		_ = node.Encode(p.spec(job)) // the method YAML reports what cannot be encoded

		size += len(job.Name) + nodeSize(&node)
	}

	return size
}

// nodeSize counts a node's text, and an object for each key and value.
func nodeSize(node *yaml.Node) int {
	const perObject = 60

	size := perObject + len(node.Value)
	for _, child := range node.Content {
		size += nodeSize(child)
	}

	return size
}
