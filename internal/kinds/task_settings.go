package kinds

// A script sees the variables of its job, runs on the job's runner, and comes after
// whatever the job inherits. So what shapes the job is an input of the task.

import (
	"fmt"
	"maps"
	"strconv"

	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds/include"
)

// taskSettings is what the configuration adds to the job of every task.
type taskSettings struct {
	Pipeline taskPipeline `json:"pipeline"`
	// Included is the digest of the included files, which all tasks share.
	Included string `json:"included,omitempty"`

	included include.Files
}

// taskPipeline is the part of config.Pipeline that reaches a task, under the same keys.
type taskPipeline struct {
	Include []string `json:"include,omitempty"`
	taskExtras
	Jobs struct {
		Task taskExtras `json:"task"`
	} `json:"jobs"`
}

// taskExtras is config.JobExtras, with the same JSON for an empty key as for none.
type taskExtras struct {
	Extends   []string          `json:"extends,omitempty"`
	Tags      []string          `json:"tags,omitempty"`
	Variables map[string]string `json:"variables,omitempty"`
}

func loadTaskSettings(t *load.Tree) *taskSettings {
	type settingsKey struct{}

	return load.Cached(t, settingsKey{}, func() *taskSettings {
		// The project's own pipeline file is among the global ones.
		included := include.Find(t.Files, config.FileName, t.Config.Pipeline.Include)
		included.Folders = append(included.Folders, include.OfParent(t.Files, t.Global())...)

		settings := &taskSettings{Pipeline: taskPipelineOf(t.Config.Pipeline), included: included}
		if len(included.Folders) > 0 {
			settings.Included = graph.Digest(included.Folders)
		}

		return settings
	})
}

func taskPipelineOf(all config.Pipeline) taskPipeline {
	own := all.Jobs.Task

	pipeline := taskPipeline{Include: all.Include}
	pipeline.Extends = all.Extends
	pipeline.Tags = all.Tags
	pipeline.Jobs.Task = taskExtras{Extends: own.Extends, Tags: own.Tags, Variables: own.Variables}

	// The variables of tasks hide those of all jobs.
	pipeline.Variables = maps.Clone(all.Variables)
	for name := range own.Variables {
		delete(pipeline.Variables, name)
	}

	return pipeline
}

// sources takes the origin of the configuration.
func (s *taskSettings) sources(origin yamlfile.Origin) []graph.Source {
	keys := graph.FromValue(origin, "", taskSettings{Pipeline: s.Pipeline})
	keys.Role = "pipeline"

	sources := []graph.Source{keys}
	for i, folder := range s.included.Folders {
		source := graph.FromFolder(folder)
		source.Role = "included " + strconv.Itoa(i)

		sources = append(sources, source)
	}

	return sources
}

// assessTasks says so if included files have selected tasks, and some of those files are a guess.
func assessTasks(changes []graph.Change, _ *config.Config) graph.Impact {
	for _, change := range changes {
		if change.Before == nil || change.After == nil {
			continue
		}

		before := taskOf(*change.Before).Settings
		after := taskOf(*change.After).Settings
		if before.Included != after.Included {
			return graph.Impact{Warnings: warningsOf(after.included.Guesses)}
		}
	}

	return graph.Impact{}
}

func warningsOf(guesses []include.Guess) []string {
	var warnings []string
	for _, guess := range guesses {
		warnings = append(warnings, fmt.Sprintf("%s %s. Every file that may be meant counts as an input of all tasks.",
			guess.File, guess.Why))
	}

	return warnings
}
