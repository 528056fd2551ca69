package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// Scope says how many targets a task has.
type Scope string

// A task runs once per addon, per addon and environment, or per repository.
const (
	PerAddon       Scope = "addon"
	PerEnvironment Scope = "environment"
	PerRepository  Scope = "repository"
)

// When says in which pipelines a task runs.
type When string

// MergeRequests stands for every pipeline but the default branch's.
const (
	MergeRequests When = "merge-requests"
	DefaultBranch When = "default-branch"
	Both          When = "both"
)

// The placeholders in a task's inputs.
const (
	AddonPlaceholder       = "{addon}"
	EnvironmentPlaceholder = "{environment}"
)

// Task is a user's own script.
type Task struct {
	Name   string   `json:"name" must:"fill" format:"name"`
	Scope  Scope    `json:"scope" enum:"addon|environment|repository" doc:"Run once per addon (the default), per addon and environment, or per repository."`
	Inputs []string `json:"inputs" doc:"Patterns of the files that the script reads, with {addon} and {environment}. Default: the addon's folder, or every file."`
	Script []string `json:"script" must:"fill" doc:"Shell commands. SCOPER_ADDON and SCOPER_ENVIRONMENT name the work."`
	After  []string `json:"after,omitempty" doc:"What must pass first: check, unique, render, bundle, index, promote, deploy, or task/NAME."`
	Image  string   `json:"image,omitempty" doc:"The job's image. Default: scoper's."`
	When   When     `json:"when" enum:"merge-requests|default-branch|both" doc:"Which pipelines run it. Default: both."`
}

func (c *Config) validateTasks() finding.List {
	var findings finding.List
	for i := range c.Tasks {
		task, at := &c.Tasks[i], yamlfile.Item("tasks", i)
		task.Scope, task.When = cmp.Or(task.Scope, PerAddon), cmp.Or(task.When, Both)
		if slices.ContainsFunc(c.Tasks[:i], func(other Task) bool { return other.Name == task.Name }) {
			findings = append(findings, c.Origin.Errorf(rule, at+".name", "another task is named %s; rename one", task.Name))
		}
		findings = slices.Concat(findings, c.cleanPatterns(at+".inputs", task.Inputs), c.validatePlaceholders(task, at), c.validateAfter(task, at))
	}
	return findings
}

func (c *Config) validatePlaceholders(task *Task, at string) finding.List {
	allowed := map[Scope][]string{PerAddon: {AddonPlaceholder}, PerEnvironment: {AddonPlaceholder, EnvironmentPlaceholder}}[task.Scope]
	var findings finding.List
	for i := range task.Inputs {
		task.Inputs[i] = strings.ReplaceAll(task.Inputs[i], "{env}", EnvironmentPlaceholder)
		for _, word := range regexp.MustCompile(`\{[^,{}]*\}`).FindAllString(task.Inputs[i], -1) {
			if !slices.Contains(allowed, word) {
				findings = append(findings, c.Origin.Errorf(rule, yamlfile.Item(at+".inputs", i),
					"a task whose scope is %s has no %s%s", task.Scope, word, finding.DidYouMean(word, allowed)))
			}
		}
	}
	return findings
}

func (c *Config) validateAfter(task *Task, at string) finding.List {
	known := []string{"check", "unique", "render", "bundle", "index", "promote", "deploy"}
	for _, other := range c.Tasks {
		known = append(known, "task/"+other.Name)
	}
	var findings finding.List
	for i, name := range task.After {
		field := yamlfile.Item(at+".after", i)
		switch {
		case !slices.Contains(known, name):
			findings = append(findings, c.Origin.Errorf(rule, field, "%s is neither a kind of target nor task/NAME%s",
				yamlfile.Quote(name), cmp.Or(finding.DidYouMean("task/"+name, known), finding.DidYouMean(name, known))))
		case c.waitsFor(name, "task/"+task.Name, map[string]bool{}):
			findings = append(findings, c.Origin.Errorf(rule, field, "task/%s and %s wait for each other; remove one of the orders", task.Name, name))
		}
	}
	return findings
}

func (c *Config) waitsFor(from, to string, seen map[string]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(c.Tasks, func(t Task) bool {
		return "task/"+t.Name == from && slices.ContainsFunc(t.After, func(next string) bool { return c.waitsFor(next, to, seen) })
	})
}
