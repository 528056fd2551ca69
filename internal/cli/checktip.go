package cli

import (
	"context"
	"errors"
	"slices"

	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/run"
	"scoper/internal/run/tip"
)

// tipCheck returns the check for a job on the default branch, and nil anywhere else.
func (a *app) tipCheck(head *load.Tree) *tip.Check {
	if !a.job.OnDefaultBranch() {
		return nil
	}

	return &tip.Check{
		Repository: a.repository,
		Branch:     a.job.Branch,
		Head:       head,
		AddonsDir:  a.addonsDir,
	}
}

// checkTipOnly is `scoper run --check-tip`. It leaves a result for each target that
// must not run and for no other, since none has been performed.
func (a *app) checkTipOnly(ctx context.Context, o runOptions, work runWork, output *run.Output) error {
	obstructed, free, err := a.findObstructed(o, work, output)
	if err != nil {
		return err
	}

	superseded, verdict, err := a.findSuperseded(ctx, free)
	if err != nil {
		return err
	}

	results := slices.Concat(obstructed, superseded)
	if len(results) > 0 {
		verdict = a.style().Results(results)
	}

	for _, result := range results {
		if err := output.WriteResult(result); err != nil {
			return err
		}

		if result.Status == run.Held && o.job > 0 {
			if err := output.MarkHeld(o.job, result); err != nil {
				return err
			}
		}
	}

	prepared, err := prepare(o, free, output)
	if err != nil {
		return err
	}
	if prepared > 0 {
		verdict += "Prepared " + words.Count(prepared, "target") + " for the next job.\n"
	}

	return a.finishRun(o, work, output, results, verdict)
}

// prepare writes the files that the next job needs for the targets, and counts those that have any.
func prepare(o runOptions, work runWork, output *run.Output) (int, error) {
	if o.job == 0 {
		return 0, nil
	}

	count := 0
	for _, t := range work.targets {
		filesOf := t.Job().Prepare
		if filesOf == nil {
			continue
		}

		if err := output.Prepare(o.job, t.ID, filesOf(t, work.affected)); err != nil {
			return 0, err
		}
		count++
	}

	return count, work.head.Err()
}

// findObstructed returns the results of the targets that the jobs of --after keep from
// running, and the rest of the work.
func (a *app) findObstructed(o runOptions, work runWork, output *run.Output) ([]run.Result, runWork, error) {
	earlier, err := output.ReadStatuses(o.after)
	if err != nil {
		return nil, runWork{}, err
	}

	results, err := run.Obstructed(work.targets, earlier)
	if err != nil {
		return nil, runWork{}, err
	}

	options := a.dryRunOptions(work.head)
	isObstructed := map[graph.ID]bool{}
	for i, result := range results {
		results[i] = result.In(options)
		isObstructed[result.ID] = true
	}

	work.targets = slices.DeleteFunc(slices.Clone(work.targets), func(t graph.Target) bool { return isObstructed[t.ID] })

	return results, work, nil
}

// findSuperseded returns the results of the superseded targets, or else what to print.
func (a *app) findSuperseded(ctx context.Context, work runWork) (results []run.Result, verdict string, err error) {
	check := a.tipCheck(work.head)
	if check == nil {
		return nil, "Nothing is checked: this is no pipeline of the default branch.\n", nil
	}
	if !slices.ContainsFunc(work.targets, graph.Target.ChecksTip) {
		return nil, "Checked 0 targets; none is superseded.\n", nil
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
		return results, "", nil
	}

	return nil, "Checked " + words.Count(checked, "target") + "; none is superseded.\n", nil
}
