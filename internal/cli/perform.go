package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"scoper/internal/cli/gcpace"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/output/terminal"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

// dryRunOptions returns the options of a run on head that changes nothing outside
// its folder of results.
func (a *app) dryRunOptions(head *load.Tree) graph.Options {
	options := graph.Options{
		Offline:    a.offline,
		JobURL:     a.job.URL,
		Getenv:     a.getenv,
		IsAncestor: a.repository.IsAncestor,
		Changes:    a.repository.Changes,
	}

	if !head.Files.Dirty {
		options.Commit = head.Files.Commit
	}

	if a.isCheckedOut(head.Files.Commit) {
		options.Checkout = a.repository.Root
	}

	return options
}

func (a *app) isCheckedOut(commit string) bool {
	checkedOut, err := a.repository.CheckedOut()

	return err == nil && checkedOut == commit
}

// newRunner returns a runner for a dry run on head. It has no Output.
func (a *app) newRunner(head *load.Tree) run.Runner {
	return run.Runner{
		Run:     &graph.Run{Options: a.dryRunOptions(head)},
		ReadErr: head.Files.Err,
	}
}

// perform runs targets, and shows their progress on standard error.
func (a *app) perform(ctx context.Context, runner run.Runner, targets []graph.Target) ([]run.Result, error) {
	if slices.ContainsFunc(targets, parsesBundles) {
		gcpace.Enlarge()
	}

	progress := terminal.NewProgress(a.stderr, a.getenv, len(targets))
	defer progress.Close()

	runner.Progress = progress

	return runner.Perform(ctx, targets)
}

func parsesBundles(target graph.Target) bool {
	return slices.Contains([]string{kinds.Bundle, kinds.Index, kinds.Catalog}, target.Kind.Name)
}

// verdict shows the results of `scoper run`, which it has written to the folder out.
func (a *app) verdict(work runWork, out string, results []run.Result) string {
	note := a.noteOnUnnamed(work.unnamed)
	if work.isWhole {
		return a.style().WholeRun(results, cmp.Or(out, artifact.Dir)) + note
	}

	return a.style().Results(results) + note
}

// noteOnUnnamed says how to run the steps that were left out. It returns "" for none.
func (a *app) noteOnUnnamed(ids []graph.ID) string {
	if len(ids) == 0 {
		return ""
	}

	return a.style().Wrap(0, fmt.Sprintf("Left out: %s that must be named to run, as in %s.",
		words.Count(len(ids), "step"), a.suggest("run", string(ids[0]))))
}
