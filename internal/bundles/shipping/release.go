package shipping

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/format/yamlfile"
	"scoper/internal/graph"
)

// ReleaseFile lies in a bundle's folder, and says which templates the bundle is to join.
const ReleaseFile = "release-config.yaml"

// Release is a pending release-config.yaml: no template lists its bundle yet.
type Release struct {
	Origin    yamlfile.Origin   `json:"origin"`
	Bundle    bundles.Bundle    `json:"bundle"`
	Additions []Addition        `json:"catalog_templates"`
	Problems  yamlfile.Problems `json:"problems"`
}

// Addition is the place that a release takes in one template.
type Addition struct {
	Template string   `json:"template_name" must:"fill" example:"basic.yaml"`
	Channels []string `json:"channels" must:"fill" example:"[stable]"`
	// DefaultChannel counts only in a template that does not exist yet.
	DefaultChannel string `json:"defaultChannel,omitempty"`

	// The edges are for basic templates.
	Replaces  string   `json:"replaces,omitempty"`
	Skips     []string `json:"skips,omitempty"`
	SkipRange string   `json:"skipRange,omitempty"`

	// Field locates the addition in its file.
	Field string `json:"-"`
}

// releaseFile is the content of a ReleaseFile.
type releaseFile struct {
	// Merge only steers Red Hat's bot.
	Merge     bool       `json:"merge"`
	Additions []Addition `json:"catalog_templates" must:"fill" example:"[{template_name: basic.yaml, channels: [stable]}]"`
}

// IsSameAs reports whether two releases put the same bundle in the same places.
func (r Release) IsSameAs(other Release) bool {
	isSameFile := graph.Digest([]any{r.Additions, r.Problems}) == graph.Digest([]any{other.Additions, other.Problems})

	return isSameFile && r.Bundle.Hash() == other.Bundle.Hash()
}

// into returns the release with only its additions to one template.
func (r Release) into(template string) Release {
	r.Additions = slices.DeleteFunc(slices.Clone(r.Additions), func(a Addition) bool { return a.Template != template })

	return r
}

// pendingFor returns the releases that concern a template: those that would join it, and
// those with errors, which may be meant to.
func (o *Operator) pendingFor(template string) []Release {
	var releases []Release
	for _, release := range o.pending() {
		release = release.into(template)
		if len(release.Additions) > 0 || finding.List(release.Problems).Failed() {
			releases = append(releases, release)
		}
	}

	return releases
}

// findPending returns the operator's pending releases, oldest first.
func (o *Operator) findPending() []Release {
	var releases []Release

	for _, bundle := range o.index().Bundles {
		name := path.Join(bundle.Folder(), ReleaseFile)

		_, err := o.repository.files.Stat(name)
		if !errors.Is(err, fs.ErrNotExist) && !o.isListed(bundle) {
			releases = append(releases, o.readRelease(name, bundle))
		}
	}

	slices.SortStableFunc(releases, func(a, b Release) int {
		return bundles.CompareVersions(path.Base(a.Bundle.Folder()), path.Base(b.Bundle.Folder()))
	})

	return releases
}

// isListed reports whether any file of catalog-templates/ lists a bundle. It tries the
// cheaper signs first.
func (o *Operator) isListed(bundle bundles.Bundle) bool {
	for _, file := range o.templates() {
		if file.mayMention(bundle.Folder()) {
			return true
		}
	}

	images := o.listedImages()
	if slices.ContainsFunc(images, func(image string) bool { return o.folderTagged(image) == bundle.Folder() }) {
		return true
	}

	for _, file := range o.templates() {
		if name := o.csvName(bundle); name != "" && file.listing.hasEntry(name) {
			return true
		}
	}

	return slices.ContainsFunc(images, func(image string) bool { return o.folderOf(image) == bundle.Folder() })
}

func (o *Operator) readRelease(name string, bundle bundles.Bundle) Release {
	release := Release{Origin: yamlfile.Origin{Path: name}, Bundle: bundle}

	data, err := o.repository.files.ReadFile(name)
	if err != nil {
		release.Problems = yamlfile.Problems{bundles.Unreadable(name, err)}

		return release
	}

	root, problems := yamlfile.ParseOne(name, data)
	if root == nil {
		release.Problems = yamlfile.Problems(problems)

		return release
	}

	var file releaseFile
	origin, schemaProblems := schema.Decode(name, root, &file)
	release.Origin = origin
	problems = append(problems, schemaProblems...)

	for i, addition := range file.Additions {
		addition.Field = yamlfile.Item("catalog_templates", i)
		release.Additions = append(release.Additions, addition)
		problems = append(problems, o.checkAddition(origin, addition)...)
	}
	release.Problems = yamlfile.Problems(problems)

	return release
}

func (o *Operator) checkAddition(file yamlfile.Origin, a Addition) finding.List {
	var problems finding.List
	errorf := func(key, format string, args ...any) {
		problems = append(problems, file.Errorf(bundles.RuleReleaseConfig, yamlfile.Child(a.Field, key), format, args...))
	}

	if a.DefaultChannel != "" && !slices.Contains(a.Channels, a.DefaultChannel) {
		errorf("defaultChannel", "the default channel %s is not among channels; add it there, or name another", a.DefaultChannel)
	}

	m, isMapped := o.ci.mappingOf(a.Template)

	switch {
	case a.Template == "":
		// The schema has reported that.

	case !o.ci.hasTemplates:
		errorf("template_name", "the operator has no templates; set fbc.enabled in its ci.yaml, or remove this file")

	case !isMapped:
		var names []string
		for _, m := range o.ci.mappings {
			names = append(names, m.Template)
		}

		hint := cmp.Or(finding.DidYouMean(a.Template, names), "; add it to "+MappingField+", or name another")
		errorf("template_name", "ci.yaml maps no template named %s%s", yamlfile.Quote(a.Template), hint)

	case bundles.TemplateType(m.Type) == bundles.SemverTemplate:
		for i, channel := range a.Channels {
			if new(Tiers).Named(channel) == nil {
				errorf(yamlfile.Item("channels", i), "%s is a semver template, whose channels are %s, and not %s",
					a.Template, words.Join(tierNames, "and"), yamlfile.Quote(channel))
			}
		}

		if a.Replaces != "" || a.Skips != nil || a.SkipRange != "" {
			problems = append(problems, file.Warnf(bundles.RuleReleaseConfig, a.Field,
				"%s is a semver template, which makes its own edges; remove replaces, skips and skipRange", a.Template))
		}
	}

	return problems
}
