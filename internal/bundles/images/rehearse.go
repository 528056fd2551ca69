package images

// This file rehearses pending releases, so that their authors see what the templates will
// become. It changes no catalog.

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
)

// rehearsal is a template to which releases are added, one after the other.
type rehearsal struct {
	template *bundles.CatalogTemplate
	content  json.RawMessage
	images   resolved
	// catalog is what content renders to. It is nil if that is not known, or not there yet.
	catalog *fbc.Catalog
}

// startRehearsal returns nil unless the contents have a template that is sound, or that a
// release can create.
func (j *Job) startRehearsal(ctx context.Context, contents bundles.Contents, members []member) *rehearsal {
	template := contents.Template
	if template == nil || finding.List(template.Problems).Failed() {
		return nil
	}

	r := &rehearsal{template: template, content: template.Content, images: j.resolve(ctx, contents, members)}
	if len(r.images.problems) > 0 {
		return nil
	}
	if r.content == nil {
		return r
	}

	var err error
	r.catalog, err = r.images.render(ctx, template.Type, r.content)
	if err != nil {
		return nil
	}

	return r
}

// try returns the rehearsal with one more release. If the catalog is then not valid, it
// returns that too, along with the error.
func (r rehearsal) try(ctx context.Context, release shipping.Release, m member) (rehearsal, error) {
	if cause := m.bundle.Unusable; cause != nil {
		return r, fmt.Errorf("the bundle cannot be read: %s", cause.Message)
	}

	bundle := fbc.BundleOf(m.bundle, m.source.Image())
	r.images.byImage[bundle.Image] = bundle

	var err error
	for _, addition := range release.Additions {
		r.content, err = fbc.WithRelease(r.template.Type, r.content, bundle, addition)
		if err != nil {
			return r, err
		}
	}

	r.catalog, err = r.images.render(ctx, r.template.Type, r.content)

	return r, err
}

// holds reports whether the catalog has a bundle already, under an image that only a registry knew.
func (r rehearsal) holds(m member) bool {
	return r.catalog != nil && slices.ContainsFunc(r.catalog.Bundles, func(b fbc.Bundle) bool { return b.Name == m.bundle.Name })
}

// rehearse reports what the pending releases make of a catalog's graph. Like its bundle, a
// release can fail a run only while it is gated.
func (j *Job) rehearse(ctx context.Context, c shipping.Catalog, members []member) error {
	if len(c.Pending) == 0 {
		return nil
	}

	current := j.startRehearsal(ctx, c.Contents, members)
	if current == nil {
		return nil
	}

	for _, release := range c.Pending {
		if finding.List(release.Problems).Failed() {
			continue
		}

		read, err := j.readMembers(ctx, []bundles.Bundle{release.Bundle})
		if err != nil {
			return err
		}
		m := read[0]
		if current.holds(m) {
			continue
		}

		next, err := current.try(ctx, release, m)
		if err != nil {
			j.reportOfRelease(release, release.Origin.Errorf(bundles.RuleReleaseConfig, release.Additions[0].Field,
				"once this release is added to %s, %v", path.Base(c.Template.Origin.Path), err))

			continue
		}
		*current = next

		j.checkPlacement(m, c.OpenShift)
		if err := j.describeRehearsal(release, next, m); err != nil {
			return err
		}
	}

	return nil
}

// CheckReleases reports what is wrong with the files of pending releases.
func (j *Job) CheckReleases(pending []shipping.Release) {
	for _, release := range pending {
		j.reportOfRelease(release, release.Problems...)
	}
}

// reportOfRelease is reportOf for a release. In a run of a change, an old one that never
// joined a template is no news, and fails nothing.
func (j *Job) reportOfRelease(release shipping.Release, findings ...finding.Finding) {
	if s := j.standingAlone(release.Bundle); s.isChanged {
		j.reportOf(s, findings)
	}
}

// describeRehearsal checks the upgrades to a release, and tells its author where it will stand.
func (j *Job) describeRehearsal(release shipping.Release, r rehearsal, m member) error {
	if r.catalog == nil || !m.isOfInterest() {
		return nil
	}

	j.Notes = append(j.Notes, "Rehearsed "+release.Origin.Path+":")
	for _, line := range r.catalog.Places(m.bundle.Name) {
		j.Notes = append(j.Notes, "  "+line)
	}

	return j.checkUpgrades(r.catalog.Upgrades(), []member{m})
}
