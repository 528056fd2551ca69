package images

// This file builds a catalog from its template.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/fbc"
	"scoper/internal/client/oci"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/words"
)

var errTemplate = errors.New("the template gives no catalog")

// resolved is the bundles of a template's images.
type resolved struct {
	byImage map[string]fbc.Bundle
	// unasked are the images that only a registry has, in an offline run.
	unasked  []string
	problems finding.List
}

// Render returns the catalog that a template gives, or nil as build does. It releases no bundle.
func (j *Job) Render(ctx context.Context, contents bundles.Contents) (*fbc.Catalog, error) {
	j.Enforced = func(bundles.Bundle) bool { return false }

	members, err := j.readMembers(ctx, contents.Bundles)
	if err != nil {
		return nil, err
	}

	return j.renderTemplate(ctx, contents, members)
}

// renderTemplate is build for contents with a template.
func (j *Job) renderTemplate(ctx context.Context, contents bundles.Contents, members []member) (*fbc.Catalog, error) {
	template := contents.Template
	problems := finding.List(template.Problems)

	if template.Content == nil && !problems.Failed() {
		j.NotDone = path.Base(template.Origin.Path) + " does not exist until a pending release creates it"

		return nil, nil
	}
	if template.Content == nil {
		return nil, j.reportFatal(problems, errTemplate)
	}
	j.report(problems...)

	images := j.resolve(ctx, contents, members)
	if len(images.problems) > 0 {
		return nil, j.reportFatal(images.problems, errTemplate)
	}

	built, err := images.render(ctx, template.Type, template.Content)
	if err != nil {
		return nil, j.reportFatal(finding.List{fbc.Blame(template, err)}, errTemplate)
	}

	for _, m := range members {
		j.checkPlacement(m, contents.OpenShift)
		if built != nil {
			j.checkSkipRanges(m, template, *built)
		}
	}

	if len(images.unasked) > 0 {
		j.skipUnasked(template, images.unasked)

		return nil, nil
	}

	return built, nil
}

// checkPlacement checks that a version of OpenShift can install a bundle that a template gives it.
func (j *Job) checkPlacement(m member, version versions.OpenShift) {
	if m.isOfInterest() {
		j.reportOf(m.standing, m.bundle.CheckServedOn(version))
	}
}

// checkSkipRanges checks the ranges that a template gives a bundle in place of its own.
func (j *Job) checkSkipRanges(m member, template *bundles.CatalogTemplate, built fbc.Catalog) {
	for _, channel := range built.Config.Channels {
		for _, entry := range channel.Entries {
			if entry.Name != m.bundle.Name {
				continue
			}

			if problem := m.bundle.SkipRangeOverreach(entry.SkipRange); problem != "" {
				j.report(finding.Warnf(bundles.RuleSkipRange, template.Origin.Path,
					template.LineOf(entry.Name), "the skipRange of %s, %s", entry.Name, problem))
			}
		}
	}
}

// resolve returns the bundle of each image of a template.
func (j *Job) resolve(ctx context.Context, contents bundles.Contents, members []member) resolved {
	template := contents.Template
	images := resolved{byImage: map[string]fbc.Bundle{}}

	for _, image := range template.Images {
		if !image.IsResolved() && j.Offline {
			images.unasked = append(images.unasked, image.Image)

			continue
		}

		bundle, err := j.bundleOf(ctx, contents.Dir, image, members)
		if err != nil {
			problem := finding.Errorf(bundles.RuleTemplateImage, template.Origin.Path, template.LineOf(image.Image), "%v", err)

			isFailedPull := !image.IsResolved() && !errors.Is(err, oci.ErrUnusable)
			if isFailedPull {
				problem.Answer = answerOf(oci.StatusOf(err))
			}
			images.problems = append(images.problems, problem)

			continue
		}

		images.byImage[image.Image] = bundle
	}

	return images
}

func (j *Job) bundleOf(ctx context.Context, dir string, image bundles.TemplateImage, members []member) (fbc.Bundle, error) {
	switch {
	case image.Entry != nil:
		return fbc.BundleOfEntry(image.Entry)

	case image.Folder != "":
		i := slices.IndexFunc(members, func(m member) bool { return m.bundle.Folder == image.Folder })
		if cause := members[i].bundle.Unusable; cause != nil {
			return fbc.Bundle{}, fmt.Errorf("the bundle of %s cannot be read: %s: %s", image.Image, cause.Path, cause.Message)
		}

		return fbc.BundleOf(members[i].bundle, image.Image), nil

	default:
		pulled, err := j.pullBundle(ctx, dir, image.Image)
		if err != nil {
			return fbc.Bundle{}, err
		}

		return fbc.BundleOf(pulled, image.Image), nil
	}
}

// render renders and validates a template. With unasked images it does so as far as it can:
// a basic template's catalog has placeholders, and a semver template's is nil. A catalog that
// is not valid is returned along with the error.
func (r resolved) render(ctx context.Context, kind bundles.TemplateType, content json.RawMessage) (*fbc.Catalog, error) {
	if kind == bundles.SemverTemplate && len(r.unasked) > 0 {
		return nil, nil
	}

	built, err := fbc.Render(ctx, content, r.byImage)
	if err != nil {
		return nil, fmt.Errorf("the template does not render: %w", err)
	}
	if err := built.Validate(); err != nil {
		return &built, fmt.Errorf("opm would not serve the template's catalog: %w", err)
	}

	return &built, nil
}

// skipUnasked records that the catalog was not built. That is an error if checks.failOnSkip says so.
func (j *Job) skipUnasked(template *bundles.CatalogTemplate, unasked []string) {
	j.NotDone = fmt.Sprintf("only a registry has the bundle of %s, and --offline forbids asking one", words.JoinFew(unasked))
	j.skipOffline(bundles.RuleTemplateImage)

	if j.FailOnSkip.Fails(j.Offline) {
		problem := finding.Errorf(bundles.RuleTemplateImage, template.Origin.Path, template.LineOf(unasked[0]),
			"%s was not pulled under --offline, which checks.failOnSkip forbids", unasked[0])
		problem.Answer = finding.NotAsked
		j.report(problem)
	}
}
