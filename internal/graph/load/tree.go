package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"scoper/internal/addon"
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
	// Finders holds every kind, in the order of their Positions.
	Finders []Finder

	// ctx is the command's. Loading happens on demand, so the tree has to hold it.
	ctx context.Context

	folders []string
	cache   *memo.Map[any, any] // shared with the trees that Narrow makes

	scope      []string
	scopeCache *memo.Map[any, any]

	requested int // see Requested
}

// Config reads a revision's configuration. addonsDir, if set, overrides its own.
func Config(files *snapshot.Snapshot, addonsDir string) (*config.Config, error) {
	settings, err := config.Load(files)
	if err != nil {
		return nil, err
	}

	if addonsDir != "" {
		settings.AddonsDir = addonsDir
	}

	return settings, checks.ResolveRules(settings)
}

// Open returns the tree of a revision under its own configuration. addonsDir is
// as for Config, and ctx as for NewTree.
func Open(ctx context.Context, files *snapshot.Snapshot, addonsDir string, finders []Finder) (*Tree, error) {
	settings, err := Config(files, addonsDir)
	if err != nil {
		return nil, err
	}

	return NewTree(ctx, files, settings, finders), nil
}

// NewTree returns the tree of a revision under the given configuration. Once ctx
// ends, the addons that are not yet loaded come with an error instead; see Err.
func NewTree(ctx context.Context, files *snapshot.Snapshot, settings *config.Config, finders []Finder) *Tree {
	addons := addon.NewRepository(ctx, files, settings.AddonsDir)
	t := &Tree{
		Files:   files,
		Config:  settings,
		Addons:  addons,
		Finders: finders,
		ctx:     ctx,
		folders: addons.Folders(),
		cache:   new(memo.Map[any, any]),
	}

	return t.Narrow(t.folders)
}

// Context returns the context that ends loading.
func (t *Tree) Context() context.Context { return t.ctx }

// Err reports an interruption, or a failure to read a file that exists. After
// either, what was loaded says nothing about the revision.
func (t *Tree) Err() error { return cmp.Or(t.ctx.Err(), t.Files.Err()) }

// NoAddonsError explains why the addons directory cannot be listed.
func NoAddonsError(dir string, err error) error {
	return fmt.Errorf("the addons directory %q gives no addons: %w; "+
		"give its path from the top of the git repository with --addons-dir, or with addonsDir in %s",
		dir, snapshot.Cause(err), config.FileName)
}

// Folders lists the folders of all addons, in order. The caller must not change it.
func (t *Tree) Folders() []string { return t.folders }

// HasFolder reports whether the revision has an addon's folder.
func (t *Tree) HasFolder(folder string) bool {
	_, found := slices.BinarySearch(t.folders, folder)

	return found
}

// Scope lists the folders that count where inputs draw on other addons: all of
// them, unless the tree is narrowed. The caller must not change it.
func (t *Tree) Scope() []string { return t.scope }

// Narrow returns the tree with only these folders in its Scope.
//
// What a target draws from other addons is a union of what each folder offers.
// So where two revisions agree outside the folders, a target's inputs differ in
// the narrowed trees exactly when they do in the whole ones. Such inputs serve
// to compare, and never to perform.
func (t *Tree) Narrow(folders []string) *Tree {
	narrow := *t
	narrow.scope = folders
	narrow.scopeCache = new(memo.Map[any, any])

	return &narrow
}

// Global returns the files that are an input of nearly every target.
func (t *Tree) Global() snapshot.Folder { return t.Files.Glob(t.Config.Global...) }

// AddonsOf loads a folder's addon in each of its environments.
func (t *Tree) AddonsOf(folder string) []*addon.Addon {
	var addons []*addon.Addon
	for _, environment := range t.Addons.Environments(folder) {
		addons = append(addons, t.Addons.Load(folder, environment))
	}

	return addons
}

// AddonsIn loads the addons of the Scope that are in an environment.
func (t *Tree) AddonsIn(environment string) []*addon.Addon {
	return InParallel(t.scope, func(folder string) []*addon.Addon {
		if !slices.Contains(t.Addons.Environments(folder), environment) {
			return nil
		}

		return []*addon.Addon{t.Addons.Load(folder, environment)}
	})
}

// Environments lists those in which any addon is, in order. It reads no file.
func (t *Tree) Environments() []string {
	var all []string
	for _, folder := range t.folders {
		for _, environment := range t.Addons.Environments(folder) {
			if !slices.Contains(all, environment) {
				all = append(all, environment)
			}
		}
	}

	slices.Sort(all)

	return all
}
