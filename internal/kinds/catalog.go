package kinds

import (
	"context"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/shipping"
	"scoper/internal/format/versions"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Catalog builds and validates what an operator ships to one version of OpenShift:
// catalog/OPERATOR/v4.NN.
const Catalog = "catalog"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:                 Catalog,
			Position:             35,
			SuffixDiffersByAddon: true,
			RunsOffline:          true,
			Job:                  indexJob,
			Enforces:             releasedBundles,
			Baselined:            true,
			Assess:               assessCatalogs,
			Verify:               graph.ByOutput,
			Column:               indexColumn,
			View:                 upgradeGraphView,
		},
		OfFolder:     catalogTargets,
		OfRepository: catalogTargetsWithoutFolder,
		Count:        countCatalogs,
		Readers:      readersOfCatalogs,
	})
}

// shippingOf returns what the operators of a revision share.
func shippingOf(t *load.Tree) *shipping.Repository {
	type shippingKey struct{}

	return load.Cached(t, shippingKey{}, func() *shipping.Repository {
		return shipping.Open(t.Files, t.Config.AddonsDir, t.Config.OpenShift())
	})
}

// operatorOf returns nil for a folder that keeps its bundles as an addon does, in main/ or bundles/.
func operatorOf(t *load.Tree, folder string) *shipping.Operator {
	type operatorKey struct{ folder string }

	return load.Cached(t, operatorKey{folder}, func() *shipping.Operator {
		layout := layoutOf(t, folder)
		if !layout.IsOperatorCatalog() {
			return nil
		}

		return shippingOf(t).Operator(folder, layout, func() bundles.Index { return indexOfAllBundles(t, folder) })
	})
}

// catalogVersions lists the versions for which a folder has a catalog, oldest first.
func catalogVersions(t *load.Tree, folder string) []versions.OpenShift {
	operator := operatorOf(t, folder)
	if operator == nil || !t.HasFolder(folder) {
		return nil
	}

	return operator.Versions()
}

func countCatalogs(t *load.Tree, folder string) int { return len(catalogVersions(t, folder)) }

func catalogID(folder string, version versions.OpenShift) graph.ID {
	return graph.NewID(Catalog, folder, version.String())
}

func catalogTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, version := range catalogVersions(t, folder) {
		in := loadCatalog(t, folder, version)

		// A catalog reads the bundles itself, so their failures do not stop it.
		targets = append(targets, graph.Target{
			ID:     catalogID(folder, version),
			Addon:  folder,
			After:  bundleIDs(folder, in.Bundles),
			Inputs: in,
		})
	}

	return targets
}

// catalogTargetsWithoutFolder is for the committed catalogs of operators that have no
// folder. Those still ship.
func catalogTargetsWithoutFolder(t *load.Tree) []graph.Target {
	var targets []graph.Target

	for _, name := range shippingOf(t).CommittedOperators() {
		if t.HasFolder(name) {
			continue
		}
		for _, version := range operatorOf(t, name).Versions() {
			targets = append(targets, graph.Target{ID: catalogID(name, version), Inputs: loadCatalog(t, name, version)})
		}
	}

	return targets
}

// readersOfCatalogs returns the operators whose committed catalogs have changed, or all
// folders if the versions of OpenShift have.
func readersOfCatalogs(base, head *load.Tree, _ []string) []string {
	if shipping.AnyMayDiffer(shippingOf(base), shippingOf(head)) {
		return slices.Concat(base.Folders(), head.Folders())
	}

	type changedKey struct{ base *shipping.Repository }

	return load.Cached(head, changedKey{shippingOf(base)}, func() []string {
		return shipping.ChangedOperators(shippingOf(base), shippingOf(head))
	})
}

// catalogInputs is one catalog's template or bundles, its pending releases and its committed files.
type catalogInputs struct {
	shipping.Catalog
	imageSettings

	folder string // the operator's
	// tree is read only to explain a change, and to warn of one.
	tree *load.Tree
}

func loadCatalog(t *load.Tree, folder string, version versions.OpenShift) catalogInputs {
	catalog := operatorOf(t, folder).Catalog(version)

	return catalogInputs{
		Catalog:       catalog,
		imageSettings: loadCatalogSettings(t, folder, catalog.Contents),
		folder:        folder,
		tree:          t,
	}
}

func (in catalogInputs) Sources() []graph.Source {
	return slices.Concat(
		in.settingSources(),
		graph.FromProblems(in.Problems),
		fromContents(in.tree, in.folder, in.Contents),
		fromReleases(in.folder, in.Pending),
		[]graph.Source{
			graph.FromFolder(in.Compared),
			graph.FromValue(in.config, "registry", in.tree.Config.Registry),
		},
	)
}

func (in catalogInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	job := in.imageJob(w, in.folder)
	err := job.Catalog(ctx, in.Catalog)

	return imageOutcome(job, err), err
}
