package kinds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"scoper/internal/config"
	"scoper/internal/format/shell"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/kinds/script"
	"scoper/internal/snapshot"
)

// taskInputs is a task's definition, the files that it names, its data, and what shapes its job.
type taskInputs struct {
	Task        config.Task       `json:"task"`
	Addon       string            `json:"addon,omitempty"`
	Environment string            `json:"environment,omitempty"`
	AddonDir    string            `json:"addonDir,omitempty"`
	Files       []snapshot.Folder `json:"files"`
	Settings    *taskSettings     `json:"settings"`
	// Addons is the data that the task has asked for, in each environment of its place.
	Addons []addonInput `json:"addons,omitempty"`

	// RemovedID is the id that has left the Environment, for a task that runs on removal.
	RemovedID string `json:"removedId,omitempty"`
	// Unreadable lists the paths where a removed addon may be after all. With any, the task fails.
	Unreadable []string `json:"unreadable,omitempty"`

	addonsDir string
	config    yamlfile.Origin
	field     string // of the task in the configuration
}

// variables returns what a script is told about its target.
func (in taskInputs) variables() map[string]string {
	variables := map[string]string{
		"SCOPER_TASK":        in.Task.Name,
		"SCOPER_ADDON":       in.Addon,
		"SCOPER_ADDON_DIR":   in.AddonDir,
		"SCOPER_ENVIRONMENT": in.Environment,
	}
	if in.Task.Event == config.OnRemoval {
		variables["SCOPER_ADDON_ID"] = in.RemovedID
	}

	return variables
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

	for _, input := range in.Addons {
		sources = append(sources, input.sources()...)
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

	files, err := in.givenFiles(w.Affected)
	if err != nil {
		return graph.Outcome{}, err
	}

	variables := in.variables()
	variables["SCOPER_OUT"] = w.Dir
	variables["SCOPER_APPLY"] = strconv.FormatBool(w.Apply)
	variables["SCOPER_OFFLINE"] = strconv.FormatBool(w.Offline)
	variables[skipVariable] = filepath.Join(w.Dir, skipFile)

	if len(in.Task.Data) > 0 {
		dir, err := os.MkdirTemp("", "scoper-task-")
		if err != nil {
			return graph.Outcome{}, err
		}
		defer os.RemoveAll(dir)

		for variable, name := range fileVariables(in.Task) {
			variables[variable] = filepath.Join(dir, name)
			if err := os.WriteFile(variables[variable], files[name], 0o666); err != nil {
				return graph.Outcome{}, err
			}
		}
	}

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

	why, err := readSkip(variables[skipVariable])

	return graph.Outcome{NotDone: why}, err
}

// A script that passes has skipped its work if it has made the skipFile, which lies in its
// output folder. The first line says why.
const (
	skipFile     = ".scoper-skip"
	skipVariable = "SCOPER_SKIP_FILE"
	// unexplainedSkip is the reason if the file gives none.
	unexplainedSkip = "the script had nothing to do"
)

// readSkip returns why a script has skipped its work, or "" if it has not.
func readSkip(file string) (string, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", skipVariable, err)
	}

	firstLine, _, _ := strings.Cut(string(data), "\n")

	return cmp.Or(strings.TrimSpace(firstLine), unexplainedSkip), nil
}
