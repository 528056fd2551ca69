package addon

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

const pinField = "addonImageSetVersion"

// Imageset is one release of an addon.
type Imageset struct {
	File
	ImagesetFields
}

// ImagesetFields is an imageset's file. Its tags are the schema.
type ImagesetFields struct {
	Name          string   `json:"name" must:"fill" format:"imageset" doc:"The addon's name, .v and the version."`
	IndexImage    string   `json:"indexImage" must:"fill" format:"image"`
	RelatedImages []string `json:"relatedImages" must:"set"`
	PackageImage  string   `json:"packageImage,omitzero" format:"image"`
	Overrides
}

// Version returns the version in the imageset's name, whatever the file is called.
func (s *Imageset) Version() (semver.Version, bool) { return versionIn(s.Name) }

// likelyVersion falls back on the file's name, to judge whether a broken file matters.
func (s *Imageset) likelyVersion() (semver.Version, bool) {
	if version, ok := s.Version(); ok {
		return version, true
	}
	return versionIn(strings.TrimSuffix(path.Base(s.Path), path.Ext(s.Path)))
}

func versionIn(name string) (semver.Version, bool) {
	at := strings.LastIndex(name, ".v")
	if at < 0 {
		return semver.Version{}, false
	}
	version, err := semver.Parse(name[at+2:])
	return version, err == nil
}

// loadImagesets reads every YAML or JSON file, and any other that names an imageset.
func loadImagesets(files *snapshot.Snapshot, dir string) []*Imageset {
	entries, err := files.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []*Imageset{{File: unreadable(dir, err)}}
	}
	var sets []*Imageset
	for _, e := range entries {
		extension := strings.ToLower(path.Ext(e.Name()))
		if e.IsDir() || isHidden(e.Name()) || extension == ".md" || extension == ".txt" {
			continue
		}
		set := new(Imageset)
		file, root := decode(files, dir+"/"+e.Name(), &set.ImagesetFields)
		set.File = file
		set.report(checkRequirementData(set.Origin, "", root)...)
		_, named := set.Version()
		if _, calledSo := versionIn(e.Name()); named || calledSo || slices.Contains([]string{".yaml", ".yml", ".json"}, extension) {
			sets = append(sets, set)
		}
	}
	return sets
}

// chooseRelease leaves Release nil unless the choice is certain: a file that may
// be the wanted release and cannot be read never gives way to an older one.
func (a *Addon) chooseRelease(dir string) {
	fail := func(format string, args ...any) { a.report(a.Errorf(RuleImageset, pinField, format, args...)) }
	pin := a.Metadata.ImagesetPin.Text
	if len(a.Imagesets) == 0 {
		fail("%s is %s, and %s holds no imageset; add one", pinField, pin, dir)
		return
	}
	var newest semver.Version
	for _, set := range a.Imagesets {
		version, ok := set.likelyVersion()
		if !ok && pin == "latest" {
			a.report(set.Errorf(RuleImageset, "name", "this file gives no version, so the latest imageset is not known; correct or remove it"))
			return
		}
		if version.GT(newest) {
			newest = version
		}
	}
	wanted, err := semver.Parse(pin)
	if pin == "latest" {
		wanted, err = newest, nil
	}
	matching := slices.DeleteFunc(slices.Clone(a.Imagesets), func(set *Imageset) bool {
		version, ok := set.likelyVersion()
		return err != nil || !ok || version.NE(wanted)
	})
	switch {
	case len(matching) == 0:
		fail("%s holds no imageset of version %s; the newest is %s", dir, yamlfile.Quote(pin), newest)
	case len(matching) > 1:
		a.report(matching[1].Errorf(RuleImageset, "name", "%s has version %s too; give each imageset its own version", matching[0].Path, wanted))
	default:
		a.Release = matching[0]
		if _, named := a.Release.Version(); !named && a.Release.Unparsed == "" {
			a.report(a.Release.Errorf(RuleImageset, "name", "the file is called version %s, and its name gives no version; end the name in .v%[1]s", wanted))
		}
	}
}
