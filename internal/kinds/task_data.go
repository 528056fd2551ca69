package kinds

// A task may ask for data. What it gets of an addon is among its inputs, as it gets it.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/render"
)

// The files that a script may be given, and the variables that hold their paths.
const (
	dataFile         = "data.json"
	dataVariable     = "SCOPER_DATA_FILE"
	affectedFile     = "affected.txt"
	affectedVariable = "SCOPER_AFFECTED_FILE"
)

// dataVersion is the format of a dataFile.
const dataVersion = 1

// taskData is the content of a dataFile. Its scope decides which part a task gets.
type taskData struct {
	Version     int    `json:"version"`
	Addon       string `json:"addon,omitempty"`
	Environment string `json:"environment,omitempty"`

	addonData
	Environments map[string]addonData `json:"environments,omitzero"`
	Affected     []string             `json:"affected,omitzero"`
}

// addonData is what a task has asked for of an addon in one environment. It holds no secret.
type addonData struct {
	Metadata *addon.Metadata       `json:"metadata,omitempty"`
	Imageset *addon.ImagesetFields `json:"imageset,omitempty"`
	// Render is a v1 List.
	Render map[string]any `json:"render,omitempty"`
}

// addonInput is addonData as an input.
type addonInput struct {
	Environment string    `json:"environment"`
	Data        addonData `json:"data"`
	// Blockers are the errors that would make the data wrong. With any, there is none.
	Blockers yamlfile.Problems `json:"blockers,omitempty"`

	render RenderInputs
}

// loadAddonInputs returns the data for each environment of a task's place.
func loadAddonInputs(t *load.Tree, task config.Task, place taskPlace) []addonInput {
	if len(task.Data) == 0 || place.addon == "" {
		return nil
	}

	var inputs []addonInput
	for _, a := range t.AddonsOf(place.addon) {
		if place.environment == "" || place.environment == a.Environment {
			inputs = append(inputs, loadAddonInput(t, task, a))
		}
	}

	return inputs
}

func loadAddonInput(t *load.Tree, task config.Task, a *addon.Addon) addonInput {
	in := addonInput{Environment: a.Environment, render: LoadRender(t, a)}

	in.Blockers = dataBlockers(t, task, in.render)
	if len(in.Blockers) > 0 {
		return in
	}

	if task.Gets(config.MetadataData) {
		metadata := a.Merged()
		metadata.IndexImage = in.render.Spec.IndexImage
		if metadata.PullSecret != "" {
			metadata.PullSecret = render.Hidden
		}

		in.Data.Metadata = &metadata
	}

	if task.Gets(config.ImagesetData) && a.Release != nil {
		in.Data.Imageset = &a.Release.ImagesetFields
	}

	if task.Gets(config.RenderData) {
		in.Data.Render = render.List(render.Masked(in.render.Spec.WithoutCopiesOfPullSecret().Objects()))
	}

	return in
}

// dataBlockers adds to a render's blockers those of the fields that only a task reads. A
// script must not take a value that could not be read for false, or for empty.
func dataBlockers(t *load.Tree, task config.Task, in RenderInputs) yamlfile.Problems {
	a := in.addon

	var problems finding.List
	if task.Gets(config.MetadataData) {
		problems = problemsOfKeys(a.File, yamlfile.Keys[addon.Metadata]())
	}

	readsImageset := task.Gets(config.MetadataData) || task.Gets(config.ImagesetData)
	if readsImageset && a.Release != nil {
		problems = slices.Concat(problems, problemsOfKeys(a.Release.File, yamlfile.Keys[addon.ImagesetFields]()))
	}

	settings := t.Config.RuleSettings(a.Folder, a.Environment, []string{yamlfile.RuleSchema})
	all := slices.Concat(finding.List(in.Blockers), settings.Apply(problems).Errors())

	return yamlfile.Problems(slices.Compact(all.Sorted()))
}

func (in addonInput) sources() []graph.Source {
	a := in.render.addon
	sources := graph.FromProblems(in.Blockers)

	if in.Data.Metadata != nil {
		metadata := graph.FromValue(a.Origin, "", a.Metadata)
		metadata.Role = "metadata"

		sources = append(sources, metadata)
	}

	if a.Release != nil && (in.Data.Metadata != nil || in.Data.Imageset != nil) {
		imageset := graph.FromValue(a.Release.Origin, "", a.Release.ImagesetFields)
		imageset.Role = "imageset of " + in.Environment
		imageset.Moves = true
		imageset.Also = []string{a.Path}

		sources = append(sources, imageset)
	}

	if in.Data.Render != nil {
		sources = append(sources, graph.Through(graph.NewID(Render, a.Folder, a.Environment), in.render.Sources()...)...)
	}

	return sources
}

// givenFiles returns the files that the script gets, by name. It fails if the script must
// not run. affected is the run's list.
func (in taskInputs) givenFiles(affected []string) (map[string][]byte, error) {
	if len(in.Unreadable) > 0 {
		return nil, fmt.Errorf("%s may not be removed: no id can be read from %s; repair that first",
			cmp.Or(in.RemovedID, in.Addon), strings.Join(in.Unreadable, ", "))
	}

	data := taskData{Version: dataVersion, Addon: in.Addon, Environment: in.Environment}
	files := map[string][]byte{}

	if in.Task.Scope == config.PerAddon && len(in.Task.Data) > 0 {
		data.Environments = map[string]addonData{}
	}

	for _, input := range in.Addons {
		if len(input.Blockers) > 0 {
			return nil, fmt.Errorf("the addon has errors, so the task cannot be given its data: %s", finding.List(input.Blockers)[0])
		}

		if in.Task.Scope == config.PerAddon {
			data.Environments[input.Environment] = input.Data
		} else {
			data.addonData = input.Data
		}
	}

	if in.Task.Gets(config.AffectedData) {
		data.Affected = append([]string{}, affected...)

		var lines []byte
		for _, folder := range affected {
			lines = append(lines, folder+"\n"...)
		}
		files[affectedFile] = lines
	}

	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)

	err := encoder.Encode(data)
	files[dataFile] = encoded.Bytes()

	return files, err
}

// fileVariables returns the name of each file that a task has asked for, by its variable.
func fileVariables(task config.Task) map[string]string {
	files := map[string]string{}
	if len(task.Data) > 0 {
		files[dataVariable] = dataFile
	}
	if task.Gets(config.AffectedData) {
		files[affectedVariable] = affectedFile
	}

	return files
}
