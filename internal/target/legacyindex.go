package target

import (
	"context"
	"errors"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/finding"
)

func (t *Tree) legacyIndexTargets(folder string) []Target {
	var targets []Target
	for _, a := range t.addonsOf(folder) {
		if a.Legacy {
			in := legacyIndexInputs{t.legacyIndex(a), a.Metadata.BundleParameters, t.imageSettings(folder, a.Environment, bundles.Rules())}
			in.Policy.SingleBundle = false // legacy channels are built on replaces
			targets = append(targets, Target{ID: NewID(Index, folder, a.Environment), Addon: folder, Environment: a.Environment, Inputs: in})
		}
	}
	return targets
}

type legacyIndexInputs struct {
	Index      legacyIndex       `json:"index"`
	Parameters map[string]string `json:"bundleParameters,omitempty"`
	imageSettings
}

func (in legacyIndexInputs) Sources() []Source { return append(in.sources(), in.Index.Sources()...) }

func (in legacyIndexInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	if in.Index.Unparsed != "" {
		return Outcome{Findings: finding.List(in.Index.Problems).Sorted()}, errors.New("addon.yaml cannot be read, and it holds the index's channels")
	}
	job := in.job(w, "")
	return outcomeOf(job, job.LegacyIndex(ctx, in.Index.Legacy))
}

// released gives the bundles as they are committed: a new parameter is no edit.
func (in legacyIndexInputs) released() []bundles.Source {
	sources := slices.Clone(in.Index.Bundles)
	for i := range sources {
		sources[i].Templates = nil
	}
	return sources
}
