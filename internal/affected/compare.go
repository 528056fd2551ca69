package affected

import (
	"errors"
	"slices"
	"sync"

	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// difference is what separates head from one base.
type difference struct {
	targets []Selected
	impact  graph.Impact
	renames renames
	changed changedFiles
	// paths are the changed files that may turn out to affect nothing. There are
	// none if the comparison is unsure.
	paths []string
	// unsure says why the targets cannot be relied on, or is "".
	unsure string
}

// revisions is a base and head, with the files that differ between them.
type revisions struct {
	base    *load.Tree
	head    *load.Tree
	changed changedFiles
	// settings gives the two configurations.
	settings func() (base, head *settings)
}

// compare returns the targets whose inputs differ between a base and head.
func compare(baseFiles *snapshot.Snapshot, head *load.Tree, addonsDir string) difference {
	paths := snapshot.Changed(baseFiles, head.Files)
	if len(paths) == 0 {
		return difference{}
	}

	aliases, traced := head.Files.Aliases(paths)
	changed := changedFiles(aliases)
	if !traced {
		return difference{changed: changed, unsure: "symbolic links lead to the changed files in too many ways to follow"}
	}

	baseConfig, validConfig := configOfBase(baseFiles, head, changed, addonsDir)
	r := revisions{
		base:    load.NewTree(head.Context(), baseFiles, baseConfig, head.Finders),
		head:    head,
		changed: changed,
		settings: sync.OnceValues(func() (*settings, *settings) {
			return newSettings(baseConfig), newSettings(head.Config)
		}),
	}
	targets := r.affectedTargets()

	if err := baseFiles.Err(); err != nil {
		return difference{changed: changed, unsure: "the base cannot be read: " + err.Error()}
	}

	impact := assess(targets, head)
	d := difference{
		targets: slices.Concat(targets, r.aboutRemoved(impact.Retired)),
		impact:  impact,
		renames: r.findRenames(targets),
		changed: changed,
	}

	if !validConfig {
		d.unsure = "the configuration of the base is not valid"

		return d
	}

	if baseConfig.AddonsDir != head.Config.AddonsDir {
		// The configuration has moved every addon, though no target names it as a reason.
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == config.FileName })
	}

	d.paths = paths

	return d
}

// configOfBase returns the base's own configuration. It returns head's if the files
// are the same, or if the base's cannot be loaded; valid is false if that is because
// of errors in it.
func configOfBase(
	files *snapshot.Snapshot,
	head *load.Tree,
	changed changedFiles,
	addonsDir string,
) (settings *config.Config, valid bool) {
	if !configChanged(changed) {
		return head.Config, true
	}

	settings, err := load.Config(files, addonsDir)
	if err != nil {
		_, invalid := errors.AsType[*config.Error](err)

		return head.Config, !invalid
	}

	return settings, true
}

func configChanged(changed changedFiles) bool {
	return slices.ContainsFunc(config.Files(), func(name string) bool { return len(changed.at(name)) > 0 })
}

// affectedTargets loads, kind by kind, the folders that the change may reach, and
// returns the targets that differ.
func (r revisions) affectedTargets() []Selected {
	touched := r.touchedFolders()

	// The other folders are the same on both revisions, and need be parsed only once.
	r.base.Addons.ReuseUnchanged(r.head.Addons, func(folder string) bool {
		_, isTouched := slices.BinarySearch(touched, folder)

		return !isTouched
	})

	globalReasons := r.globalReasons()

	var targets []Selected
	for _, finder := range r.head.Finders {
		global := globalReasons
		if finder.Kind.IgnoresGlobal {
			global = nil
		}

		anyFolderMayDiffer := configChanged(r.changed) || len(global) > 0 || finder.Readers == nil

		var folders []string
		if anyFolderMayDiffer {
			folders = r.allFolders()
		} else {
			folders = sortedSet(touched, finder.Readers(r.base, r.head, touched))
		}

		before := r.base.Narrow(folders).Targets(folders, finder)
		after := r.head.Narrow(folders).Targets(folders, finder)

		targets = append(targets, load.InParallel(pairByID(before, after), func(pair graph.Change) []Selected {
			return r.selectIfAffected(pair, global)
		})...)
	}

	targets = slices.DeleteFunc(targets, r.seemsRemovedButIsUnreadable)

	return shareFields(targets)
}

func (r revisions) allFolders() []string { return sortedSet(r.base.Folders(), r.head.Folders()) }

// touchedFolders returns the addon folders in which something changed. If the addons
// directory itself did, as when it is a link or the configuration names another, that is all.
func (r revisions) touchedFolders() []string {
	addonsDir := r.head.Config.AddonsDir
	if r.base.Config.AddonsDir != addonsDir {
		return r.allFolders()
	}

	var folders []string
	for name := range r.changed {
		if snapshot.Within(addonsDir, name) {
			return r.allFolders()
		}
		if folder := r.head.Addons.FolderOf(name); folder != "" {
			folders = append(folders, folder)
		}
	}

	return sortedSet(folders)
}

// seemsRemovedButIsUnreadable reports whether a target is missing only because its
// folder has become unreadable, as behind a broken link. It is not known to be gone,
// and the folder's check fails instead.
func (r revisions) seemsRemovedButIsUnreadable(s Selected) bool {
	if s.Change != Removed || s.Addon == "" {
		return false
	}

	return r.head.Addons.Obstacle(s.Addon) != nil && r.base.Addons.Obstacle(s.Addon) == nil
}

// globalReasons returns a reason for each changed file that affects everything.
func (r revisions) globalReasons() []Reason {
	before := r.base.Global()
	after := r.head.Global()
	if slices.Equal(before.Files, after.Files) {
		return nil
	}

	reasons := r.explain([]graph.Source{graph.FromFolder(before)}, []graph.Source{graph.FromFolder(after)})
	if len(reasons) == 0 {
		// No such file has changed, so the patterns have.
		patterns := newReason(config.FileName)
		patterns.Fields = []string{"global"}
		reasons = []Reason{patterns}
	}

	for i := range reasons {
		reasons[i].Global = true
	}

	return reasons
}

// pairByID pairs each target with the one of its id on the other revision, if there is one.
func pairByID(before, after []graph.Target) []graph.Change {
	pairs := make([]graph.Change, len(before))
	indexOf := make(map[graph.ID]int, len(before))

	for i := range before {
		pairs[i].Before = &before[i]
		indexOf[before[i].ID] = i
	}

	for i := range after {
		if index, onBase := indexOf[after[i].ID]; onBase {
			pairs[index].After = &after[i]
		} else {
			pairs = append(pairs, graph.Change{After: &after[i]})
		}
	}

	return pairs
}

// selectIfAffected returns the target if it is added or removed, if its inputs
// differ, or if there are global reasons. Otherwise it returns nothing.
func (r revisions) selectIfAffected(pair graph.Change, global []Reason) []Selected {
	switch {
	case pair.Before == nil:
		return []Selected{newSelected(Added, pair, r.reasonsFor(pair))}
	case pair.After == nil:
		return []Selected{newSelected(Removed, pair, r.reasonsFor(pair))}
	case pair.Before.Digest() != pair.After.Digest():
		return []Selected{newSelected(Modified, pair, slices.Concat(r.reasonsFor(pair), global))}
	case len(global) > 0:
		return []Selected{newSelected(Modified, pair, slices.Clone(global))}
	default:
		return nil
	}
}
