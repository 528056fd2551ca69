package inspect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
	"scoper/internal/format/yamlfile"
)

// checkSkipRangeEnd warns of an olm.skipRange that reaches too far.
func (r *reader) checkSkipRangeEnd() {
	if problem := r.SkipRangeOverreach(r.SkipRange); problem != "" {
		r.report(r.CSV.Warnf(bundles.RuleSkipRange, SkipRangeField, "%s %s", skipRangeKey, problem))
	}
}

// SkipRangeOverreach words the fault of a range for this bundle that holds a later version, or
// its own. It returns "" for any other, and for one that does not parse. OLM upgrades to a
// bundle from any version in its range, and never asks which is newer.
func (b *Bundle) SkipRangeOverreach(skipRange string) string {
	inRange, err := semver.ParseRange(skipRange)
	if err != nil {
		return ""
	}

	isLaterAndInRange := func(version semver.Version) bool { return version.GT(b.Version) && inRange(version) }
	// A rebuild has the version of the bundle that it supersedes, so only <= can cover that.
	isRebuild := b.Release != "" || len(b.Version.Build) > 0

	end := b.Version
	end.Build = nil

	switch {
	case slices.ContainsFunc(turningPoints(skipRange, b.Version), isLaterAndInRange):
		return fmt.Sprintf(
			`%s holds versions later than %s, so OLM may take a cluster that runs one back to this bundle; end it with "<%s"`,
			yamlfile.Quote(skipRange), b.Version, end)
	case inRange(b.Version) && !isRebuild:
		return fmt.Sprintf(`%s holds the bundle's own version, so it is an upgrade from itself; end it with "<%s"`,
			yamlfile.Quote(skipRange), end)
	default:
		return ""
	}
}

// versionInRange matches a version as a range names it, which may end in the wildcard x.
var versionInRange = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+(\.(\d+|x)){1,2}(-[0-9A-Za-z.-]+)?`)
})

// turningPoints lists own, the versions that a range names, and the one after each. A
// parsed range only answers for one version, and if it holds any after own, it holds one of these.
func turningPoints(skipRange string, own semver.Version) []semver.Version {
	named := []semver.Version{own}
	for _, text := range versionInRange().FindAllString(skipRange, -1) {
		if version, err := semver.ParseTolerant(strings.ReplaceAll(text, ".x", ".0")); err == nil {
			named = append(named, version)
		}
	}

	points := slices.Clone(named)
	for _, version := range named {
		points = append(points, justAfter(version))
	}
	return points
}

// justAfter returns the lowest version above the given one: 1.2.1-0 for 1.2.0, and
// 1.2.0-rc.0 for 1.2.0-rc.
func justAfter(version semver.Version) semver.Version {
	if len(version.Pre) == 0 {
		version.Patch++
	}
	version.Pre = append(slices.Clone(version.Pre), semver.PRVersion{IsNum: true})
	return version
}
