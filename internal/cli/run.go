package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/output/report"
	"scoper/internal/run"
	"scoper/internal/run/artifact"
)

func init() { commands = append(commands, (*app).runCommand) }

type runOptions struct {
	selection
	out           string
	apply         bool
	confirm, gate []string
	workers       int
	job           int
	after         []int
	// leftOut are the named targets that the narrowing drops.
	leftOut []run.Result
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [TARGET...]",
		Short: "Perform the named targets, or else the affected ones",
		Long: `Perform targets in the order of their edges, in parallel. Each gets a result.json in
DIR/<target id>/, and a failure stops only what needs the target that failed.

Named targets run on head alone, and pull in no prerequisites. A name may be the
start of several ids, such as check/ember. Without --apply, nothing outside DIR changes.`,
		Example: `  scoper run --offline
  scoper run index/cedar render/ember/stage --out results
  scoper run --all --offline`,
	}
	var o runOptions
	o.flags(cmd)
	outFlag(cmd, &o.out)
	flags := cmd.Flags()
	flags.BoolVar(&o.apply, "apply", false, "publish images, open merge requests and change shards")
	flags.StringSliceVar(&o.confirm, "confirm", nil, "accept a destructive step for the addon `NAME`; or, after a force push, name the commit to deploy over")
	flags.StringArrayVar(&o.gate, "gate", nil, "let only the bundle `TARGET` fail the run or hold back its index; or newest, or none")
	flags.IntVar(&o.workers, "workers", 0, "perform at most `N` targets at once (default: twice the processors)")
	flags.IntVar(&o.job, "job", 0, "be job `N` of a child pipeline: write its statuses and reports to DIR/jobs/N")
	flags.IntSliceVar(&o.after, "after", nil, "hold back what needs a target that failed in the job `N`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), &o, args) }
	return cmd
}

func outFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVar(out, "out", "", "the `DIR` of results (default: "+artifact.Dir+" at the repository's root)")
}

// outDir returns the folder that --out names.
func (a *app) outDir(flag string) (string, error) {
	if flag != "" && filepath.IsAbs(flag) {
		return flag, nil
	} else if flag != "" {
		return filepath.Join(a.dir, flag), nil
	}
	dir := filepath.Join(a.repository.Root, artifact.Dir)
	if about, err := os.Lstat(dir); err == nil && about.Mode()&fs.ModeSymlink != 0 {
		return "", fmt.Errorf("%s is a symbolic link, which scoper follows only when --out names it", artifact.Dir)
	}
	return dir, nil
}

func (a *app) openOutput(flag string) (*run.Output, error) {
	dir, err := a.outDir(flag)
	if err != nil {
		return nil, err
	}
	return run.OpenOutput(dir)
}

func (a *app) run(ctx context.Context, o *runOptions, names []string) error {
	for _, word := range o.gate {
		if word != graph.GateNewest && word != graph.GateNone && !isOfGatedKind(graph.ID(word)) {
			return fmt.Errorf("--gate %q is not %s, %s or the id of a bundle target", word, graph.GateNewest, graph.GateNone)
		}
	}
	if o.workers < 0 {
		return errors.New("--workers must not be negative")
	}
	tree, targets, err := a.toRun(ctx, o, names)
	if err != nil {
		return err
	}
	output, err := a.openOutput(o.out)
	if err != nil {
		return err
	}
	defer output.Close()
	runner := run.Runner{Run: a.newRun(tree), Output: output, Workers: o.workers}
	runner.Run.Apply = o.apply
	runner.Run.Confirm = confirmations(tree, o.confirm)
	runner.Run.Gate = o.gate
	if runner.Earlier, err = output.Earlier(o.after); err != nil {
		return err
	}
	results, err := a.perform(ctx, runner, tree, targets)
	if err != nil {
		return err
	}
	if o.job > 0 {
		err = finishJob(output, o.job, results, o.leftOut)
	}
	if err := errors.Join(err, a.print(a.style().Results(results))); err != nil || !run.AnyBad(results) {
		return err
	}
	return errFailed
}

func (a *app) toRun(ctx context.Context, o *runOptions, names []string) (*load.Tree, []graph.Target, error) {
	if len(names) == 0 {
		plan, err := a.plan(ctx, &o.selection)
		if err != nil {
			return nil, nil, err
		}
		a.warnOfFallback(plan)
		if o.gate == nil && a.job.InCI {
			o.gate = plan.Gate(plan.Work())
		}
		return plan.Tree, plan.Runnable(), nil
	}
	tree, err := a.tree(ctx, o.head)
	if err != nil {
		return nil, nil, err
	}
	targets, err := tree.Named(names)
	if err != nil {
		return nil, nil, err
	}
	for _, addon := range o.Addons {
		if !slices.ContainsFunc(targets, func(t graph.Target) bool { return t.Addon == addon }) {
			return nil, nil, fmt.Errorf("none of the named targets is of the addon %q", addon)
		}
	}
	for _, t := range targets {
		if !o.Keeps(t) {
			o.leftOut = append(o.leftOut, run.NewResult(t, run.Blocked))
		}
	}
	if targets = slices.DeleteFunc(targets, func(t graph.Target) bool { return !o.Keeps(t) }); len(targets) == 0 {
		return nil, nil, errors.New("--environment keeps none of the named targets")
	}
	return tree, targets, nil
}

func isOfGatedKind(id graph.ID) bool {
	return slices.ContainsFunc(kinds.All(), func(finder load.Finder) bool {
		return finder.Kind.Name == id.Kind() && finder.Kind.Gated
	})
}

// confirmations sorts the words of --confirm, each of which is an addon's folder or a commit.
func confirmations(head *load.Tree, names []string) graph.Confirmations {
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

// newRun returns a dry run on head.
func (a *app) newRun(head *load.Tree) *graph.Run {
	return &graph.Run{Options: a.runOptions(head)}
}

// runOptions returns the options of a dry run on head.
func (a *app) runOptions(head *load.Tree) graph.Options {
	r := graph.Options{Offline: a.offline, JobURL: a.job.URL, Getenv: a.getenv, IsAncestor: a.repository.IsAncestor}
	if !head.Files.Dirty {
		r.Commit = head.Files.Commit
	}
	if len(head.Config.Tasks) > 0 || head.Config.Promote != nil {
		if checkedOut, err := a.repository.CheckedOut(); err == nil && checkedOut == head.Files.Commit {
			r.Checkout = a.repository.Root
		}
	}
	return r
}

// perform runs targets of head, with progress on standard error.
func (a *app) perform(ctx context.Context, runner run.Runner, head *load.Tree, targets []graph.Target) ([]run.Result, error) {
	progress := &report.Progress{To: a.stderr, Terminal: report.IsTerminal(a.stderr, a.getenv), Total: len(targets)}
	defer progress.Close()
	runner.Progress, runner.ReadErr = progress, head.Files.Err
	return runner.Perform(ctx, targets)
}

func finishJob(output *run.Output, job int, results, leftOut []run.Result) error {
	for name, encode := range map[string]func([]run.Result) ([]byte, error){artifact.JUnitFile: report.JUnit, artifact.CodeQualityFile: report.CodeQuality} {
		data, err := encode(results)
		if err == nil {
			err = output.WriteFile(path.Join(artifact.JobDir(job), name), data)
		}
		if err != nil {
			return err
		}
	}
	// A later job must not take what was left out for something that it need not wait for.
	return output.FinishJob(job, slices.Concat(results, leftOut))
}
