package images

import (
	"context"
	"errors"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

var errIncomplete = errors.New("a legacy bundle cannot be read in full, and its catalog would lack manifests")

// LegacyIndex builds the index of one environment, whose catalog embeds the
// bundles. With Apply it either publishes the index or fails, since the addon's
// render names that image. The one exception is an offline run of a site that has
// set no base image, which only builds it.
func (j *Job) LegacyIndex(ctx context.Context, legacy bundles.Legacy) error {
	c, err := j.buildLegacyCatalog(ctx, legacy)
	if c == nil {
		return err
	}

	offlineWithoutBase := j.Offline && legacy.Base == ""
	publishing := j.Apply && !offlineWithoutBase && !j.Findings.Failed()
	base, err := j.loadBaseImage(ctx, legacy.Base, publishing)
	if err != nil {
		return err
	}

	image, err := j.buildIndexImage(legacy.Image(), base, c, nil)
	if err != nil {
		return err
	}
	return j.saveAndPublishIndex(ctx, image, publishing)
}

// buildLegacyCatalog reads and validates the bundles, arranges them into a catalog,
// and reports the findings. It returns nil if there is no complete catalog that opm
// would serve. The target has then failed, by a finding or by the error.
func (j *Job) buildLegacyCatalog(ctx context.Context, legacy bundles.Legacy) (catalog.Catalog, error) {
	all, err := j.Library.ReadAll(ctx, legacy.Bundles, legacy.Package)
	if err != nil {
		return nil, err
	}
	if problems := readProblems(legacy, all); len(problems) > 0 {
		return nil, j.reportFatal(problems, errIncomplete)
	}

	// Legacy bundles have no targets of their own, so the index validates them.
	// Only a channel's currentCSV is gated: older bundles are released already.
	gated := map[*inspect.Bundle]bool{}
	for _, bundle := range all {
		gated[bundle] = isCurrentCSV(bundle.Name, legacy.Channels)
		j.reportGated(j.checkBundle(ctx, bundle), gated[bundle])
	}

	c, findings := catalog.NewLegacy(all, legacy)
	if c == nil {
		return nil, j.reportFatal(findings, errNoBundles)
	}

	servable, err := j.checkCatalog(c, findings, gated)
	if !servable {
		return nil, err
	}
	return c, nil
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
func readProblems(legacy bundles.Legacy, all []*inspect.Bundle) finding.List {
	if len(legacy.Problems) > 0 {
		return finding.List(legacy.Problems)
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
