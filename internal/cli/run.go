package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

type runOptions struct {
	selection
	out      string
	apply    bool
	checkTip bool
	confirm  []string
	// enforced is nil if --gate is not given.
	enforced []string
	existing []string
	// affected is nil if --affected is not given.
	affected []string
	workers  int
	// job is this job's number in a child pipeline, or 0. after holds those of earlier jobs.
	job   int
	after []int
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions

	cmd := &cobra.Command{
		Use:   "run [TARGET...]",
		Short: "Run the affected targets, or those that you name",
		Long: `Run the affected targets in parallel, each after those that it depends on. A
failure stops only the targets that depend on it. Each target writes result.json
and its other files to its own folder in ` + artifact.Dir + `/. Nothing else changes
unless you give --apply.

If you name targets, only those run, affected or not, and without those that they
depend on. A name may be the start of several ids, such as check/ember.`,
		Example: `  scoper run --offline           # what my change affects
  scoper run --all --offline
  scoper run index/cedar render/ember/stage --out results`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.run(cmd.Context(), o, args)
		},
	}

	addSelectionFlags(cmd, &o.selection)
	addOutFlag(cmd, &o.out)

	flags := cmd.Flags()
	flags.BoolVar(&o.apply, "apply", false, "really publish, open merge requests and change shards")
	flags.StringArrayVar(&o.confirm, "confirm", nil,
		"allow a destructive change to the addon `NAME`; after a force push, give the commit to deploy over instead")
	flags.StringArrayVar(&o.affected, "affected", nil,
		"tell the tasks that you name that the addon `NAME` is affected; may be repeated, or '' for none (default: all)")
	flags.IntVar(&o.workers, "workers", 0,
		"run at most `N` targets at once (default: twice the number of processors)")

	flags.BoolVar(&o.checkTip, "check-tip", false,
		"run nothing, and fail if a newer commit on the default branch has changed a target's inputs; "+
			"with --job, also write the data for tasks that have their own image")
	flags.StringArrayVar(&o.enforced, "gate", nil,
		"let only the bundle `TARGET` fail the run or stop its index; may be repeated, or be newest or none")
	flags.StringArrayVar(&o.existing, "existing", nil,
		"say that the bundle `TARGET`, which --gate names, is not new, so that it need not be in a catalog")
	flags.IntVar(&o.job, "job", 0,
		"run as job `N` of a child pipeline, and write its statuses and reports to jobs/N in the results")
	flags.IntSliceVar(&o.after, "after", nil,
		"leave out what depends on a target that failed, or is under way, in job `N`")
	hideJobFlags(cmd, "check-tip", "gate", "existing", "job", "after")

	return cmd
}

func (a *app) run(ctx context.Context, o runOptions, names []string) error {
	if err := o.validate(); err != nil {
		return err
	}

	work, err := a.chooseWork(ctx, o, names)
	if err != nil {
		return err
	}

	output, err := a.openOutput(o.out)
	if err != nil {
		return err
	}
	defer output.Close()

	if o.checkTip {
		return a.checkTipOnly(ctx, o, work, output)
	}

	runner, err := a.runnerFor(work, o, output)
	if err != nil {
		return err
	}

	results, err := a.perform(ctx, runner, work.targets)
	if err != nil {
		return err
	}

	return a.finishRun(o, work, output, results, a.verdict(work, o.out, results))
}

func (o runOptions) validate() error {
	for _, value := range o.enforced {
		isKeyword := value == graph.EnforceNewest || value == graph.EnforceNone
		if !isKeyword && !isEnforceable(graph.ID(value)) {
			return fmt.Errorf("--gate %q is not %s, %s or the id of a bundle target",
				value, graph.EnforceNewest, graph.EnforceNone)
		}
	}

	for _, value := range o.existing {
		if !slices.Contains(o.enforced, value) {
			return fmt.Errorf("--existing %q is for a bundle that --gate names too", value)
		}
	}

	if o.workers < 0 {
		return errors.New("--workers must not be negative")
	}

	return nil
}

func isEnforceable(id graph.ID) bool {
	return slices.ContainsFunc(kinds.All(), func(finder load.Finder) bool {
		return finder.Kind.Name == id.Kind() && finder.Kind.Enforceable
	})
}

// runWork is what `scoper run` is to perform.
type runWork struct {
	head    *load.Tree
	targets []graph.Target
	// enforced is --gate or, in CI without that flag, what the plan calls for.
	enforced []string
	// changed and existing are as in graph.Options.
	changed  []string
	existing []string
	// affected is what the plan or --affected says.
	affected []string
	// leftOut are the named targets that --addon-name or --environment drops.
	leftOut []graph.Target
	// unnamed are the steps that are left out because they run only by name.
	unnamed []graph.ID
	// isWhole says that the plan selects everything, rather than what a change affects.
	isWhole bool
}

