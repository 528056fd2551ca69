package images

import (
	"context"
	"errors"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
)

var errIncomplete = errors.New("a flat bundle cannot be read in full, and its catalog would lack manifests")

// FlatIndex builds the index of one environment, whose catalog embeds the
// bundles. With Apply it either publishes the index or fails, since the addon's
// render names that image. The one exception is an offline run of a site that has
// set no base image, which only builds it.
func (j *Job) FlatIndex(ctx context.Context, flat bundles.Flat) error {
	c, err := j.buildFlatCatalog(ctx, flat)
	if c == nil {
		return err
	}

	offlineWithoutBase := j.Offline && flat.Base == ""
	publishing := j.Apply && !offlineWithoutBase && !j.Findings.Failed()
	base, err := j.loadBaseImage(ctx, flat.Base, publishing)
	if err != nil {
		return err
	}

	names, err := j.writeCatalog(*c, flat.Metadata.Path, versions.OpenShift{})
	if err != nil {
		return err
	}
	image, err := j.buildIndexImage(flat.Image(), base, names)
	if err != nil {
		return err
	}
	return j.saveAndPublish(ctx, image, publishing && !j.Findings.Failed())
}

// buildFlatCatalog reads and validates the bundles, arranges them into a catalog,
// and reports the findings. It returns nil if there is no complete catalog that opm
// would serve. The target has then failed, by a finding or by the error.
func (j *Job) buildFlatCatalog(ctx context.Context, flat bundles.Flat) (*fbc.Catalog, error) {
	all, err := j.Library.ReadAll(ctx, flat.Bundles, flat.Package)
	if err != nil {
		return nil, err
	}
	if problems := readProblems(flat, all); len(problems) > 0 {
		return nil, j.reportFatal(problems, errIncomplete)
	}

	// Flat bundles have no targets of their own, so the index validates them.
	members := j.flatMembers(all, flat.Channels)
	for _, m := range members {
		j.reportOf(m.standing, j.checkBundle(ctx, m.bundle))
	}

	accepted, fatal := j.withoutRefused(members)
	if len(fatal) > 0 {
		return nil, j.reportFatal(fatal, errLeftOut)
	}

	arranged, findings := catalog.NewFlat(accepted, flat)
	if arranged == nil {
		return nil, j.reportFatal(findings, errNoBundles)
	}

	built, err := j.validated(arranged, findings)
	if built == nil {
		return nil, err
	}

	if err := j.checkDependencies(*built, members); err != nil {
		return nil, err
	}
	if err := j.checkUpgrades(slices.Concat(built.Upgrades(), upgradesByRange(built.Sources(), accepted)), members); err != nil {
		return nil, err
	}
	return built, nil
}

// upgradesByRange lists the step to each bundle of a catalog from the version before it, where
// that is in no channel and only a skipRange leads up from it.
func upgradesByRange(held, all []*inspect.Bundle) []catalog.Upgrade {
	ordered := slices.SortedFunc(slices.Values(all), inspect.Compare)

	var upgrades []catalog.Upgrade
	for i := 1; i < len(ordered); i++ {
		from := ordered[i-1]
		to := ordered[i]

		if slices.Contains(held, to) && !slices.Contains(held, from) && bundles.SkipRangeCovers(to.SkipRange, from.Version) {
			upgrades = append(upgrades, catalog.Upgrade{From: from, To: to})
		}
	}
	return upgrades
}

// flatMembers enforces each channel's currentCSV. A run does not know which flat bundles have
// changed, so in a run of a change it takes those that are older than a currentCSV for history.
func (j *Job) flatMembers(all []*inspect.Bundle, channels []bundles.Channel) []member {
	members := make([]member, len(all))
	for i, bundle := range all {
		isCurrent := isCurrentCSV(bundle.Name, channels)
		isHistory := !isCurrent && slices.ContainsFunc(all, func(other *inspect.Bundle) bool {
			return isCurrentCSV(other.Name, channels) && inspect.Compare(bundle, other) < 0
		})

		members[i] = member{bundle: bundle, standing: standing{isEnforced: isCurrent, isChanged: j.Changed == nil || !isHistory}}
	}
	return members
}

// withoutRefused leaves out, with a warning, the bundles that opm would refuse. It returns the
// errors of those that are a currentCSV.
func (j *Job) withoutRefused(members []member) (accepted []*inspect.Bundle, fatal finding.List) {
	for _, m := range members {
		faults := catalog.Faults(m.bundle, bundles.Replaces)

		switch {
		case len(faults) == 0:
			accepted = append(accepted, m.bundle)
		case m.isEnforced:
			fatal = append(fatal, faults...)
		default:
			j.report(refusedWarning(m.bundle, faults[0]))
		}
	}
	return accepted, fatal
}

// isCurrentCSV reports whether name is the currentCSV of any channel.
func isCurrentCSV(name string, channels []bundles.Channel) bool {
	for _, channel := range channels {
		if channel.CurrentCSV == name {
			return true
		}
	}
	return false
}

// readProblems lists the errors, in any bundle, that would make the catalog differ
// from the files: a template that does not expand, a file that cannot be read or
// parsed, a wrong layout, and whatever makes a bundle unusable.
func readProblems(flat bundles.Flat, all []*inspect.Bundle) finding.List {
	if len(flat.Problems) > 0 {
		return finding.List(flat.Problems)
	}

	var problems finding.List
	for _, bundle := range all {
		for _, f := range bundle.Findings.Errors() {
			isReadError := f.Check == yamlfile.RuleSyntax || f.Check == bundles.RuleLayout
			makesUnusable := bundle.Unusable != nil && f == *bundle.Unusable
			if isReadError || makesUnusable {
				problems = append(problems, f)
			}
		}
	}
	return problems
}
