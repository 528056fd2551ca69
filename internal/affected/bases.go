package affected

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// comparison is what separates head from all its bases.
type comparison struct {
	// targets differ from at least one base. Each is as the oldest such base gives it.
	targets []Selected
	// differing lists the targets that differ from each base, by its commit.
	differing map[string][]graph.ID
	// impact covers every base, since a shard may hold what any of them deployed.
	impact  graph.Impact
	renames renames

	changed changedFiles
	// ignored are the changed files that are the reason for no target.
	ignored []string

	oldestBase string
	// fallback says why the targets cannot be relied on, or is "".
	fallback string
}

// compareWithBases compares head with each of the Origin's bases, oldest first.
func compareWithBases(ctx context.Context, head *load.Tree, origin Origin, commits Commits) comparison {
	result := comparison{
		differing: map[string][]graph.ID{},
		changed:   changedFiles{},
		fallback:  origin.Fallback,
	}

	var paths []string
	isReason := map[string]bool{}

	for _, commit := range distinctCommits(origin.Bases) {
		result.oldestBase = cmp.Or(result.oldestBase, commit)

		files, err := commits(ctx, commit)
		if err != nil {
			result.fallback = cmp.Or(result.fallback, fmt.Sprintf("the base %s cannot be read: %v", commit, err))

			continue
		}

		d := compare(files, head, origin.AddonsDir)

		result.targets = union(result.targets, d.targets)
		result.impact = mergeImpacts(result.impact, d.impact)
		result.renames = append(result.renames, d.renames...)
		result.fallback = cmp.Or(result.fallback, d.unsure)
		maps.Copy(result.changed, d.changed)

		paths = append(paths, d.paths...)
		for _, s := range d.targets {
			result.differing[commit] = append(result.differing[commit], s.ID)
			for _, reason := range s.Reasons {
				isReason[reason.Path] = true
			}
		}
	}

	result.ignored = filter(sortedSet(paths), func(path string) bool { return !isReason[path] })

	return result
}

// distinctCommits returns the commits of the bases, oldest first and each once.
func distinctCommits(bases []Base) []string {
	var commits []string
	for _, base := range slices.Backward(bases) {
		if !slices.Contains(commits, base.Commit) {
			commits = append(commits, base.Commit)
		}
	}

	return commits
}
