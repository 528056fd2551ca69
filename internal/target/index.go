package target

import (
	"context"
	"path"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

func init() {
	register(&Kind{Name: Index, Count: (*Tree).countIndexes, Hazards: indexHazards, OfFolder: func(t *Tree, folder string) []Target {
		targets := t.legacyIndexTargets(folder)
		if !t.hasIndex(folder) {
			return targets
		}
		in := t.index(folder)
		target := Target{ID: NewID(Index, folder), Addon: folder, Inputs: in}
		// The index reads the bundles itself, and their failures do not stop it.
		for _, bundle := range in.Bundles {
			target.After = append(target.After, bundleID(folder, bundle))
		}
		return append(targets, target)
	}})
}

func (t *Tree) countIndexes(folder string) (count int) {
	if len(t.Layout(folder).Legacy) > 0 {
		count = countEnvironments(t, folder)
	}
	if t.hasIndex(folder) {
		count++
	}
	return count
}

// hasIndex reports whether a folder has registry+v1 bundles, or something
// unreadable in a place where they could be.
func (t *Tree) hasIndex(folder string) bool {
	layout, dir := t.Layout(folder), t.Addons.Path(folder)
	return len(layout.Operators) > 0 || slices.ContainsFunc(layout.Problems, func(f finding.Finding) bool {
		return f.Path != dir && !snapshot.Within(f.Path, t.Addons.Path(folder, bundles.LegacyDir))
	})
}

// IndexInputs is an addon's bundles, its package and the files that arrange them.
type IndexInputs struct {
	bundles.Index
	// Feed is main/config.yaml, or nil.
	Feed *addon.Feed `json:"config"`
	imageSettings
	addon string
}

func (t *Tree) index(folder string) IndexInputs {
	layout := t.Layout(folder)
	in := IndexInputs{
		Index: bundles.LoadIndex(t.Files, t.Addons.Path(folder), layout, t.Config.Registry, t.Config.IndexBaseImage),
		Feed:  t.Addons.Feed(folder), addon: folder,
		imageSettings: t.imageSettings(folder, "", bundles.Rules(),
			yamlfile.RuleSchema, yamlfile.RuleUnknown, yamlfile.RuleFormat, yamlfile.RuleDeprecated, addon.RuleUnreadable),
	}
	in.Problems = append(in.Problems, t.missingFeed(folder)...)
	return in
}

// missingFeed reports bundles in main/ that have no config.yaml.
func (t *Tree) missingFeed(folder string) yamlfile.Problems {
	if t.Addons.Feed(folder) != nil || len(t.Layout(folder).Main()) == 0 {
		return nil
	}
	return yamlfile.Problems{finding.Errorf(bundles.RuleSettings, t.Addons.FeedPath(folder), 1,
		"this file is missing; add it, and list under addons the name and environments of each addon that the index serves")}
}

// Sources implements Inputs.
func (in IndexInputs) Sources() []Source {
	file := func(name string) yamlfile.Origin { return yamlfile.Origin{Path: path.Join(in.Dir, name)} }
	sources := slices.Concat(in.sources(), FromProblems(in.Problems), []Source{
		FromValue(in.config, "", config.Images{Registry: in.Registry, IndexBaseImage: in.Base}), FromFolder(in.Package),
	})
	if in.Graph != bundles.Replaces {
		sources = append(sources, FromValue(file(bundles.CIFile), "updateGraph", in.Graph))
	}
	if in.Version != "" {
		sources = append(sources, FromValue(file(bundles.VersionFile), "version", in.Version))
	}
	if in.Feed != nil {
		sources = append(sources, FromFile(in.Feed.File, in.Feed.FeedFields))
	}
	for _, bundle := range in.Bundles {
		sources = append(sources, Through(bundleID(in.addon, bundle), FromFolder(bundle.Files))...)
	}
	return sources
}

// Perform implements Inputs.
func (in IndexInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	index, job := in.Index, in.job(w, in.addon)
	if in.Feed != nil {
		index.Problems = slices.Concat(index.Problems, in.Feed.Problems)
	}
	return outcomeOf(job, job.Index(ctx, index))
}

// indexHazards speaks once of legacy bundles, which all environments share.
func indexHazards(changes []Change) []Hazard {
	var hazards []Hazard
	said := map[string]bool{}
	for _, c := range changes {
		if c.Before == nil || c.After == nil {
			continue
		}
		for _, message := range bundles.Hazards(bundlesOf(c.Before), bundlesOf(c.After)) {
			if !said[message] {
				said[message] = true
				hazards = append(hazards, Hazard{c.After.ID, Release, message})
			}
		}
	}
	return hazards
}

func bundlesOf(index *Target) []bundles.Source {
	if legacy, ok := index.Inputs.(legacyIndexInputs); ok {
		return legacy.released()
	}
	return index.Inputs.(IndexInputs).Folders()
}
