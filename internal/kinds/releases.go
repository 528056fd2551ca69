package kinds

// This file says which release a render or an index ships, for people to read.

import (
	"path"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/output/releases"
)

// release returns the version of the imageset, of the current flat bundle, or in the
// index's tag. It returns "" if git does not say. Beside an indexImage, channels says
// nothing: no promotion keeps it up to date.
func (in RenderInputs) release() string {
	if imageset := in.addon.Release; imageset != nil {
		if _, hasVersion := imageset.Version(); !hasVersion {
			return ""
		}
	}

	return installedVersion(in)
}

// indexRelease returns "" for a flat index, whose render names the release.
func indexRelease(t graph.Target) string {
	in, isShared := t.Inputs.(indexInputs)
	if !isShared {
		return ""
	}

	return in.release()
}

// release also knows the layout in which the versions lie directly in the addon's folder.
func (in indexInputs) release() string {
	if version := in.Release(); version != "" {
		return version
	}

	// The index of the newest catalog may lack the operator's newest bundle.
	var topLevel bundles.Operator
	for _, bundle := range in.Bundles {
		if bundle.Operator == "" {
			topLevel.Bundles = append(topLevel.Bundles, bundle.Folder())
		}
	}
	if len(topLevel.Bundles) == 0 {
		return ""
	}

	return strings.TrimPrefix(path.Base(topLevel.Newest()), "v")
}

// Releases lists what some folders hold, in the environments that keep accepts.
func Releases(t *load.Tree, folders []string, keep func(environment string) bool) releases.List {
	list := releases.List{
		Version:      releases.Version,
		Environments: []string{},
		Addons:       []releases.Addon{},
		Indexes:      []releases.Index{},
	}

	list.Addons = append(list.Addons, load.InParallel(folders, func(folder string) []releases.Addon {
		return releasesOf(t, folder, keep)
	})...)

	var environments []string
	for _, row := range list.Addons {
		if row.Environment != "" && !slices.Contains(environments, row.Environment) {
			environments = append(environments, row.Environment)
		}
	}
	list.Environments = append(list.Environments, t.Config.InReleaseOrder(environments)...)

	for _, folder := range folders {
		if hasIndex(t, folder) {
			list.Indexes = append(list.Indexes, releases.Index{Addon: folder, Release: loadIndex(t, folder).release()})
		}
	}

	return list
}

func releasesOf(t *load.Tree, folder string, keep func(environment string) bool) []releases.Addon {
	if obstacle := t.Addons.Obstacle(folder); obstacle != nil {
		return []releases.Addon{{Addon: folder, Errors: linesOf(obstacle.Findings())}}
	}

	var rows []releases.Addon
	for _, environment := range t.Config.InReleaseOrder(t.Addons.Environments(folder)) {
		if !keep(environment) {
			continue
		}

		a := t.Addons.Load(folder, environment)
		in := LoadRender(t, a)

		row := releases.Addon{
			Addon:       folder,
			Environment: environment,
			Release:     in.release(),
			ID:          a.Metadata.ID,
			Errors:      linesOf(in.sortedBlockers()),
		}
		if len(row.Errors) == 0 {
			row.IndexImage = in.Spec.IndexImage
			row.Disabled = a.Valid("enabled") && !a.Metadata.Enabled
		}

		rows = append(rows, row)
	}

	return rows
}

func linesOf(findings finding.List) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.String())
	}

	return lines
}
