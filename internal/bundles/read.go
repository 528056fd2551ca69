package bundles

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// File is one file of a bundle.
type File struct {
	// Path is where its author finds it.
	Path string
	Data []byte
}

// ReadFacts reads registry+v1 bundles, such as Layout.Main, into ordered facts.
func ReadFacts(fsys fs.FS, folders []string) []Facts {
	all := make([]Facts, len(folders))
	for i, folder := range folders {
		all[i] = readCSV(fsys, path.Join(folder, ManifestsDir), nil)
		all[i].Folder = folder
		annotations, problems := readAnnotations(fsys, path.Join(folder, MetadataDir))
		all[i].Annotations, all[i].Problems = annotations, append(all[i].Problems, problems...)
	}
	return Order(all)
}

// ReadLegacyFacts is ReadFacts for Layout.Legacy. Its Problems include faults of
// layout, since legacy bundles have no targets of their own.
func ReadLegacyFacts(fsys fs.FS, folders []string, expand Expand) []Facts {
	all := make([]Facts, len(folders))
	for i, folder := range folders {
		all[i] = readCSV(fsys, folder, expand)
		all[i].Folder = folder
		if csv := all[i].CSV.Path; csv != "" {
			all[i].Problems = append(all[i].Problems, legacyLayoutFaults(fsys, csv, expand)...)
		}
	}
	return Order(all)
}

func readCSV(fsys fs.FS, dir string, expand Expand) Facts {
	names, problems := listFiles(fsys, dir)
	// CRDs are most of a bundle's bytes, so the likely file is tried first.
	likely := func(name string) bool {
		name = strings.ToLower(path.Base(name))
		return strings.Contains(name, "clusterserviceversion") || strings.Contains(name, "csv")
	}
	unlikely := slices.DeleteFunc(slices.Clone(names), likely)
	for _, name := range append(slices.DeleteFunc(names, func(name string) bool { return !likely(name) }), unlikely...) {
		file, failed := readFile(fsys, name, expand)
		if failed != nil || !yamlfile.MayContain(file.Data, CSVKind) {
			problems = append(problems, failed...)
			continue
		}
		roots, failed := yamlfile.Parse(name, file.Data)
		if i := slices.IndexFunc(roots, IsCSV); i >= 0 {
			return factsOfYAML(name, roots[i])
		} else if len(roots) == 0 {
			problems = append(problems, failed...)
		}
	}
	if len(problems) == 0 {
		problems = finding.List{NoCSV(dir)}
	}
	return Facts{Problems: yamlfile.Problems(problems)}
}

// IsCSV reports whether a parsed manifest is a ClusterServiceVersion.
func IsCSV(root *yaml.Node) bool {
	kind := yamlfile.Get(root, "kind")
	return kind != nil && kind.Value == CSVKind
}

// NoCSV is the finding for a folder of manifests without a ClusterServiceVersion.
func NoCSV(dir string) finding.Finding {
	return finding.Errorf(RuleLayout, dir, 1, "no %s is here, and a bundle needs exactly one; add it or remove the folder", CSVKind)
}

// SecondCSV is the finding for a ClusterServiceVersion beside the one in first.
func SecondCSV(file, first string) finding.Finding {
	return finding.Errorf(RuleLayout, file, 1, "the bundle has a %s already, in %s; remove one of the two", CSVKind, path.Base(first))
}

// NoAnnotations is the finding for a metadata folder without annotations.
func NoAnnotations(dir string) finding.Finding {
	return finding.Errorf(RuleLayout, path.Join(dir, "annotations.yaml"), 1,
		"the bundle has no annotations; add this file, with %s and %s under annotations", PackageKey, ChannelsKey)
}

func readAnnotations(fsys fs.FS, dir string) (*Annotations, finding.List) {
	names, problems := listFiles(fsys, dir)
	for _, name := range names {
		file, failed := readFile(fsys, name, nil)
		var roots []*yaml.Node
		if failed == nil {
			roots, failed = yamlfile.Parse(name, file.Data)
		}
		if len(roots) == 0 {
			problems = append(problems, failed...)
		} else if annotations := DecodeAnnotations(name, roots[0]); annotations != nil {
			return annotations, nil
		}
	}
	if len(problems) == 0 {
		problems = finding.List{NoAnnotations(dir)}
	}
	return nil, problems
}

func listFiles(fsys fs.FS, dir string) ([]string, finding.List) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, finding.List{Unreadable(dir, err)}
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !Ignored(entry.Name()) {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names, nil
}

func readFile(fsys fs.FS, name string, expand Expand) (File, finding.List) {
	if expand != nil && isTemplate(name) {
		return expand.file(name)
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return File{}, finding.List{Unreadable(name, err)}
	}
	return File{name, data}, nil
}
