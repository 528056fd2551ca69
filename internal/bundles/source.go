package bundles

import (
	"maps"
	"path"
	"slices"
	"strings"

	"scoper/internal/finding"
	"scoper/internal/snapshot"
)

// Source is the folder of one bundle, as an input of a target.
type Source struct {
	// Files leaves out those that are Ignored.
	Files snapshot.Folder `json:"files"`
	// Templates holds the expanded .j2 files of a flat bundle, by name.
	Templates map[string]string `json:"templates,omitempty"`
	// Flat marks a flat bundle, whose manifests lie directly in its folder.
	Flat bool `json:"-"`
}

// inputFiles lists the files below dir, apart from those that are Ignored.
func inputFiles(snap *snapshot.Snapshot, dir string) snapshot.Folder {
	return snap.Folder(dir, func(name string) bool { return !Ignored(name) })
}

// Folder is the bundle's path in the repository.
func (s Source) Folder() string { return s.Files.Path }

// ships reports whether OLM reads a file, which then is part of the image. The
// name is relative to the bundle's folder.
func (s Source) ships(name string) bool {
	dir, file := path.Split(name)
	if isHidden(file) {
		return false
	}
	if s.Flat {
		return dir == ""
	}
	return dir == ManifestsDir+"/" || dir == MetadataDir+"/"
}

// Hash identifies the files that OLM reads. It reads none of them.
func (s Source) Hash() string { return s.contentHash().String() }

func (s Source) contentHash() contentHash {
	hash := newContentHash("bundle")
	for _, file := range s.Files.Files {
		if text, expanded := s.Templates[file.Name]; expanded {
			hash.add(file.Name, "expanded", text)
		} else if s.ships(file.Name) {
			hash.add(file.Name, "object", file.ID)
		}
	}
	return hash
}

// Read returns the files that OLM reads, in name order and with templates
// expanded. The findings are about files that cannot be read or are misplaced.
func (s Source) Read() ([]File, finding.List) {
	var files []File
	var findings finding.List
	for _, file := range s.Files.Files {
		filePath := path.Join(s.Folder(), file.Name)
		if file.Problem != "" {
			findings = append(findings,
				finding.Errorf(RuleLayout, filePath, 1, "cannot be read: %s", file.Problem))
			continue
		}
		if !s.ships(file.Name) {
			findings = append(findings, s.warnIfMisplaced(file.Name)...)
			continue
		}

		if text, expanded := s.Templates[file.Name]; expanded {
			files = append(files, identifiedFile(filePath, []byte(text), ""))
			continue
		}
		if s.Flat && isTemplate(file.Name) {
			// The template failed to expand, which Flat.Problems reports.
			continue
		}

		data, err := s.Files.ReadFile(file.Name)
		if err != nil {
			findings = append(findings, Unreadable(filePath, err))
			continue
		}
		files = append(files, identifiedFile(filePath, data, file.ID))
	}
	return files, findings
}

// warnIfMisplaced takes a file that OLM does not read, and warns if it lies in a
// subfolder of the manifests, where its author most likely meant it to be read.
func (s Source) warnIfMisplaced(name string) finding.List {
	belowManifests := s.Flat || strings.HasPrefix(name, ManifestsDir+"/")
	if !belowManifests || isHidden(path.Base(name)) {
		return nil
	}
	return finding.List{finding.Warnf(RuleYAML, path.Join(s.Folder(), name), 1,
		"OLM does not read subfolders, so this file is left out; move it beside the CSV")}
}

// SourceOfFiles returns the source of a bundle that is not in the repository, such as one
// that was pulled. files holds the text of each by its path below the bundle's root.
func SourceOfFiles(folder string, files map[string]string) Source {
	source := Source{Files: snapshot.Folder{Path: folder}, Templates: files}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		source.Files.Files = append(source.Files.Files, snapshot.File{Name: name})
	}
	return source
}
