package pipeline

// This file holds the parts of GitLab's CI syntax that a child pipeline uses.

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/config"
)

// header is the keywords that come before the jobs.
type header struct {
	Include   []include           `yaml:"include,omitempty"`
	Workflow  workflow            `yaml:"workflow"`
	Stages    []string            `yaml:"stages,flow"`
	Variables map[string]variable `yaml:"variables"`
	Default   defaults            `yaml:"default,omitempty"`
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

// The values of `when`.
const (
	whenAlways = "always"
	whenManual = "manual"
)

// jobSpec is one job. A pointer tells an empty list from none.
type jobSpec struct {
	Extends       []string            `yaml:"extends,omitempty,flow"`
	Stage         string              `yaml:"stage"`
	Image         *image              `yaml:"image,omitempty"`
	Tags          []string            `yaml:"tags,omitempty,flow"`
	Needs         *[]need             `yaml:"needs,omitempty"`
	When          string              `yaml:"when,omitempty"`
	AllowFailure  *bool               `yaml:"allow_failure,omitempty"`
	Interruptible bool                `yaml:"interruptible,omitempty"`
	Timeout       string              `yaml:"timeout,omitempty"`
	Environment   *environment        `yaml:"environment,omitempty"`
	ResourceGroup string              `yaml:"resource_group,omitempty"`
	Variables     map[string]variable `yaml:"variables,omitempty"`
	Script        []string            `yaml:"script"`
	AfterScript   *[]string           `yaml:"after_script,omitempty"`
	Artifacts     *artifacts          `yaml:"artifacts,omitempty"`
}

type image struct {
	Name       string   `yaml:"name"`
	Entrypoint []string `yaml:"entrypoint,flow"`
}

// actionAccess gives a job an environment's variables, and makes it no deployment.
const actionAccess = "access"

type environment struct {
	Name string      `yaml:"name"`
	Tier config.Tier `yaml:"deployment_tier"`
	// Action is empty for a deployment.
	Action string `yaml:"action,omitempty"`
}

type artifacts struct {
	When     string   `yaml:"when"`
	ExpireIn string   `yaml:"expire_in"`
	Paths    []string `yaml:"paths,flow"`
	Exclude  []string `yaml:"exclude,omitempty"`
	Reports  *reports `yaml:"reports,omitempty"`
}

type reports struct {
	CodeQuality string `yaml:"codequality"`
	JUnit       string `yaml:"junit"`
}

// need is an entry of `needs`.
type need struct {
	job              string
	withoutArtifacts bool
}

// MarshalYAML writes the short form where it is enough.
func (n need) MarshalYAML() (any, error) {
	type longForm struct {
		Job       string `yaml:"job"`
		Artifacts bool   `yaml:"artifacts"`
	}

	if n.withoutArtifacts {
		return longForm{Job: n.job, Artifacts: false}, nil
	}

	return n.job, nil
}

// variable is an entry of `variables`.
type variable struct {
	value string
	// literal makes $ just a character.
	literal bool
}

// MarshalYAML writes the short form where it is enough.
func (v variable) MarshalYAML() (any, error) {
	type longForm struct {
		Value  yaml.Node `yaml:"value"`
		Expand bool      `yaml:"expand"`
	}

	// GitLab's parser takes more plain text for something else than ours does, such as :name and 1,000.
	text := yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v.value}
	if !strings.Contains(v.value, "\n") {
		text.Style = yaml.SingleQuotedStyle
	}

	if v.literal {
		return longForm{Value: text, Expand: false}, nil
	}

	return text, nil
}

// expanded returns variables in which GitLab expands others.
func expanded(values map[string]string) map[string]variable {
	variables := make(map[string]variable, len(values))
	for name, value := range values {
		variables[name] = variable{value: value}
	}

	return variables
}
