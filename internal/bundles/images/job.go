package images

import (
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/config"
	"scoper/internal/finding"
)

// What a target writes in its output folder.
const (
	catalogDir      = "catalog"
	imageDir        = "image"
	packageImageDir = "package-image"
)

// maxParallelRequests limits the lookups and uploads that one job has under way.
const maxParallelRequests = 8

// Job performs one target, and gathers its Outcome.
type Job struct {
	// Library and Registry are shared by the jobs of a run.
	Library  *inspect.Library
	Registry *oci.Client

	// Dir is the target's output folder, and starts out empty.
	Dir string
	// Offline forbids reading base images and related images from a registry.
	Offline bool
	// Apply asks for the images to be published.
	Apply bool
	// PublishesBundle makes Bundle publish its image, for an index that may not hold it.
	PublishesBundle bool
	// Enforced reports whether a bundle may fail the run. It is nil outside a pipeline.
	// Then every bundle may fail its own target, and those that are being released
	// may also fail a catalog, and keep the index from being published.
	Enforced func(bundles.Bundle) bool
	// Changed reports whether the change adds or edits a bundle. The others get no
	// warnings. It is nil if the run is not about a change.
	Changed func(bundles.Bundle) bool
	// Existing reports whether an enforced or changed bundle was there before the change. If it
	// is nil, none was.
	Existing func(bundles.Bundle) bool
	// Whole says that the run is of the whole repository, and wants the reason for
	// each bundle that is left out.
	Whole bool

	Policy       config.BundlePolicy
	FailOnSkip   config.SkipPolicy
	RuleSettings config.RuleSettings

	Outcome
}

// Outcome is what a job found and built, also when it ends in an error.
type Outcome struct {
	// Findings have had the job's RuleSettings applied.
	Findings finding.List
	Skips    []finding.Skip
	Images   []Image
	// NotDone says why there is no catalog, where that is no failure.
	NotDone string
	// Summary describes a catalog that has no image.
	Summary string
	// Notes are lines for people.
	Notes []string
}

// report applies the rule settings to findings, and adds them to the outcome.
func (j *Job) report(findings ...finding.Finding) {
	j.Findings = append(j.Findings, j.RuleSettings.Apply(findings)...)
}

// reportFatal reports findings that keep an image from being built, and makes
// sure that the target fails. It returns nil if the findings fail it, and cause if
// the rule settings have turned them off or into warnings.
func (j *Job) reportFatal(findings finding.List, cause error) error {
	blocking := slices.Clone(findings)
	for i := range blocking {
		blocking[i].Blocks = true
	}

	reported := j.RuleSettings.Apply(blocking)
	j.Findings = append(j.Findings, reported...)

	if reported.Failed() {
		return nil
	}
	return cause
}
