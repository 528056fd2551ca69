package kinds

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"scoper/internal/bundles/drawing"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/inspect"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// upgradeGraphView is the View of every kind that builds a catalog.
var upgradeGraphView = &graph.View{Title: "upgrade graphs", Texts: upgradeGraphTexts, JoinsEqual: true}

// library returns the one that a revision's graphs share. The other revision and the other
// catalogs of an operator have most bundles in common, and those are read once.
func (in graphInputs) library() *inspect.Library {
	type libraryKey struct{}

	if in.tree == nil {
		return new(inspect.Library)
	}

	return load.Cached(in.tree, libraryKey{}, func() *inspect.Library { return new(inspect.Library) })
}

// upgradeGraphTexts shows the channels of a catalog on both revisions, as they would be built.
// The releases that the change adds or edits are rehearsed on its side.
func upgradeGraphTexts(ctx context.Context, change graph.Change) (before, after graph.Text) {
	base, head := graphInputsOfBoth(change)

	if head != nil {
		head.Pending = upToLast(head.Pending, head.releasesSince(base))
	}
	if base != nil {
		base.Pending = nil
	}

	// A new rule changes every index, and must not have all their bundles read.
	if base != nil && head != nil && base.digest() == head.digest() {
		return graph.Text{}, graph.Text{}
	}

	library := cmp.Or(head, base).library()

	before, graphBefore := base.text(ctx, library)
	after, graphAfter := head.text(ctx, library)
	after.Pictures = drawing.Changes(graphBefore.Whole(), graphAfter.Whole())

	return before, after
}

// upToLast returns the pending releases up to the last of the changed ones, which may build
// on those before it.
func upToLast(pending, changed []shipping.Release) []shipping.Release {
	if len(changed) == 0 {
		return nil
	}

	return pending[:slices.IndexFunc(pending, changed[len(changed)-1].IsSameAs)+1]
}

// text returns one side, to compare and to draw. in may be nil.
func (in *graphInputs) text(ctx context.Context, library *inspect.Library) (graph.Text, fbc.Catalog) {
	if in == nil {
		return graph.Text{}, fbc.Catalog{}
	}

	sketch, err := in.sketch(ctx, library)

	lines := sketch.Outline()
	for _, note := range sketch.Notes {
		lines += finding.Printable(note) + "\n"
	}

	return graph.Text{Lines: lines, Err: err}, sketch.Catalog
}

func (in *graphInputs) sketch(ctx context.Context, library *inspect.Library) (images.Sketch, error) {
	switch {
	case in.Flat != nil:
		return images.SketchOfFlat(ctx, library, in.Flat.Flat)
	case len(in.Errors) > 0:
		return images.Sketch{}, errors.New(finding.List(in.Errors).String())
	default:
		return images.SketchOf(ctx, library, in.Contents, in.Pending)
	}
}
