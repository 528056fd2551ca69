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

// requests bounds the questions and uploads that one job has under way.
const requests = 8

// Bundle validates a bundle and builds its image, which its index publishes.
func (j *Job) Bundle(ctx context.Context, source bundles.Bundle) error {
	bundle, err := j.Library.Read(ctx, source.Source, "")
	if err != nil {
		return err
	}
	j.reportGated(j.faults(ctx, bundle), j.Gate == nil || j.Gate(source))
	if bundle.Unusable != nil {
		return nil
	}
	image, err := buildBundle(source, bundle)
	if err != nil {
		return err
	}
	j.Images = append(j.Images, image.Image)
	return j.save(image, imageDir)
}

func buildBundle(source bundles.Bundle, bundle *inspect.Bundle) (artifact, error) {
	return build("bundle", source.Image(), oci.Recipe{Layer: bundle.Layer, Labels: bundle.Annotations.All})
}

// faults returns a bundle's own findings and those of the policy, not yet judged.
func (j *Job) faults(ctx context.Context, bundle *inspect.Bundle) finding.List {
	findings := slices.Clone(bundle.Findings)
	if bundle.Unusable != nil {
		return findings
	}
	if j.Policy.SingleBundle {
		findings = append(findings, singleBundleFaults(bundle)...)
	}
	if j.Policy.RelatedImagesExist && !j.RuleSettings.Off(bundles.RuleRelatedImages) {
		findings = append(findings, j.missingImages(ctx, bundle)...)
	}
	return findings
}

func singleBundleFaults(bundle *inspect.Bundle) finding.List {
	var findings finding.List
	fail := func(field, format string, args ...any) {
		findings = append(findings, bundle.CSV.Errorf(bundles.RuleSingleBundle, field, "under policy.singleBundle, "+format, args...))
	}
	squeeze := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	if want := fmt.Sprintf(">=0.0.1 <%s", bundle.Version); squeeze(bundle.SkipRange) != squeeze(want) {
		fail(inspect.SkipRangeField, "the annotation olm.skipRange must be %q", want)
	}
	if bundle.Replaces != "" {
		fail("spec.replaces", "a bundle replaces nothing; remove spec.replaces")
	}
	if len(bundle.Skips) > 0 {
		fail("spec.skips", "a bundle skips nothing by name; remove spec.skips")
	}
	return findings
}

// answers names the outcomes of asking for an image that are findings.
var answers = map[oci.Status]finding.Answer{oci.NotFound: finding.NotFound, oci.NotAllowed: finding.NotAllowed, oci.CouldNotAsk: finding.CouldNotAsk}

func (j *Job) missingImages(ctx context.Context, bundle *inspect.Bundle) finding.List {
	if j.Offline {
		return j.skipImages(bundle)
	}
	faults := make([]finding.Finding, len(bundle.Images))
	var group errgroup.Group
	group.SetLimit(requests)
	for i, image := range bundle.Images {
		group.Go(func() error {
			if ref, err := name.ParseReference(image.Image); err != nil {
				faults[i] = bundle.CSV.Errorf(bundles.RuleRelatedImages, image.Field, "%q is not the name of an image", image.Image)
			} else if answer := j.Registry.Lookup(ctx, ref); answer.Status != oci.Found {
				faults[i] = bundle.CSV.Errorf(bundles.RuleRelatedImages, image.Field, "%v", answer.Err)
				faults[i].Answer = answers[answer.Status]
			}
			return nil
		})
	}
	_ = group.Wait() // each fault is a finding
	return finding.List(faults).Errors()
}

func (j *Job) skipImages(bundle *inspect.Bundle) finding.List {
	j.Skips = []finding.Skip{{Check: bundles.RuleRelatedImages, Reason: "--offline forbids asking a registry"}}
	if !j.FailOnSkip.Fails(j.Offline) {
		return nil
	}
	fault := bundle.CSV.Errorf(bundles.RuleRelatedImages, "spec.relatedImages", "the images were not checked under --offline, which checks.failOnSkip forbids")
	fault.Answer = finding.NotAsked
	return finding.List{fault}
}
