package catalog

import (
	"path"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/bundles/inspect"
	"scoper/internal/finding"
)

// Arrangement is a catalog, and the bundles that are not in it. It follows from the bundles
// alone. Whether leaving one out is an error is for the caller to say, who knows which are new.
type Arrangement struct {
	Catalog Catalog
	// IsPruned says that the graph is built as `opm index add` does, and not as declared.
	IsPruned bool
	// Refused are the bundles that opm would not take.
	Refused []Refusal
	// Unreached are the bundles that are missing from a channel which they name.
	Unreached []Unreached
	// DroppedSkips are edges that a valid channel cannot have.
	DroppedSkips []DroppedSkip
	// Findings are about default channels.
	Findings finding.List
}

// Refusal is a bundle that is left out for a fault of its own.
type Refusal struct {
	Bundle *inspect.Bundle
	Cause  finding.Finding
	// Twin is the bundle that stays, if the fault is to have its name or version.
	Twin *inspect.Bundle
}

// Arrange puts the bundles of contents into packages and channels. all holds them as they were read.
func Arrange(all []*inspect.Bundle, contents bundles.Contents) Arrangement {
	var a Arrangement

	var accepted []*inspect.Bundle
	for _, bundle := range all {
		if cause := refusalOf(bundle, contents); cause != nil {
			a.Refused = append(a.Refused, Refusal{Bundle: bundle, Cause: *cause})
		} else {
			accepted = append(accepted, bundle)
		}
	}

	// An index for all versions of OpenShift that is sound as declared is built so, which
	// keeps the bytes that its tag stands for.
	if !contents.Prunes || contents.OpenShift.IsZero() {
		a.Catalog, a.Findings = asDeclared(accepted, contents.Graph)

		if !contents.Prunes || a.isSound() {
			return a
		}
	}

	a.IsPruned = true
	a.Catalog = nil
	a.Findings = nil
	for _, pkg := range intoPackages(accepted) {
		a.addPruned(pkg, contents.Graph)
	}

	return a
}

func (a Arrangement) isSound() bool { return !a.Findings.Failed() && len(a.Catalog.Check()) == 0 }

// refusalOf returns why a bundle cannot stand in a graph that is made of the bundles' own
// channels and edges, or nil.
func refusalOf(bundle *inspect.Bundle, contents bundles.Contents) *finding.Finding {
	if bundle.Unusable != nil {
		return bundle.Unusable
	}

	problems := slices.Concat(bundle.CheckChannels(), Faults(bundle, contents.Graph))
	if !contents.OpenShift.IsZero() {
		_, rangeProblems := bundle.Annotations.OpenShiftRange()
		problems = append(problems, rangeProblems...)
	}

	if len(problems) == 0 {
		return nil
	}

	return &problems[0]
}

// Faults returns what opm would refuse in a usable bundle and the edges that it declares.
func Faults(bundle *inspect.Bundle, mode bundles.GraphMode) finding.List {
	problems := bundle.CheckSkipRange(bundles.RuleIndex)

	if bundle.Refused != nil {
		problem := *bundle.Refused
		problem.Check = bundles.RuleIndex
		problems = append(problems, problem)
	}

	if mode == bundles.Replaces && slices.Contains(bundle.Skips, "") {
		problems = append(problems, bundle.CSV.Errorf(bundles.RuleIndex, "spec.skips",
			"an item of spec.skips is empty; remove it"))
	}

	return problems
}

// withoutTwins keeps one of the bundles that share a name or a version: one whose folder is
// named after that version, else the one that was released first.
func (a *Arrangement) withoutTwins(all []*inspect.Bundle) []*inspect.Bundle {
	byClaim := slices.SortedStableFunc(slices.Values(all), func(x, y *inspect.Bundle) int {
		switch {
		case isInOwnFolder(x) == isInOwnFolder(y):
			return bundles.CompareVersions(path.Base(x.Folder), path.Base(y.Folder))
		case isInOwnFolder(x):
			return -1
		default:
			return 1
		}
	})

	var kept []*inspect.Bundle
	for _, bundle := range byClaim {
		twin, cause := findTwin(bundle, kept)
		if twin == nil {
			kept = append(kept, bundle)
		} else {
			a.Refused = append(a.Refused, Refusal{Bundle: bundle, Cause: cause, Twin: twin})
		}
	}

	return sortedByVersion(kept)
}

func isInOwnFolder(bundle *inspect.Bundle) bool {
	return strings.TrimPrefix(path.Base(bundle.Folder), "v") == bundle.Version.String()
}
