package kinds

import (
	"context"
	"path"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// Index builds the catalog of an addon's bundles and its image: index/ADDON. With
// legacy bundles each environment has its own, index/ADDON/ENV.
const Index = "index"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:         Index,
			Position:     40,
			ChangesWorld: graph.Always,
			HasOwnGuard:  graph.Always, // a tag is never overwritten
			RunsOffline:  true,
			Job:          indexJob,
			Baselined:    true,
			Assess:       assessIndexes,
			Verify:       graph.ByOutput,
			Column:       indexColumn,
			ShowsSummary: true,
			View:         upgradeGraphView,
			Release:      indexRelease,
		},
		OfFolder: indexTargets,
		Count:    countIndexes,
		Readers:  load.NoReaders,
	})
}

func countIndexes(t *load.Tree, folder string) int {
	count := 0
	if len(layoutOf(t, folder).Legacy) > 0 {
		count += countEnvironments(t, folder)
	}
	if hasIndex(t, folder) {
		count++
	}

	return count
}

func indexTargets(t *load.Tree, folder string) []graph.Target {
	targets := legacyIndexTargets(t, folder)
	if !hasIndex(t, folder) {
		return targets
	}

	in := loadIndex(t, folder)

	// The index reads the bundles itself, so their failures do not stop it.
	var after []graph.ID
	for _, bundle := range in.Bundles {
		after = append(after, bundleID(folder, bundle))
	}

	return append(targets, graph.Target{
		ID:     graph.NewID(Index, folder),
		Addon:  folder,
		After:  after,
		Inputs: in,
	})
}

// hasIndex reports whether a folder has registry+v1 bundles, or something
// unreadable in a place where they could be.
func hasIndex(t *load.Tree, folder string) bool {
	layout := layoutOf(t, folder)
	if len(layout.Operators) > 0 {
		return true
	}

	for _, problem := range layout.Problems {
		isWholeFolder := problem.Path == t.Addons.Path(folder)
		isLegacy := snapshot.Within(problem.Path, t.Addons.Path(folder, bundles.LegacyDir))
		if !isWholeFolder && !isLegacy {
			return true
		}
	}

	return false
}

// indexInputs is an addon's bundles, its package and the files that arrange them.
type indexInputs struct {
	bundles.Index
	// Feed is main/config.yaml, or nil.
	Feed *addon.Feed `json:"config"`
	imageSettings

	folder string // the addon's
	// tree is read only for the warning of index_pullers.go.
	tree *load.Tree
}

func loadIndex(t *load.Tree, folder string) indexInputs {
	layout := layoutOf(t, folder)
	index := bundles.LoadIndex(t.Files, t.Addons.Path(folder), layout, t.Config.Registry, t.Config.IndexBaseImage)
	index.Problems = append(index.Problems, missingFeed(t, folder)...)

	// The index also reports what is wrong with main/config.yaml.
	feedRules := []string{
		yamlfile.RuleSchema,
		yamlfile.RuleUnknown,
		yamlfile.RuleFormat,
		yamlfile.RuleDeprecated,
		addon.RuleUnreadable,
	}

	return indexInputs{
		Index:         index,
		Feed:          t.Addons.Feed(folder),
		imageSettings: loadImageSettings(t, folder, "", bundles.Rules(), feedRules...),
		folder:        folder,
		tree:          t,
	}
}

// missingFeed reports bundles in main/ that have no config.yaml.
func missingFeed(t *load.Tree, folder string) yamlfile.Problems {
	if t.Addons.Feed(folder) != nil || len(layoutOf(t, folder).Main()) == 0 {
		return nil
	}

	return yamlfile.Problems{finding.Errorf(bundles.RuleSettings, t.Addons.FeedPath(folder), 1,
		"this file is missing; add it, and list under addons the name and environments of each addon that the index serves")}
}

func (in indexInputs) Sources() []graph.Source {
	names := config.Images{Registry: in.Registry, IndexBaseImage: in.Base}

	sources := slices.Concat(in.settingSources(), graph.FromProblems(in.Problems))
	sources = append(sources, graph.FromValue(in.config, "", names), graph.FromFolder(in.Package))

	if in.Graph != bundles.Replaces {
		sources = append(sources, graph.FromValue(in.file(bundles.CIFile), "updateGraph", in.Graph))
	}
	if in.Version != "" {
		sources = append(sources, graph.FromValue(in.file(bundles.VersionFile), "version", in.Version))
	}
	if in.Feed != nil {
		sources = append(sources, fromFile(in.Feed.File, in.Feed.FeedFields))
	}

	for _, bundle := range in.Bundles {
		sources = append(sources, graph.Through(bundleID(in.folder, bundle), graph.FromFolder(bundle.Files))...)
	}

	return sources
}

// file returns the origin of a file in the addon's folder.
func (in indexInputs) file(name string) yamlfile.Origin {
	return yamlfile.Origin{Path: path.Join(in.Dir, name)}
}

func (in indexInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	index := in.Index
	if in.Feed != nil {
		index.Problems = slices.Concat(index.Problems, in.Feed.Problems)
	}

	job := in.imageJob(w, in.folder)
	err := job.Index(ctx, index)
	job.WarnIfPrivate(ctx, func() []images.Puller { return pullersOfIndex(in.tree, in.folder) })

	return imageOutcome(job, err), err
}
