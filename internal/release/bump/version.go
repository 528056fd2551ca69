package bump

import (
	"regexp"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
)

var (
	// numberBefore matches the end of a text if a version after it would continue a
	// number, as 1.1.0 does in 11.1.0 and in 10.1.1.0, but not in s3.1.1.0.
	numberBefore = regexp.MustCompile(`([0-9]|(^|[^0-9A-Za-z])v?[0-9]+\.)$`)
	numberAfter  = regexp.MustCompile(`^\.?[0-9]`)
)

// replaceVersion replaces each mention of a version that is not part of a longer number.
func replaceVersion(text, old, replacement string) string {
	var replaced strings.Builder
	done := 0
	for {
		i := strings.Index(text[done:], old)
		if i < 0 {
			return replaced.String() + text[done:]
		}

		start := done + i
		end := start + len(old)
		if numberBefore.MatchString(text[:start]) || numberAfter.MatchString(text[end:]) {
			replaced.WriteString(text[done:end])
		} else {
			replaced.WriteString(text[done:start] + replacement)
		}
		done = end
	}
}

func mentionsVersion(text, version string) bool {
	return replaceVersion(text, version, "") != text
}

// asTag writes a version as an image's tag or a label can hold it: without a plus.
func asTag(version string) string { return strings.ReplaceAll(version, "+", "-") }

// nameStem returns what comes before the version in a CSV's name, such as "cedar.v".
func nameStem(bundle bundles.Facts) string {
	withoutBuild, _, _ := strings.Cut(strings.ToLower(bundle.Version), "+")
	if i := strings.LastIndex(bundle.Name, withoutBuild); i > 0 {
		return bundle.Name[:i]
	}
	if other := bundles.VersionInName(bundle.Name); other != "" {
		return strings.TrimSuffix(bundle.Name, other)
	}
	return bundle.Name + ".v"
}

// nextName returns the name of the CSV that follows another. A name has no capitals.
func nextName(old bundles.Facts, version semver.Version) string {
	return nameStem(old) + strings.ToLower(asTag(version.String()))
}
