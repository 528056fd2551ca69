package shipping

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"go.yaml.in/yaml/v3"

	"scoper/internal/bundles"
	"scoper/internal/finding"
	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
)

// TemplatesDir is the folder of an operator's templates.
const TemplatesDir = "catalog-templates"

// templateFile is a file of catalog-templates/, whether or not ci.yaml maps it.
type templateFile struct {
	origin yamlfile.Origin
	data   []byte
	// root and content are nil if the file cannot be parsed.
	root     *yaml.Node
	content  json.RawMessage
	listing  listing
	problems finding.List
}

// listing is what a template of either type lists.
type listing struct {
	Schema  string `json:"schema"`
	Entries []struct {
		Schema  string                 `json:"schema"`
		Name    string                 `json:"name"`
		Image   string                 `json:"image"`
		Entries []declcfg.ChannelEntry `json:"entries"`
	} `json:"entries"`
	Tiers
}

// Tiers is the bundles of a semver template.
type Tiers struct {
	Candidate Tier `json:"candidate,omitzero"`
	Fast      Tier `json:"fast,omitzero"`
	Stable    Tier `json:"stable,omitzero"`
}

// Tier is the bundles of one maturity.
type Tier struct {
	Bundles []TierBundle `json:"bundles"`
}

// TierBundle is one bundle of a Tier.
type TierBundle struct {
	Image string `json:"image"`
}

// tierNames are the channels that a release can name in a semver template.
var tierNames = []string{"Candidate", "Fast", "Stable"}

// Named returns a tier by one of tierNames, or nil.
func (t *Tiers) Named(name string) *Tier {
	switch name {
	case "Candidate", "candidate":
		return &t.Candidate
	case "Fast", "fast":
		return &t.Fast
	case "Stable", "stable":
		return &t.Stable
	default:
		return nil
	}
}

// listingOf reads a template as far as it can. What is wrong with it shows when it is rendered.
func listingOf(content json.RawMessage) listing {
	var l listing
	_ = json.Unmarshal(content, &l)

	return l
}

// images returns each image once, in the template's order.
func (l listing) images() []string {
	var images []string
	add := func(image string) {
		if image != "" && !slices.Contains(images, image) {
			images = append(images, image)
		}
	}

	for _, entry := range l.Entries {
		if entry.Schema == declcfg.SchemaBundle {
			add(entry.Image)
		}
	}
	for _, name := range tierNames {
		for _, bundle := range l.Named(name).Bundles {
			add(bundle.Image)
		}
	}

	return images
}

// hasEntry reports whether a channel holds the bundle of that name.
func (l listing) hasEntry(name string) bool {
	for _, object := range l.Entries {
		if slices.ContainsFunc(object.Entries, func(e declcfg.ChannelEntry) bool { return e.Name == name }) {
			return true
		}
	}

	return false
}

// readTemplates parses every file of catalog-templates/, by its name there.
func (o *Operator) readTemplates() map[string]*templateFile {
	folder := o.repository.files.Folder(path.Join(o.dir, TemplatesDir), func(name string) bool { return !bundles.Ignored(name) })

	templates := map[string]*templateFile{}
	for _, file := range folder.Files {
		name := path.Join(folder.Path, file.Name)

		data, err := folder.ReadFile(file.Name)
		if err != nil {
			problem := bundles.Unreadable(name, err)
			problem.Check = bundles.RuleCatalogTemplate
			templates[file.Name] = &templateFile{origin: yamlfile.Origin{Path: name}, problems: finding.List{problem}}

			continue
		}

		templates[file.Name] = parseTemplate(name, data)
	}

	return templates
}

// listedImages returns the images of every template, in order and each once.
func (o *Operator) listedImages() []string {
	var images []string
	for _, file := range o.templates() {
		images = append(images, file.listing.images()...)
	}
	slices.Sort(images)

	return slices.Compact(images)
}