// chooseWork returns the named targets or, without names, the affected ones.
func (a *app) chooseWork(ctx context.Context, o runOptions, names []string) (runWork, error) {
	if len(names) > 0 {
		return a.namedWork(ctx, o, names)
	}

	if o.affected != nil {
		return runWork{}, errors.New("--affected is for named targets; without names, the plan says which addons are affected")
	}

	plan, err := a.makePlan(ctx, o.selection)
	if err != nil {
		return runWork{}, err
	}
	a.warnOfFallback(plan)

	work := runWork{
		head:     plan.Tree,
		targets:  plan.Runnable(),
		enforced: o.enforced,
		existing: o.existing,
		affected: plan.Affected,
		unnamed:  plan.OnlyByName(),
		isWhole:  plan.IsWhole(),
	}
	if work.enforced == nil && a.job.InCI {
		work.enforced = plan.Enforced(plan.Work())
	}

	// A whole run warns of every bundle, unless --gate names some.
	namesBundles := slices.ContainsFunc(o.enforced, func(word string) bool { return word != graph.EnforceNone })

	switch {
	case namesBundles:
		work.changed = o.enforced
	case !work.isWhole:
		work.changed = plan.Enforced(plan.Work())
		work.existing = plan.Existing(work.changed)
	}

	return work, nil
}

// namedWork finds the named targets on head, and narrows them. It fails if an
// --addon-name matches none of them, or if none is left.
func (a *app) namedWork(ctx context.Context, o runOptions, names []string) (runWork, error) {
	head, err := a.loadHead(ctx, o.head)
	if err != nil {
		return runWork{}, err
	}

	named, err := head.Named(names)
	if err != nil {
		return runWork{}, err
	}

	for _, addon := range o.Addons {
		isOfAddon := func(t graph.Target) bool { return t.Addon == addon }
		if !slices.ContainsFunc(named, isOfAddon) {
			return runWork{}, fmt.Errorf("none of the named targets is of the addon %q", addon)
		}
	}

	affected, err := namedAffected(head, o.affected)
	if err != nil {
		return runWork{}, err
	}

	work := runWork{head: head, enforced: o.enforced, changed: o.enforced, existing: o.existing, affected: affected}
	for _, t := range named {
		if o.Keeps(t) {
			work.targets = append(work.targets, t)
		} else {
			work.leftOut = append(work.leftOut, t)
		}
	}

	if len(work.targets) == 0 {
		return runWork{}, errors.New("--environment keeps none of the named targets")
	}
	work.unnamed = unnamedSteps(work.targets, names)

	return work, nil
}

// unnamedSteps returns the steps that follow each one that was chosen by the start of its id.
func unnamedSteps(targets []graph.Target, names []string) []graph.ID {
	isNamed := func(step graph.Step) bool {
		return slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == step.Name })
	}

	var ids []graph.ID
	for _, t := range targets {
		if t.Step.Name == "" || isNamed(t.Step) {
			continue
		}

		for _, step := range t.Job().Steps {
			if step.Name != t.Step.Name && !isNamed(step) {
				ids = append(ids, graph.NewID(path.Dir(string(t.ID)), step.Name))
			}
		}
	}

	return ids
}

// namedAffected returns the folders that --affected names, in order. Without that flag
// nothing is known of the change, so any addon may be affected.
func namedAffected(head *load.Tree, names []string) ([]string, error) {
	if names == nil {
		return head.Folders(), nil
	}

	folders := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == "" })
	for _, folder := range folders {
		if err := requireFolder(head, folder); err != nil {
			return nil, fmt.Errorf("--affected: %w", err)
		}
	}

	return slices.Compact(folders), nil
}

// runnerFor returns a runner that may do what the flags allow, and that knows the
// statuses of the jobs that --after names.
func (a *app) runnerFor(work runWork, o runOptions, output *run.Output) (run.Runner, error) {
	earlier, err := output.ReadStatuses(o.after)
	if err != nil {
		return run.Runner{}, err
	}

	runner := a.newRunner(work.head)
	runner.Output = output
	runner.Workers = o.workers
	runner.Earlier = earlier
	runner.Run.Apply = o.apply
	runner.Run.Confirm = confirmations(work.head, o.confirm)
	runner.Run.Enforced = work.enforced
	runner.Run.Changed = work.changed
	runner.Run.Existing = work.existing
	runner.Run.Whole = work.isWhole
	runner.Run.Affected = work.affected

	if check := a.tipCheck(work.head); check != nil {
		runner.CheckTip = check.Guard
	}

	return runner, nil
}

// confirmations sorts the values of --confirm, each of which is an addon's folder or a commit.
// A value that is not itself a folder may list several.
func confirmations(head *load.Tree, values []string) graph.Confirmations {
	var names []string
	for _, value := range values {
		if head.HasFolder(value) {
			names = append(names, value)
		} else {
			names = append(names, splitNames(value)...)
		}
	}

	var confirmed graph.Confirmations
	for _, name := range names {
		if head.HasFolder(name) {
			confirmed.Addons = append(confirmed.Addons, name)
		} else {
			confirmed.Commits = append(confirmed.Commits, name)
		}
	}

	return confirmed
}
