// Package baseline records the errors that a repository has today, so that only new
// ones fail.
//
// A [Recorder] performs the targets that can find such errors, and collects them in
// a [config.Baseline]. [Write] stores that in the repository. From then on, an error
// that the baseline lists is only a warning.
package baseline

import (
	"context"
	"slices"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/run"
)

// maxRounds limits how often the targets are performed for one baseline.
const maxRounds = 5

// Recorder works out a repository's baseline.
type Recorder struct {
	Tree    *load.Tree
	Perform func(context.Context, []graph.Target) ([]run.Result, error)
	// Prune drops the errors that are fixed, and adds none.
	Prune bool
}

// Record returns the baseline, and the results of the targets under it. Once an error
// is only a warning, a target may get further and find another. So the targets are
// performed again until a round adds nothing.
func (r Recorder) Record(ctx context.Context) (config.Baseline, []run.Result, error) {
	finders := r.Tree.FindersWhere(func(kind *graph.Kind) bool { return kind.Baselined })
	current := r.Tree.Config.Baseline

	for round := 1; ; round++ {
		settings := *r.Tree.Config
		settings.Baseline = current
		tree := load.NewTree(ctx, r.Tree.Files, &settings, r.Tree.Finders)

		results, err := r.Perform(ctx, tree.Targets(tree.Folders(), finders...))
		if err != nil {
			return nil, nil, err
		}

		addNew := !r.Prune && round < maxRounds
		next, grew := r.collect(results, addNew)
		keepUnchecked(next, current, skippedRules(results))
		if !grew {
			return next, results, nil
		}

		current = next
	}
}

// collect returns a baseline of the findings that are baselined already, and of the
// new errors too if addNew is set. It reports whether it has added any.
func (r Recorder) collect(results []run.Result, addNew bool) (config.Baseline, bool) {
	collected := config.Baseline{}
	grew := false

	for _, result := range results {
		for _, f := range result.Findings {
			isNew := addNew && canBeRecorded(f)
			if !isNew && !f.Baselined {
				continue
			}
			if isNew {
				grew = true
			}

			place := config.Place{Addon: result.Addon, Environment: result.Environment}
			if place.Addon == "" {
				place.Addon = r.Tree.Addons.FolderOf(f.Path)
			}

			f.Severity = finding.Error
			f.Baselined = false
			collected[place] = append(collected[place], f)
		}
	}

	// Sorting drops duplicates: a bundle and its index may report the same problem.
	for place, findings := range collected {
		collected[place] = findings.Sorted()
	}

	return collected, grew
}

// canBeRecorded reports whether a finding is an error, other than one that blocks a
// render or an index, or only says that a service was not asked or did not answer.
func canBeRecorded(f finding.Finding) bool {
	isUnanswered := f.Answer == finding.CouldNotAsk || f.Answer == finding.NotAsked

	return f.Severity == finding.Error && !f.Blocks && !isUnanswered
}

// skippedRules returns the names of the rules that could not be checked, by place.
func skippedRules(results []run.Result) map[config.Place][]string {
	skipped := map[config.Place][]string{}

	for _, result := range results {
		place := config.Place{Addon: result.Addon, Environment: result.Environment}
		for _, skip := range result.Skipped {
			skipped[place] = append(skipped[place], skip.Check)
		}
	}

	return skipped
}

// keepUnchecked adds to next the entries of old whose rules were skipped, as under
// --offline. Those are not known to be fixed.
func keepUnchecked(next, old config.Baseline, skipped map[config.Place][]string) {
	for place, findings := range old {
		// A target that is about no addon checks all those of its environment.
		allAddons := config.Place{Environment: place.Environment}
		rules := slices.Concat(skipped[place], skipped[allAddons])

		unchecked := findings.Where(func(f finding.Finding) bool {
			return slices.Contains(rules, f.Check) && !isAmong(next[place], f)
		})
		next[place] = append(next[place], unchecked...)
	}
}

// isAmong reports whether an entry of the old baseline stands for one of the errors.
func isAmong(errors finding.List, entry finding.Finding) bool {
	return len(errors.Recognize([]finding.Known{entry.AsKnown()})) > 0
}
