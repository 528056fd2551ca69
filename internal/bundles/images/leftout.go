package images

// This file says which bundles a catalog leaves out, and whether that is an error.

import (
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/bundles/catalog"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
	"scoper/internal/format/words"
)

// leftOut is a released bundle that is missing from a catalog or a channel, and the warning of that.
type leftOut struct {
	member
	warning finding.Finding
	// isNews says that it is a bundle of the change, or that one of those has put it out.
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
		if (m.isEnforced || twin.isNew) && m.bundle.Unusable == nil {
			fatal = append(fatal, refusal.Cause)

			continue
		}

		missing = append(missing, leftOut{member: m, warning: refusedWarning(m.bundle, refusal.Cause), isNews: m.isChanged})
	}

	wasReached := j.reachedBeforeChange(contents, arranged, members)

	for _, u := range arranged.Unreached {
		m, _ := memberOf(u.Bundle, members)

		switch {
		case m.isNew:
			fatal = append(fatal, unreachedError(u))
		case u.WayUp != nil:
			// Clusters that run it upgrade, and no new one needs it.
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

// warnOfLeftOut gives a warning for each bundle. In a run of a change, those that its new
// bundles have not put out share one.
func (j *Job) warnOfLeftOut(dir string, missing []leftOut) {
	var history []string

	for _, m := range missing {
		name := m.shortName()

		switch {
		case m.isNews || j.Whole:
			j.report(m.warning)
		case !slices.Contains(history, name):
			history = append(history, name)
		}
	}

	if len(history) > 0 {
		j.report(finding.Warnf(bundles.RuleLeftOut, dir, 1,
			"the catalog or one of its channels leaves out %s, released earlier; `scoper run --all --addon-name %s` says why",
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
