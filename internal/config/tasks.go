package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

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

// The values of When. MergeRequests means every pipeline but the default branch's.
const (
	MergeRequests When = "merge-requests"
	DefaultBranch When = "default-branch"
	Both          When = "both"
)

// Event says what makes a task run.
type Event string

// A task runs when its inputs change, or else only when an addon is removed.
const (
	OnChange  Event = "change"
	OnRemoval Event = "removal"
)

// usualPipelines is the default of When. Until a removal is merged, the addon is still there.
func (e Event) usualPipelines() When {
	if e == OnRemoval {
		return DefaultBranch
	}
	return Both
}

// Data is something that a task's script is given in a file.
type Data string

// AffectedData is for a task of the whole repository, and the others are of its addon.
const (
	MetadataData Data = "metadata"
	ImagesetData Data = "imageset"
	RenderData   Data = "render"
	AffectedData Data = "affected"
)

// The placeholders in a task's inputs.
const (
	AddonPlaceholder       = "{addon}"
	EnvironmentPlaceholder = "{environment}"
)

// shortEnvironmentPlaceholder is accepted for EnvironmentPlaceholder.
const shortEnvironmentPlaceholder = "{env}"

// taskPrefix comes before a task's name where another task waits for it.
const taskPrefix = "task/"

// Task is a user's own script.
type Task struct {
	Name    string   `json:"name" must:"fill" format:"name" example:"lint"`
	Scope   Scope    `json:"scope" enum:"addon|environment|repository" doc:"Run once per addon (the default), per addon and environment, or per repository."`
	Inputs  []string `json:"inputs" doc:"Patterns of the files that the script reads, with {addon} and {environment}. Default: the addon's folder, or every file."`
	Script  []string `json:"script" must:"fill" example:"[make lint]" doc:"Shell commands. SCOPER_ADDON and SCOPER_ENVIRONMENT name the work."`
	After   []string `json:"after,omitempty" doc:"What must pass first: check, unique, render, bundle, catalog, index, promote, publish, deploy, or task/NAME."`
	Image   string   `json:"image,omitempty" doc:"The job's image. Default: scoper's."`
	When    When     `json:"when" enum:"merge-requests|default-branch|both" doc:"Which pipelines run it. Default: both, or default-branch on removal."`
	Timeout Duration `json:"timeout,omitempty" doc:"How long the script may run for one target, such as 90s or 20m. Default: no limit but the job's."`

	Data  []Data `json:"data,omitempty" enum:"metadata|imageset|render|affected" doc:"What the script gets as JSON in SCOPER_DATA_FILE: metadata, imageset and render or, with the scope repository, the affected addons."`
	Event Event  `json:"event" enum:"change|removal" doc:"Run when the inputs change (the default), or when an addon is removed."`
}

// Gets reports whether the task has asked for some data.
func (t Task) Gets(data Data) bool { return slices.Contains(t.Data, data) }

// completeTasks checks the tasks. It fills in their defaults and cleans their
// inputs in place.
func (v *validator) completeTasks(tasks []Task) {
	seenNames := map[string]bool{}
	for i := range tasks {
		task := &tasks[i]
		field := yamlfile.Item("tasks", i)

		task.Scope = cmp.Or(task.Scope, PerAddon)
		task.Event = cmp.Or(task.Event, OnChange)
		task.When = cmp.Or(task.When, task.Event.usualPipelines())

		if seenNames[task.Name] {
			v.errorf(field+".name", "another task is named %s; rename one", task.Name)
		}
		seenNames[task.Name] = true

		v.cleanPatterns(field+".inputs", task.Inputs)
		for j, input := range task.Inputs {
			task.Inputs[j] = strings.ReplaceAll(input, shortEnvironmentPlaceholder, EnvironmentPlaceholder)
		}
		v.checkPlaceholders(field+".inputs", *task)
		v.checkAfter(field+".after", *task, tasks)
		v.checkDuration(field+".timeout", task.Timeout)
		v.checkEventAndData(field, *task)
	}
}

