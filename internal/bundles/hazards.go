package bundles

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"

	"scoper/internal/bundles/crd"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Folders lists the folders of the index's bundles.
func (x Index) Folders() []Source {
	sources := make([]Source, len(x.Bundles))
	for i, bundle := range x.Bundles {
		sources[i] = bundle.Source
	}
	return sources
}

// Hazards says, in sentences, what a change does to the released bundles of an
// index. Those of the base count as released, since the default branch publishes
// what it holds.
func Hazards(base, head []Source) []string {
	released, proposed := byOperator(base), byOperator(head)
	var hazards []string
	for _, dir := range slices.Sorted(maps.Keys(released)) {
		hazards = slices.Concat(hazards, edits(released[dir], proposed[dir]), removals(released[dir], proposed[dir]))
	}
	return hazards
}

// byOperator groups bundles by the folder that holds them, oldest first.
func byOperator(sources []Source) map[string][]Source {
	groups := map[string][]Source{}
	for _, source := range slices.SortedFunc(slices.Values(sources), compareFolders) {
		// By name alone, since the addons directory may have moved.
		operator := path.Base(path.Dir(source.Folder()))
		groups[operator] = append(groups[operator], source)
	}
	return groups
}

func compareFolders(a, b Source) int {
	return CompareVersions(path.Base(a.Folder()), path.Base(b.Folder()))
}

func edits(released, proposed []Source) []string {
	var hazards []string
	for _, old := range released {
		if i, kept := slices.BinarySearchFunc(proposed, old, compareFolders); kept && proposed[i].Hash() != old.Hash() {
			hazards = append(hazards, fmt.Sprintf(
				"This edits %s, which is already released. Clusters that run it will not get the change; release a new version instead.", old.Folder()))
		}
	}
	return hazards
}

func removals(released, proposed []Source) []string {
	gone := func(old Source) bool {
		return !slices.ContainsFunc(proposed, func(s Source) bool { return s.Folder() == old.Folder() || s.Hash() == old.Hash() })
	}
	latest := released[len(released)-1]
	if len(proposed) == 0 || compareFolders(proposed[len(proposed)-1], latest) < 0 {
		if !gone(latest) {
			return nil
		}
		return []string{fmt.Sprintf(
			"This removes %s, the latest release. OLM does not roll back: clusters that run it keep it until a newer version replaces it.", latest.Folder())}
	}
	newest := proposed[len(proposed)-1]
	older, _ := slices.BinarySearchFunc(released, newest, compareFolders)
	if older == 0 || !gone(released[older-1]) {
		return nil
	}
	previous := released[older-1]
	hazards := []string{fmt.Sprintf(
		"This removes %s, which a rollback from %s would need. Only earlier index images will hold it.", previous.Folder(), path.Base(newest.Folder()))}
	if previous.Folder() == latest.Folder() {
		hazards = append(hazards, crdLosses(previous, newest)...)
	}
	return hazards
}

// crdLosses stands in for the index's own rule when a release takes the place of
// the one before, so that no index ever holds both.
func crdLosses(previous, next Source) []string {
	before, _ := changedCRDs(previous, next)
	after, complete := changedCRDs(next, previous)
	var hazards []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		losses := []string{"is no longer shipped"}
		if shape, kept := after[name]; kept {
			losses = crd.Losses(before[name], shape)
		} else if !complete {
			continue
		}
		for _, loss := range losses {
			hazards = append(hazards, fmt.Sprintf("From %s to %s, the CRD %s %s.",
				previous.Folder(), path.Base(next.Folder()), name, loss))
		}
	}
	return hazards
}

// changedCRDs parses the CRDs of source that other has no copy of. It reports
// false if a file that may be one cannot be read.
func changedCRDs(source, other Source) (map[string]crd.Shape, bool) {
	shapes, complete := map[string]crd.Shape{}, true
	for _, file := range source.Files.Files {
		if !source.ships(file.Name) || slices.ContainsFunc(other.Files.Files, func(f snapshot.File) bool { return f.ID == file.ID }) {
			continue
		}
		data, err := source.Files.ReadFile(file.Name)
		if err == nil && !bytes.Contains(data, []byte(crd.Kind)) {
			continue
		}
		roots, _ := yamlfile.Parse(file.Name, data)
		if len(roots) == 0 {
			complete = false
			continue
		}
		kind, name := yamlfile.Get(roots[0], "kind"), yamlfile.Get(roots[0], "metadata", "name")
		if object, ok := yamlfile.Plain(roots[0]).(map[string]any); ok && kind != nil && kind.Value == crd.Kind && name != nil {
			shapes[name.Value] = crd.ShapeOf(object)
		}
	}
	return shapes, complete
}
