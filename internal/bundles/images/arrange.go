package images

// This file builds a catalog whose graph comes from its bundles.

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/snapshot"
)

var (
	errNoBundles = errors.New("the index has no bundles")
	errLeftOut   = errors.New("a bundle that is being released cannot be in the catalog")
)

// arrange is build for contents without a template.
func (j *Job) arrange(contents bundles.Contents, members []member) (*fbc.Catalog, error) {
	arranged := catalog.Arrange(bundlesOf(members), contents)

	fatal := j.reportLeftOut(contents, arranged, members)
	if arranged.IsPruned && contents.Graph == bundles.Replaces {
		fatal = append(fatal, j.checkReplaced(members)...)
	}
	if len(fatal) > 0 {
		return nil, j.reportFatal(fatal, errLeftOut)
	}

	if len(arranged.Catalog) == 0 {
		return nil, j.reportEmpty(contents, members)
	}

	j.warnOfDroppedSkips(arranged, members)

	if err := j.checkUpgrades(arranged.UpgradesFromOutside(), members); err != nil {
		return nil, err
	}

	// Where the graph is pruned, a default channel has been found in spite of these.
	findings := arranged.Findings
	if arranged.IsPruned {
		for _, f := range findings {
			j.reportOf(memberAt(f.Path, members).standing, finding.List{f})
		}
		findings = nil
	}

	return j.validated(arranged.Catalog, findings)
}

func (j *Job) warnOfDroppedSkips(arranged catalog.Arrangement, members []member) {
	for _, dropped := range arranged.DroppedSkips {
		m, _ := memberOf(dropped.Bundle, members)

		j.reportOf(m.standing, finding.List{m.bundle.CSV.Warnf(bundles.RuleGraph, "spec.skips",
			"the catalog leaves out that %s skips %s, which is on the chain of replaces: opm would call every older version "+
				"stranded; skip those too, or use olm.skipRange", m.bundle.Name, dropped.Skipped)})
	}
}

// checkReplaced returns an error for each new bundle that replaces a name which the catalog
// lacks, as `opm index add` does. A run that is not about a change only guesses which
// bundles are new, and leaves them alone.
func (j *Job) checkReplaced(members []member) finding.List {
	var problems finding.List

	for _, m := range members {
		replaces := m.bundle.Replaces
		if j.Changed == nil || !m.isNew || replaces == "" {
			continue
		}

		var older []*inspect.Bundle
		for _, other := range members {
			if other.bundle.Unusable == nil && other.bundle.Version.LT(m.bundle.Version) {
				older = append(older, other.bundle)
			}
		}

		// Where no older bundle is left, they have been removed on purpose. One that cannot be
		// read may have no name.
		mayBeReplaced := func(other member) bool {
			isUnnamed := other.bundle.Name == "" && path.Base(other.bundle.Folder) == bundles.VersionInName(replaces)

			return other.bundle.Name == replaces || isUnnamed
		}
		if len(older) == 0 || slices.ContainsFunc(members, mayBeReplaced) {
			continue
		}

		problems = append(problems, m.bundle.CSV.Errorf(bundles.RuleGraph, "spec.replaces",
			"%s replaces %s, which is not in this catalog; name one that is, such as %s, or narrow %s",
			m.bundle.Name, replaces, slices.MaxFunc(older, inspect.Compare).Name, bundles.OpenShiftKey))
	}

	return problems
}

// reportEmpty fails a catalog that has no bundle. That of one version of OpenShift is only
// skipped if its bundles were all released, so that it blocks no release for other versions.
func (j *Job) reportEmpty(contents bundles.Contents, members []member) error {
	if !contents.OpenShift.IsZero() && !slices.ContainsFunc(members, func(m member) bool { return m.isEnforced }) {
		j.NotDone = "every bundle for OpenShift " + contents.OpenShift.String() + " is left out, so it has nothing to ship"

		return nil
	}

	problem := finding.Errorf(bundles.RuleIndex, contents.Dir, 1,
		"the index has no bundle that can be read; add one, or repair those that are there")

	return j.reportFatal(finding.List{problem}, errNoBundles)
}

// validated returns a catalog in opm's format if opm would serve it. It reports what it
// finds, along with the findings from arranging it.
func (j *Job) validated(arranged catalog.Catalog, findings finding.List) (*fbc.Catalog, error) {
	findings = append(findings, arranged.Check()...)

	built, err := fbc.Of(arranged)
	if err != nil {
		return nil, err
	}
	if err := built.Validate(); err != nil {
		return nil, j.reportFatal(findings, fmt.Errorf("opm would not serve this catalog: %w", err))
	}

	j.report(findings...)

	return &built, nil
}

// memberAt returns the member whose folder holds a file.
func memberAt(file string, members []member) member {
	i := slices.IndexFunc(members, func(m member) bool { return snapshot.Within(file, m.bundle.Folder) })

	return members[i]
}
