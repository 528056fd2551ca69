package target

import (
	"slices"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// legacyIndex is the index of a legacy addon, which both its index target and
// its render read.
type legacyIndex struct {
	bundles.Legacy
	// Unparsed is addon.yaml's. Nothing can be built while it is set.
	Unparsed string `json:"unparsed,omitempty"`

	parameters map[string]string
	config     yamlfile.Origin
}

// legacyIndex returns the index of an addon for which Legacy is true.
func (t *Tree) legacyIndex(a *addon.Addon) legacyIndex {
	index, _ := t.cache.legacies.Get([2]string{a.Folder, a.Environment}, func() (legacyIndex, error) {
		m, layout := a.Metadata, t.Layout(a.Folder)
		index := legacyIndex{Unparsed: a.Unparsed, parameters: m.BundleParameters, config: t.Config.Origin, Legacy: bundles.Legacy{
			Environment: a.Environment, Metadata: a.Origin, Repository: m.QuayRepo, Package: m.OperatorName,
			DefaultChannel: m.DefaultChannel, Base: t.Config.IndexBaseImage, Problems: slices.Clone(layout.Problems),
		}}
		for _, channel := range m.Channels {
			index.Channels = append(index.Channels, bundles.Channel(channel))
		}
		read := []string{"quayRepo", "operatorName", "defaultChannel", "channels", "bundleParameters"}
		index.Problems = append(index.Problems, unusable(a.File, read)...)
		index.Load(t.Files, layout.Legacy, bundles.Templates(t.Files, a.Metadata.BundleParameters))
		return index, nil
	})
	return index
}

// unusable returns the problems that leave one of a file's keys without a value to rely on.
func unusable(file addon.File, keys []string) finding.List {
	return file.Findings().Where(func(f finding.Finding) bool {
		switch f.Check {
		case yamlfile.RuleSyntax, yamlfile.RuleSchema, addon.RuleUnreadable:
			return f.Field == "" || slices.Contains(keys, yamlfile.Top(f.Field))
		}
		return false
	})
}

func (x legacyIndex) Sources() []Source {
	type fields struct {
		QuayRepo       string            `json:"quayRepo"`
		OperatorName   string            `json:"operatorName"`
		DefaultChannel string            `json:"defaultChannel"`
		Channels       []bundles.Channel `json:"channels"`
		Parameters     map[string]string `json:"bundleParameters"`
	}
	metadata := FromFile(addon.File{Origin: x.Metadata, Unparsed: x.Unparsed}, fields{x.Repository, x.Package, x.DefaultChannel, x.Channels, x.parameters})
	metadata.Role = "legacy index"
	sources := append(FromProblems(x.Problems), metadata, FromValue(x.config, "", config.Images{IndexBaseImage: x.Base}))
	for _, bundle := range x.Bundles {
		sources = append(sources, FromFolder(bundle.Files))
	}
	return sources
}
