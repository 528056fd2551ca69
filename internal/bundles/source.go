package bundles

import (
	"path"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/snapshot"
)

// Source is the folder of one bundle, as an input.
type Source struct {
	// Files leaves out those that are Ignored.
	Files snapshot.Folder `json:"files"`
	// Templates holds the expanded .j2 files of a legacy bundle, by name.
	Templates map[string]string `json:"templates,omitempty"`
	// Flat marks a legacy bundle, whose manifests lie directly in its folder.
	Flat bool `json:"-"`
}

func newSource(snap *snapshot.Snapshot, dir string) Source {
	return Source{Files: snap.Folder(dir, func(name string) bool { return !Ignored(name) })}
}

// Folder is the bundle's path in the repository.
func (s Source) Folder() string { return s.Files.Path }

// ships reports whether OLM reads a file, which then is part of the image.
func (s Source) ships(name string) bool {
	dir, file := path.Split(name)
	if strings.HasPrefix(file, ".") {
		return false
	}
	return s.Flat && dir == "" || !s.Flat && (dir == ManifestsDir+"/" || dir == MetadataDir+"/")
}

// Hash identifies the files that OLM reads. It reads none of them.
func (s Source) Hash() string { return s.content().String() }

func (s Source) content() content {
	c := newContent("bundle")
	for _, file := range s.Files.Files {
		if text, expanded := s.Templates[file.Name]; expanded {
			c.add(file.Name, "expanded", text)
		} else if s.ships(file.Name) {
			c.add(file.Name, "object", file.ID)
		}
	}
	return c
}

// Read returns the files that OLM reads, in name order and with templates expanded.
func (s Source) Read() ([]File, finding.List) {
	var files []File
	var findings finding.List
	for _, file := range s.Files.Files {
		at := path.Join(s.Folder(), file.Name)
		text, expanded := s.Templates[file.Name]
		switch {
		case file.Problem != "":
			findings = append(findings, finding.Errorf(RuleLayout, at, 1, "cannot be read: %s", file.Problem))
		case !s.ships(file.Name):
			if !strings.HasPrefix(path.Base(at), ".") && (s.Flat || strings.HasPrefix(file.Name, ManifestsDir+"/")) {
				findings = append(findings, finding.Warnf(RuleYAML, at, 1, "OLM does not read subfolders, so this file is left out; move it beside the CSV"))
			}
		case expanded:
			files = append(files, File{at, []byte(text)})
		case s.Flat && isTemplate(file.Name):
			// It failed to expand, which Legacy.Problems reports.
		default:
			if data, err := s.Files.ReadFile(file.Name); err != nil {
				findings = append(findings, Unreadable(at, err))
			} else {
				files = append(files, File{at, data})
			}
		}
	}
	return files, findings
}

// Bundle is a registry+v1 bundle and the place of its image.
type Bundle struct {
	Source
	Repository string `json:"repository"`
	// Operator is its Operator.Name.
	Operator string `json:"-"`
	// Newest marks the operator's folder with the greatest version. It is no
	// input, so a new release does not affect the one before.
	Newest bool `json:"-"`
}

// Load lists the files of the operator's bundles, and reads none. addon is the
// name of the addon's folder; registry may be empty.
func (o Operator) Load(snap *snapshot.Snapshot, addon, registry string) []Bundle {
	words := []string{addon, "bundle"}
	if o.Name != "" && o.Name != MainDir {
		words = []string{addon, o.Name, "bundle"}
	}
	images, newest := repository(registry, words...), o.Newest()
	loaded := make([]Bundle, len(o.Bundles))
	for i, dir := range o.Bundles {
		loaded[i] = Bundle{newSource(snap, dir), images, o.Name, dir == newest}
	}
	return loaded
}

// Newest is the folder with the greatest version, or "".
func (o Operator) Newest() string {
	newest := ""
	for _, dir := range o.Bundles {
		if newest == "" || CompareVersions(path.Base(dir), path.Base(newest)) > 0 {
			newest = dir
		}
	}
	return newest
}

// Image is the bundle's image, by a tag that comes from its content.
func (b Bundle) Image() string {
	return b.Repository + ":" + b.content().tag(path.Base(b.Folder()))
}
