package kinds

// This file gives catalogs, indexes and flat indexes one shape, for all that compares them.

import (
	"path"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// graphInputs is those inputs of a catalog or an index that can change its upgrade graph.
type graphInputs struct {
	Contents bundles.Contents
	Pending  []shipping.Release
	// Errors leave it unknown where the graph's edges come from.
	Errors yamlfile.Problems
	// Flat is set in place of the others.
	Flat *flatIndex

	tree *load.Tree
}

// graphInputsOf returns nil if there is no target.
func graphInputsOf(t *graph.Target) *graphInputs {
	if t == nil {
		return nil
	}

	switch in := t.Inputs.(type) {
	case flatIndexInputs:
		content := in.Index
		content.Repository = ""
		content.Base = ""

		return &graphInputs{Flat: &content}

	case catalogInputs:
		return &graphInputs{Contents: in.Contents, Pending: in.Pending, Errors: graphModeErrors(in.Problems), tree: in.tree}

	default:
		index := in.(indexInputs)

		return &graphInputs{Contents: index.Contents, Pending: index.Pending, Errors: graphModeErrors(index.Problems), tree: index.tree}
	}
}

// graphInputsOfBoth returns the two sides of a change. Where that leaves the template alone
// and edits the committed catalog, they are of the committed one, since it is what ships.
func graphInputsOfBoth(change graph.Change) (base, head *graphInputs) {
	base = graphInputsOf(change.Before)
	head = graphInputsOf(change.After)
	if base == nil || head == nil || graph.Digest(base.Contents) != graph.Digest(head.Contents) {
		return base, head
	}

	before, _ := change.Before.Inputs.(catalogInputs)
	after, _ := change.After.Inputs.(catalogInputs)

	isOnBothSides := len(before.Compared.Files) > 0 && len(after.Compared.Files) > 0
	if isOnBothSides && !slices.Equal(before.Compared.Files, after.Compared.Files) {
		base = &graphInputs{Contents: asCommitted(before), tree: before.tree}
		head = &graphInputs{Contents: asCommitted(after), tree: after.tree}
	}

	return base, head
}

func asCommitted(in catalogInputs) bundles.Contents {
	return bundles.Contents{Dir: in.Dir, OpenShift: in.OpenShift, Committed: &in.Compared}
}

func graphModeErrors(problems yamlfile.Problems) yamlfile.Problems {
	isAboutGraphMode := func(f finding.Finding) bool {
		return strings.HasSuffix(f.Path, "/"+bundles.CIFile) && !yamlfile.Under(f.Field, "fbc")
	}

	return yamlfile.Problems(finding.List(problems).Where(isAboutGraphMode).Errors())
}

// digest leaves out the registry, which changes every index and no graph.
func (in graphInputs) digest() string {
	sources := in.Contents.BundleSources()
	in.Contents.Bundles = nil

	return graph.Digest([]any{in, sources})
}

// releasesSince returns the pending releases that are new or edited. Of a catalog that is
// itself new, only the operator's newest bundle is taken for that.
func (in graphInputs) releasesSince(base *graphInputs) []shipping.Release {
	return slices.DeleteFunc(slices.Clone(in.Pending), func(release shipping.Release) bool {
		if base == nil {
			return !release.Bundle.Newest
		}

		return slices.ContainsFunc(base.Pending, release.IsSameAs)
	})
}

// releasedBundles returns the bundles that a change adds to a template, or asks to have added.
// A template that is new brings its history along, and releases none of that.
func releasedBundles(change graph.Change) []graph.ID {
	base := graphInputsOf(change.Before)
	head := graphInputsOf(change.After)

	var released []bundles.Bundle
	for _, release := range head.releasesSince(base) {
		released = append(released, release.Bundle)
	}

	if base != nil && isSameTemplate(base.Contents.Template, head.Contents.Template) {
		for _, bundle := range head.Contents.Bundles {
			if isGained(bundle.Folder(), base.Contents.Template, head.Contents.Template) {
				released = append(released, bundle)
			}
		}
	}

	return bundleIDs(path.Base(head.Contents.Dir), released)
}

// isSameTemplate reports whether both are one file, which could be read before.
func isSameTemplate(before, after *bundles.CatalogTemplate) bool {
	return before != nil && after != nil && before.Content != nil && before.Origin.Path == after.Origin.Path
}

// isGained reports whether a template lists a folder's bundle only after a change. It is not,
// if its image was there before and only now is known to be that folder's.
func isGained(folder string, before, after *bundles.CatalogTemplate) bool {
	return !slices.ContainsFunc(before.Images, func(old bundles.TemplateImage) bool {
		return old.Folder == folder || slices.ContainsFunc(after.Images, func(now bundles.TemplateImage) bool {
			return now.Folder == folder && now.Image == old.Image
		})
	})
}