// checkEventAndData refuses to let a task wait for, or ask for, what its scope never has.
func (v *validator) checkEventAndData(field string, task Task) {
	isOfRepository := task.Scope == PerRepository

	if task.Event == OnRemoval && isOfRepository {
		v.errorf(field+".event", "a task that runs on removal is about one addon; give it the scope addon or environment")
	}

	for i, name := range task.After {
		if task.Event == OnRemoval && (name == "deploy" || name == "publish") {
			v.errorf(yamlfile.Item(field+".after", i),
				"a removed addon has no %s, and a task cannot wait for the manual jobs that remove it; leave %[1]s out", name)
		}
	}

	for i, data := range task.Data {
		itemField := yamlfile.Item(field+".data", i)

		switch {
		case task.Event == OnRemoval:
			v.errorf(itemField, "a removed addon has no files left to give data; remove data, or event")
		case data == AffectedData && !isOfRepository:
			v.errorf(itemField, "only a task whose scope is repository gets the affected addons")
		case data != AffectedData && isOfRepository:
			v.errorf(itemField, "%s is of one addon; give the task the scope addon or environment", data)
		}
	}
}

// placeholderPattern matches a word in braces. Braces with a comma, as in
// *.{md,txt}, are the alternatives of a file pattern.
var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{[^,{}]*\}`)
})

// checkPlaceholders checks that a task's inputs use only the placeholders of its scope.
func (v *validator) checkPlaceholders(field string, task Task) {
	allowed := task.Scope.placeholders()
	for i, input := range task.Inputs {
		for _, placeholder := range placeholderPattern().FindAllString(input, -1) {
			if !slices.Contains(allowed, placeholder) {
				v.errorf(yamlfile.Item(field, i), "a task whose scope is %s has no %s%s",
					task.Scope, placeholder, finding.DidYouMean(placeholder, allowed))
			}
		}
	}
}

// placeholders lists those that have a value in a task of this scope.
func (s Scope) placeholders() []string {
	switch s {
	case PerAddon:
		return []string{AddonPlaceholder}
	case PerEnvironment:
		return []string{AddonPlaceholder, EnvironmentPlaceholder}
	default:
		return nil
	}
}

// checkAfter checks that everything a task waits for exists, and does not wait
// for the task in turn.
func (v *validator) checkAfter(field string, task Task, tasks []Task) {
	known := []string{"check", "unique", "render", "bundle", "catalog", "index", "promote", "publish", "deploy"}
	for _, other := range tasks {
		known = append(known, taskPrefix+other.Name)
	}

	for i, name := range task.After {
		itemField := yamlfile.Item(field, i)

		if !slices.Contains(known, name) {
			// A task's name without its prefix is tried first.
			hint := finding.DidYouMean(taskPrefix+name, known)
			if hint == "" {
				hint = finding.DidYouMean(name, known)
			}
			v.errorf(itemField, "%s is neither a kind of target nor task/NAME%s", yamlfile.Quote(name), hint)
			continue
		}

		if waitsFor(tasks, name, taskPrefix+task.Name, map[string]bool{}) {
			v.errorf(itemField, "task/%s and %s wait for each other; remove one of the orders", task.Name, name)
		}
	}
}

// waitsFor reports whether from is to, or waits for it through the After lists of
// the tasks. Both are written as in those lists. The search records its steps in
// visited, so that it ends even where there is a cycle.
func waitsFor(tasks []Task, from, to string, visited map[string]bool) bool {
	if from == to {
		return true
	}
	if visited[from] {
		return false
	}
	visited[from] = true

	for _, task := range tasks {
		if taskPrefix+task.Name != from {
			continue
		}
		for _, next := range task.After {
			if waitsFor(tasks, next, to, visited) {
				return true
			}
		}
	}
	return false
}
