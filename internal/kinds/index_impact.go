package kinds

// This file says what a change to a catalog or an index means for the clusters that run its bundles.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/format/words"
	"scoper/internal/graph"
)

// releaseHazards says each thing once, since an addon's environments share its flat
// bundles, and an operator's catalogs most of theirs.
type releaseHazards []graph.Hazard

func (h *releaseHazards) add(target graph.ID, messages ...string) {
	for _, message := range messages {
		if !slices.ContainsFunc(*h, func(said graph.Hazard) bool { return said.Message == message }) {
			*h = append(*h, graph.Hazard{Target: target, Kind: graph.Release, Message: message})
		}
	}
}

// assessIndexes warns of released bundles that are edited or removed, and of an operator that is.
func assessIndexes(changes []graph.Change, _ *config.Config) graph.Impact {
	hazards, removed := assessPairs(changes)

	// The flat index of an environment also goes when its addon moves to imagesets.
	for _, index := range removed {
		if in, isShared := index.Inputs.(indexInputs); isShared && in.hasReleases() {
			hazards.add(index.ID, fmt.Sprintf("This removes the index of %s, with all of its releases. "+
				"Clusters that run one keep it, and are stranded: they never get another upgrade.", in.Dir))
		}
	}

	return graph.Impact{Hazards: hazards}
}

func (in indexInputs) hasReleases() bool { return len(in.Bundles) > 0 || !in.HasEdgesOfBundles() }

// assessCatalogs is assessIndexes for catalogs. One warning serves for the catalogs that go
// together, as when a version of OpenShift is retired.
func assessCatalogs(changes []graph.Change, _ *config.Config) graph.Impact {
	hazards, removed := assessPairs(changes)

	var operators, versions []string
	for _, catalog := range removed {
		in := catalog.Inputs.(catalogInputs)
		operators = append(operators, in.folder)
		versions = append(versions, in.OpenShift.String())
	}

	if len(removed) > 0 {
		slices.SortFunc(versions, bundles.CompareVersions)

		hazards.add(removed[0].ID, fmt.Sprintf(
			"This removes catalogs of %s for OpenShift %s. Clusters of such a version get no more installs or upgrades from them.",
			words.JoinFew(slices.Compact(operators)), words.JoinFew(slices.Compact(versions))))
	}

	return graph.Impact{Hazards: hazards}
}

// assessPairs compares the targets that are on both revisions, and returns those that are gone.
func assessPairs(changes []graph.Change) (releaseHazards, []*graph.Target) {
	var hazards releaseHazards
	compared := map[string]bool{}

	pairs, removed := pairAcrossRenames(changes)
	for _, pair := range pairs {
		base := releasedBy(pair.Before)
		head := releasedBy(pair.After)

		hazards.add(pair.After.ID, strandedBy(pair)...)

		// Where a template gives the graph, an unused folder is normal, and may go.
		if !head.hasEdges {
			hazards.add(pair.After.ID, replacedInTemplate(base.sources, head.sources)...)
			base.sources = slices.DeleteFunc(base.sources, func(old bundles.Source) bool { return !hasFolderOf(head.sources, old) })
		}

		// An operator's catalogs have the same bundles here, and comparing those reads files.
		if key := graph.Digest([]any{base.sources, head.sources}); !compared[key] {
			compared[key] = true
			hazards.add(pair.After.ID, bundles.Hazards(base.sources, head.sources, head.mode)...)
		}
	}

	return hazards, removed
}

// replacedInTemplate compares the newest bundle of a template with one that takes its place there.
func replacedInTemplate(released, proposed []bundles.Source) []string {
	previous, hadBundles := bundles.Newest(released)
	next, hasBundles := bundles.Newest(proposed)
	if !hadBundles || !hasBundles || hasFolderOf(proposed, previous) || hasFolderOf(released, next) {
		return nil
	}

	return bundles.ReplacementHazards(previous, next)
}

func hasFolderOf(sources []bundles.Source, source bundles.Source) bool {
	return slices.ContainsFunc(sources, func(s bundles.Source) bool { return s.Folder() == source.Folder() })
}

// pairAcrossRenames also pairs a removed target with an added one of the same operators, as
// after a folder is renamed. It returns the other removed ones apart.
func pairAcrossRenames(changes []graph.Change) (pairs []graph.Change, removed []*graph.Target) {
	var added []*graph.Target

	for _, change := range changes {
		switch {
		case change.After == nil:
			removed = append(removed, change.Before)
		case change.Before == nil:
			added = append(added, change.After)
		default:
			pairs = append(pairs, change)
		}
	}

	if len(removed) == 0 || len(added) == 0 {
		return pairs, removed
	}

	addedByIdentity := map[string]*graph.Target{}
	for _, target := range added {
		addedByIdentity[identityOf(target)] = target
	}

	removed = slices.DeleteFunc(removed, func(old *graph.Target) bool {
		renamed := addedByIdentity[identityOf(old)]
		if renamed == nil || len(releasedBy(old).sources) == 0 {
			return false
		}
		pairs = append(pairs, graph.Change{Before: old, After: renamed})

		return true
	})

	return pairs, removed
}

func identityOf(target *graph.Target) string {
	place := target.Environment
	if in, isCatalog := target.Inputs.(catalogInputs); isCatalog {
		place = in.OpenShift.String()
	}

	return place + "/" + strings.Join(bundles.Operators(releasedBy(target).sources), "/")
}

// released is the bundles of a catalog or an index, and where their edges come from.
type released struct {
	sources  []bundles.Source
	mode     bundles.GraphMode
	hasEdges bool
}

func releasedBy(target *graph.Target) released {
	in := graphInputsOf(target)
	if in.Flat != nil {
		return released{sources: in.Flat.Bundles, mode: bundles.Replaces, hasEdges: true}
	}

	r := released{
		sources:  in.Contents.BundleSources(),
		mode:     in.Contents.Graph,
		hasEdges: in.Contents.HasEdgesOfBundles(),
	}

	// A bundle that only leaves the range of one version is edited, and not removed.
	if operator := operatorOf(in.tree, path.Base(in.Contents.Dir)); operator != nil && r.hasEdges {
		r.sources = operator.AllBundles()
	}

	return r
}
