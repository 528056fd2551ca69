package affected

import (
	"slices"

	"scoper/internal/graph"
)

// aboutRemoved selects the targets about the ids that are retired, and about the folders
// that are gone with all their ids.
func (r revisions) aboutRemoved(retired []graph.Retired) []Selected {
	var selected []Selected

	for _, gone := range slices.Concat(filter(retired, r.isSurelyRetired), r.removedFolders(retired)) {
		for _, t := range r.head.TargetsOfRemoved(gone, r.head.Finders...) {
			selected = append(selected, newSelected(Added, graph.Change{After: &t}, r.reasonsForRemoval(gone)))
		}
	}

	return selected
}

// isSurelyRetired is false where a file has only been repaired. The base's id could not be
// read there, and the folder's name has stood in for it.
func (r revisions) isSurelyRetired(gone graph.Retired) bool {
	wasUnreadable := r.base.Addons.Load(gone.Addon, gone.Environment).Metadata.ID == ""

	return !wasUnreadable || !slices.Contains(r.head.Addons.Environments(gone.Addon), gone.Environment)
}

// removedFolders leaves out a folder of which an id lives on in another.
func (r revisions) removedFolders(retired []graph.Retired) []graph.Retired {
	retiredCount := map[string]int{}
	for _, gone := range retired {
		retiredCount[gone.Addon]++
	}

	var folders []graph.Retired
	for _, folder := range r.base.Folders() {
		if !r.head.HasFolder(folder) && retiredCount[folder] == len(r.base.Addons.Environments(folder)) {
			folders = append(folders, graph.Retired{Addon: folder})
		}
	}

	return folders
}

func (r revisions) reasonsForRemoval(gone graph.Retired) []Reason {
	note := gone.Addon + " is removed"
	var reasons []Reason

	if gone.Environment != "" {
		note = gone.ID + " is removed from " + gone.Environment
		reasons = r.reasonsAt(r.base.Addons.Load(gone.Addon, gone.Environment).Path, newReason(""))
	}
	if len(reasons) == 0 {
		reasons = r.nearestChanges(gone.Addon)
	}

	for i := range reasons {
		reasons[i].Note = note
	}

	return reasons
}
