package inspect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
	"scoper/internal/format/yamlfile"
)

// checkSkipRangeEnd warns of an olm.skipRange that holds a later version, or the bundle's
// own. OLM upgrades to a bundle from any version in its range, and never asks which is newer.
func (r *reader) checkSkipRangeEnd() {
	inRange, err := semver.ParseRange(r.SkipRange)
	if err != nil {
		return // there is none, or CheckSkipRange reports it
	}

	isLaterAndInRange := func(version semver.Version) bool { return version.GT(r.Version) && inRange(version) }
	// A rebuild has the version of the bundle that it supersedes, so only <= can cover that.
	isRebuild := r.Release != "" || len(r.Version.Build) > 0

	end := r.Version
	end.Build = nil

	switch {
	case slices.ContainsFunc(turningPoints(r.SkipRange, r.Version), isLaterAndInRange):
		r.report(r.CSV.Warnf(bundles.RuleSkipRange, SkipRangeField,
			`%s %s holds versions later than %s, so OLM may take a cluster that runs one back to this bundle; end it with "<%s"`,
			skipRangeKey, yamlfile.Quote(r.SkipRange), r.Version, end))
	case inRange(r.Version) && !isRebuild:
		r.report(r.CSV.Warnf(bundles.RuleSkipRange, SkipRangeField,
			`%s %s holds the bundle's own version, so it is an upgrade from itself; end it with "<%s"`,
			skipRangeKey, yamlfile.Quote(r.SkipRange), end))
	}
}

// versionInRange matches a version as a range names it, which may end in the wildcard x.
var versionInRange = regexp.MustCompile(`\d+(\.(\d+|x)){1,2}(-[0-9A-Za-z.-]+)?`)

// turningPoints lists own, the versions that a range names, and the one after each. A
// parsed range only answers for one version, and if it holds any after own, it holds one of these.
func turningPoints(skipRange string, own semver.Version) []semver.Version {
	named := []semver.Version{own}
	for _, text := range versionInRange.FindAllString(skipRange, -1) {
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
