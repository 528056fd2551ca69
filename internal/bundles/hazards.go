package bundles

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles/crd"
	"scoper/internal/format/yamlfile"
)

// Hazards says, in sentences, what a change does to the released bundles of an
// index. The bundles of the base revision count as released, since the default
// branch publishes what it holds.
func Hazards(base, head []Source) []string {
	released := groupByOperator(base)
	proposed := groupByOperator(head)

	var hazards []string
	for _, operator := range slices.Sorted(maps.Keys(released)) {
		hazards = append(hazards, editHazards(released[operator], proposed[operator])...)
		hazards = append(hazards, removalHazards(released[operator], proposed[operator])...)
	}
	return hazards
}

// groupByOperator groups bundles by the name of the folder that holds them,
// oldest first. It ignores the rest of the path, since the addons directory may
// have moved between two revisions.
func groupByOperator(sources []Source) map[string][]Source {
	groups := map[string][]Source{}
	for _, source := range slices.SortedFunc(slices.Values(sources), compareFolderVersions) {
		operator := path.Base(path.Dir(source.Folder()))
		groups[operator] = append(groups[operator], source)
	}
	return groups
}

func compareFolderVersions(a, b Source) int {
	return CompareVersions(path.Base(a.Folder()), path.Base(b.Folder()))
}

// editHazards warns of each released bundle whose content changes. Both lists
// are of one operator, oldest first.
func editHazards(released, proposed []Source) []string {
	var hazards []string
	for _, old := range released {
		i, kept := slices.BinarySearchFunc(proposed, old, compareFolderVersions)
		if kept && proposed[i].Hash() != old.Hash() {
			hazards = append(hazards, fmt.Sprintf(
				"This edits %s, which is already released. "+
					"Clusters that run it will not get the change; release a new version instead.",
				old.Folder()))
		}
	}
	return hazards
}

// removalHazards warns if a change takes an operator back to before its latest
// release, or removes the release that a rollback would need. Removing older
// releases is harmless. Both lists are oldest first, and released is not empty.
func removalHazards(released, proposed []Source) []string {
	latest := released[len(released)-1]

	goesBack := len(proposed) == 0 || compareFolderVersions(proposed[len(proposed)-1], latest) < 0
	if !goesBack {
		return rollbackHazards(released, proposed)
	}

	if isKept(latest, proposed) {
		return nil
	}
	return []string{fmt.Sprintf(
		"This removes %s, the latest release. "+
			"OLM does not roll back: clusters that run it keep it until a newer version replaces it.",
		latest.Folder())}
}

// rollbackHazards warns if a change removes the release that comes just before
// the newest proposed bundle. Both lists are oldest first, and neither is empty.
func rollbackHazards(released, proposed []Source) []string {
	newest := proposed[len(proposed)-1]
	olderCount, _ := slices.BinarySearchFunc(released, newest, compareFolderVersions)
	if olderCount == 0 {
		return nil
	}

	previous := released[olderCount-1]
	if isKept(previous, proposed) {
		return nil
	}

	hazards := []string{fmt.Sprintf(
		"This removes %s, which a rollback from %s would need. Only earlier index images will hold it.",
		previous.Folder(), path.Base(newest.Folder()))}

	// If the new bundle takes the place of the latest release, no index ever holds
	// both, so the index's own rule cannot compare their CRDs.
	latest := released[len(released)-1]
	if previous.Folder() == latest.Folder() {
		hazards = append(hazards, crdHazards(previous, newest)...)
	}
	return hazards
}

// isKept reports whether a released bundle is among the proposed ones, either in
// the same folder or with the same content in another.
func isKept(released Source, proposed []Source) bool {
	for _, source := range proposed {
		if source.Folder() == released.Folder() || source.Hash() == released.Hash() {
			return true
		}
	}
	return false
}

// crdHazards describes the CRDs, served versions and fields that previous has
// and next lacks.
func crdHazards(previous, next Source) []string {
	before, _ := changedCRDs(previous, next)
	after, afterIsComplete := changedCRDs(next, previous)

	var hazards []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		// A CRD that is not found may be in a file that could not be read.
		var losses []string
		if shape, kept := after[name]; kept {
			losses = crd.Losses(before[name], shape)
		} else if afterIsComplete {
			losses = []string{"is no longer shipped"}
		}

		for _, loss := range losses {
			hazards = append(hazards, fmt.Sprintf("From %s to %s, the CRD %s %s.",
				previous.Folder(), path.Base(next.Folder()), name, loss))
		}
	}
	return hazards
}

// changedCRDs returns, by name, the CRDs of source whose files other has no
// exact copy of. It reports false if a file that may be a CRD cannot be read.
func changedCRDs(source, other Source) (map[string]crd.Shape, bool) {
	shapes := map[string]crd.Shape{}
	complete := true
	for _, file := range source.Files.Files {
		if !source.ships(file.Name) || other.hasFileWithID(file.ID) {
			continue
		}

		data, err := source.Files.ReadFile(file.Name)
		if err != nil {
			complete = false
			continue
		}
		if !bytes.Contains(data, []byte(crd.Kind)) {
			continue
		}

		documents, _ := yamlfile.Parse(file.Name, data)
		if len(documents) == 0 {
			complete = false
			continue
		}
		if name, shape, ok := decodeCRD(documents[0]); ok {
			shapes[name] = shape
		}
	}
	return shapes, complete
}

// hasFileWithID reports whether any file of the bundle has the given object id.
func (s Source) hasFileWithID(id string) bool {
	for _, file := range s.Files.Files {
		if file.ID == id {
			return true
		}
	}
	return false
}

// decodeCRD returns the name and shape of a manifest, or false if it is not a
// CRD with a name.
func decodeCRD(root *yaml.Node) (string, crd.Shape, bool) {
	kind := yamlfile.Get(root, "kind")
	name := yamlfile.Get(root, "metadata", "name")
	if kind == nil || kind.Value != crd.Kind || name == nil {
		return "", nil, false
	}

	object, ok := yamlfile.Plain(root).(map[string]any)
	if !ok {
		return "", nil, false
	}
	return name.Value, crd.ShapeOf(object), true
}
