package setup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/cli/setup/ciconfig"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamledit"
	"scoper/internal/format/yamlfile"
	"scoper/internal/run/artifact"
)

// Verdict is how a Concern stands.
type Verdict int

// Unsure is for what depends on files or variables that only GitLab can see.
const (
	Fine Verdict = iota
	Unsure
	Broken
)

// Concern is one way in which a project's pipeline and scoper's jobs can harm each
// other. Its texts are safe to print.
type Concern struct {
	// Name is short, and the same for every project.
	Name    string
	Verdict Verdict
	// Message says what was found, in whole sentences.
	Message string
	// Fix says what to do. A concern that is Fine has one only as advice.
	Fix string
	// Lines is the YAML that Fix asks to add, or "".
	Lines string
}

// Review returns every concern about a project's pipeline, always in the same order.
// A pipeline without scoper's include is reviewed as it will be with the one that the
// first concern advises. The error wraps fs.ErrNotExist if there is no pipeline file.
func Review(project Project) ([]Concern, error) {
	r, err := project.read()
	if err != nil {
		return nil, err
	}

	checks := []struct {
		name string
		run  func() Concern
	}{
		{"include", r.include},
		{"stage", r.stage},
		{"overrides", r.overrides},
		{"workflow", r.workflow},
		{"merge request jobs", r.mergeCheck},
		{"inherited defaults", r.defaults},
		{"runner tags", r.tags},
		{"top-level variables", r.variables},
	}

	var concerns []Concern
	for _, check := range checks {
		concern := check.run()
		concern.Name = check.name
		concern.Message = finding.Printable(concern.Message)
		concern.Fix = finding.Printable(concern.Fix)

		concerns = append(concerns, concern)
	}

	return concerns, nil
}

func fine(format string, args ...any) Concern {
	return Concern{Verdict: Fine, Message: fmt.Sprintf(format, args...)}
}

// unseen is for what would be fine, unless an unread include says otherwise. format takes
// their names. It has no Fix, so that `scoper init` does not repeat them in every step.
func unseen(format string, includes []string) Concern {
	return Concern{Verdict: Unsure, Message: fmt.Sprintf(format, list(includes))}
}

func list(names []string) string { return strings.Join(names, ", ") }

func (r reviewer) include() Concern {
	if r.isIncluded {
		return r.inputs()
	}

	concern := Concern{
		Verdict: Broken,
		Message: r.pipelineFile() + " does not include scoper's jobs.",
		Fix:     "Add this:",
		Lines:   includeLines(cmp.Or(r.Image, DefaultImage), fittingStage(r.config), planTags(r.config)),
	}
	if r.config.Get("include") != nil {
		concern.Fix = "Add this entry as the first under its include key:"
	}

	return concern
}

// inputs looks at what the include passes to the template. Of one that is outside the
// repository, it cannot know what that takes.
func (r reviewer) inputs() Concern {
	// The last file is the pipeline's own, which no include gives inputs.
	for _, file := range r.config.Files[:len(r.config.Files)-1] {
		isTemplate := !r.isAssumed && yamlfile.Get(file.Body, artifact.PlanJob, "script") != nil
		if !isTemplate || len(file.InputFaults) == 0 {
			continue
		}

		return Concern{
			Verdict: Broken,
			Message: fmt.Sprintf("GitLab refuses the inputs of %s: %s.", file.Path, list(file.InputFaults)),
			Fix:     "Correct the include's `inputs`. The top of that file describes them.",
		}
	}

	return fine("%s includes scoper's jobs.", r.pipelineFile())
}

func (r reviewer) stage() Concern {
	if r.isIncluded && r.isAssumed {
		return Concern{Verdict: Unsure, Message: "scoper's jobs are defined outside this repository."}
	}

	stage := list(ciconfig.Texts(r.config.Get(artifact.PlanJob, "stage")))
	stages := r.config.Stages()
	mayBeSetElsewhere := r.config.Get("stages") == nil && len(r.config.Unread) > 0

	switch {
	case mayBeSetElsewhere:
		return Concern{
			Verdict: Unsure,
			Message: fmt.Sprintf("scoper's jobs are in the stage %s, and the stages may be set in %s.", stage, list(r.config.Unread)),
			Fix:     "If they lack it, name another in the include's input `stage`.",
		}

	case slices.Contains(stages, stage) || stage == ".pre" || stage == ".post":
		return fine("scoper's jobs are in the stage %s.", stage)

	case len(stages) == 0:
		return Concern{
			Verdict: Broken,
			Message: "The pipeline has no stage for scoper's jobs.",
			Fix:     fmt.Sprintf("Add %s to `stages`.", stage),
		}

	default:
		return Concern{
			Verdict: Broken,
			Message: fmt.Sprintf("scoper's jobs are in the stage %s, which the pipeline does not have.", stage),
			Fix:     "Add this to the include's inputs:",
			Lines:   "stage: " + yamledit.Scalar(fittingStage(r.config)) + "\n",
		}
	}
}