func parseTemplate(name string, data []byte) *templateFile {
	file := &templateFile{origin: yamlfile.Origin{Path: name}, data: data}

	documents, problems := yamlfile.Parse(name, data)
	if len(documents) == 0 && len(problems) == 0 {
		problems = finding.List{finding.Errorf(bundles.RuleCatalogTemplate, name, 1,
			"the template is empty; give it a schema, %s or %s, and its bundles", bundles.BasicTemplate, bundles.SemverTemplate)}
	}
	if len(documents) == 0 {
		file.problems = problems

		return file
	}
	root := documents[0]

	// The findings of a file that parses are about duplicate keys, of which opm too takes the last.
	for _, problem := range problems {
		problem.Severity = finding.Warning
		file.problems = append(file.problems, problem)
	}
	if len(documents) > 1 {
		file.problems = append(file.problems, finding.Warnf(bundles.RuleCatalogTemplate, name, documents[1].Line,
			"opm reads only the first document of a template; move this one into its entries"))
	}

	if empty := emptyEntries(name, root); len(empty) > 0 {
		file.problems = append(file.problems, empty...)

		return file
	}

	content, err := json.Marshal(yamlfile.Plain(root))
	if err != nil {
		file.problems = append(file.problems, finding.Errorf(bundles.RuleCatalogTemplate, name, 1,
			"the template holds a value that a catalog cannot: %v", err))

		return file
	}

	// This only records the lines of the entries, for the reasons of a plan.
	var located struct {
		Entries []yamlfile.Object `json:"entries"`
	}
	file.origin, _ = schema.Decode(name, root, &located)

	file.root = root
	file.content = content
	file.listing = listingOf(content)

	return file
}

// emptyEntries reports the null items of a basic template, on which operator-registry would crash.
func emptyEntries(name string, root *yaml.Node) finding.List {
	var problems finding.List

	for key, list := range yamlfile.Pairs(root) {
		// opm reads the key in any case.
		if !strings.EqualFold(key.Value, "entries") || list.Kind != yaml.SequenceNode {
			continue
		}

		for _, item := range list.Content {
			if item.ShortTag() == "!!null" {
				problems = append(problems, finding.Errorf(bundles.RuleCatalogTemplate, name, item.Line,
					"an item of entries is empty; remove it"))
			}
		}
	}

	return problems
}

// mayMention reports whether a file that does not parse could list the bundle of a folder.
func (f *templateFile) mayMention(folder string) bool {
	return f.root == nil && bytes.Contains(f.data, []byte(path.Base(folder)))
}

// template returns a mapped template, with its images resolved for one version.
func (o *Operator) template(m mapping, version versions.OpenShift) *bundles.CatalogTemplate {
	template := &bundles.CatalogTemplate{
		Origin: yamlfile.Origin{Path: path.Join(o.dir, TemplatesDir, m.Template)},
		Type:   bundles.TemplateType(m.Type),
	}

	file, exists := o.templates()[m.Template]
	if !exists {
		template.Problems = o.missingTemplate(m)

		return template
	}

	template.Origin = file.origin
	template.Root = file.root
	template.Problems = yamlfile.Problems(slices.Clone(file.problems))
	if file.root == nil {
		return template
	}

	if file.listing.Schema != m.Type {
		template.Problems = append(template.Problems, file.origin.Errorf(bundles.RuleCatalogTemplate, "schema",
			"the template's schema is %s, and ci.yaml gives its type as %s; make them agree",
			yamlfile.Quote(file.listing.Schema), yamlfile.Quote(m.Type)))

		return template
	}

	template.Content = file.content
	for _, image := range file.listing.images() {
		template.Images = append(template.Images, o.resolve(image, version))
	}

	return template
}

// missingTemplate reports a mapped template that has no file, unless a release will create it.
func (o *Operator) missingTemplate(m mapping) yamlfile.Problems {
	for _, release := range o.pending() {
		if len(release.into(m.Template).Additions) > 0 {
			return nil
		}
	}

	hint := finding.DidYouMean(m.Template, slices.Sorted(maps.Keys(o.templates())))
	if hint == "" {
		hint = "; add it, or name it in a bundle's " + ReleaseFile
	}

	return yamlfile.Problems{o.ci.origin.Errorf(bundles.RuleSettings, m.field+".template_name",
		"%s/ has no file %s%s", TemplatesDir, yamlfile.Quote(m.Template), hint)}
}
