package bundles

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"scoper/internal/format/yamlfile"
)

// Facts are what the rules about an addon need to know of one bundle, and no
// more: they are an input of check, so other edits to a CSV leave them equal.
type Facts struct {
	// Folder is the bundle's folder; for a bundle of an index image, empty.
	Folder string `json:"folder"`
	// CSV locates fields such as "metadata.name" and "spec.installModes". Its
	// Path is empty when the facts come from an index image.
	CSV yamlfile.Origin `json:"csv"`
	// Name is empty if the CSV could not be read; Problems then says why.
	Name     string `json:"name"`
	Version  string `json:"version"`
	Replaces string `json:"replaces,omitempty"`
	// InstallModes are the supported ones, sorted.
	InstallModes []string `json:"installModes"`
	// CSVDropped marks a bundle whose index image kept no CSV for it, as SQLite
	// indexes do for all but channel heads. Its InstallModes are then unknown.
	CSVDropped bool `json:"csvDropped,omitempty"`
	// Annotations is nil for a legacy bundle, and if they could not be read.
	Annotations *Annotations `json:"annotations,omitempty"`
	// Workload is kept for the head alone. It is nil there too if an index image
	// holds only the CSV's metadata.
	Workload *Workload `json:"workload,omitempty"`
	// Problems are the reasons why facts are missing, and a legacy bundle's faults of layout.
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
	// ClusterWide tells clusterPermissions from permissions.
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

// Order sorts the facts of one operator's bundles, oldest first, and drops the
// workloads of all but the head, which no rule reads. It reuses all.
func Order(all []Facts) []Facts {
	slices.SortStableFunc(all, func(a, b Facts) int {
		return cmp.Or(CompareVersions(a.version(), b.version()), cmp.Compare(a.Name, b.Name))
	})
	for i := range len(all) - 1 {
		all[i].Workload = nil
	}
	return all
}

// Head returns the bundle with the greatest version among ordered facts. It
// reports false if there is none, or if that bundle's CSV could not be read:
// an older bundle never stands in for a broken one.
func Head(ordered []Facts) (Facts, bool) {
	if len(ordered) == 0 {
		return Facts{}, false
	}
	head := ordered[len(ordered)-1]
	return head, head.Name != ""
}

func (f Facts) version() string {
	if _, err := semver.ParseTolerant(f.Version); err != nil {
		return path.Base(f.Folder)
	}
	return f.Version
}

// CompareVersions orders versions as semver does, allowing a leading v and
// missing parts. Text that is no version comes first, and ties go by text.
func CompareVersions(a, b string) int {
	first, errA := semver.ParseTolerant(a)
	second, errB := semver.ParseTolerant(b)
	switch {
	case errA == nil && errB == nil:
		return cmp.Or(first.Compare(second), strings.Compare(a, b))
	case errA == nil:
		return 1
	case errB == nil:
		return -1
	}
	return strings.Compare(a, b)
}

// VersionInName returns the version that ends a CSV's name, such as 1.2.0 for
// cedar.v1.2.0, or "".
func VersionInName(name string) string {
	for i, r := range name {
		if r != '.' && r != '-' {
			continue
		}
		version := strings.TrimPrefix(name[i+1:], "v")
		if _, err := semver.Parse(version); err == nil {
			return version
		}
	}
	return ""
}
