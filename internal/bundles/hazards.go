package bundles

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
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

	for i, old := range released {
		isLatest := old.Folder() == latest.Folder()
		fate := x.fateOf(operator, old)

		// An edit that gives the CSV another name also removes the release that the folder held.
		if fate == overwritten {
			hazards = append(hazards, describeEdit(old))
			fate = x.fateOfRemoved(operator, old)
		}

		switch {
		case fate == edited:
			hazards = append(hazards, describeEdit(old))
		case fate == abandoned && isLatest && goesBack:
			hazards = append(hazards, fmt.Sprintf(
				"This removes %s, the latest release. "+
					"OLM does not roll back: clusters that run it keep it until a newer version replaces it.",
				old.Folder()))
		case fate != kept:
			if fate == abandoned {
				stranded = append(stranded, old.Folder())
			}
			if next, found := x.inPlaceOf(old, released[i+1:], proposed); found {
				hazards = append(hazards, ReplacementHazards(old, next)...)
			}
		}
	}
	return slices.Compact(hazards), stranded
}

// inPlaceOf returns the bundle that takes the place of a removed one, if that was the latest
// of a channel: the newest that is in such a channel. later are the releases after it.
func (x proposedIndex) inPlaceOf(old Source, later, proposed []Source) (Source, bool) {
	if len(later) == 0 && len(proposed) > 0 {
		return proposed[len(proposed)-1], true
	}

	headed := old.readChannels()
	for _, release := range later {
		if len(headed) == 0 {
			break
		}
		channels := release.readChannels()
		headed = slices.DeleteFunc(headed, func(channel string) bool { return slices.Contains(channels, channel) })
	}

	for _, next := range slices.Backward(proposed) {
		isInChannel := func(channel string) bool { return slices.Contains(x.placementOf(next).channels, channel) }
		if compareFolderVersions(next, old) > 0 && slices.ContainsFunc(headed, isInChannel) {
			return next, true
		}
	}
	return Source{}, false
}

func describeEdit(released Source) string {
	return fmt.Sprintf("This edits %s, which is already released. "+
		"Clusters that run it will not get the change; release a new version instead.",
		released.Folder())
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
	// overwritten is edited, so that its folder holds another release.
	overwritten
	// superseded is removed, with an upgrade from it to a bundle that stays.
	superseded
	// abandoned is removed, with no such upgrade.
	abandoned
)

func (x proposedIndex) fateOf(operator string, old Source) fate {
	i, hasSameFolder := slices.BinarySearchFunc(x.operators[operator], old, compareFolderVersions)
	if !hasSameFolder {
		return x.fateOfRemoved(operator, old)
	}

	current := x.operators[operator][i]
	if current.committedHash() == old.committedHash() {
		return kept
	}

	name := x.placementOf(current).Metadata.Name
	if name != "" && name != old.readEdges().Metadata.Name {
		return overwritten
	}
	return edited
}

// fateOfRemoved takes a released bundle that is no longer in its folder.
func (x proposedIndex) fateOfRemoved(operator string, old Source) fate {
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

	var remaining, successors []placement
	for _, candidate := range candidates {
		next := x.placementOf(candidate)
		remaining = append(remaining, next)
		isSameOperator := hasFolder || nameWithoutVersion(next.edges) == nameWithoutVersion(removed.edges)

		if next.Metadata.Name == removed.Metadata.Name {
			return edited
		}

		leadsUpByName := x.mode == Replaces && next.names(removed.edges)
		leadsUpByRange := isSameOperator && next.covers(removed.edges)
		if leadsUpByName || leadsUpByRange {
			successors = append(successors, next)
		}
	}

	// A Subscription follows one channel, and gets no upgrade that is only in another.
	served := x.channelsThatHold(successors, remaining)
	lacksSuccessor := func(channel string) bool { return !slices.Contains(served, channel) }
	if len(successors) == 0 || slices.ContainsFunc(removed.channels, lacksSuccessor) {
		return abandoned
	}
	return superseded
}

// channelsThatHold lists the channels in which any of some bundles is: those that it
// names, and those of the bundles whose chain of replaces leads to it.
func (x proposedIndex) channelsThatHold(some, all []placement) []string {
	var channels []string
	pending := slices.Clone(some)
	seen := map[string]bool{}

	for i := 0; i < len(pending); i++ {
		channels = append(channels, pending[i].channels...)

		name := pending[i].Metadata.Name
		if x.mode != Replaces || name == "" || seen[name] {
			continue
		}
		seen[name] = true

		for _, other := range all {
			if other.Spec.Replaces == name {
				pending = append(pending, other)
			}
		}
	}
	return channels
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
