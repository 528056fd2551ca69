package images

// This file builds a catalog whose graph comes from its bundles, and says what it leaves out.

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/fbc"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/words"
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
	if len(fatal) > 0 {
		return nil, j.reportFatal(fatal, errLeftOut)
	}

	if len(arranged.Catalog) == 0 {
		return nil, j.reportEmpty(contents, members)
	}

	if err := j.checkUpgrades(arranged.UpgradesFromOutside(), members); err != nil {
		return nil, err
	}

	// Where the graph is pruned, a default channel has been found in spite of these.
	findings := arranged.Findings
	if contents.Prunes {
		for _, f := range findings {
			j.reportOf(memberAt(f.Path, members).standing, finding.List{f})
		}
		findings = nil
	}

	return j.validated(arranged.Catalog, findings)
}

// reportEmpty fails a catalog that has no bundle. That of one version of OpenShift is only
// skipped if its bundles were all released, so that it blocks no release for other versions.
func (j *Job) reportEmpty(contents bundles.Contents, members []member) error {
	if !contents.OpenShift.IsZero() && !slices.ContainsFunc(members, func(m member) bool { return m.isGated }) {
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

// leftOut is a released bundle that is missing from a catalog or a channel, and the warning of that.
type leftOut struct {
	member
	warning finding.Finding
	// isNews says that the change has put it out.
	isNews bool
}

// reportLeftOut warns of the released bundles that a catalog lacks. It returns the errors of
// those that are being released, and may not be missing.
func (j *Job) reportLeftOut(contents bundles.Contents, arranged catalog.Arrangement, members []member) finding.List {
	var fatal finding.List
	var missing []leftOut

	for _, refusal := range arranged.Refused {
		m, _ := memberOf(refusal.Bundle, members)
		twin, _ := memberOf(refusal.Twin, members)

		// A bundle that cannot be read fails its own target, and holds the index back.
		if (m.isGated || twin.isGated) && m.bundle.Unusable == nil {
			fatal = append(fatal, refusal.Cause)

			continue
		}

		missing = append(missing, leftOut{member: m, warning: refusedWarning(m.bundle, refusal.Cause), isNews: m.isChanged})
	}

	wasReached := j.reachedBeforeChange(contents, arranged, members)

	for _, u := range arranged.Unreached {
		m, _ := memberOf(u.Bundle, members)
		chainEnd, _ := memberOf(u.ChainEnd, members)

		switch {
		case m.isGated:
			fatal = append(fatal, unreachedError(u))
		case u.WayUp != nil:
			// Clusters that run it upgrade, and no new one needs it.
		case u.Dangles && chainEnd.isGated:
			fatal = append(fatal, danglingError(u, arranged))
		default:
			missing = append(missing, leftOut{member: m, warning: unreachedWarning(u), isNews: m.isChanged || wasReached(u)})
		}
	}

	j.warnOfLeftOut(contents.Dir, missing)

	return fatal
}

// reachedBeforeChange returns a function that tells whether clusters had a way up from a
// bundle without the bundles of the change.
func (j *Job) reachedBeforeChange(
	contents bundles.Contents, arranged catalog.Arrangement, members []member,
) func(catalog.Unreached) bool {
	var before catalog.Arrangement
	if len(arranged.Unreached) > 0 {
		unchanged := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.isChanged })
		before = catalog.Arrange(bundlesOf(unchanged), contents)
	}

	return func(u catalog.Unreached) bool {
		return !slices.ContainsFunc(before.Unreached, func(was catalog.Unreached) bool {
			return was.Bundle == u.Bundle && was.Channel == u.Channel && was.WayUp == nil
		})
	}
}

// warnOfLeftOut gives a warning for each bundle. In a run of a change, those that were out
// before it share one.
func (j *Job) warnOfLeftOut(dir string, missing []leftOut) {
	var history []string

	for _, m := range missing {
		name := path.Join(m.source.Operator, path.Base(m.bundle.Folder))

		switch {
		case m.isNews || j.Whole:
			j.report(m.warning)
		case !slices.Contains(history, name):
			history = append(history, name)
		}
	}

	if len(history) > 0 {
		j.report(finding.Warnf(bundles.RuleLeftOut, dir, 1,
			"as before this change, the catalog or one of its channels leaves out %s; `scoper run --all --addon-name %s` says why",
			words.JoinFew(history), path.Base(dir)))
	}
}

func refusedWarning(bundle *inspect.Bundle, cause finding.Finding) finding.Finding {
	return finding.Warnf(bundles.RuleLeftOut, cause.Path, cause.Line, "%s is left out of the index: %s", bundle.Folder, cause.Message)
}

func unreachedError(u catalog.Unreached) finding.Finding {
	return u.Bundle.CSV.Errorf(bundles.RuleGraph, "spec.version",
		"%s would not be in the channel %s, since its head, %s, does not reach it by replaces or skips; "+
			"release it under a version above %s, or with a new head that names it",
		u.Bundle.Name, u.Channel, u.Head.Name, u.Head.Version)
}

func unreachedWarning(u catalog.Unreached) finding.Finding {
	return u.Bundle.CSV.Warnf(bundles.RuleLeftOut, "spec.version",
		"%s is left out of the channel %s, and clusters that run it are stranded: the head, %s, does not reach it, "+
			"and no olm.skipRange covers it; name it in spec.skips of the next release, or cover it with olm.skipRange",
		u.Bundle.Name, u.Channel, u.Head.Name)
}

// danglingError blames a new bundle whose spec.replaces cuts off the released ones.
func danglingError(u catalog.Unreached, arranged catalog.Arrangement) finding.Finding {
	newestCutOff := u.Bundle
	for _, other := range arranged.Unreached {
		if other.ChainEnd == u.ChainEnd && other.Bundle.Version.GT(newestCutOff.Version) {
			newestCutOff = other.Bundle
		}
	}

	hint := cmp.Or(finding.DidYouMean(u.ChainEnd.Replaces, []string{newestCutOff.Name}), "; have it replace "+newestCutOff.Name)

	return u.ChainEnd.CSV.Errorf(bundles.RuleGraph, "spec.replaces",
		"%s replaces %s, which is not in this catalog, so the released versions would drop out of the channel %s%s",
		u.ChainEnd.Name, u.ChainEnd.Replaces, u.Channel, hint)
}
