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

// Legacy is everything that goes into the index of an addon's legacy bundles in
// one environment. The caller fills in what addon.yaml and the configuration
// say, and calls Load.
type Legacy struct {
	Environment string `json:"environment"`
	// Metadata locates the fields of addon.yaml.
	Metadata       yamlfile.Origin `json:"metadata"`
	Repository     string          `json:"quayRepo"`
	Package        string          `json:"operatorName"`
	Channels       []Channel       `json:"channels"`
	DefaultChannel string          `json:"defaultChannel"`
	Base           string          `json:"indexBaseImage"`

	Bundles  []Source          `json:"bundles"`
	Problems yamlfile.Problems `json:"problems"`
}

// Load adds the bundles in folders, such as Layout.Legacy. It reads and expands
// their templates, and no other file.
func (l *Legacy) Load(snap *snapshot.Snapshot, folders []string, expand Expand) {
	for _, dir := range folders {
		source := newSource(snap, dir)
		source.Flat, source.Templates = true, map[string]string{}
		for _, file := range source.Files.Files {
			if !source.ships(file.Name) || !isTemplate(file.Name) {
				continue
			}
			expanded, failed := readFile(snap, path.Join(dir, file.Name), expand)
			if l.Problems = append(l.Problems, failed...); failed == nil {
				source.Templates[file.Name] = string(expanded.Data)
			}
		}
		l.Bundles = append(l.Bundles, source)
	}
}

// Image is the index's image: <quayRepo>:<environment>-<hash>. The hash covers
// the expanded files, the package, the channels and the base image.
func (l Legacy) Image() string {
	c := newContent("legacy index")
	c.add(l.Package, l.DefaultChannel, l.Base)
	byName := func(a, b Channel) int { return strings.Compare(a.Name, b.Name) }
	for _, channel := range slices.SortedStableFunc(slices.Values(l.Channels), byName) {
		c.add("channel", channel.Name, channel.CurrentCSV)
	}
	for _, source := range l.Bundles {
		c.add("bundle", source.Hash())
	}
	return l.Repository + ":" + c.tag(l.Environment)
}
