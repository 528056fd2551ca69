package kinds

import (
	"context"
	"errors"
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

func legacyIndexTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, a := range t.AddonsOf(folder) {
		if !a.Legacy {
			continue
		}

		settings := loadImageSettings(t, folder, a.Environment, bundles.Rules())
		settings.Policy.SingleBundle = false // legacy channels are built on replaces

		targets = append(targets, graph.Target{
			ID:          graph.NewID(Index, folder, a.Environment),
			Addon:       folder,
			Environment: a.Environment,
			Inputs: legacyIndexInputs{
				Index:         loadLegacyIndex(t, a),
				Parameters:    a.Metadata.BundleParameters,
				imageSettings: settings,
				addon:         a,
			},
		})
	}

	return targets
}

// legacyIndexInputs is the index of one environment, for an addon with legacy bundles.
type legacyIndexInputs struct {
	Index      legacyIndex       `json:"index"`
	Parameters map[string]string `json:"bundleParameters,omitempty"`
	imageSettings

	// addon is read only for the warning of index_pullers.go.
	addon *addon.Addon
}

func (in legacyIndexInputs) Sources() []graph.Source {
	return append(in.settingSources(), in.Index.sources()...)
}

func (in legacyIndexInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if in.Index.Unparsed != "" {
		outcome := graph.Outcome{Findings: finding.List(in.Index.Problems).Sorted()}

		return outcome, errors.New("addon.yaml cannot be read, and it holds the index's channels")
	}

	job := in.imageJob(w, "")
	err := job.LegacyIndex(ctx, in.Index.Legacy)
	job.WarnIfPrivate(ctx, func() []images.Puller { return pullersOfLegacyIndex(in.addon) })

	return imageOutcome(job, err), err
}

// legacyIndex is the content of a legacy addon's index. Its render reads it too,
// because the content gives the image's tag.
type legacyIndex struct {
	bundles.Legacy
	// Unparsed is addon.yaml's. Nothing can be built while it is set.
	Unparsed string `json:"unparsed,omitempty"`

	parameters map[string]string
	config     yamlfile.Origin
}

// legacyIndexFields are the keys of addon.yaml that a legacy index reads.
type legacyIndexFields struct {
	QuayRepo       string            `json:"quayRepo"`
	OperatorName   string            `json:"operatorName"`
	DefaultChannel string            `json:"defaultChannel"`
	Channels       []bundles.Channel `json:"channels"`
	Parameters     map[string]string `json:"bundleParameters"`
}

// loadLegacyIndex returns the index of an addon for which Legacy is true.
func loadLegacyIndex(t *load.Tree, a *addon.Addon) legacyIndex {
	type legacyIndexKey struct{ folder, environment string }

	return load.Cached(t, legacyIndexKey{a.Folder, a.Environment}, func() legacyIndex {
		layout := layoutOf(t, a.Folder)
		metadataProblems := problemsOfKeys(a.File, yamlfile.Keys[legacyIndexFields]())

		index := bundles.Legacy{
			Environment:    a.Environment,
			Metadata:       a.Origin,
			Repository:     a.Metadata.QuayRepo,
			Package:        a.Metadata.OperatorName,
			DefaultChannel: a.Metadata.DefaultChannel,
			Base:           t.Config.IndexBaseImage,
			Problems:       append(slices.Clone(layout.Problems), metadataProblems...),
		}
		for _, channel := range a.Metadata.Channels {
			index.Channels = append(index.Channels, bundles.Channel(channel))
		}
		index.Load(t.Files, layout.Legacy, bundles.Templates(t.Context(), t.Files, a.Metadata.BundleParameters))

		return legacyIndex{
			Legacy:     index,
			Unparsed:   a.Unparsed,
			parameters: a.Metadata.BundleParameters,
			config:     t.Config.Origin,
		}
	})
}

func (x legacyIndex) sources() []graph.Source {
	metadata := fromFile(addon.File{Origin: x.Metadata, Unparsed: x.Unparsed}, legacyIndexFields{
		QuayRepo:       x.Repository,
		OperatorName:   x.Package,
		DefaultChannel: x.DefaultChannel,
		Channels:       x.Channels,
		Parameters:     x.parameters,
	})
	metadata.Role = "legacy index"

	sources := append(graph.FromProblems(x.Problems),
		metadata,
		graph.FromValue(x.config, "", config.Images{IndexBaseImage: x.Base}),
	)
	for _, bundle := range x.Bundles {
		sources = append(sources, graph.FromFolder(bundle.Files))
	}

	return sources
}
