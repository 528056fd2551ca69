package images

import (
	"context"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// member is a bundle that a catalog is built from: its source, and what was read from that.
type member struct {
	source bundles.Bundle
	bundle *inspect.Bundle
	standing
}

// shortName returns the bundle's folder, with its operator's if that has one of its own.
func (m member) shortName() string { return path.Join(m.source.Operator, path.Base(m.bundle.Folder)) }

// standing is what a bundle's findings count for in this run.
type standing struct {
	// isEnforced lets its errors fail the target. Those of other bundles become warnings.
	isEnforced bool
	// isChanged makes its warnings worth saying.
	isChanged bool
	// isNew marks an enforced bundle that is being added. Only that must find a place in the graph.
	isNew bool
}

func (s standing) isOfInterest() bool { return s.isEnforced || s.isChanged }

// standingInCatalog returns the standing of a bundle among others. Without Enforced, the
// bundles of the change count as being released, or without one of those the newest.
func (j *Job) standingInCatalog(source bundles.Bundle) standing {
	s := j.standingAlone(source)

	switch {
	case j.Enforced == nil && j.Changed != nil:
		s.isEnforced = s.isChanged
	case j.Enforced == nil:
		s.isEnforced = source.Newest
	}

	s.isNew = s.isEnforced && (j.Existing == nil || !j.Existing(source))

	return s
}

// standingAlone returns the standing of a bundle in what is about no other.
func (j *Job) standingAlone(source bundles.Bundle) standing {
	return standing{
		isEnforced: j.Enforced == nil || j.Enforced(source),
		isChanged:  j.Changed == nil || j.Changed(source),
	}
}

// reportOf is report for the findings of one bundle.
func (j *Job) reportOf(s standing, findings finding.List) {
	for _, f := range j.RuleSettings.Apply(findings) {
		if f.Severity == finding.Warning && !s.isChanged {
			continue
		}
		if !s.isEnforced {
			f.Severity = finding.Warning
		}

		j.Findings = append(j.Findings, f)
	}
}

// readMembers reads bundles, and keeps their order.
func (j *Job) readMembers(ctx context.Context, sources []bundles.Bundle) ([]member, error) {
	read, err := j.Library.ReadAll(ctx, bundles.Contents{Bundles: sources}.BundleSources(), "")
	if err != nil {
		return nil, err
	}

	members := make([]member, len(read))
	for i, bundle := range read {
		members[i] = member{source: sources[i], bundle: bundle, standing: j.standingInCatalog(sources[i])}
	}

	return members, nil
}

// memberOf reports false for a bundle that is not from the repository.
func memberOf(bundle *inspect.Bundle, members []member) (member, bool) {
	i := slices.IndexFunc(members, func(m member) bool { return m.bundle == bundle })
	if i < 0 {
		return member{}, false
	}

	return members[i], true
}

// membersIn returns the members that a catalog holds.
func membersIn(c fbc.Catalog, members []member) []member {
	held := c.Sources()

	return slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !slices.Contains(held, m.bundle) })
}

func bundlesOf(members []member) []*inspect.Bundle {
	all := make([]*inspect.Bundle, len(members))
	for i, m := range members {
		all[i] = m.bundle
	}

	return all
}
