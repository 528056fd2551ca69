package images

import (
	"context"
	"fmt"
	"path/filepath"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/bundles/shipping"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/words"
)

// largeCatalog is the size from which a catalog is slow to start. docs/reference/catalogs.md has the method.
const largeCatalog = 30 << 20

// Catalog builds and validates the catalog of an operator for one version of OpenShift. It
// also checks the committed one, and rehearses the pending releases. It publishes nothing.
func (j *Job) Catalog(ctx context.Context, c shipping.Catalog) error {
	j.report(c.Problems...)
	j.CheckReleases(c.Pending)

	members, err := j.readMembers(ctx, c.Bundles)
	if err != nil {
		return err
	}

	// The committed catalog is checked whatever becomes of the built one.
	committed := j.checkCommitted(ctx, c)

	built, err := j.build(ctx, c.Contents, members)
	if err != nil {
		return err
	}
	if err := j.rehearse(ctx, c, members); err != nil {
		return err
	}
	if built == nil {
		return nil
	}

	if committed != nil {
		j.warnOfDrift(c, *committed, *built)
	}

	if c.HasEdgesOfBundles() {
		parts, err := j.buildBundleImages(membersIn(*built, members))
		if err != nil {
			return err
		}
		*built = built.WithImages(pinnedByFolder(parts))
	}

	if _, err := j.writeCatalog(*built, c.Dir, c.OpenShift); err != nil {
		return err
	}
	j.Summary = fmt.Sprintf("%s in %s",
		words.Count(len(built.Bundles), "bundle"), words.Count(len(built.Config.Channels), "channel"))

	return nil
}

// build returns the catalog of some contents, and reports what it finds in it. It returns nil
// if there is none that opm would serve. The target has then failed, by a finding or by the
// error, or is NotDone.
func (j *Job) build(ctx context.Context, contents bundles.Contents, members []member) (*fbc.Catalog, error) {
	var built *fbc.Catalog
	var err error

	switch {
	case contents.Template != nil:
		built, err = j.renderTemplate(ctx, contents, members)
	case contents.Committed != nil:
		built, err = j.loadAsCommitted(ctx, contents)
	default:
		built, err = j.arrange(contents, members)
	}
	if built == nil {
		return nil, err
	}

	if err := j.checkUpgrades(built.Upgrades(), members); err != nil {
		return nil, err
	}

	return built, nil
}

// checkUpgrades checks each step to a member that the run is about. A step can fail the
// target only if it leads to one that is being released.
func (j *Job) checkUpgrades(upgrades []catalog.Upgrade, members []member) error {
	for _, upgrade := range upgrades {
		to, isMember := memberOf(upgrade.To, members)
		if !isMember || !to.isOfInterest() {
			continue
		}

		// An operator's catalogs offer mostly the same steps.
		problems, err := inspect.Derive(j.Library, upgrade.To.Operator(), upgrade, func() (finding.List, error) {
			return upgrade.Check(j.Policy)
		})
		if err != nil {
			return err
		}
		j.reportOf(to.standing, problems)
	}

	return nil
}

// writeCatalog writes a catalog to the job's output folder, and returns the names of its
// files there. addonDir is where a warning of its size goes.
func (j *Job) writeCatalog(c fbc.Catalog, addonDir string, version versions.OpenShift) ([]string, error) {
	writer := fbc.Writer{Library: j.Library, OpenShift: version}

	written, err := writer.Write(filepath.Join(j.Dir, catalogDir), c)
	if err != nil {
		return nil, err
	}

	if written.Size >= largeCatalog {
		j.report(finding.Warnf(bundles.RuleCatalogSize, addonDir, 1,
			"the catalog has %d MiB, which opm must index each time that it starts, and OLM restarts a pod "+
				"that is not ready in about 150 s; remove old bundles, or ship it for OpenShift v4.17 and later, "+
				"where a catalog holds no manifests", written.Size>>20))
	}

	return written.Names, nil
}
