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
	// Gate reports whether a bundle may fail the run. It is nil outside a pipeline.
	// Then every bundle may fail its own target, and each operator's newest bundle
	// may also keep the index from being published.
	Gate func(bundles.Bundle) bool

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
}

// report applies the rule settings to findings, and adds them to the outcome.
func (j *Job) report(findings ...finding.Finding) {
	j.Findings = append(j.Findings, j.RuleSettings.Apply(findings)...)
}

// reportGated is report for the findings of one bundle. Unless the bundle is
// gated, its errors become warnings.
func (j *Job) reportGated(findings finding.List, gated bool) {
	for _, f := range j.RuleSettings.Apply(findings) {
		if !gated {
			f.Severity = finding.Warning
		}
		j.Findings = append(j.Findings, f)
	}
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
