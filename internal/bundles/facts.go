package bundles

import (
	"cmp"
	"path"
	"slices"

	"github.com/blang/semver/v4"

	"scoper/internal/format/yamlfile"
)

// Facts are what the rules about an addon need to know of one bundle, and no
// more. They are an input of the check target, so an edit to any other part of
// a CSV must leave them equal.
type Facts struct {
	// Folder is the bundle's folder. It is empty for a bundle of an index image.
	Folder string `json:"folder"`
	// CSV locates fields such as "metadata.name" and "spec.installModes". Its
	// Path is empty when the facts come from an index image.
	CSV yamlfile.Origin `json:"csv"`
	// Name is empty if the CSV could not be read; Problems then says why.
	Name     string `json:"name"`
	Version  string `json:"version"`
	Replaces string `json:"replaces,omitempty"`
	// Skips is kept only for a flat bundle, where it decides what a channel holds.
	Skips []string `json:"skips,omitempty"`
	// InstallModes are the supported ones, sorted.
	InstallModes []string `json:"installModes"`
	// CSVDropped marks a bundle whose index image kept no CSV for it, as SQLite
	// indexes do for all but channel heads. Its InstallModes are then unknown.
	CSVDropped bool `json:"csvDropped,omitempty"`
	// Annotations is nil for a flat bundle, and if they could not be read.
	Annotations *Annotations `json:"annotations,omitempty"`
	// Workload is kept only for the head, the bundle with the greatest version.
	// It is nil there too if an index image holds only the CSV's metadata.
	Workload *Workload `json:"workload,omitempty"`
	// Problems say why facts are missing, and what is wrong with the layout of a
	// flat bundle.
	Problems yamlfile.Problems `json:"problems,omitempty"`
}

// Workload is what a CSV installs.
type Workload struct {
	// OwnedGroups are the API groups of the owned CRDs, sorted, each once.
	OwnedGroups []string     `json:"ownedGroups"`
	Permissions []Permission `json:"permissions"`
	// Containers leaves out init containers.
	Containers []Container `json:"containers"`
}

// Permission is one RBAC rule of a CSV.
type Permission struct {
	// Field locates the rule in Facts.CSV.
	Field string `json:"field"`
	// ClusterWide is true for a rule of clusterPermissions, false for one of permissions.
	ClusterWide bool     `json:"clusterWide"`
	APIGroups   []string `json:"apiGroups"`
	Resources   []string `json:"resources"`
	// Named reports whether resourceNames narrows the rule.
	Named bool `json:"named"`
}

// Container is one container of a CSV's deployments.
type Container struct {
	// Field locates the container in Facts.CSV.
	Field      string `json:"field"`
	Deployment string `json:"deployment"`
	Name       string `json:"name"`
	// Lacks lists which of livenessProbe, readinessProbe and
	// resources.{requests,limits}.{cpu,memory} are absent or zero.
	Lacks []string `json:"lacks"`
}

// SortFacts sorts the facts of one operator's bundles in place, oldest first, and
// returns them. It drops the workloads of all but the newest, since no rule
// reads those.
func SortFacts(all []Facts) []Facts {
	slices.SortStableFunc(all, func(a, b Facts) int {
		return cmp.Or(
			CompareVersions(a.versionOrFolder(), b.versionOrFolder()),
			cmp.Compare(a.Name, b.Name),
		)
	})

	for i := range len(all) - 1 {
		all[i].Workload = nil
	}
	return all
}

// versionOrFolder returns the text by which the bundle is sorted: the CSV's
// version if that is valid, else the name of the folder.
func (f Facts) versionOrFolder() string {
	if _, err := semver.ParseTolerant(f.Version); err != nil {
		return path.Base(f.Folder)
	}
	return f.Version
}

// Head returns the bundle with the greatest version among ordered facts. It
// reports false if there is none, or if that bundle's CSV could not be read: it
// never falls back to an older bundle.
func Head(ordered []Facts) (Facts, bool) {
	if len(ordered) == 0 {
		return Facts{}, false
	}

	head := ordered[len(ordered)-1]
	return head, head.Name != ""
}
