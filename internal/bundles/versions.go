package bundles

import (
	"cmp"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/format/versions"
)

// CompareVersions orders versions as semver does, allowing a leading v and
// missing parts. Text that is not a version comes first, and ties go by text.
func CompareVersions(a, b string) int {
	versionA, errA := semver.ParseTolerant(a)
	versionB, errB := semver.ParseTolerant(b)

	switch {
	case errA == nil && errB == nil:
		return cmp.Or(versionA.Compare(versionB), strings.Compare(a, b))
	case errA == nil:
		return 1
	case errB == nil:
		return -1
	default:
		return strings.Compare(a, b)
	}
}

// VersionInName returns the version that ends a CSV's name, such as 1.2.0 for
// cedar.v1.2.0, or "" if there is none.
func VersionInName(name string) string { return versions.InName(name) }

// isVersion reports whether text is a full semantic version, with or without a leading v.
func isVersion(text string) bool {
	_, err := semver.Parse(strings.TrimPrefix(text, "v"))
	return err == nil
}

// MayNameOtherReleases reports whether an annotation of a CSV can rightly hold a
// version other than the bundle's own.
func MayNameOtherReleases(key, value string) bool {
	// Longer annotations are examples and descriptions, which may speak of any release.
	const maxLength = 300
	if len(value) > maxLength || strings.HasSuffix(key, "examples") {
		return true
	}

	// These are about other bundles and tools.
	return key == "olm.properties" ||
		key == "olm.substitutesFor" ||
		strings.HasPrefix(key, "operators.operatorframework.io/")
}

// SkipRangeCovers reports whether a skipRange, which may be empty or invalid, holds a version.
func SkipRangeCovers(skipRange string, version semver.Version) bool {
	if skipRange == "" {
		return false
	}

	covers, err := semver.ParseRange(skipRange)
	return err == nil && covers(version)
}

// EmbedsManifests reports whether the catalog of a version holds each bundle's manifests.
// From v4.17 it holds only the metadata of the CSV. A catalog for any version embeds them.
func EmbedsManifests(version versions.OpenShift) bool {
	return version.Compare(versions.OpenShift{Major: 4, Minor: 17}) < 0
}
