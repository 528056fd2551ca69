package images

import (
	"context"
	"errors"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

var errIncomplete = errors.New("a legacy bundle cannot be read in full, and its catalog would lack manifests")

// LegacyIndex builds the index of one environment, whose catalog embeds the
// bundles. With Apply it publishes the index or fails, since the render names it;
// only an offline run of a site that has set no base image is let off.
func (j *Job) LegacyIndex(ctx context.Context, legacy bundles.Legacy) error {
	read, err := j.Library.ReadAll(ctx, legacy.Bundles, legacy.Package)
	if err != nil {
		return err
	}
	if damage := loadFaults(legacy, read); len(damage) > 0 {
		return j.refuse(damage, errIncomplete)
	}
	// Legacy bundles have no targets of their own. Those that a channel has
	// moved past are released, and only warn.
	current := map[*inspect.Bundle]bool{}
	for _, bundle := range read {
		current[bundle] = slices.ContainsFunc(legacy.Channels, func(c bundles.Channel) bool { return c.CurrentCSV == bundle.Name })
		j.reportGated(j.faults(ctx, bundle), current[bundle])
	}
	c, findings := catalog.NewLegacy(read, legacy)
	if c == nil {
		return j.refuse(findings, errNoBundles)
	}
	if c, err = j.judgeCatalog(c, findings, current); c == nil {
		return err
	}
	publishing := j.Apply && (legacy.Base != "" || !j.Offline) && !j.Findings.Failed()
	base, err := j.base(ctx, legacy.Base, publishing)
	if err != nil {
		return err
	}
	return j.releaseIndex(ctx, legacy.Image(), c, nil, base, publishing)
}

// loadFaults lists what would make the catalog differ from the files, in any bundle.
func loadFaults(legacy bundles.Legacy, read []*inspect.Bundle) finding.List {
	if len(legacy.Problems) > 0 {
		return finding.List(legacy.Problems)
	}
	var faults finding.List
	for _, bundle := range read {
		faults = append(faults, bundle.Findings.Errors().Where(func(f finding.Finding) bool {
			return f.Check == yamlfile.RuleSyntax || f.Check == bundles.RuleLayout || bundle.Unusable != nil && f == *bundle.Unusable
		})...)
	}
	return faults
}
