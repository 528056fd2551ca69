package kinds

import (
	"context"
	"fmt"
	"path"

	"scoper/internal/bundles"
	"scoper/internal/bundles/shipping"
	"scoper/internal/config"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// Bundle validates one OLM bundle and builds its image: bundle/ADDON/OPERATOR/VERSION.
const Bundle = "bundle"

func init() {
	Register(load.Finder{
		Kind: &graph.Kind{
			Name:                 Bundle,
			Position:             30,
			SuffixDiffersByAddon: true,
			ChangesWorld:         graph.Always,
			HasOwnGuard:          graph.Always, // a tag is never overwritten
			RunsOffline:          true,
			Job:                  indexJob,
			// Only a changed bundle may fail a pipeline: released ones often fail
			// validators that are newer than they are.
			Enforceable: true,
			Baselined:   true,
			Assess:      assessBundles,
			Verify:      graph.ByOutput,
			Column:      indexColumn,
		},
		OfFolder: bundleTargets,
		Count:    countBundles,
		Readers:  readersOfCatalogs,
	})
}

func countBundles(t *load.Tree, folder string) int {
	return len(layoutOf(t, folder).Bundles())
}

func bundleTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	shipper := operatorOf(t, folder)
	publishes := t.Config.Registry != "" && shipper != nil && shipper.ShipsByVersion()

	for _, operator := range layoutOf(t, folder).Operators {
		settings := loadImageSettings(t, folder, "", bundles.BundleRules())
		settings.Policy.ForbidCRDChanges = false // only the index reads it

		for _, bundle := range operator.Load(t.Files, folder, t.Config.Registry) {
			targets = append(targets, graph.Target{
				ID:    bundleID(folder, bundle),
				Addon: folder,
				Inputs: bundleInputs{
					Bundle:        bundle,
					Publishes:     publishes,
					imageSettings: settings,
					folder:        folder,
					shipper:       shipper,
					registry:      t.Config.Registry,
				},
			})
		}
	}

	return targets
}

// assessBundles warns of the new bundles that no catalog holds, and so no other target speaks of.
func assessBundles(changes []graph.Change, _ *config.Config) graph.Impact {
	var folders []string

	for _, change := range changes {
		if change.Before != nil {
			continue
		}

		in := change.After.Inputs.(bundleInputs)
		if in.shipper != nil && in.shipper.ShipsNowhere(in.Folder()) {
			folders = append(folders, in.Folder())
		}
	}

	if len(folders) == 0 {
		return graph.Impact{}
	}

	return graph.Impact{Warnings: []string{fmt.Sprintf(
		"No catalog will hold %s: %s admits no version of OpenShift that this repository ships to.",
		words.JoinFew(folders), bundles.OpenShiftKey)}}
}

func bundleID(folder string, bundle bundles.Bundle) graph.ID {
	return graph.NewID(Bundle, path.Join(folder, bundle.Operator, path.Base(bundle.Folder())))
}

func bundleIDs(folder string, all []bundles.Bundle) []graph.ID {
	ids := make([]graph.ID, len(all))
	for i, bundle := range all {
		ids[i] = bundleID(folder, bundle)
	}

	return ids
}

// bundleInputs is one bundle's files, and what the configuration says of it.
type bundleInputs struct {
	bundles.Bundle
	// Publishes is set where the index holds only the newest catalog, and so may lack the bundle.
	Publishes bool `json:"publishes,omitempty"`
	imageSettings

	folder   string // the addon's
	registry string
	// shipper is nil outside an OLM monorepo. It is read only for the warning of assessBundles.
	shipper *shipping.Operator
}

func (in bundleInputs) Sources() []graph.Source {
	return append(in.settingSources(),
		graph.FromFolder(in.Files),
		graph.FromValue(in.config, "registry", in.registry),
	)
}

func (in bundleInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	job := in.imageJob(w, in.folder)
	job.PublishesBundle = in.Publishes
	err := job.Bundle(ctx, in.Bundle)

	return imageOutcome(job, err), err
}
