package cli

import (
	"cmp"
	"context"

	"scoper/internal/cli/gcpace"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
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
	gcpace.Enlarge()

	progress := terminal.NewProgress(a.stderr, a.getenv, len(targets))
	defer progress.Close()

	runner.Progress = progress

	return runner.Perform(ctx, targets)
}

// verdict shows the results of `scoper run`, which it has written to the folder out.
func (a *app) verdict(work runWork, out string, results []run.Result) string {
	if work.isWhole {
		return a.style().WholeRun(results, cmp.Or(out, artifact.Dir))
	}

	return a.style().Results(results)
}
