package addon

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/format/versions"
	"scoper/internal/snapshot"
)

// Imageset is one release of an addon.
type Imageset struct {
	File
	ImagesetFields
}

// ImagesetFields is the content of an imageset's file. Its tags are the schema.
type ImagesetFields struct {
	Name          string   `json:"name" must:"fill" format:"imageset" example:"example.v1.2.0" doc:"The addon's name, .v and the version."`
	IndexImage    string   `json:"indexImage" must:"fill" format:"image" example:"quay.io/my-org/example-index:v1.2.0"`
	RelatedImages []string `json:"relatedImages" must:"set" example:"[]"`
	PackageImage  string   `json:"packageImage,omitzero" format:"image"`
	Overrides
}

// Version returns the version in the imageset's name, whatever the file is called.
func (s *Imageset) Version() (semver.Version, bool) {
	return versionInName(s.Name)
}

// likelyVersion is Version, but falls back on the version in the file's name.
// That tells whether a broken file may be the release that is wanted.
func (s *Imageset) likelyVersion() (semver.Version, bool) {
	if version, ok := s.Version(); ok {
		return version, true
	}
	return versionInName(strings.TrimSuffix(path.Base(s.Path), path.Ext(s.Path)))
}

// versionInName returns the version at the end of a name such as example.v1.2.0.
func versionInName(name string) (semver.Version, bool) {
	text := versions.InName(name)
	if !strings.HasSuffix(name, ".v"+text) {
		return semver.Version{}, false
	}

	version, err := semver.Parse(text)
	return version, err == nil
}

// loadImagesets reads the imagesets in dir, which need not exist. Every YAML or
// JSON file is one. So is any other file, apart from documentation, that has a
// version in its own name or in its name field.
func loadImagesets(files *snapshot.Snapshot, dir string) []*Imageset {
	entries, err := files.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []*Imageset{{File: unreadableFile(dir, err)}}
	}

	var sets []*Imageset
	for _, entry := range entries {
		extension := strings.ToLower(path.Ext(entry.Name()))
		isDocumentation := extension == ".md" || extension == ".txt"
		if entry.IsDir() || isHidden(entry.Name()) || isDocumentation {
			continue
		}

		set := loadImageset(files, dir+"/"+entry.Name())
		isYAMLOrJSON := slices.Contains([]string{".yaml", ".yml", ".json"}, extension)
		_, versionInField := set.Version()
		_, versionInFileName := versionInName(entry.Name())
		if isYAMLOrJSON || versionInField || versionInFileName {
			sets = append(sets, set)
		}
	}
	return sets
}

func loadImageset(files *snapshot.Snapshot, name string) *Imageset {
	set := new(Imageset)
	file, root := decodeFile(files, name, &set.ImagesetFields)
	set.File = file
	set.report(checkRequirementData(set.Origin, "", root)...)
	return set
}