// defaults looks for what the plan job inherits and should not, as with an older template.
func (r reviewer) defaults() Concern {
	var inherited []string
	lines := artifact.PlanJob + ":\n"

	for _, keyword := range []string{"before_script", "after_script", "services", "cache"} {
		if r.config.Inherited(artifact.PlanJob, keyword) != nil {
			inherited = append(inherited, keyword)
			lines += "  " + keyword + ": []\n"
		}
	}

	if len(inherited) == 0 {
		return fine("%s inherits no script, service or cache.", artifact.PlanJob)
	}

	return Concern{
		Verdict: Broken,
		Message: fmt.Sprintf("%s inherits the project's %s, though it runs in scoper's image.", artifact.PlanJob, list(inherited)),
		Fix:     "Delete " + IncludeFile + " and run `scoper init` again, or add this to " + r.pipelineFile() + ":",
		Lines:   lines,
	}
}

// tags follows the order in which `scoper pipeline` looks for them.
func (r reviewer) tags() Concern {
	inherited := planTags(r.config)
	unread := r.foreign(r.config.Unread)

	switch {
	case len(r.Settings.Tags) > 0:
		return fine("The generated jobs get the tags of pipeline.tags in %s.", config.FileName)

	case len(inherited) > 0:
		return fine("The generated jobs get the tags %s.", list(inherited))

	case len(unread) > 0:
		return Concern{
			Verdict: Unsure,
			Message: fmt.Sprintf("Before GitLab 19.3, `default: tags` in %s would not reach the generated jobs.", list(unread)),
			Fix:     "If there are any, repeat them in the include's input `tags`.",
		}

	default:
		return fine("The project has no default tags.")
	}
}

// jobVariables are set by scoper for each generated job.
var jobVariables = []string{
	"SCOPER_ADDON", "SCOPER_ADDON_DIR", "SCOPER_APPLY", "SCOPER_ENVIRONMENT", "SCOPER_ID",
	"SCOPER_OFFLINE", "SCOPER_ORIGIN", "SCOPER_SCRIPT", "SCOPER_TARGET", "SCOPER_TASK",
}

// choiceVariables are for a person to set, for one pipeline or job. Declaring one
// without a value puts it on GitLab's form.
var choiceVariables = []string{"SCOPER_ADDONS", "SCOPER_CONFIRM"}

// variables looks for top-level variables that would override those of the child's jobs.
func (r reviewer) variables() Concern {
	forwarded := r.config.InheritedVariables(artifact.TriggerJob)
	guardsCheckout := r.config.SetsInRules(artifact.TriggerJob, "GIT_STRATEGY")

	var harmful []string
	for _, name := range slices.Sorted(maps.Keys(forwarded)) {
		value := forwarded[name]

		isStandingChoice := slices.Contains(choiceVariables, name) && value != ""
		losesCheckout := stopsCheckout(name, value) && !guardsCheckout
		if slices.Contains(jobVariables, name) || isStandingChoice || losesCheckout || r.overridesSetting(name, value) {
			harmful = append(harmful, name)
		}
	}

	unread := r.foreign(r.config.Unread)

	switch {
	case len(harmful) > 0:
		return Concern{
			Verdict: Broken,
			Message: fmt.Sprintf("These top-level variables override those of every generated job: %s.", list(harmful)),
			Fix:     "Move them to the jobs of your own that use them.",
		}

	case len(unread) > 0 && !r.forwardsOnlyOwnVariables():
		return unseen("Top-level variables in %s would override those of the generated jobs.", unread)

	default:
		return fine("No top-level variable overrides one of the generated jobs.")
	}
}

// forwardsOnlyOwnVariables reports whether the trigger job inherits no variable but those
// that the pipeline's own file sets, which no include can change.
func (r reviewer) forwardsOnlyOwnVariables() bool {
	setting := r.config.Get(artifact.TriggerJob, "inherit", "variables")
	if setting == nil {
		return false
	}
	if setting.Kind != yaml.SequenceNode {
		return yamlfile.Plain(setting) == false
	}

	own := r.config.Files[len(r.config.Files)-1]
	isSetElsewhere := func(name string) bool { return yamlfile.Get(own.Body, "variables", name) == nil }

	return !slices.ContainsFunc(ciconfig.Texts(setting), isSetElsewhere)
}

func stopsCheckout(name, value string) bool {
	switch name {
	case "GIT_STRATEGY":
		return value == "none" || value == "empty"
	case "GIT_CHECKOUT":
		return value == "false"
	default:
		return false
	}
}

// overridesSetting reports whether scoper's configuration gives some job another value.
func (r reviewer) overridesSetting(name, value string) bool {
	jobs := r.Settings.Jobs
	all := []config.JobExtras{
		r.Settings.JobExtras, jobs.Check, jobs.Index, jobs.Task, jobs.Promote, jobs.Deploy, jobs.Migrate, jobs.Report,
	}

	return slices.ContainsFunc(all, func(extras config.JobExtras) bool {
		own, isSet := extras.Variables[name]

		return isSet && own != value
	})
}
