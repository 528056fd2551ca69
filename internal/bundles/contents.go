package bundles

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/versions"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Contents is all that decides what one catalog holds. Its upgrade graph comes from the
// Template if there is one, else from the Committed files if there are any, and otherwise
// from the Bundles.
type Contents struct {
	// Dir is the addon's folder.
	Dir string `json:"dir"`
	// OpenShift is the version that the catalog is for, or zero if it is for any.
	OpenShift versions.OpenShift `json:"openshift,omitzero"`
	Bundles   []Bundle           `json:"bundles"`
	Graph     GraphMode          `json:"updateGraph"`
	// Prunes leaves out the bundles that a channel's head does not reach, as
	// `opm index add` does. Otherwise they are an error.
	Prunes bool `json:"prunes,omitempty"`

	Template *CatalogTemplate `json:"template,omitempty"`
	// Committed is a catalog in catalogs/ that nothing generates, and that ships as it is.
	Committed *snapshot.Folder `json:"asCommitted,omitempty"`
}

// BundleSources lists the sources of the Bundles.
func (c Contents) BundleSources() []Source {
	sources := make([]Source, len(c.Bundles))
	for i, bundle := range c.Bundles {
		sources[i] = bundle.Source
	}
	return sources
}

// HasEdgesOfBundles reports whether the upgrade graph comes from the Bundles.
func (c Contents) HasEdgesOfBundles() bool { return c.Template == nil && c.Committed == nil }

// addTo hashes the contents. Which bundles are left out follows from these alone, and never
// from a run's flags or the settings of rules, so the hash covers that too.
func (c Contents) addTo(hash contentHash) {
	for _, bundle := range c.Bundles {
		hash.add(bundle.Image())
	}

	if !c.OpenShift.IsZero() {
		hash.add("openshift", c.OpenShift.String())
	}
	if c.Template != nil {
		hash.add("template", string(c.Template.Content))
		for _, image := range c.Template.Images {
			hash.add(image.Image, image.Folder, string(image.Entry))
		}
	}
	if c.Committed != nil {
		for _, file := range c.Committed.Files {
			hash.add("committed", file.Name, file.ID)
		}
	}
}

// TemplateType is the schema of a catalog template.
type TemplateType string

// The types of template that ci.yaml can map.
const (
	// BasicTemplate spells out its channels, and names each bundle by its image.
	BasicTemplate TemplateType = "olm.template.basic"
	// SemverTemplate lists images in three tiers, and gets its channels from their versions.
	SemverTemplate TemplateType = "olm.semver"
)

// CatalogTemplate is a file of catalog-templates/.
type CatalogTemplate struct {
	Origin yamlfile.Origin `json:"origin"`
	Type   TemplateType    `json:"type"`
	// Content is the file as JSON. It is empty if the file is missing or has Problems.
	Content  json.RawMessage   `json:"content,omitempty"`
	Images   []TemplateImage   `json:"images"`
	Problems yamlfile.Problems `json:"problems"`

	// Root is the parsed file, or nil. It serves only to find lines.
	Root *yaml.Node `json:"-"`
}

// TemplateImage is an image that a template lists, and where the repository has its
// bundle. With neither a Folder nor an Entry, only a registry has.
type TemplateImage struct {
	Image string `json:"image"`
	// Folder is that of one of the Contents' Bundles.
	Folder string `json:"folder,omitempty"`
	// Entry is the bundle's olm.bundle object in a committed catalog.
	Entry json.RawMessage `json:"entry,omitempty"`
}

// IsResolved reports whether the repository has the image's bundle.
func (i TemplateImage) IsResolved() bool { return i.Folder != "" || i.Entry != nil }

// NeedsRegistry reports whether some image is not resolved.
func (t *CatalogTemplate) NeedsRegistry() bool {
	return slices.ContainsFunc(t.Images, func(i TemplateImage) bool { return !i.IsResolved() })
}

// LineOf returns the first line that has the given name or image, or 0.
func (t *CatalogTemplate) LineOf(nameOrImage string) int {
	if t.Root == nil {
		return 0
	}
	return lineOfValue(t.Root, nameOrImage)
}

func lineOfValue(node *yaml.Node, text string) int {
	for key, value := range yamlfile.Pairs(node) {
		isNameOrImage := key.Value == "name" || strings.EqualFold(key.Value, "image")
		if isNameOrImage && value.Value == text {
			return value.Line
		}
	}

	for _, child := range node.Content {
		if line := lineOfValue(child, text); line > 0 {
			return line
		}
	}
	return 0
}
