package affected

// To the planner, a renamed folder is one that is gone and one that is new. This file
// pairs the two, which changes only what people read.

import (
	"maps"
	"path"
	"slices"
	"strings"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/snapshot"
)

// maxComparisons keeps a plan fast where hundreds of folders come and go. They are
// then told as removed and added.
const maxComparisons = 40_000

// rename is a folder of a base, and what head calls it.
type rename struct {
	from snapshot.Folder
	to   snapshot.Folder
}

// renames has a folder before any that holds it.
type renames []rename

// moved returns where head has a path of the base.
func (all renames) moved(name string) string {
	for _, r := range all {
		if snapshot.Within(name, r.from.Path) {
			return r.to.Path + strings.TrimPrefix(name, r.from.Path)
		}
	}

	return name
}

// findRenames looks among the addons' folders, and those that the targets read as a whole.
func (r revisions) findRenames(targets []Selected) renames {
	if r.base.Config.AddonsDir != r.head.Config.AddonsDir {
		return nil
	}
	if !anyReasonSays(targets, noteAdded) || !anyReasonSays(targets, noteDeleted) {
		return nil
	}

	ofAddons := r.renamedAddons()

	return slices.Concat(r.renamedSources(targets, ofAddons), ofAddons)
}

func anyReasonSays(targets []Selected, note string) bool {
	return slices.ContainsFunc(targets, func(s Selected) bool {
		return slices.ContainsFunc(s.Reasons, func(reason Reason) bool { return reason.Note == note })
	})
}

// renamedAddons goes by id, as the shards do. Only folders that have none go by their files.
func (r revisions) renamedAddons() renames {
	gone := filter(r.base.Folders(), func(folder string) bool { return !r.head.HasFolder(folder) })
	added := filter(r.head.Folders(), func(folder string) bool { return !r.base.HasFolder(folder) })
	if len(gone) == 0 || len(added) == 0 {
		return nil
	}

	oldFolders, oldIDs := listAddons(r.base, gone)
	newFolders, newIDs := listAddons(r.head, added)

	return pairFolders(oldFolders, newFolders, func(from, to snapshot.Folder) int {
		before := oldIDs[from.Path]
		after := newIDs[to.Path]

		if len(before) == 0 && len(after) == 0 {
			return sharedContent(from, to)
		}

		return len(filter(before, func(id string) bool { return slices.Contains(after, id) }))
	})
}

// listAddons returns the files of some addons' folders, and the ids in each by its path.
func listAddons(tree *load.Tree, names []string) (folders []snapshot.Folder, ids map[string][]string) {
	ids = map[string][]string{}

	for _, name := range names {
		dir := tree.Addons.Path(name)
		folders = append(folders, tree.Files.Folder(dir, nil))

		for _, a := range tree.AddonsOf(name) {
			ids[dir] = append(ids[dir], a.ID())
		}
	}

	return folders, ids
}

// renamedSources pairs folders of one addon, such as two versions of an operator.
func (r revisions) renamedSources(targets []Selected, ofAddons renames) renames {
	before := map[string]snapshot.Folder{}
	after := map[string]snapshot.Folder{}

	for _, s := range targets {
		if slices.ContainsFunc(s.Reasons, Reason.cameOrWent) {
			r.collectFolders(before, s.Before)
			r.collectFolders(after, s.After)
		}
	}

	goneByAddon := map[string][]snapshot.Folder{}
	wasThere := map[string]bool{}

	for _, dir := range slices.Sorted(maps.Keys(before)) {
		onHead := ofAddons.moved(dir)
		wasThere[onHead] = true

		if !exists(r.head.Files, onHead) {
			addon := r.head.Addons.FolderOf(onHead)
			goneByAddon[addon] = append(goneByAddon[addon], before[dir])
		}
	}

	addedByAddon := map[string][]snapshot.Folder{}
	for _, dir := range slices.Sorted(maps.Keys(after)) {
		if !wasThere[dir] && !exists(r.base.Files, dir) {
			addon := r.head.Addons.FolderOf(dir)
			addedByAddon[addon] = append(addedByAddon[addon], after[dir])
		}
	}

	score := func(from, to snapshot.Folder) int {
		// Side by side, a folder whose files are all edited is still the same if they keep their names.
		if path.Dir(ofAddons.moved(from.Path)) == path.Dir(to.Path) {
			return sharedContent(from, to) + sharedNames(from, to)
		}

		return sharedContent(from, to)
	}

	var found renames
	for _, addon := range slices.Sorted(maps.Keys(goneByAddon)) {
		found = append(found, pairFolders(goneByAddon[addon], addedByAddon[addon], score)...)
	}

	return found
}

// collectFolders adds, by their paths, the folders inside an addon's whose bytes a target reads.
func (r revisions) collectFolders(byPath map[string]snapshot.Folder, t *graph.Target) {
	for _, source := range sourcesOf(t) {
		if source.Files == nil || len(source.Files.Files) == 0 {
			continue
		}

		if r.head.Addons.FolderOf(path.Dir(source.Files.Path)) != "" {
			byPath[source.Files.Path] = *source.Files
		}
	}
}

// pairFolders gives each new folder the old one that is most like it, unless their score is 0.
func pairFolders(gone, added []snapshot.Folder, score func(from, to snapshot.Folder) int) renames {
	type candidate struct {
		rename
		score int
	}

	if len(gone)*len(added) > maxComparisons {
		return nil
	}

	var candidates []candidate
	for _, from := range gone {
		for _, to := range added {
			if points := score(from, to); points > 0 {
				candidates = append(candidates, candidate{rename: rename{from: from, to: to}, score: points})
			}
		}
	}

	// Of equal candidates, the last by name is most likely the latest release.
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.score - b.score })

	var found renames
	isTaken := map[string]bool{}

	for _, c := range slices.Backward(candidates) {
		if !isTaken[c.from.Path] && !isTaken[c.to.Path] {
			isTaken[c.from.Path] = true
			isTaken[c.to.Path] = true
			found = append(found, c.rename)
		}
	}

	return found
}

// sharedContent counts the files of one folder whose bytes another has too.
func sharedContent(from, to snapshot.Folder) int {
	isThere := map[string]bool{}
	for _, file := range to.Files {
		isThere[file.ID] = true
	}

	return countIfMost(from, to, func(old snapshot.File) bool { return isThere[old.ID] })
}

// sharedNames counts the files of one folder that have a successor in another.
func sharedNames(from, to snapshot.Folder) int {
	return countIfMost(from, to, func(old snapshot.File) bool {
		_, isKept := rename{from: from, to: to}.successorOf(old)

		return isKept
	})
}

// countIfMost counts the shared files, but returns 0 for fewer than half of the smaller folder.
func countIfMost(from, to snapshot.Folder, isShared func(old snapshot.File) bool) int {
	count := len(filter(from.Files, isShared))
	if 2*count < min(len(from.Files), len(to.Files)) {
		return 0
	}

	return count
}

// successorOf returns what the new folder has for a file of the old one. A name that
// holds its folder's, as a CSV's may hold its version, may have changed with it.
func (r rename) successorOf(old snapshot.File) (snapshot.File, bool) {
	newName := strings.ReplaceAll(old.Name, path.Base(r.from.Path), path.Base(r.to.Path))
	byName := func(file snapshot.File, name string) int { return strings.Compare(file.Name, name) }

	for _, name := range []string{old.Name, newName} {
		if i, found := slices.BinarySearchFunc(r.to.Files, name, byName); found {
			return r.to.Files[i], true
		}
	}

	return snapshot.File{}, false
}
