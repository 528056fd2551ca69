// Package baseline records the errors that a repository has today, so that only new ones fail.
package baseline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/run"
)

// maxRounds bounds how often excusing one error may uncover another.
const maxRounds = 5

// Recorder works out a repository's baseline.
type Recorder struct {
	Tree    *load.Tree
	Perform func(context.Context, []graph.Target) ([]run.Result, error)
	// Prune drops the errors that are fixed, and adds none.
	Prune bool
}

// Record returns the baseline, and the results of the targets under it.
func (r Recorder) Record(ctx context.Context) (config.Baseline, []run.Result, error) {
	finders := r.Tree.FindersWhere(func(kind *graph.Kind) bool { return kind.Baselined })
	settings := *r.Tree.Config
	for round := 1; ; round++ {
		tree := load.NewTree(r.Tree.Files, new(settings), r.Tree.Finders)
		results, err := r.Perform(ctx, tree.Targets(tree.Folders(), finders...))
		if err != nil {
			return nil, nil, err
		}
		next, grew := r.next(settings.Baseline, results, !r.Prune && round < maxRounds)
		if !grew {
			return next, results, nil
		}
		settings.Baseline = next
	}
}

// next returns the entries of old that still count, with the new errors if add is set.
func (r Recorder) next(old config.Baseline, results []run.Result, add bool) (next config.Baseline, grew bool) {
	next = config.Baseline{}
	unjudged := map[config.Place][]string{}
	for _, result := range results {
		place := config.Place{Addon: result.Addon, Environment: result.Environment}
		for _, skip := range result.Skipped {
			unjudged[place] = append(unjudged[place], skip.Check)
		}
		for _, f := range result.Findings {
			isNew := add && f.Severity == finding.Error && f.Answer != finding.CouldNotAsk && f.Answer != finding.NotAsked
			if !isNew && !f.Baselined {
				continue
			}
			if result.Addon == "" {
				place.Addon = r.Tree.Addons.FolderOf(f.Path)
			}
			f.Severity, f.Baselined = finding.Error, false
			next[place], grew = append(next[place], f), grew || isNew
		}
	}
	for place, findings := range next {
		// A bundle and its index may report one fault.
		next[place] = findings.Sorted()
	}
	// What could not be judged, as under --offline, is not known to be fixed.
	for place, findings := range old {
		rules := slices.Concat(unjudged[place], unjudged[config.Place{Environment: place.Environment}])
		next[place] = append(next[place], findings.Where(func(f finding.Finding) bool {
			return slices.Contains(rules, f.Check) && !slices.ContainsFunc(next[place], func(kept finding.Finding) bool { return kept.Identity() == f.Identity() })
		})...)
	}
	return next, grew
}

// Write replaces the baseline of the repository in dir. An empty one leaves no file.
func Write(dir string, b config.Baseline) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if b.Len() == 0 {
		if err := root.Remove(config.BaselineFile); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	text, err := b.File()
	if err != nil {
		return err
	}
	const partial = config.BaselineFile + ".partial"
	if err := root.WriteFile(partial, text, 0o644); err != nil {
		return errors.Join(err, root.Remove(partial))
	}
	return root.Rename(partial, config.BaselineFile)
}
