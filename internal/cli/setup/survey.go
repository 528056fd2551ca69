// Package setup looks at a repository, and writes the files that start it on scoper.
package setup

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/format/yamlfile"
	"scoper/internal/snapshot"
)

// Survey is what a repository holds.
type Survey struct {
	AddonsDir    string
	Addons       int
	Environments []string
	// Registry is the one that most addons name in quayRepo, or "".
	Registry string
	// HasBundles says that there are images to build, and HasFeeds that some
	// main/config.yaml names the addons that an index goes to.
	HasBundles, HasFeeds bool

	// Stage is where the jobs fit into the existing pipeline, or "" for the default.
	Stage string
	// HasWorkflow says that the existing pipeline has rules for when it runs at all.
	HasWorkflow bool
	// HasInclude says that it mentions scoper's include already.
	HasInclude bool
}

// Inspect surveys a repository. If addonsDir is "", it looks for the folder that
// holds the most addons.
func Inspect(files *snapshot.Snapshot, addonsDir string) Survey {
	if addonsDir == "" {
		addonsDir = findAddonsDir(files)
	}
	s, repository := Survey{AddonsDir: addonsDir}, addon.NewRepository(files, addonsDir)
	registries := map[string]int{}
	for _, folder := range addonsIn(files, addonsDir) {
		layout := bundles.Discover(files, repository.Path(folder))
		s.Addons++
		s.HasBundles = s.HasBundles || len(layout.Operators)+len(layout.Legacy) > 0
		s.HasFeeds = s.HasFeeds || repository.Feed(folder) != nil
		for _, environment := range repository.Environments(folder) {
			s.Environments = append(s.Environments, environment)
			if repo := repository.Load(folder, environment).Metadata.QuayRepo; strings.Contains(repo, "/") {
				registries[path.Dir(repo)]++
			}
		}
	}
	slices.Sort(s.Environments)
	s.Environments, s.Registry = slices.Compact(s.Environments), greatest(registries)
	s.readPipeline(files)
	return s
}

// greatest returns the key with the highest count above 0, the first of equals.
func greatest(counts map[string]int) (best string) {
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > counts[best] {
			best = key
		}
	}
	return best
}

// findAddonsDir looks at the root and two levels below it. The usual names win
// over a larger folder of examples or test data.
func findAddonsDir(files *snapshot.Snapshot) string {
	usual := []string{"addons", "operators"}
	for _, dir := range usual {
		if len(addonsIn(files, dir)) > 0 {
			return dir
		}
	}
	counts := map[string]int{}
	for _, pattern := range []string{".", "[^.]*", "[^.]*/[^.]*"} {
		dirs, _ := fs.Glob(files, pattern) // the patterns are valid
		for _, dir := range dirs {
			counts[dir] = len(addonsIn(files, dir))
		}
	}
	if best := greatest(counts); best != "" {
		return best
	}
	return usual[0]
}

// addonsIn lists the folders of dir that have one of the shapes of an addon.
func addonsIn(files *snapshot.Snapshot, dir string) []string {
	repository := addon.NewRepository(files, dir)
	folders := repository.Folders()
	// These make dir an addon, whose operators would pass for a catalog's.
	if slices.Contains(folders, bundles.MainDir) || slices.Contains(folders, bundles.LegacyDir) {
		return nil
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		layout := bundles.Discover(files, repository.Path(folder))
		isCatalog := len(layout.Operators) > 0 && layout.Operators[0].Name == ""
		return !isCatalog && len(layout.Main())+len(layout.Legacy)+len(repository.Environments(folder)) == 0
	})
}

func (s *Survey) readPipeline(files fs.FS) {
	data, err := fs.ReadFile(files, PipelineFile)
	if err != nil {
		return
	}
	s.HasInclude = strings.Contains(string(data), path.Base(IncludeFile))
	documents, _ := yamlfile.Parse(PipelineFile, data)
	for _, document := range documents {
		s.HasWorkflow = s.HasWorkflow || yamlfile.Get(document, "workflow", "rules") != nil
		stages := yamlfile.Get(document, "stages")
		for i := 0; stages != nil && i < len(stages.Content); i++ {
			switch stage := stages.Content[i].Value; {
			case stage == "test":
				s.Stage = ""
				return
			case s.Stage == "" && stage != ".pre" && stage != ".post":
				s.Stage = stage
			}
		}
	}
}
