package kinds

// This file holds what the bundle, catalog and index kinds share.

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

var indexColumn = graph.Column{Title: "Index", Always: true}

// indexJob builds an addon's bundles, catalogs and indexes. It publishes the images on the default branch.
func indexJob(graph.Target) graph.Job {
	return graph.Job{
		Name:               "index",
		Position:           10,
		Pipelines:          graph.EveryPipeline,
		AcrossEnvironments: true,
		AppliesOnlyOnline:  true,
		NamesEnforced:      true,
		LargeFolders:       []string{"image", "package-image", "catalog"},
	}
}

// layoutOf returns where an addon's folder keeps its bundles.
func layoutOf(t *load.Tree, folder string) bundles.Layout {
	type layoutKey struct{ folder string }

	return load.Cached(t, layoutKey{folder}, func() bundles.Layout {
		return bundles.Discover(t.Files, t.Addons.Path(folder))
	})
}

// imageSettings is what bundles and indexes read of the configuration, apart from image names.
type imageSettings struct {
	Policy       config.BundlePolicy `json:"policy"`
	RuleSettings config.RuleSettings `json:"judge"`
	// FailOnSkip is set only if the policy or a template asks a registry.
	FailOnSkip config.SkipPolicy `json:"failOnSkip,omitempty"`

	config yamlfile.Origin
}

// loadImageSettings keeps the settings of the given rules only, so that a waiver
// of another rule does not select the target.
func loadImageSettings(t *load.Tree, folder, environment string, rules []bundles.Rule, moreRules ...string) imageSettings {
	names := append([]string{yamlfile.RuleSyntax}, moreRules...)
	for _, rule := range rules {
		names = append(names, rule.Name)
	}

	settings := imageSettings{
		Policy:       t.Config.Policy.BundlePolicy,
		RuleSettings: t.Config.RuleSettings(folder, environment, names),
		config:       t.Config.Origin,
	}
	if settings.Policy.RelatedImagesExist {
		settings.FailOnSkip = t.Config.Checks.FailOnSkip
	}

	return settings
}

// loadCatalogSettings is loadImageSettings for a catalog or an index.
func loadCatalogSettings(t *load.Tree, folder string, contents bundles.Contents) imageSettings {
	// These also report what is wrong with main/config.yaml, ci.yaml and release-config.yaml.
	fileRules := []string{
		yamlfile.RuleSchema,
		yamlfile.RuleUnknown,
		yamlfile.RuleFormat,
		yamlfile.RuleDeprecated,
		addon.RuleUnreadable,
	}

	settings := loadImageSettings(t, folder, "", bundles.Rules(), fileRules...)
	if contents.Template != nil && contents.Template.NeedsRegistry() {
		settings.FailOnSkip = t.Config.Checks.FailOnSkip
	}

	return settings
}

func (s imageSettings) settingSources() []graph.Source {
	return append(fromRuleSettings(s.config, "checks", s.RuleSettings),
		graph.FromValue(s.config, "policy", s.Policy),
		graph.FromValue(s.config, "checks.failOnSkip", s.FailOnSkip),
	)
}

// imageJob returns the builder of one target's images. folder is the addon's.
func (s imageSettings) imageJob(w *graph.Work, folder string) *images.Job {
	return &images.Job{
		Library:      graph.Shared[inspect.Library](w),
		Registry:     graph.Shared[oci.Client](w),
		Dir:          w.Dir,
		Offline:      w.Offline,
		Apply:        w.Apply,
		Policy:       s.Policy,
		FailOnSkip:   s.FailOnSkip,
		RuleSettings: s.RuleSettings,
		Enforced:     bundlesNamed(w.Enforced, folder),
		Changed:      bundlesNamed(w.Changed, folder),
		Existing:     existingBundles(w, folder),
		Whole:        w.Whole,
	}
}

// bundlesNamed returns a test for the bundles of a folder that the values of --gate name, or
// nil if there are no words.
func bundlesNamed(enforced []string, folder string) func(bundles.Bundle) bool {
	if enforced == nil {
		return nil
	}

	return func(bundle bundles.Bundle) bool {
		byID := slices.Contains(enforced, string(bundleID(folder, bundle)))
		asNewest := bundle.Newest && slices.Contains(enforced, graph.EnforceNewest)

		return byID || asNewest
	}
}

// existingBundles returns a test for the bundles that a run does not add. To be the newest
// does not make one new.
func existingBundles(w *graph.Work, folder string) func(bundles.Bundle) bool {
	if w.Changed == nil {
		return nil
	}

	return func(bundle bundles.Bundle) bool {
		id := string(bundleID(folder, bundle))

		return slices.Contains(w.Existing, id) || !slices.Contains(w.Changed, id)
	}
}

// imageDetails is the details in the result.json of a bundle or an index.
type imageDetails struct {
	Images []images.Image `json:"images"`
}

// imageOutcome describes a job that has ended, with the given error or without one.
func imageOutcome(job *images.Job, err error) graph.Outcome {
	outcome := graph.Outcome{Summary: job.Summary, Findings: job.Findings.Sorted(), Skipped: job.Skips}
	if err == nil && !job.Findings.Failed() {
		outcome.NotDone = job.NotDone
	}
	for _, note := range job.Notes {
		outcome.Output += finding.Printable(note) + "\n"
	}

	if len(job.Images) == 0 {
		return outcome
	}

	outcome.Details = imageDetails{Images: job.Images}

	// The last image of a job that has finished is the target's own.
	parts := job.Images
	if err == nil {
		last := len(parts) - 1
		outcome.Summary = parts[last].String()
		parts = parts[:last]
	}

	for _, image := range parts {
		if image.State == images.Pushed {
			outcome.Output += image.String() + "\n"
		}
	}

	return outcome
}
