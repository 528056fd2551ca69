package include

import (
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"scoper/internal/format/yamlfile"
	"scoper/internal/run/artifact"
	"scoper/internal/snapshot"
)

// handedDown are the top-level keys by which a parent pipeline gives its child variables or tags.
var handedDown = []string{"variables", "workflow", "default", artifact.PlanJob, artifact.TriggerJob}

// OfParent follows the includes of the YAML files among parents, and returns the
// included files that shape a child pipeline's jobs. One that only defines jobs of the
// project's own does not.
func OfParent(files *snapshot.Snapshot, parents snapshot.Folder) []snapshot.Folder {
	f := newFinder(files)

	var roots []string
	for _, file := range parents.Files {
		if isYAML(file.Name) {
			roots = append(roots, path.Join(parents.Path, file.Name))
		}
	}
	for _, root := range roots {
		f.readFile(root)
	}

	var shaping []snapshot.Folder
	for _, name := range slices.Sorted(maps.Keys(f.read)) {
		if !slices.Contains(roots, name) && handsDown(files, name) {
			shaping = append(shaping, files.Folder(name, nil))
		}
	}

	return shaping
}

// handsDown reports whether a file has one of the keys handedDown. One that cannot be
// read has none: GitLab would start no pipeline that includes it.
func handsDown(files *snapshot.Snapshot, name string) bool {
	data, err := files.ReadFile(name)
	if err != nil {
		return false
	}

	documents, _ := yamlfile.Parse(name, data)

	return slices.ContainsFunc(documents, func(document *yaml.Node) bool {
		return slices.ContainsFunc(handedDown, func(key string) bool { return yamlfile.Get(document, key) != nil })
	})
}
