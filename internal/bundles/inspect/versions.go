package inspect

import (
	"path"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// mention is a value of a CSV that a release may have to bump.
type mention struct {
	field, value string
	// versioned is the part of value that would hold a version: for an image, its tag.
	versioned string
}

// checkVersions looks for what a version bump has forgotten.
func (r *reader) checkVersions() {
	version := r.Version.String()
	if !r.nameFitsVersion() {
		r.report(r.CSV.Errorf(bundles.RuleVersion, "metadata.name",
			"the name %s does not end in the version, and spec.version is %s; change one of the two", r.Name, version))
	}
	if folder := path.Base(r.Folder); folder != version && (r.Release == "" || folder != version+"-"+r.Release) {
		r.report(r.CSV.Warnf(bundles.RuleFolder, "spec.version", "spec.version is %s, but the folder is named %s; make them agree", version, folder))
	}
	if _, err := semver.ParseRange(r.SkipRange); r.SkipRange != "" && err != nil {
		r.report(r.BadSkipRange(bundles.RuleManifest))
	}
	r.collectMentions()
	r.report(r.Stale(bundles.VersionInName(r.Replaces))...)
}

// BadSkipRange is the finding for a SkipRange that does not parse.
func (b *Bundle) BadSkipRange(rule string) finding.Finding {
	return b.CSV.Errorf(rule, SkipRangeField, "%s is %s, and must be a range such as \">=1.0.0 <%s\"", skipRangeKey, yamlfile.Quote(b.SkipRange), b.Version)
}

func (r *reader) nameFitsVersion() bool {
	// A name may not hold + or capitals, so a build is spelled otherwise or left out.
	version, build, _ := strings.Cut(strings.ToLower(r.Version.String()), "+")
	endings := []string{version}
	if extra := build + strings.ToLower(r.Release); extra != "" {
		endings = append(endings, version+"-"+extra, version+"."+extra)
	}
	for _, ending := range endings {
		if before, found := strings.CutSuffix(r.Name, ending); found && !endsInNumber(before) {
			return true
		}
	}
	return false
}

func (r *reader) collectMentions() {
	// Longer annotations are examples and descriptions, which may speak of any release.
	const longest = 300
	for key, value := range r.csv.Metadata.Annotations {
		aboutOthers := key == "olm.properties" || key == "olm.substitutesFor" || strings.HasPrefix(key, "operators.operatorframework.io/")
		if len(value) <= longest && !aboutOthers && !strings.HasSuffix(key, "examples") {
			r.mentions = append(r.mentions, mention{"metadata.annotations." + key, value, value})
		}
	}
	for i, related := range r.csv.Spec.RelatedImages {
		r.mentionImage(yamlfile.Item("spec.relatedImages", i)+".image", related.Image)
	}
	for field, container := range r.csv.containers {
		r.mentionImage(field+".image", container.Image)
		for i, env := range container.Env {
			if strings.Contains(env.Value, "/") && !strings.ContainsAny(env.Value, " \n") {
				r.mentionImage(yamlfile.Item(field+".env", i)+".value", env.Value)
			}
		}
	}
}

func (r *reader) mentionImage(field, image string) {
	named, _, _ := strings.Cut(image, "@")
	if _, tag, tagged := strings.Cut(path.Base(named), ":"); tagged {
		r.mentions = append(r.mentions, mention{field, image, tag})
	}
}

// Stale finds the images and annotations that are still on the previous version.
func (b *Bundle) Stale(previous string) finding.List {
	current := b.Version.String()
	if previous == "" || previous == current {
		return nil
	}
	var findings finding.List
	for _, m := range b.mentions {
		stale := holdsVersion(m.versioned, previous) && !holdsVersion(m.versioned, current)
		if m.field == SkipRangeField {
			// A range may start at the previous version, but should not stop short of it.
			stale = stale && holdsVersion(strings.ReplaceAll(m.value, " ", ""), "<"+previous)
		}
		if stale {
			findings = append(findings, b.CSV.Warnf(bundles.RuleStale, m.field,
				"%s is still on the previous version, %s; did you mean %s?", yamlfile.Quote(m.value), previous, current))
		}
	}
	return findings
}

// holdsVersion reports whether text holds version, and not as part of a longer number.
func holdsVersion(text, version string) bool {
	for {
		before, after, found := strings.Cut(text, version)
		if !found {
			return false
		}
		continues := startsWithDigit(strings.TrimPrefix(after, "."))
		if !continues && (!startsWithDigit(version) || !endsInNumber(before)) {
			return true
		}
		text = after
	}
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// endsInNumber reports whether a version that follows text would continue a number, as in 11.2.0 or 3.1.2.0.
func endsInNumber(text string) bool {
	if text == "" {
		return false
	}
	if dotted, ok := strings.CutSuffix(text, "."); ok {
		word := dotted[strings.LastIndexAny(dotted, ".-:")+1:]
		return startsWithDigit(strings.TrimPrefix(word, "v")) && strings.Trim(word, "v0123456789") == ""
	}
	return startsWithDigit(text[len(text)-1:])
}
