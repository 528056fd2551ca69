package bundles

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles/crd"
	"scoper/internal/format/yamlfile"
)

// Hazards says, in sentences, what a change does to the released bundles of an
// index. The bundles of the base revision count as released, since the default
// branch publishes what it holds. mode is that of head.
//
// To remove a bundle is harmless while one that stays upgrades from it. The index
// images that hold it stay in the registry, so a rollback does not need it either.
func Hazards(base, head []Source, mode GraphMode) []string {
	released := groupByOperator(base)
	proposed := proposedIndex{operators: groupByOperator(head), mode: mode, placements: map[string]placement{}}

	var hazards, stranded []string
	for _, operator := range slices.Sorted(maps.Keys(released)) {
		sentences, folders := proposed.operatorHazards(operator, released[operator])
		hazards = append(hazards, sentences...)
		stranded = append(stranded, folders...)
	}

	if len(stranded) > 0 {
		hazards = append(hazards, proposed.describeStranded(stranded))
	}
	return hazards
}

// Operators names the operators whose bundles these are, sorted. By that an index is
// recognized after its folder has been renamed.
func Operators(sources []Source) []string {
	var names []string
	for _, group := range groupByOperator(sources) {
		names = append(names, nameWithoutVersion(group[len(group)-1].readEdges()))
	}
	slices.Sort(names)
	return names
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

// proposedIndex is the bundles of an index on head.
type proposedIndex struct {
	operators map[string][]Source
	mode      GraphMode
	// placements holds those that have been read, by the bundle's folder.
	placements map[string]placement
}

// operatorHazards takes the released bundles of one operator, oldest first. It returns the
// folders of those that are stranded apart, since one sentence serves for all operators.
func (x proposedIndex) operatorHazards(operator string, released []Source) (hazards, stranded []string) {
	proposed := x.operators[operator]
	latest := released[len(released)-1]
	goesBack := len(proposed) == 0 || compareFolderVersions(proposed[len(proposed)-1], latest) < 0

	for _, old := range released {
		isLatest := old.Folder() == latest.Folder()

		switch fate := x.fateOf(operator, old); {
		case fate == edited:
			hazards = append(hazards, fmt.Sprintf(
				"This edits %s, which is already released. "+
					"Clusters that run it will not get the change; release a new version instead.",
				old.Folder()))
		case fate == abandoned && isLatest && goesBack:
			hazards = append(hazards, fmt.Sprintf(
				"This removes %s, the latest release. "+
					"OLM does not roll back: clusters that run it keep it until a newer version replaces it.",
				old.Folder()))
		case fate != kept:
			if fate == abandoned {
				stranded = append(stranded, old.Folder())
			}
			// No index ever holds both the latest release and one that takes its place,
			// so the index's own rule cannot compare their CRDs.
			if isLatest && len(proposed) > 0 {
				hazards = append(hazards, crdHazards(old, proposed[len(proposed)-1])...)
			}
		}
	}
	return hazards, stranded
}

func (x proposedIndex) describeStranded(folders []string) string {
	const maxNamed = 5

	list := strings.Join(folders[:min(len(folders), maxNamed)], ", ")
	if len(folders) > maxNamed {
		list += fmt.Sprintf(" and %d more", len(folders)-maxNamed)
	}

	remedy := "spec.replaces, spec.skips or olm.skipRange"
	if x.mode != Replaces {
		remedy = "olm.skipRange"
	}
	return fmt.Sprintf("This removes %s, which no remaining bundle replaces or skips in all of its channels. "+
		"Clusters that still run such a version are stranded and never upgrade; cover it in %s of a newer bundle.",
		list, remedy)
}

// fate is what a change does to a released bundle.
type fate int

const (
	kept fate = iota
	edited
	// superseded is removed, with an upgrade from it to a bundle that stays.
	superseded
	// abandoned is removed, with no such upgrade.
	abandoned
)

func (x proposedIndex) fateOf(operator string, old Source) fate {
	if i, found := slices.BinarySearchFunc(x.operators[operator], old, compareFolderVersions); found {
		if x.operators[operator][i].committedHash() == old.committedHash() {
			return kept
		}
		return edited
	}

	// An operator whose folder is gone may live on in another.
	candidates, hasFolder := x.operators[operator]
	if !hasFolder {
		candidates = slices.Concat(slices.Collect(maps.Values(x.operators))...)
	}

	hash := old.committedHash()
	if slices.ContainsFunc(candidates, func(s Source) bool { return s.committedHash() == hash }) {
		return kept
	}

	// A bundle that cannot be read was left out of the index, so no cluster runs it.
	removed := old.readPlacement()
	if removed.Metadata.Name == "" {
		return superseded
	}

	// A Subscription follows one channel, and gets no upgrade that is only in another.
	emptyChannels := removed.channels
	hasSuccessor := false

	for _, candidate := range candidates {
		next := x.placementOf(candidate)
		isSameOperator := hasFolder || nameWithoutVersion(next.edges) == nameWithoutVersion(removed.edges)

		switch {
		case next.Metadata.Name == removed.Metadata.Name:
			return edited
		case x.mode == Replaces && next.names(removed.edges), isSameOperator && next.covers(removed.edges):
			hasSuccessor = true
		}

		emptyChannels = slices.DeleteFunc(emptyChannels, func(channel string) bool {
			return slices.Contains(next.channels, channel)
		})
	}

	if !hasSuccessor || len(emptyChannels) > 0 {
		return abandoned
	}
	return superseded
}

func (x proposedIndex) placementOf(source Source) placement {
	if _, wasRead := x.placements[source.Folder()]; !wasRead {
		x.placements[source.Folder()] = source.readPlacement()
	}
	return x.placements[source.Folder()]
}

func nameWithoutVersion(csv edges) string {
	return strings.TrimSuffix(csv.Metadata.Name, VersionInName(csv.Metadata.Name))
}

// committedHash is Hash for the files as they are in git. So to change a parameter of
// a template is not to edit the bundle.
func (s Source) committedHash() string {
	s.Templates = nil
	return s.Hash()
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
