package kinds

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/drawing"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
)

// upgradeGraphView is the View of every kind that builds a catalog.
var upgradeGraphView = &graph.View{Title: "upgrade graphs", Texts: upgradeGraphTexts, JoinsEqual: true}

// upgradeGraphTexts shows the channels of an index on both revisions, as they would be built.
func upgradeGraphTexts(ctx context.Context, change graph.Change) (before, after graph.Text) {
	// A new registry or rule changes every index, and must not have all their bundles read.
	if change.Before != nil && change.After != nil && graphInputsOf(*change.Before) == graphInputsOf(*change.After) {
		return graph.Text{}, graph.Text{}
	}

	// The revisions have most bundles in common, and one library reads those once.
	library := new(inspect.Library)

	before, graphsBefore := upgradeGraphOf(ctx, change.Before, library)
	after, graphsAfter := upgradeGraphOf(ctx, change.After, library)
	after.Pictures = drawing.Changes(graphsBefore, graphsAfter)

	return before, after
}

// upgradeGraphOf returns one side, to compare and to draw. index may be nil.
func upgradeGraphOf(ctx context.Context, index *graph.Target, library *inspect.Library) (graph.Text, declcfg.DeclarativeConfig) {
	if index == nil {
		return graph.Text{}, declcfg.DeclarativeConfig{}
	}

	if legacy, isLegacy := index.Inputs.(legacyIndexInputs); isLegacy {
		packages, err := legacy.Index.upgradeGraph(ctx, library)

		return graph.Text{Lines: packages.Outline(), Err: err}, packages.Graphs()
	}

	packages, leftOut, err := index.Inputs.(indexInputs).upgradeGraph(ctx, library)

	return graph.Text{Lines: packages.Outline() + leftOut, Err: err}, packages.Graphs()
}

// graphInputsOf identifies the inputs of an index that can change its upgrade graph.
func graphInputsOf(index graph.Target) string {
	if legacy, isLegacy := index.Inputs.(legacyIndexInputs); isLegacy {
		content := legacy.Index
		content.Repository = ""
		content.Base = ""

		return graph.Digest(content)
	}

	in := index.Inputs.(indexInputs)

	return graph.Digest([]any{in.BundleSources(), in.Graph, yamlfile.Problems(in.graphModeErrors())})
}

// graphModeErrors returns what leaves it unknown where the graph's edges come from.
func (in indexInputs) graphModeErrors() finding.List {
	isInCIFile := func(f finding.Finding) bool { return f.Path == in.file(bundles.CIFile).Path }

	return finding.List(in.Problems).Where(isInCIFile).Errors()
}

// upgradeGraph also names the bundles that the index has to leave out.
func (in indexInputs) upgradeGraph(ctx context.Context, library *inspect.Library) (catalog.Catalog, string, error) {
	if problems := in.graphModeErrors(); len(problems) > 0 {
		return nil, "", errors.New(problems.String())
	}

	all, err := library.ReadAll(ctx, in.BundleSources(), "")
	if err != nil {
		return nil, "", err
	}

	var usable []*inspect.Bundle
	var leftOut string

	for i, bundle := range all {
		if bundle.Unusable == nil {
			usable = append(usable, bundle)

			continue
		}

		name := path.Join(in.Bundles[i].Operator, path.Base(bundle.Folder))
		leftOut += fmt.Sprintf("%s is left out: %s\n", finding.Printable(name), finding.Printable(bundle.Unusable.Message))
	}

	// The index's own run reports the findings.
	packages, _ := catalog.New(usable, in.Graph)

	return packages, leftOut, nil
}

// upgradeGraph fails where the index could not be built, since that leaves no bundle out.
func (x legacyIndex) upgradeGraph(ctx context.Context, library *inspect.Library) (catalog.Catalog, error) {
	problems := finding.List(x.Problems).Errors()
	if len(problems) > 0 {
		return nil, errors.New(problems.Sorted().String())
	}

	all, err := library.ReadAll(ctx, x.Bundles, x.Package)
	if err != nil {
		return nil, err
	}

	for _, bundle := range all {
		if bundle.Unusable != nil {
			problems = append(problems, *bundle.Unusable)
		}
	}
	if len(problems) > 0 {
		return nil, errors.New(problems.Sorted().String())
	}

	packages, problems := catalog.NewLegacy(all, x.Legacy)
	if packages == nil {
		return nil, errors.New(problems.Sorted().String())
	}

	return packages, nil
}
