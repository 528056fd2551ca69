package bump

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/bundles"
	"scoper/internal/bundles/shipping"
	"scoper/internal/format/yamledit"
	"scoper/internal/release/worktree"
)

// draft is the next bundle of one operator, while it is being edited.
type draft struct {
	operator bundles.Operator
	graph    bundles.GraphMode
	// isSingle says that policy.singleBundle applies.
	isSingle bool

	// history holds all of the operator's bundles, oldest first.
	history []bundles.Facts
	// old is the newest bundle. oldImages and oldSkipRange are those of its files.
	old          bundles.Facts
	oldImages    []image
	oldSkipRange string
	// older is the bundle before that. It is zero if there is none.
	older       bundles.Facts
	olderImages []image

	version string
	name    string
	folder  string
	files   []*file
	// csv is the content of the file that holds the CSV.
	csv *yamledit.File
	// isUpstreams says that the manifests are of another release than the old one.
	isUpstreams bool

	notes []string
}

// file is one file of a bundle.
type file struct {
	// name is the path from the bundle's folder.
	name       string
	content    []byte
	executable bool
	// yaml holds the content with its edits. It is nil unless OLM reads the file.
	yaml *yamledit.File
}

func (f *file) bytes() []byte {
	if f.yaml != nil {
		return f.yaml.Bytes()
	}
	return f.content
}

func (f *file) in(folder string) worktree.File {
	return worktree.File{Path: path.Join(folder, f.name), Content: f.bytes(), Executable: f.executable}
}

func (f *file) isKind(kind string) bool { return f.yaml != nil && f.yaml.Get("kind") == kind }

func (f *file) isMetadata() bool { return f.yaml != nil && path.Dir(f.name) == bundles.MetadataDir }

// isReleaseConfig reports whether the file gives the bundle its edges in file-based catalogs.
func (f *file) isReleaseConfig() bool { return f.yaml != nil && f.name == shipping.ReleaseFile }

func (d *draft) isFlat() bool { return d.operator.Name == bundles.FlatDir }

// manifestsDir is where the bundle keeps its manifests, from its folder.
func (d *draft) manifestsDir() string {
	if d.isFlat() {
		return "."
	}
	return bundles.ManifestsDir
}

func (d *draft) isManifest(f *file) bool { return path.Dir(f.name) == d.manifestsDir() }

// newDraft returns an unedited copy of an operator's newest bundle.
func (r Request) newDraft(
	ctx context.Context, operator bundles.Operator, version semver.Version, graph bundles.GraphMode,
) (*draft, error) {
	d := &draft{operator: operator, graph: graph, version: version.String()}
	d.isSingle = r.SingleBundle && !d.isFlat()

	d.history = r.readFacts(ctx, operator)
	d.old = d.history[len(d.history)-1]
	if err := d.checkVersion(version); err != nil {
		return nil, err
	}

	d.name = nextName(d.old, version)
	d.folder = path.Join(path.Dir(d.old.Folder), d.version)
	if strings.HasPrefix(path.Base(d.old.Folder), "v") {
		d.folder = path.Join(path.Dir(d.old.Folder), "v"+d.version)
	}
	if slices.Contains(operator.Bundles, d.folder) {
		return nil, fmt.Errorf("%s exists, and is never overwritten", d.folder)
	}

	if len(d.history) > 1 {
		d.older = d.history[len(d.history)-2]
		olderFiles, _ := r.readBundle(d.older) // it is only a hint, so it may be broken
		d.olderImages = imagesIn(olderFiles)
	}
	return d, r.fill(d)
}

// fill gives a draft its files.
func (r Request) fill(d *draft) error {
	files, err := r.readBundle(d.old)
	if err != nil {
		return err
	}
	d.files = files
	d.oldImages = imagesIn(files)

	if err := d.findCSV(d.old.Folder); err != nil {
		return err
	}
	d.oldSkipRange = d.csv.Get(skipRangePath...)

	for _, file := range d.files {
		dir, name := path.Split(file.name)
		file.name = dir + replaceVersion(name, d.old.Version, d.version)
	}

	if r.Upstream != nil {
		return d.takeManifests(*r.Upstream)
	}
	return nil
}

func (d *draft) findCSV(where string) error {
	i := slices.IndexFunc(d.files, func(f *file) bool { return d.isManifest(f) && f.isKind(bundles.CSVKind) })
	if i < 0 {
		return fmt.Errorf("no file in %s starts with a %s", where, bundles.CSVKind)
	}

	d.csv = d.files[i].yaml
	return nil
}

// readFacts returns the facts of an operator's bundles, oldest first.
func (r Request) readFacts(ctx context.Context, operator bundles.Operator) []bundles.Facts {
	if operator.Name != bundles.FlatDir {
		return bundles.ReadFacts(r.Files, operator.Bundles)
	}

	// Any environment's parameters serve to read the names and versions.
	var parameters map[string]string
	for _, a := range r.Addons {
		if a.HasFlatBundles {
			parameters = a.Metadata.BundleParameters
		}
	}
	return bundles.ReadFlatFacts(r.Files, operator.Bundles, bundles.Templates(ctx, r.Files, parameters))
}

// checkVersion fails unless the newest bundle can be read, and version comes after it.
func (d *draft) checkVersion(version semver.Version) error {
	if d.old.Name == "" {
		return fmt.Errorf("the newest bundle, %s, cannot be read: %s", d.old.Folder, d.old.Problems[0])
	}

	d.old.Version = strings.TrimPrefix(d.old.Version, "v")
	newest, err := semver.Parse(d.old.Version)
	if err != nil {
		return fmt.Errorf("%s: spec.version is %q, which is not a version; correct it first", d.old.CSV.Path, d.old.Version)
	}

	for _, bundle := range d.history {
		if bundle.Version == d.version {
			return fmt.Errorf("%s exists in %s, and is never overwritten; choose a version above %s",
				version, bundle.Folder, newest)
		}
	}
	if version.LTE(newest) {
		return fmt.Errorf("%s is not above %s, the newest version in %s; OLM only upgrades",
			version, newest, path.Dir(d.old.Folder))
	}
	return nil
}

// readBundle returns every file of a bundle. Those behind links become copies, so that
// a later edit of the new bundle cannot reach a released one.
func (r Request) readBundle(bundle bundles.Facts) ([]*file, error) {
	var files []*file
	for _, listed := range r.Files.Folder(bundle.Folder, nil).Files {
		name := path.Join(bundle.Folder, listed.Name)
		if listed.Problem != "" {
			return nil, fmt.Errorf("%s cannot be read: %s", name, listed.Problem)
		}

		content, err := fs.ReadFile(r.Disk, name)
		if err != nil {
			return nil, err
		}

		// Any file but the CSV may be copied without being understood.
		yaml, err := yamledit.Open(name, content)
		if err != nil && name == bundle.CSV.Path {
			return nil, err
		}
		if bundles.Ignored(name) {
			yaml = nil
		}
		files = append(files, &file{name: listed.Name, content: content, executable: listed.Executable, yaml: yaml})
	}
	return files, nil
}
