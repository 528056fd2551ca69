package bump

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"scoper/internal/bundles"
	"scoper/internal/format/yamledit"
)

// Upstream is a folder with the manifests of a release: a bundle, a project with one in
// bundle/, or the manifests themselves.
type Upstream struct {
	// Name is the folder as the user gave it.
	Name  string
	Files fs.FS
}

// takeManifests replaces the draft's manifests with upstream's. metadata/ stays, since
// the package and the channels are this repository's choice.
func (d *draft) takeManifests(upstream Upstream) error {
	dir := upstream.manifestsDir()
	manifests, others, err := upstream.read(dir)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		d.notes = append(d.notes, fmt.Sprintf("Not taken from %s, as they are no manifests: %s.",
			path.Join(upstream.Name, dir), strings.Join(others, ", ")))
	}

	for _, manifest := range manifests {
		manifest.name = path.Join(d.manifestsDir(), manifest.name)
	}

	var kept []*file
	for _, own := range d.files {
		if d.isManifest(own) && own.yaml != nil {
			d.noteIfLost(own, manifests)
		} else if !slices.ContainsFunc(manifests, func(f *file) bool { return f.name == own.name }) {
			kept = append(kept, own)
		}
	}
	d.files = slices.Concat(manifests, kept)

	where := path.Join(upstream.Name, dir)
	csvs := slices.DeleteFunc(slices.Clone(manifests), func(f *file) bool { return !f.isKind(bundles.CSVKind) })
	if len(csvs) != 1 {
		return fmt.Errorf("%s must hold one %s, and holds %d; give --from the folder of one bundle",
			where, bundles.CSVKind, len(csvs))
	}
	if d.csv.Has(skipsPath...) && !d.isSingle {
		d.notes = append(d.notes, fmt.Sprintf("The spec.skips of %s is not carried over; copy what must still be skipped.", d.old.Name))
	}
	d.csv = csvs[0].yaml

	theirs := bundles.Facts{Name: d.csv.Get(namePath...), Version: d.csv.Get(versionPath...)}
	d.isUpstreams = theirs.Version != d.old.Version
	if d.isUpstreams && theirs.Name != d.name {
		d.notes = append(d.notes, fmt.Sprintf("The CSV in %s is %s. It is now %s, and its images are as upstream has them.",
			where, theirs.Name, d.name))
	}

	csvDir, csvName := path.Split(csvs[0].name)
	if theirs.Version != "" {
		csvs[0].name = csvDir + replaceVersion(csvName, theirs.Version, d.version)
	}

	d.noteOtherMetadata(upstream, dir)
	return nil
}

// noteIfLost tells the user of a manifest that upstream has no counterpart of, and of
// a template that a plain file replaces.
func (d *draft) noteIfLost(own *file, manifests []*file) {
	isCounterpart := func(other *file) bool {
		hasSameName := other.yaml.Get(namePath...) == own.yaml.Get(namePath...)
		return other.isKind(own.yaml.Get("kind")) && (hasSameName || own.isKind(bundles.CSVKind))
	}

	i := slices.IndexFunc(manifests, isCounterpart)
	switch {
	case i < 0:
		d.notes = append(d.notes, fmt.Sprintf("%s is left out, since upstream has no such object; "+
			"if it is your own, copy it from %s.", own.name, d.old.Name))
	case path.Ext(own.name) == ".j2" && path.Ext(manifests[i].name) != ".j2":
		d.notes = append(d.notes, fmt.Sprintf("%s was a template, and upstream's %s reads no bundleParameters.",
			own.name, manifests[i].name))
	}
}

// noteOtherMetadata tells the user of upstream's dependencies and properties, if they differ.
func (d *draft) noteOtherMetadata(upstream Upstream, manifestsDir string) {
	dir := path.Join(path.Dir(manifestsDir), bundles.MetadataDir)
	entries, _ := fs.ReadDir(upstream.Files, dir) // upstream need not have the folder

	for _, entry := range entries {
		theirs, err := fs.ReadFile(upstream.Files, path.Join(dir, entry.Name()))
		if err != nil || strings.HasPrefix(entry.Name(), "annotations.") {
			continue
		}

		if !slices.ContainsFunc(d.files, func(f *file) bool { return slices.Equal(f.content, theirs) }) {
			d.notes = append(d.notes, fmt.Sprintf("%s was not taken; compare it with the new bundle's metadata.",
				path.Join(upstream.Name, dir, entry.Name())))
		}
	}
}

func (u Upstream) manifestsDir() string {
	for _, dir := range []string{path.Join("bundle", bundles.ManifestsDir), bundles.ManifestsDir} {
		if info, err := fs.Stat(u.Files, dir); err == nil && info.IsDir() {
			return dir
		}
	}
	return "."
}

// read returns the files in dir that hold Kubernetes objects, and the names of its other entries.
func (u Upstream) read(dir string) (manifests []*file, others []string, err error) {
	entries, err := fs.ReadDir(u.Files, dir)
	if err != nil {
		return nil, nil, fmt.Errorf("--from %s: %w", u.Name, err)
	}

	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}

		manifest, err := u.readManifest(dir, entry)
		switch {
		case err != nil:
			return nil, nil, err
		case manifest != nil:
			manifests = append(manifests, manifest)
		default:
			others = append(others, entry.Name())
		}
	}
	return manifests, others, nil
}

// readManifest returns nil for an entry that holds no Kubernetes object.
func (u Upstream) readManifest(dir string, entry fs.DirEntry) (*file, error) {
	name := entry.Name()
	isYAML := slices.Contains([]string{".yaml", ".yml", ".json", ".j2"}, strings.ToLower(path.Ext(name)))
	if entry.IsDir() || !isYAML {
		return nil, nil
	}

	content, err := fs.ReadFile(u.Files, path.Join(dir, name))
	if err != nil {
		return nil, fmt.Errorf("--from %s: %w", u.Name, err)
	}

	yaml, err := yamledit.Open(path.Join(u.Name, dir, name), content)
	if errors.Is(err, yamledit.ErrNoMapping) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	if kind := yaml.Get("kind"); kind == "" || kind == "Kustomization" {
		return nil, nil
	}
	return &file{name: name, content: content, yaml: yaml}, nil
}
