package target

import (
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/checks"
	"scoper/internal/config"
	"scoper/internal/memo"
	"scoper/internal/snapshot"
)

// Tree is one revision, from which targets get their inputs. It reads nothing
// until it is asked, and is safe for concurrent use.
type Tree struct {
	Files  *snapshot.Snapshot
	Config *config.Config
	Addons *addon.Repository

	// scope lists the folders that count where inputs draw on other addons.
	scope  []string
	offers *offers
	cache  *cache
}

// cache holds what does not depend on the scope.
type cache struct {
	folders  []string
	layouts  memo.Map[string, bundles.Layout]
	facts    memo.Map[string, []bundles.Facts]
	legacies memo.Map[[2]string, legacyIndex]
	globs    memo.Map[string, snapshot.Folder]
}

// LoadConfig reads a revision's configuration. addonsDir, if set, overrides it.
func LoadConfig(files *snapshot.Snapshot, addonsDir string) (*config.Config, error) {
	c, err := config.Load(files)
	if err != nil {
		return nil, err
	}
	if addonsDir != "" {
		c.AddonsDir = addonsDir
	}
	return c, checks.ResolveRules(c)
}

// NoAddonsError explains why the addons directory cannot be listed.
func NoAddonsError(dir string, err error) error {
	return fmt.Errorf("the addons directory %q gives no addons: %w; give its path from the top of the git repository with --addons-dir, or with addonsDir in %s", dir, snapshot.Cause(err), config.FileName)
}

// NewTree returns the tree of a revision under its own configuration.
func NewTree(files *snapshot.Snapshot, c *config.Config) *Tree {
	addons := addon.NewRepository(files, c.AddonsDir)
	t := &Tree{Files: files, Config: c, Addons: addons, cache: &cache{folders: addons.Folders()}}
	return t.Narrow(t.Folders())
}

// Folders lists the folders of all addons, in order. The caller must not change it.
func (t *Tree) Folders() []string { return t.cache.folders }

// Narrow returns the tree as if it held no addons but those in folders.
//
// What a target draws from other addons is a union of what each folder offers.
// So where two revisions agree outside the folders, a target's inputs differ in
// the narrowed trees exactly when they do in the whole ones. Such inputs serve
// to compare, and never to perform.
func (t *Tree) Narrow(folders []string) *Tree {
	narrow := *t
	narrow.scope, narrow.offers = folders, new(offers)
	return &narrow
}

// Targets returns the targets of the kinds for the folders, and those of no
// addon, in the order of Compare.
func (t *Tree) Targets(folders []string, kinds ...*Kind) []Target {
	targets := flatMap(folders, func(folder string) []Target { return t.OfFolder(folder, kinds...) })
	for _, kind := range kinds {
		if kind.OfRepository != nil {
			targets = append(targets, kind.OfRepository(t)...)
		}
	}
	slices.SortFunc(targets, Compare)
	return targets
}

// OfFolder returns the targets of the kinds for one addon's folder.
func (t *Tree) OfFolder(folder string, kinds ...*Kind) []Target {
	var targets []Target
	for _, kind := range kinds {
		if kind.OfFolder != nil {
			targets = append(targets, kind.OfFolder(t, folder)...)
		}
	}
	return targets
}

// Global returns the files that are an input of nearly every target.
func (t *Tree) Global() snapshot.Folder { return t.Files.Glob(t.Config.Global...) }

// Count returns how many targets there are. It goes by the listing and parses
// nothing, so it takes any bundles/ folder for one that is in use.
func (t *Tree) Count() int {
	count := 0
	for _, kind := range kinds {
		if kind.OfRepository != nil {
			count += len(kind.OfRepository(t.Narrow(nil)))
		}
		for i := 0; kind.Count != nil && i < len(t.Folders()); i++ {
			count += kind.Count(t, t.Folders()[i])
		}
	}
	return count
}

func countEnvironments(t *Tree, folder string) int { return len(t.Addons.Environments(folder)) }

// Layout returns where a folder keeps its bundles.
func (t *Tree) Layout(folder string) bundles.Layout {
	layout, _ := t.cache.layouts.Get(folder, func() (bundles.Layout, error) { return bundles.Discover(t.Files, t.Addons.Path(folder)), nil })
	return layout
}

// addonsOf loads a folder's addon in each of its environments.
func (t *Tree) addonsOf(folder string) []*addon.Addon {
	var addons []*addon.Addon
	for _, environment := range t.Addons.Environments(folder) {
		addons = append(addons, t.Addons.Load(folder, environment))
	}
	return addons
}

// addonsIn loads the addons of the scope that are in an environment.
func (t *Tree) addonsIn(environment string) []*addon.Addon {
	return flatMap(t.scope, func(folder string) []*addon.Addon {
		if slices.Contains(t.Addons.Environments(folder), environment) {
			return []*addon.Addon{t.Addons.Load(folder, environment)}
		}
		return nil
	})
}

// Environments lists those in which any addon is, in order. It reads no file.
func (t *Tree) Environments() []string {
	var all []string
	for _, folder := range t.Folders() {
		for _, environment := range t.Addons.Environments(folder) {
			if !slices.Contains(all, environment) {
				all = append(all, environment)
			}
		}
	}
	slices.Sort(all)
	return all
}

// flatMap calls each for the items in parallel, and joins the results in order.
func flatMap[In, Out any](items []In, each func(In) []Out) []Out {
	results := make([][]Out, len(items))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for i, item := range items {
		group.Go(func() error { results[i] = each(item); return nil })
	}
	_ = group.Wait() // each cannot fail
	return slices.Concat(results...)
}
