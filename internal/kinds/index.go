package kinds

import (
	"context"
	"path"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/shipping"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// Index builds the catalog of an addon's bundles and its image: index/ADDON. Where
// the addon has catalog targets, that is the newest of them. With flat bundles
// each environment has its own, index/ADDON/ENV.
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
			Enforces:     releasedBundles,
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
		Readers:  readersOfCatalogs,
	})
}

func countIndexes(t *load.Tree, folder string) int {
	count := 0
	if len(layoutOf(t, folder).Flat) > 0 {
		count += countEnvironments(t, folder)
	}
	if hasIndex(t, folder) {
		count++
	}

	return count
}

func indexTargets(t *load.Tree, folder string) []graph.Target {
	targets := flatIndexTargets(t, folder)
	if !hasIndex(t, folder) {
		return targets
	}

	in := loadIndex(t, folder)

	// The index reads the bundles itself, so their failures do not stop it. It comes after all
	// else that reads them, and then frees their memory.
	after := bundleIDs(folder, indexOfAllBundles(t, folder).Bundles)
	for _, version := range catalogVersions(t, folder) {
		after = append(after, catalogID(folder, version))
	}

	return append(targets, graph.Target{
		ID:     graph.NewID(Index, folder),
		Addon:  folder,
		After:  after,
		Inputs: in,
	})
}

// hasIndex reports whether a folder has registry+v1 bundles, templates or catalogs, or
// something unreadable in a place where bundles could be.
func hasIndex(t *load.Tree, folder string) bool {
	layout := layoutOf(t, folder)
	if len(layout.Operators) > 0 {
		return true
	}
	if operator := operatorOf(t, folder); operator != nil && (operator.HasTemplates() || countCatalogs(t, folder) > 0) {
		return true
	}

	for _, problem := range layout.Problems {
		isWholeFolder := problem.Path == t.Addons.Path(folder)
		isFlat := snapshot.Within(problem.Path, t.Addons.Path(folder, bundles.FlatDir))
		if !isWholeFolder && !isFlat {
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
	// Pending holds the releases that have problems, if no catalog target reports them.
	Pending []shipping.Release `json:"pending,omitempty"`
	imageSettings

	folder string // the addon's
	// tree is read only to explain a change, to warn of one, and for index_pullers.go.
	tree *load.Tree
}

// indexOfAllBundles returns the index of a folder as it is without templates and versions of OpenShift.
func indexOfAllBundles(t *load.Tree, folder string) bundles.Index {
	type indexKey struct{ folder string }

	return load.Cached(t, indexKey{folder}, func() bundles.Index {
		return bundles.LoadIndex(t.Files, t.Addons.Path(folder), layoutOf(t, folder), t.Config.Registry, t.Config.IndexBaseImage)
	})
}

func loadIndex(t *load.Tree, folder string) indexInputs {
	in := indexInputs{
		Index:  indexOfAllBundles(t, folder),
		Feed:   t.Addons.Feed(folder),
		folder: folder,
		tree:   t,
	}
	if operator := operatorOf(t, folder); operator != nil {
		in.Index, in.Pending = operator.Index()
	}

	in.Problems = slices.Concat(in.Problems, missingFeed(t, folder))
	in.imageSettings = loadCatalogSettings(t, folder, in.Contents)

	return in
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

	if in.Version != "" {
		sources = append(sources, graph.FromValue(in.file(bundles.VersionFile), "version", in.Version))
	}
	if in.Feed != nil {
		sources = append(sources, fromFile(in.Feed.File, in.Feed.FeedFields))
	}

	return slices.Concat(sources, fromContents(in.tree, in.folder, in.Contents), fromReleases(in.folder, in.Pending))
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
	job.CheckReleases(in.Pending)
	err := job.Index(ctx, index)
	job.WarnIfPrivate(ctx, func() []images.Puller { return pullersOfIndex(in.tree, in.folder) })

	return imageOutcome(job, err), err
}
