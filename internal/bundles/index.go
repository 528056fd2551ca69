package bundles

import (
	"errors"
	"io/fs"
	"path"
	"slices"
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
	// Replaces takes the edges from each CSV. It is the default.
	Replaces GraphMode = "replaces"
	// Semver makes each version replace the one before it.
	Semver GraphMode = "semver"
	// SkipPatch goes from the last patch of one minor version to the last of the next.
	SkipPatch GraphMode = "semver-skippatch"
)

// Index is everything that goes into an addon's index and package images.
type Index struct {
	Contents
	// NothingShips says why there is no catalog to build, or is "".
	NothingShips string `json:"nothingShips,omitempty"`
	// Version is the text of the VERSION file, if there is one.
	Version string `json:"version,omitempty"`
	// Package has no files if the addon has no package/.
	Package snapshot.Folder `json:"package"`
	// Registry and Base are empty unless configured.
	Registry string            `json:"registry"`
	Base     string            `json:"indexBaseImage"`
	Problems yamlfile.Problems `json:"problems"`
}

// LoadIndex gathers the index of the addon in dir. It reads ci.yaml and VERSION,
// and only lists the files of the bundles.
func LoadIndex(snap *snapshot.Snapshot, dir string, layout Layout, registry, base string) Index {
	var bundles []Bundle
	for _, operator := range layout.Operators {
		bundles = append(bundles, operator.Load(snap, path.Base(dir), registry)...)
	}
	packageFiles := inputFiles(snap, path.Join(dir, PackageDir))

	graph, graphProblems := readGraphMode(snap, path.Join(dir, CIFile))
	version, versionProblems := readVersion(snap, path.Join(dir, VersionFile))

	problems := slices.Clone(layout.Problems)
	problems = append(problems, graphProblems...)
	problems = append(problems, versionProblems...)

	return Index{
		Contents: Contents{Dir: dir, Bundles: bundles, Graph: graph},
		Version:  version,
		Package:  packageFiles,
		Registry: registry,
		Base:     base,
		Problems: problems,
	}
}

// readGraphMode returns updateGraph of a ci.yaml, or Replaces if the file or the
// key is absent or invalid.
func readGraphMode(fsys fs.FS, file string) (GraphMode, finding.List) {
	data, err := fs.ReadFile(fsys, file)
	if errors.Is(err, fs.ErrNotExist) {
		return Replaces, nil
	}
	if err != nil {
		return Replaces, finding.List{Unreadable(file, err)}
	}

	root, findings := yamlfile.ParseOne(file, data)
	if root == nil {
		return Replaces, findings
	}
	// The other keys are for other tools, so their problems are not reported.
	findings = findings.Where(func(f finding.Finding) bool { return f.Field == "updateGraph" })

	value := yamlfile.Get(root, "updateGraph")
	if value == nil || yamlfile.Plain(value) == nil {
		return Replaces, findings
	}

	mode := GraphMode(strings.TrimSuffix(value.Value, "-mode"))
	switch mode {
	case Replaces, Semver, SkipPatch:
		return mode, findings
	default:
		return Replaces, append(findings, finding.Errorf(RuleSettings, file, value.Line,
			"updateGraph is %s, and must be replaces-mode, semver-mode or semver-skippatch",
			yamlfile.Quote(value.Value)))
	}
}

// readVersion returns the text of a VERSION file without a leading v, even if
// that is not a valid version. It returns "" if there is no such file.
func readVersion(fsys fs.FS, file string) (string, finding.List) {
	data, err := fs.ReadFile(fsys, file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", finding.List{Unreadable(file, err)}
	}

	const byteOrderMark = "\uFEFF"
	text := strings.TrimSpace(strings.TrimPrefix(string(data), byteOrderMark))
	version := strings.TrimPrefix(text, "v")
	if _, err := semver.Parse(version); err != nil {
		return version, finding.List{finding.Errorf(RuleSettings, file, 1,
			"%s is not a version; write one such as 1.2.0, and nothing else", yamlfile.Quote(text))}
	}
	return version, nil
}

// Image names the index's image. Its tag is a hash of the base image and the Contents.
func (x Index) Image() string {
	hash := newContentHash("index")
	hash.add(string(x.Graph), x.Base)
	x.addTo(hash)

	return repositoryName(x.Registry, path.Base(x.Dir), "index") + ":" + hash.String()
}

// PackageImage names the image of package/, or returns "" if there is none.
func (x Index) PackageImage() string {
	if len(x.Package.Files) == 0 {
		return ""
	}

	hash := newContentHash("package")
	for _, file := range x.Package.Files {
		hash.add(file.Name, file.ID)
	}

	return repositoryName(x.Registry, path.Base(x.Dir), "package") + ":" + hash.String()
}

// Release is the version that the index is released under: that of the VERSION
// file, else that of the newest folder in main/, else "".
func (x Index) Release() string {
	if x.Version != "" {
		return x.Version
	}

	for _, bundle := range x.Bundles {
		if bundle.Newest && bundle.Operator == MainDir {
			return strings.TrimPrefix(path.Base(bundle.Folder()), "v")
		}
	}
	return ""
}
