package kinds

import (
	"context"
	"fmt"
	"strconv"

	"scoper/internal/config"
	"scoper/internal/format/shell"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/kinds/script"
	"scoper/internal/snapshot"
)

// taskInputs is a task's definition, the files that it names, and what shapes its job.
type taskInputs struct {
	Task        config.Task       `json:"task"`
	Addon       string            `json:"addon,omitempty"`
	Environment string            `json:"environment,omitempty"`
	AddonDir    string            `json:"addonDir,omitempty"`
	Files       []snapshot.Folder `json:"files"`
	Settings    *taskSettings     `json:"settings"`

	addonsDir string
	config    yamlfile.Origin
	field     string // of the task in the configuration
}

// variables returns what a script is told about its target.
func (in taskInputs) variables() map[string]string {
	return map[string]string{
		"SCOPER_TASK":        in.Task.Name,
		"SCOPER_ADDON":       in.Addon,
		"SCOPER_ADDON_DIR":   in.AddonDir,
		"SCOPER_ENVIRONMENT": in.Environment,
	}
}

func (in taskInputs) Sources() []graph.Source {
	definition := graph.FromValue(in.config, in.field, in.Task)
	definition.Role = "task"

	sources := []graph.Source{definition}
	for i, folder := range in.Files {
		source := graph.FromFolder(folder)
		source.Role = strconv.Itoa(i)

		sources = append(sources, source)
	}

	return append(sources, in.Settings.sources(in.config)...)
}

// Perform shows the script's output as progress, and does not keep it: only the CI
// job's log masks the secrets that a script may print.
func (in taskInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if in.Task.When == config.DefaultBranch && !w.Apply {
		return graph.Outcome{NotDone: "the task is for the default branch, and runs only with --apply"}, nil
	}
	if w.Checkout == "" {
		return graph.Outcome{NotDone: "a task runs in the checkout, which does not hold head; check head out"}, nil
	}

	variables := in.variables()
	variables["SCOPER_OUT"] = w.Dir
	variables["SCOPER_APPLY"] = strconv.FormatBool(w.Apply)
	variables["SCOPER_OFFLINE"] = strconv.FormatBool(w.Offline)

	task := script.Script{
		Program:   shell.Program(in.Task.Script),
		Dir:       w.Checkout,
		Variables: variables,
		Timeout:   in.Task.Timeout.Or(0),
		Logf:      w.Logf,
	}
	if err := task.Run(ctx); err != nil {
		return graph.Outcome{}, fmt.Errorf("the script failed: %w", err)
	}

	return graph.Outcome{}, nil
}
