package cli

import (
	"context"
	"errors"

	"scoper/internal/format/words"
	"scoper/internal/graph/load"
	"scoper/internal/run"
	"scoper/internal/run/tip"
)

// tipCheck returns the check for a job on the default branch, and nil anywhere else.
func (a *app) tipCheck(head *load.Tree) *tip.Check {
	job := a.job

	// The kind of pipeline does not tell, since a schedule may run for any branch.
	onDefaultBranch := job.InCI && !job.InMergeRequest() && job.Branch != "" && job.Branch == job.DefaultBranch
	if !onDefaultBranch {
		return nil
	}

	return &tip.Check{
		Repository: a.repository,
		Branch:     job.Branch,
		Head:       head,
		AddonsDir:  a.addonsDir,
	}
}

// checkTipOnly is `scoper run --check-tip`. It leaves a result for each superseded
// target and for no other, since none has been performed.
func (a *app) checkTipOnly(ctx context.Context, o runOptions, work runWork, output *run.Output) error {
	results, verdict, err := a.findSuperseded(ctx, work)
	if err != nil {
		return err
	}

	for _, result := range results {
		if err := output.WriteResult(result); err != nil {
			return err
		}
	}

	return a.finishRun(o, work, output, results, verdict)
}

// findSuperseded returns the results of the superseded targets, and what to print.
func (a *app) findSuperseded(ctx context.Context, work runWork) (results []run.Result, verdict string, err error) {
	check := a.tipCheck(work.head)
	if check == nil {
		return nil, "Nothing is checked: this is no pipeline of the default branch.\n", nil
	}

	fetched, err := check.Fetch(ctx)
	if err != nil {
		return nil, "", err
	}
	if fetched.Commit == "" {
		return nil, "Nothing is checked: the repository has no remote.\n", nil
	}

	options := a.dryRunOptions(work.head)
	checked := 0

	for _, t := range work.targets {
		if !t.ChecksTip() {
			continue
		}
		checked++

		err := fetched.Guard(t)
		if superseded, ok := errors.AsType[*run.SupersededError](err); ok {
			results = append(results, superseded.Result(t).In(options))
		} else if err != nil {
			return nil, "", err
		}
	}

	if err := work.head.Err(); err != nil {
		return nil, "", err
	}
	if len(results) > 0 {
		return results, a.style().Results(results), nil
	}

	return nil, "Checked " + words.Count(checked, "target") + "; none is superseded.\n", nil
}
