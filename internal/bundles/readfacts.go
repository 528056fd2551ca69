package bundles

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// ReadFacts reads the registry+v1 bundles in folders, such as Layout.Main, and
// returns their facts, oldest first.
func ReadFacts(fsys fs.FS, folders []string) []Facts {
	all := make([]Facts, len(folders))
	for i, folder := range folders {
		all[i] = factsOfFolder(folder, func() Facts {
			facts := readCSVFacts(fsys, path.Join(folder, ManifestsDir), nil)
			facts.Skips = nil

			annotations, problems := readAnnotations(fsys, path.Join(folder, MetadataDir))
			facts.Annotations = annotations
			facts.Problems = append(facts.Problems, problems...)

			return facts
		})
	}
	return SortFacts(all)
}

// ReadFlatFacts is ReadFacts for Layout.Flat. The facts include problems of
// layout, since flat bundles have no targets of their own to report them.
func ReadFlatFacts(fsys fs.FS, folders []string, expand Expand) []Facts {
	all := make([]Facts, len(folders))
	for i, folder := range folders {
		all[i] = factsOfFolder(folder, func() Facts {
			facts := readCSVFacts(fsys, folder, expand)

			if facts.CSV.Path != "" {
				problems := checkFlatLayout(fsys, facts.CSV.Path, expand)
				facts.Problems = append(facts.Problems, problems...)
			}

			return facts
		})
	}
	return SortFacts(all)
}

// factsOfFolder returns what read finds in a bundle's folder. Planning reads
// bundles, so a panic becomes a problem of that bundle and stops no other addon.
func factsOfFolder(folder string, read func() Facts) (facts Facts) {
	defer func() {
		if cause := recover(); cause != nil {
			facts = Facts{Problems: yamlfile.Problems{Panicked(folder, cause)}}
		}
		facts.Folder = folder
	}()

	return read()
}

// readCSVFacts returns the facts of the first CSV that it finds in dir. If it
// finds none, the facts hold only problems: those of the files that could not be
// read, or else the absence of a CSV.
func readCSVFacts(fsys fs.FS, dir string, expand Expand) Facts {
	names, problems := listFiles(fsys, dir)
	for _, name := range likelyCSVsFirst(names) {
		csv, fileProblems := findCSVInFile(fsys, name, expand)
		if csv != nil {
			return factsOfYAML(name, csv)
		}
		problems = append(problems, fileProblems...)
	}

	if len(problems) == 0 {
		problems = finding.List{NoCSV(dir)}
	}
	return Facts{Problems: yamlfile.Problems(problems)}
}

// likelyCSVsFirst moves the files that are named like a CSV to the front. That
// usually saves reading the CRDs, which are most of a bundle's bytes.
func likelyCSVsFirst(names []string) []string {
	likely := make([]string, 0, len(names))
	others := make([]string, 0, len(names))
	for _, name := range names {
		base := strings.ToLower(path.Base(name))
		if strings.Contains(base, "clusterserviceversion") || strings.Contains(base, "csv") {
			likely = append(likely, name)
		} else {
			others = append(others, name)
		}
	}
	return append(likely, others...)
}

// findCSVInFile returns the first document of a file that is a CSV, or nil. It
// returns problems only if the file may hold a CSV and cannot be read or parsed.
func findCSVInFile(fsys fs.FS, name string, expand Expand) (*yaml.Node, finding.List) {
	file, problems := readFile(fsys, name, expand)
	if problems != nil {
		return nil, problems
	}
	if !yamlfile.MayContain(file.Data, CSVKind) {
		return nil, nil
	}

	documents, problems := yamlfile.Parse(name, file.Data)
	if len(documents) == 0 {
		return nil, problems
	}
	if i := slices.IndexFunc(documents, isCSV); i >= 0 {
		return documents[i], nil
	}
	return nil, nil
}

// isCSV reports whether a parsed manifest is a ClusterServiceVersion.
func isCSV(root *yaml.Node) bool {
	kind := yamlfile.Get(root, "kind")
	return kind != nil && kind.Value == CSVKind
}

// readAnnotations returns the annotations of the first file in dir that has any.
// If none has, it returns the problems of the files that could not be read, or
// else a finding that the annotations are missing.
func readAnnotations(fsys fs.FS, dir string) (*Annotations, finding.List) {
	names, problems := listFiles(fsys, dir)
	for _, name := range names {
		file, readProblems := readFile(fsys, name, nil)
		if readProblems != nil {
			problems = append(problems, readProblems...)
			continue
		}

		documents, parseProblems := yamlfile.Parse(name, file.Data)
		if len(documents) == 0 {
			problems = append(problems, parseProblems...)
			continue
		}

		if annotations := DecodeAnnotations(name, documents[0]); annotations != nil {
			return annotations, nil
		}
	}

	if len(problems) == 0 {
		problems = finding.List{NoAnnotations(dir)}
	}
	return nil, problems
}

// checkFlatLayout checks the folder of the flat bundle whose CSV is at
// csvPath: its name, the types of its files, and that it holds no second CSV.
// Files that cannot be read or parsed are left for the index to report.
func checkFlatLayout(fsys fs.FS, csvPath string, expand Expand) finding.List {
	problems := MisnamedFlatFolder(csvPath)

	names, _ := listFiles(fsys, path.Dir(csvPath))
	for _, name := range names {
		if stray := StrayFlatFile(name); stray != nil {
			problems = append(problems, stray...)
			continue
		}
		if name == csvPath {
			continue
		}
		if second, _ := findCSVInFile(fsys, name, expand); second != nil {
			problems = append(problems, SecondCSV(name, csvPath))
		}
	}
	return problems
}
