package bundles

import (
	"path"
	"slices"
	"strings"

	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Channel is one entry of channels in addon.yaml.
type Channel struct {
	Name       string `json:"name"`
	CurrentCSV string `json:"currentCSV"`
}

// Flat is everything that goes into the index of an addon's flat bundles in
// one environment. The caller fills in what addon.yaml and the configuration
// say, and calls Load.
type Flat struct {
	Environment string `json:"environment"`
	// Metadata locates the fields of addon.yaml.
	Metadata       yamlfile.Origin `json:"metadata"`
	Repository     string          `json:"quayRepo"`
	Package        string          `json:"operatorName"`
	Channels       []Channel       `json:"channels"`
	DefaultChannel string          `json:"defaultChannel"`
	Base           string          `json:"indexBaseImage"`

	// Load appends to Bundles, and to Problems for a template that fails to expand.
	Bundles  []Source          `json:"bundles"`
	Problems yamlfile.Problems `json:"problems"`
}

// Load adds the bundles in folders, such as Layout.Flat. It reads and expands
// their templates, and no other file.
func (f *Flat) Load(snap *snapshot.Snapshot, folders []string, expand Expand) {
	for _, dir := range folders {
		source := Source{
			Files:     inputFiles(snap, dir),
			Templates: map[string]string{},
			Flat:      true,
		}

		for _, file := range source.Files.Files {
			if !source.ships(file.Name) || !isTemplate(file.Name) {
				continue
			}
			expanded, problems := readFile(snap, path.Join(dir, file.Name), expand)
			if problems != nil {
				f.Problems = append(f.Problems, problems...)
				continue
			}
			source.Templates[file.Name] = string(expanded.Data)
		}

		f.Bundles = append(f.Bundles, source)
	}
}

// Image names the index's image: <quayRepo>:<environment>-<hash>. The hash covers
// the expanded files, the package, the channels and the base image.
func (f Flat) Image() string {
	channels := slices.Clone(f.Channels)
	slices.SortStableFunc(channels, func(a, b Channel) int { return strings.Compare(a.Name, b.Name) })

	hash := newContentHash("legacy index")
	hash.add(f.Package, f.DefaultChannel, f.Base)
	for _, channel := range channels {
		hash.add("channel", channel.Name, channel.CurrentCSV)
	}
	for _, source := range f.Bundles {
		hash.add("bundle", source.Hash())
	}

	return f.Repository + ":" + hash.tag(f.Environment)
}
