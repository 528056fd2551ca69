package bundles

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// GraphMode says where the edges of an upgrade graph come from.
type GraphMode string

// The values of updateGraph in ci.yaml.
const (
	// Replaces takes the edges from each CSV.
	Replaces GraphMode = "replaces"
	// Semver makes each version replace the one before it.
	Semver GraphMode = "semver"
	// SkipPatch goes from the last patch of one minor version to the last of the next.
	SkipPatch GraphMode = "semver-skippatch"
)

// Index is everything that goes into an addon's index and package images.
type Index struct {
	// Dir is the addon's folder.
	Dir     string    `json:"dir"`
	Bundles []Bundle  `json:"bundles"`
	Graph   GraphMode `json:"updateGraph"`
	// Version is the text of the VERSION file, if there is one.
	Version string `json:"version,omitempty"`
	// Package has no files if the addon has no package/.
	Package snapshot.Folder `json:"package"`
	// Registry and Base are empty unless configured.
	Registry string            `json:"registry"`
	Base     string            `json:"indexBaseImage"`
	Problems yamlfile.Problems `json:"problems"`
}

// LoadIndex gathers the index of the addon in dir. It reads ci.yaml and VERSION, and no bundle.
func LoadIndex(snap *snapshot.Snapshot, dir string, layout Layout, registry, base string) Index {
	index := Index{Dir: dir, Graph: Replaces, Registry: registry, Base: base, Problems: append(yamlfile.Problems(nil), layout.Problems...)}
	for _, operator := range layout.Operators {
		index.Bundles = append(index.Bundles, operator.Load(snap, path.Base(dir), registry)...)
	}
	index.Package = newSource(snap, path.Join(dir, PackageDir)).Files
	index.readOptional(snap, CIFile, index.readGraphMode)
	index.readOptional(snap, VersionFile, index.readVersion)
	return index
}

func (x *Index) readOptional(fsys fs.FS, name string, read func(File) finding.List) {
	file := path.Join(x.Dir, name)
	if data, err := fs.ReadFile(fsys, file); err == nil {
		x.Problems = append(x.Problems, read(File{file, data})...)
	} else if !errors.Is(err, fs.ErrNotExist) {
		x.Problems = append(x.Problems, Unreadable(file, err))
	}
}

// readGraphMode reads updateGraph alone: the other keys are for other tools.
func (x *Index) readGraphMode(file File) finding.List {
	root, findings := yamlfile.ParseOne(file.Path, file.Data)
	findings = findings.Where(func(f finding.Finding) bool { return root == nil || f.Field == "updateGraph" })
	value := yamlfile.Get(root, "updateGraph")
	if value == nil || yamlfile.Plain(value) == nil {
		return findings
	}
	switch mode := GraphMode(strings.TrimSuffix(value.Value, "-mode")); mode {
	case Replaces, Semver, SkipPatch:
		x.Graph = mode
		return findings
	}
	return append(findings, finding.Errorf(RuleSettings, file.Path, value.Line,
		"updateGraph is %s, and must be replaces-mode, semver-mode or semver-skippatch", yamlfile.Quote(value.Value)))
}

func (x *Index) readVersion(file File) finding.List {
	text := strings.TrimSpace(strings.TrimPrefix(string(file.Data), "\uFEFF"))
	x.Version = strings.TrimPrefix(text, "v")
	if _, err := semver.Parse(x.Version); err != nil {
		return finding.List{finding.Errorf(RuleSettings, file.Path, 1, "%s is not a version; write one such as 1.2.0, and nothing else", yamlfile.Quote(text))}
	}
	return nil
}

// Image is the index's image, by a tag that comes from its content and its base.
func (x Index) Image() string {
	c := newContent("index")
	c.add(string(x.Graph), x.Base)
	for _, bundle := range x.Bundles {
		c.add(bundle.Image())
	}
	return repository(x.Registry, path.Base(x.Dir), "index") + ":" + c.String()
}

// PackageImage is the image of package/, or "" if there is none.
func (x Index) PackageImage() string {
	if len(x.Package.Files) == 0 {
		return ""
	}
	c := newContent("package")
	for _, file := range x.Package.Files {
		c.add(file.Name, file.ID)
	}
	return repository(x.Registry, path.Base(x.Dir), "package") + ":" + c.String()
}

// Release is the version that the index is released under: that of the VERSION
// file, else the greatest folder of main/, else "".
func (x Index) Release() string {
	for _, bundle := range x.Bundles {
		if x.Version == "" && bundle.Newest && bundle.Operator == MainDir {
			return strings.TrimPrefix(path.Base(bundle.Folder()), "v")
		}
	}
	return x.Version
}
