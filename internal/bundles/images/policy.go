package images

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/sync/errgroup"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/client/oci"
	"scoper/internal/finding"
)

// checkBundle returns a bundle's own findings and those of the site's policy. The
// rule settings have yet to be applied to them.
func (j *Job) checkBundle(ctx context.Context, bundle *inspect.Bundle) finding.List {
	findings := slices.Clone(bundle.Findings)
	if bundle.Unusable != nil {
		return findings
	}

	if j.Policy.SingleBundle {
		findings = append(findings, checkSingleBundleEdges(bundle)...)
	}
	if j.Policy.RelatedImagesExist && !j.RuleSettings.Off(bundles.RuleRelatedImages) {
		findings = append(findings, j.checkImagesExist(ctx, bundle)...)
	}
	if len(j.Policy.Validators) > 0 {
		findings = append(findings, bundle.RunValidators(j.Policy.Validators)...)
	}
	if len(j.Policy.Scorecard) > 0 {
		findings = append(findings, bundle.RunScorecard(j.Policy.Scorecard)...)
	}
	return findings
}

// checkSingleBundleEdges checks what policy.singleBundle asks of a CSV: that it
// supersedes every earlier version, and by olm.skipRange alone.
func checkSingleBundleEdges(bundle *inspect.Bundle) finding.List {
	const prefix = "under policy.singleBundle, "
	var findings finding.List

	wantRange := fmt.Sprintf(">=0.0.1 <%s", bundle.Version)
	if withoutSpaces(bundle.SkipRange) != withoutSpaces(wantRange) {
		findings = append(findings, bundle.CSV.Errorf(bundles.RuleSingleBundle, inspect.SkipRangeField,
			prefix+"the annotation olm.skipRange must be %q", wantRange))
	}
	if bundle.Replaces != "" {
		findings = append(findings, bundle.CSV.Errorf(bundles.RuleSingleBundle, "spec.replaces",
			prefix+"a bundle replaces nothing; remove spec.replaces"))
	}
	if len(bundle.Skips) > 0 {
		findings = append(findings, bundle.CSV.Errorf(bundles.RuleSingleBundle, "spec.skips",
			prefix+"a bundle skips nothing by name; remove spec.skips"))
	}
	return findings
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

// checkImagesExist looks up each image that the CSV names, in parallel, and
// returns an error for each that it does not find. Offline it records a skip instead.
func (j *Job) checkImagesExist(ctx context.Context, bundle *inspect.Bundle) finding.List {
	if j.Offline {
		return j.skipImageCheck(bundle)
	}

	results := make([]finding.List, len(bundle.Images))
	var group errgroup.Group
	group.SetLimit(maxParallelRequests)
	for i, image := range bundle.Images {
		group.Go(func() error {
			results[i] = j.checkImageExists(ctx, bundle, image)
			return nil
		})
	}
	_ = group.Wait() // a failed lookup is a finding, and never an error

	return slices.Concat(results...)
}

// checkImageExists returns one error unless the registry confirms that it has the image.
func (j *Job) checkImageExists(ctx context.Context, bundle *inspect.Bundle, image inspect.Image) finding.List {
	ref, err := name.ParseReference(image.Image)
	if err != nil {
		return finding.List{bundle.CSV.Errorf(bundles.RuleRelatedImages, image.Field,
			"%q is not the name of an image", image.Image)}
	}

	lookup := j.Registry.Lookup(ctx, ref)
	if lookup.Status == oci.Found {
		return nil
	}

	problem := bundle.CSV.Errorf(bundles.RuleRelatedImages, image.Field, "%v", lookup.Err)
	problem.Answer = answerOf(lookup.Status)
	return finding.List{problem}
}

// answerOf returns what a finding says of a request to a registry that has failed.
func answerOf(status oci.Status) finding.Answer {
	switch status {
	case oci.NotFound:
		return finding.NotFound
	case oci.NotAllowed:
		return finding.NotAllowed
	default:
		return finding.CouldNotAsk
	}
}

// skipOffline records that a rule has not asked a registry. One skip covers the whole job.
func (j *Job) skipOffline(rule string) {
	skip := finding.Skip{Check: rule, Reason: "--offline forbids asking a registry"}
	if !slices.Contains(j.Skips, skip) {
		j.Skips = append(j.Skips, skip)
	}
}

// skipImageCheck records that the images were not looked up. It returns an error
// if checks.failOnSkip forbids that.
func (j *Job) skipImageCheck(bundle *inspect.Bundle) finding.List {
	j.skipOffline(bundles.RuleRelatedImages)
	if !j.FailOnSkip.Fails(j.Offline) {
		return nil
	}

	problem := bundle.CSV.Errorf(bundles.RuleRelatedImages, "spec.relatedImages",
		"the images were not checked under --offline, which checks.failOnSkip forbids")
	problem.Answer = finding.NotAsked
	return finding.List{problem}
}
