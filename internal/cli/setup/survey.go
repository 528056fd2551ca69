package setup

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"scoper/internal/addon"
	"scoper/internal/bundles"
	"scoper/internal/config"
	"scoper/internal/snapshot"
)

// usualAddonsDirs holds the usual names of the folder of addons. The first is the default.
var usualAddonsDirs = []string{"addons", "operators"}

// Survey is what a repository holds.
type Survey struct {
	// AddonsDir is the folder that holds the addons, and Addons is their number.
	AddonsDir string
	Addons    int
	// Environments lists, sorted, the environments that any addon has.
	Environments []string
	// Registry is the one that most addons name in quayRepo, or "".
	Registry string
	// HasBundles says that there are images to build.
	HasBundles bool
	// HasFlatBundles says that some index is published to an addon's quayRepo, with or
	// without a configured registry.
	HasFlatBundles bool
	// HasFeeds says that some main/config.yaml names the addons that an index goes to.
	HasFeeds bool
}

// Inspect surveys a repository. If addonsDir is "", it looks for the folder that
// holds the most addons.
func Inspect(files *snapshot.Snapshot, addonsDir string) Survey {
	if addonsDir == "" {
		addonsDir = findAddonsDir(files)
	}

	s := Survey{AddonsDir: addonsDir}
	s.inspectAddons(files)
	return s
}

// SettingSteps lists what must be added to these settings before the default branch can pass.
func (s Survey) SettingSteps(settings *config.Config) []string {
	if !s.HasFlatBundles || settings.IndexBaseImage != "" {
		return nil
	}

	return []string{"Set indexBaseImage in " + config.FileName + " to an opm image, pinned by digest. " +
		"It is required: without it, the default branch fails to publish the indexes of flat bundles."}
}

// inspectAddons fills in what the addons in s.AddonsDir tell.
func (s *Survey) inspectAddons(files *snapshot.Snapshot) {
	repository := addon.NewRepository(context.Background(), files, s.AddonsDir)
	folders := addonFolders(files, s.AddonsDir)

	var environments []string
	registryCounts := map[string]int{}
	for _, folder := range folders {
		layout := bundles.Discover(files, repository.Path(folder))
		if len(layout.Operators) > 0 || len(layout.Flat) > 0 {
			s.HasBundles = true
		}
		if len(layout.Flat) > 0 {
			s.HasFlatBundles = true
		}
		if !s.HasFeeds {
			s.HasFeeds = repository.Feed(folder) != nil
		}

		for _, environment := range repository.Environments(folder) {
			environments = append(environments, environment)

			quayRepo := repository.Load(folder, environment).Metadata.QuayRepo
			if strings.Contains(quayRepo, "/") {
				registryCounts[path.Dir(quayRepo)]++
			}
		}
	}

	slices.Sort(environments)
	s.Environments = slices.Compact(environments)
	s.Addons = len(folders)
	s.Registry = keyWithMaxCount(registryCounts)
}

// keyWithMaxCount returns the key with the highest count, or "" if no count is
// above 0. Of several, it returns the one that sorts first.
func keyWithMaxCount(counts map[string]int) string {
	best := ""
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > counts[best] {
			best = key
		}
	}
	return best
}

// findAddonsDir returns the folder that holds the most addons, among the root
// and two levels below it. A folder with a usual name wins over a larger one,
// which may hold examples or test data.
func findAddonsDir(files *snapshot.Snapshot) string {
	for _, dir := range usualAddonsDirs {
		if len(addonFolders(files, dir)) > 0 {
			return dir
		}
	}

	addonCounts := map[string]int{}
	for _, pattern := range []string{".", "[^.]*", "[^.]*/[^.]*"} {
		dirs, _ := fs.Glob(files, pattern) // the patterns are valid
		for _, dir := range dirs {
			addonCounts[dir] = len(addonFolders(files, dir))
		}
	}

	if best := keyWithMaxCount(addonCounts); best != "" {
		return best
	}
	return usualAddonsDirs[0]
}

// addonFolders lists the folders in dir that look like addons: they have bundles
// in one of the known layouts, or metadata for some environment.
func addonFolders(files *snapshot.Snapshot, dir string) []string {
	repository := addon.NewRepository(context.Background(), files, dir)
	folders := repository.Folders()

	// The folders of one addon's operators would be mistaken for the addons of an operator catalog.
	dirIsAnAddon := slices.Contains(folders, bundles.MainDir) || slices.Contains(folders, bundles.FlatDir)
	if dirIsAnAddon {
		return nil
	}

	var addons []string
	for _, folder := range folders {
		layout := bundles.Discover(files, repository.Path(folder))
		// An operator catalog keeps the versions directly in the addon's folder.
		hasCatalogLayout := len(layout.Operators) > 0 && layout.Operators[0].Name == ""
		hasBundles := hasCatalogLayout || len(layout.Main()) > 0 || len(layout.Flat) > 0
		if hasBundles || len(repository.Environments(folder)) > 0 {
			addons = append(addons, folder)
		}
	}
	return addons
}
