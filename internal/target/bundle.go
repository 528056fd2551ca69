package target

import (
	"context"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
)

func init() {
	register(&Kind{Name: Bundle, Count: (*Tree).countBundles, OfFolder: func(t *Tree, folder string) []Target {
		var targets []Target
		for _, operator := range t.Layout(folder).Operators {
			settings := t.imageSettings(folder, "", bundles.OwnRules())
			settings.Policy.ForbidCRDChanges = false // only the index reads it
			for _, bundle := range operator.Load(t.Files, folder, t.Config.Registry) {
				targets = append(targets, Target{ID: bundleID(folder, bundle), Addon: folder, Inputs: BundleInputs{bundle, settings, folder, t.Config.Registry}})
			}
		}
		return targets
	}})
}

func bundleID(folder string, bundle bundles.Bundle) ID {
	return NewID(Bundle, path.Join(folder, bundle.Operator, path.Base(bundle.Folder())))
}

// BundleInputs is one bundle's folder, and what the configuration says of it.
type BundleInputs struct {
	bundles.Bundle
	imageSettings
	addon, registry string
}

// Sources implements Inputs.
func (in BundleInputs) Sources() []Source {
	return append(in.sources(), FromFolder(in.Files), FromValue(in.config, "registry", in.registry))
}

// Perform implements Inputs.
func (in BundleInputs) Perform(ctx context.Context, w *Work) (Outcome, error) {
	job := in.job(w, in.addon)
	return outcomeOf(job, job.Bundle(ctx, in.Bundle))
}

// imageSettings is what bundle and index targets read of the configuration, apart from names.
type imageSettings struct {
	Policy       config.BundlePolicy `json:"policy"`
	RuleSettings config.RuleSettings `json:"judge"`
	// FailOnSkip is set only if the policy asks a registry.
	FailOnSkip config.SkipPolicy `json:"failOnSkip,omitempty"`
	config     yamlfile.Origin
}

func (t *Tree) imageSettings(folder, environment string, rules []bundles.Rule, more ...string) imageSettings {
	names := append([]string{yamlfile.RuleSyntax}, more...)
	for _, rule := range rules {
		names = append(names, rule.Name)
	}
	s := imageSettings{Policy: t.Config.Policy.BundlePolicy, RuleSettings: t.Config.RuleSettings(folder, environment, names), config: t.Config.Origin}
	if s.Policy.RelatedImagesExist {
		s.FailOnSkip = t.Config.Checks.FailOnSkip
	}
	return s
}

func (s imageSettings) sources() []Source {
	return append(fromRuleSettings(s.config, "checks", s.RuleSettings), FromValue(s.config, "policy", s.Policy), FromValue(s.config, "checks.failOnSkip", s.FailOnSkip))
}

func (s imageSettings) job(w *Work, folder string) *images.Job {
	job := &images.Job{
		Library: Shared[inspect.Library](w.Run), Registry: Shared[oci.Client](w.Run),
		Dir: w.Dir, Offline: w.Offline, Apply: w.Apply, Policy: s.Policy, FailOnSkip: s.FailOnSkip, RuleSettings: s.RuleSettings,
	}
	if w.Gate != nil {
		job.Gate = func(bundle bundles.Bundle) bool {
			return slices.Contains(w.Gate, string(bundleID(folder, bundle))) || bundle.Newest && slices.Contains(w.Gate, GateNewest)
		}
	}
	return job
}

// imageDetails is the details of a bundle's or an index's result.json.
type imageDetails struct {
	Images []images.Image `json:"images"`
}

// outcomeOf reports on a job that has ended with err.
func outcomeOf(job *images.Job, err error) (Outcome, error) {
	outcome := Outcome{Findings: job.Findings.Sorted(), Skipped: job.Skips}
	if len(job.Images) == 0 {
		return outcome, err
	}
	outcome.Details = imageDetails{job.Images}
	parts := job.Images
	if err == nil {
		// The last image is the target's own.
		outcome.Summary, parts = parts[len(parts)-1].String(), parts[:len(parts)-1]
	}
	for _, image := range parts {
		if image.State == images.Pushed {
			outcome.Output += image.String() + "\n"
		}
	}
	return outcome, err
}

func (t *Tree) countBundles(folder string) int { return len(t.Layout(folder).Bundles()) }
