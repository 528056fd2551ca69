package images

// This file rehearses pending releases, so that their authors see what the templates will
// become. It changes no catalog.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
)

// rehearsal is a template with some releases added.
type rehearsal struct {
	template *bundles.CatalogTemplate
	images   resolved
	content  json.RawMessage
	// added names the bundles of those releases.
	added []string
	// catalog is what content renders to. It is nil if that is not known, or not there yet.
	catalog *fbc.Catalog
	// err says why there is no catalog, or why it is not valid.
	err error
}

// startRehearsal returns the rehearsal of a template as it is. That may be one which a
// release is still to create.
func (j *Job) startRehearsal(ctx context.Context, contents bundles.Contents, members []member) rehearsal {
	template := contents.Template
	r := rehearsal{template: template, content: template.Content, images: j.resolve(ctx, contents, members)}

	problems := slices.Concat(finding.List(template.Problems).Errors(), r.images.problems)

	switch {
	case len(problems) > 0:
		r.err = errors.New(problems.Sorted().String())
	case r.content != nil:
		r.catalog, r.err = r.images.render(ctx, template.Type, r.content)
	}

	return r
}

// with returns the rehearsal with one more release.
func (r rehearsal) with(ctx context.Context, release shipping.Release, m member) rehearsal {
	if cause := m.bundle.Unusable; cause != nil {
		r.err = fmt.Errorf("the bundle cannot be read: %s", cause.Message)

		return r
	}

	bundle := fbc.BundleOf(m.bundle, m.source.Image())
	r.images.byImage[bundle.Image] = bundle
	r.added = append(slices.Clip(r.added), bundle.Name)

	for _, addition := range release.Additions {
		r.content, r.err = fbc.WithRelease(r.template.Type, r.content, bundle, addition)
		if r.err != nil {
			return r
		}
	}
	r.catalog, r.err = r.images.render(ctx, r.template.Type, r.content)

	return r
}

func (r rehearsal) isSound() bool { return r.err == nil }

// holds reports whether the catalog has a bundle already, under an image that only a registry knew.
func (r rehearsal) holds(m member) bool {
	return r.catalog != nil && slices.ContainsFunc(r.catalog.Bundles, func(b fbc.Bundle) bool { return b.Name == m.bundle.Name })
}

// attempt is what one release makes of a template.
type attempt struct {
	release shipping.Release
	member  member
	rehearsal
}

// attempts adds releases to a template, oldest first. Each goes on top of those before it
// or, if that fails, is tried alone: an earlier one may have been given up.
func (j *Job) attempts(ctx context.Context, start rehearsal, releases []shipping.Release) ([]attempt, error) {
	var attempts []attempt
	current := start

	for _, release := range releases {
		read, err := j.readMembers(ctx, []bundles.Bundle{release.Bundle})
		if err != nil {
			return nil, err
		}

		m := read[0]
		if finding.List(release.Problems).Failed() || start.holds(m) {
			continue
		}

		next := current.with(ctx, release, m)
		if !next.isSound() && len(current.added) > 0 {
			alone := start.with(ctx, release, m)
			if alone.isSound() {
				next = alone
			}
		}

		attempts = append(attempts, attempt{release: release, member: m, rehearsal: next})
		if next.isSound() {
			current = next
		}
	}

	return attempts, nil
}

// rehearse reports what the pending releases make of a catalog's graph.
func (j *Job) rehearse(ctx context.Context, c shipping.Catalog, members []member) error {
	if len(c.Pending) == 0 || c.Template == nil {
		return nil
	}

	// Building the catalog has reported a fault of the template itself.
	start := j.startRehearsal(ctx, c.Contents, members)
	if !start.isSound() {
		return nil
	}

	attempts, err := j.attempts(ctx, start, c.Pending)
	if err != nil {
		return err
	}

	for _, a := range attempts {
		if err := j.reportAttempt(a, c.OpenShift); err != nil {
			return err
		}
	}

	return nil
}

// reportAttempt checks a release in its place, and tells its author where that is.
func (j *Job) reportAttempt(a attempt, version versions.OpenShift) error {
	file := a.release.Origin

	if !a.isSound() {
		j.reportOfRelease(a.release, file.Errorf(bundles.RuleReleaseConfig, a.release.Additions[0].Field,
			"once this release is added to %s, %v", path.Base(a.template.Origin.Path), a.err))

		return nil
	}

	j.checkPlacement(a.member, version)
	for _, addition := range a.release.Additions {
		if problem := a.member.bundle.SkipRangeOverreach(addition.SkipRange); problem != "" {
			j.reportOfRelease(a.release, file.Warnf(bundles.RuleSkipRange, addition.Field+".skipRange", "skipRange %s", problem))
		}
	}

	if a.catalog == nil || !a.member.isOfInterest() {
		return nil
	}

	j.Notes = append(j.Notes, "Rehearsed "+file.Path+":")
	for _, line := range a.catalog.Places(a.member.bundle.Name) {
		j.Notes = append(j.Notes, "  "+line)
	}

	return j.checkUpgrades(a.catalog.Upgrades(), []member{a.member})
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
