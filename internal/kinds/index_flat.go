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

func flatIndexTargets(t *load.Tree, folder string) []graph.Target {
	var targets []graph.Target

	for _, a := range t.AddonsOf(folder) {
		if !a.HasFlatBundles {
			continue
		}

		settings := loadImageSettings(t, folder, a.Environment, bundles.Rules())
		settings.Policy.SingleBundle = false // flat channels are built on replaces

		targets = append(targets, graph.Target{
			ID:          graph.NewID(Index, folder, a.Environment),
			Addon:       folder,
			Environment: a.Environment,
			Inputs: flatIndexInputs{
				Index:         loadFlatIndex(t, a),
				Parameters:    a.Metadata.BundleParameters,
				imageSettings: settings,
				addon:         a,
			},
		})
	}

	return targets
}

// flatIndexInputs is the index of one environment, for an addon with flat bundles.
type flatIndexInputs struct {
	Index      flatIndex         `json:"index"`
	Parameters map[string]string `json:"bundleParameters,omitempty"`
	imageSettings

	// addon is read only for the warning of index_pullers.go.
	addon *addon.Addon
}

func (in flatIndexInputs) Sources() []graph.Source {
	return append(in.settingSources(), in.Index.sources()...)
}

func (in flatIndexInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if in.Index.Unparsed != "" {
		outcome := graph.Outcome{Findings: finding.List(in.Index.Problems).Sorted()}

		return outcome, errors.New("addon.yaml cannot be read, and it holds the index's channels")
	}

	job := in.imageJob(w, "")
	err := job.FlatIndex(ctx, in.Index.Flat)
	job.WarnIfPrivate(ctx, func() []images.Puller { return pullersOfFlatIndex(in.addon) })

	return imageOutcome(job, err), err
}

// flatIndex is the content of the index of flat bundles. Its render reads it too,
// because the content gives the image's tag.
type flatIndex struct {
	bundles.Flat
	// Unparsed is addon.yaml's. Nothing can be built while it is set.
	Unparsed string `json:"unparsed,omitempty"`

	parameters map[string]string
	config     yamlfile.Origin
}

// flatIndexFields are the keys of addon.yaml that a flat index reads.
type flatIndexFields struct {
	QuayRepo       string            `json:"quayRepo"`
	OperatorName   string            `json:"operatorName"`
	DefaultChannel string            `json:"defaultChannel"`
	Channels       []bundles.Channel `json:"channels"`
	Parameters     map[string]string `json:"bundleParameters"`
}

// loadFlatIndex returns the index of an addon that has flat bundles.
func loadFlatIndex(t *load.Tree, a *addon.Addon) flatIndex {
	type flatIndexKey struct{ folder, environment string }

	return load.Cached(t, flatIndexKey{a.Folder, a.Environment}, func() flatIndex {
		layout := layoutOf(t, a.Folder)
		metadataProblems := problemsOfKeys(a.File, yamlfile.Keys[flatIndexFields]())

		index := bundles.Flat{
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
		index.Load(t.Files, layout.Flat, bundles.Templates(t.Context(), t.Files, a.Metadata.BundleParameters))

		return flatIndex{
			Flat:       index,
			Unparsed:   a.Unparsed,
			parameters: a.Metadata.BundleParameters,
			config:     t.Config.Origin,
		}
	})
}

func (x flatIndex) sources() []graph.Source {
	metadata := fromFile(addon.File{Origin: x.Metadata, Unparsed: x.Unparsed}, flatIndexFields{
		QuayRepo:       x.Repository,
		OperatorName:   x.Package,
		DefaultChannel: x.DefaultChannel,
		Channels:       x.Channels,
		Parameters:     x.parameters,
	})
	metadata.Role = "flat index"

	sources := append(graph.FromProblems(x.Problems),
		metadata,
		graph.FromValue(x.config, "", config.Images{IndexBaseImage: x.Base}),
	)
	for _, bundle := range x.Bundles {
		sources = append(sources, graph.FromFolder(bundle.Files))
	}

	return sources
}
