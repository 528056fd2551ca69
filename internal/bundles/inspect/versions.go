package inspect

import (
	"path"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// checkVersions looks for what a version bump has forgotten: the CSV's name, the
// folder's name, olm.skipRange, images and annotations.
func (r *reader) checkVersions() {
	version := r.Version.String()
	if !r.nameEndsInVersion() {
		r.report(r.CSV.Errorf(bundles.RuleVersion, "metadata.name",
			"the name %s does not end in the version, and spec.version is %s; change one of the two",
			r.Name, version))
	}

	folder := path.Base(r.Folder)
	isNamedWithRelease := r.Release != "" && folder == version+"-"+r.Release
	if folder != version && !isNamedWithRelease {
		r.report(r.CSV.Warnf(bundles.RuleFolder, "spec.version",
			"spec.version is %s, but the folder is named %s; make them agree", version, folder))
	}

	r.report(r.CheckSkipRange(bundles.RuleManifest)...)

	previous := bundles.VersionInName(r.Replaces)
	r.report(r.StaleVersions(previous)...)
}

// nameEndsInVersion reports whether the CSV's name ends in its version, perhaps
// followed by its build metadata and its release.
func (b *Bundle) nameEndsInVersion() bool {
	// A name may not hold + or capitals, so the build metadata of 1.2.0+B1 is
	// written as 1.2.0-b1 or 1.2.0.b1, or left out.
	version, build, _ := strings.Cut(strings.ToLower(b.Version.String()), "+")
	endings := []string{version}
	if extra := build + strings.ToLower(b.Release); extra != "" {
		endings = append(endings, version+"-"+extra, version+"."+extra)
	}

	for _, ending := range endings {
		before, found := strings.CutSuffix(b.Name, ending)
		if found && !endsInNumber(before) {
			return true
		}
	}
	return false
}

// CheckSkipRange returns an error under rule if the bundle has an olm.skipRange
// that does not parse.
func (b *Bundle) CheckSkipRange(rule string) finding.List {
	if b.SkipRange == "" {
		return nil
	}
	if _, err := semver.ParseRange(b.SkipRange); err == nil {
		return nil
	}

	return finding.List{b.CSV.Errorf(rule, SkipRangeField,
		`%s is %s, and must be a range such as ">=1.0.0 <%s"`,
		skipRangeKey, yamlfile.Quote(b.SkipRange), b.Version)}
}

// versionMention is a value of a CSV that may hold a version, which a release
// then has to bump.
type versionMention struct {
	field string
	value string
	// versionPart is the part of value that would hold the version: the tag of an
	// image, or all of an annotation.
	versionPart string
}

// versionMentions lists the CSV's annotations and tagged images, including the
// images that containers get in environment variables.
func (c *parsedCSV) versionMentions() []versionMention {
	var mentions []versionMention
	for key, value := range c.Metadata.Annotations {
		if !bundles.MayNameOtherReleases(key, value) {
			mentions = append(mentions, versionMention{
				field:       "metadata.annotations." + key,
				value:       value,
				versionPart: value,
			})
		}
	}

	addImage := func(field, image string) {
		if tag, ok := imageTag(image); ok {
			mentions = append(mentions, versionMention{field: field, value: image, versionPart: tag})
		}
	}
	for i, related := range c.Spec.RelatedImages {
		addImage(relatedImageField(i), related.Image)
	}
	for field, container := range c.containers {
		addImage(field+".image", container.Image)
		for i, env := range container.Env {
			looksLikeImage := strings.Contains(env.Value, "/") && !strings.ContainsAny(env.Value, " \n")
			if looksLikeImage {
				addImage(yamlfile.Item(field+".env", i)+".value", env.Value)
			}
		}
	}
	return mentions
}

// imageTag returns the tag of an image such as host:5000/name:tag@sha256:…, or
// false if it has none.
func imageTag(image string) (string, bool) {
	withoutDigest, _, _ := strings.Cut(image, "@")
	_, tag, found := strings.Cut(path.Base(withoutDigest), ":")
	return tag, found
}

// StaleVersions warns of the images and annotations that hold the previous
// version and not the bundle's own. previous may be empty if it is not known.
func (b *Bundle) StaleVersions(previous string) finding.List {
	current := b.Version.String()
	if previous == "" || previous == current {
		return nil
	}

	var findings finding.List
	for _, mention := range b.mentions {
		if !mention.isStale(previous, current) {
			continue
		}

		advice := "; did you mean " + current + "?"
		if mention.field == SkipRangeField {
			advice = `, and so does not cover that; end it with "<` + current + `"`
		}
		findings = append(findings, b.CSV.Warnf(bundles.RuleStale, mention.field,
			"%s is still on the previous version, %s%s", yamlfile.Quote(mention.value), previous, advice))
	}
	return findings
}

// isStale reports whether the value holds the previous version where it should
// hold the current one.
func (m versionMention) isStale(previous, current string) bool {
	if !containsVersion(m.versionPart, previous) || containsVersion(m.versionPart, current) {
		return false
	}

	// A range may start at the previous version, but should not stop short of it.
	if m.field == SkipRangeField {
		withoutSpaces := strings.ReplaceAll(m.value, " ", "")
		return containsVersion(withoutSpaces, "<"+previous)
	}
	return true
}

// containsVersion reports whether text holds version, and not as part of a longer
// number: 11.2.0 and 1.2.0.3 do not contain 1.2.0. version may start with an
// operator such as <.
func containsVersion(text, version string) bool {
	for {
		before, after, found := strings.Cut(text, version)
		if !found {
			return false
		}

		extendsLeft := startsWithDigit(version) && endsInNumber(before)
		extendsRight := startsWithDigit(strings.TrimPrefix(after, "."))
		if !extendsLeft && !extendsRight {
			return true
		}
		text = after
	}
}

// endsInNumber reports whether a version that follows text would continue a
// number, as 1.2.0 does in 11.2.0 and in v3.1.2.0.
func endsInNumber(text string) bool {
	if text == "" {
		return false
	}

	beforeDot, endsInDot := strings.CutSuffix(text, ".")
	if !endsInDot {
		return isDigit(text[len(text)-1])
	}

	// Before a dot, "3" and "v3" are numbers, but the name "s3" is not.
	lastWord := beforeDot[strings.LastIndexAny(beforeDot, ".-:")+1:]
	hasNoOtherLetters := strings.Trim(lastWord, "v0123456789") == ""
	return hasNoOtherLetters && startsWithDigit(strings.TrimPrefix(lastWord, "v"))
}

func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
