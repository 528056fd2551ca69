package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/affected/verify"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/output/report"
	"scoper/internal/snapshot"
)

// commitsWithoutBase is how far verify looks back where a pipeline has no base.
const commitsWithoutBase = 10

func init() { commands = append(commands, (*app).verifyCommand) }

type verifyOptions struct {
	selection
	each bool
	last int
}

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Do all the work on both revisions, and show that nothing skipped would have differed",
		Long: fmt.Sprintf(`Perform every offline target on the base and on head, without the planner's shortcuts,
and compare the outputs with the plan. A skipped target whose output differs fails
the command. Selected targets whose output did not differ are counted.

Where there is no base, as in a scheduled pipeline, the last %d commits are verified.`, commitsWithoutBase),
		Example: `  scoper verify                      # my change
  scoper verify --last 200           # each of the last 200 commits against its parent
  scoper verify --base v1.0 --each`,
		Args: takes(0),
	}
	var o verifyOptions
	o.headFlag(cmd)
	o.narrowingFlags(cmd)
	ignoreFlags(cmd, "all")
	cmd.Flags().StringVar(&o.base, "base", "", "compare with the merge base of `REF` and head (default: as for plan)")
	cmd.Flags().BoolVar(&o.each, "each", false, "verify each commit from the base to head against its parent")
	cmd.Flags().IntVar(&o.last, "last", 0, "verify each of the last `N` commits against its parent")
	cmd.MarkFlagsMutuallyExclusive("last", "base")
	format := outputFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		revisions, err := a.toVerify(cmd.Context(), o)
		if err == nil && o.Narrows() {
			_, err = a.plan(cmd.Context(), &selection{head: o.head, all: true, Narrowing: o.Narrowing}) // it refuses unknown names
		}
		if err != nil {
			return err
		}
		var verdicts []verify.Verdict
		for verdict, err := range a.verdicts(cmd.Context(), revisions, o.Narrowing) {
			if verdicts = append(verdicts, verdict); err == nil && *format == "text" {
				err = a.print(a.style().Verdict(verdict))
			}
			if err != nil {
				return err
			}
		}
		if *format == "json" {
			err = a.printJSON(struct {
				Version  int              `json:"version"`
				Verdicts []verify.Verdict `json:"comparisons"`
			}{affected.Version, verdicts})
		} else {
			err = a.print(report.Verdicts(verdicts))
		}
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(verdicts, func(v verify.Verdict) bool { return len(v.Missed) > 0 }):
			return errFailed
		case !slices.ContainsFunc(verdicts, func(v verify.Verdict) bool { return v.NotVerified == "" }):
			return errors.New("nothing could be verified: " + verdicts[0].NotVerified)
		}
		return nil
	}
	return cmd
}

// toVerify returns the commits to compare, each with the next. "" is the working tree.
func (a *app) toVerify(ctx context.Context, o verifyOptions) ([]string, error) {
	head, err := a.commitOf(ctx, o.head)
	if err != nil {
		return nil, err
	}
	if head == "" {
		return nil, errors.New("verify compares commits, and there are none here")
	}
	from := ""
	if o.last <= 0 {
		origin, err := base.Chooser{Repository: a.repository, Job: a.job, Getenv: a.getenv}.Choose(ctx, head, o.base)
		switch {
		case err != nil:
			return nil, err
		case len(origin.Bases) > 0:
			from = origin.Bases[len(origin.Bases)-1].Commit
		case o.base != "":
			return nil, errors.New(origin.Fallback)
		}
		o.last = commitsWithoutBase
	}
	switch {
	case from != "" && !o.each && o.head == "":
		return []string{from, ""}, nil
	case from != "" && !o.each:
		return []string{from, head}, nil
	}
	commits, err := a.repository.FirstParents(ctx, from, head, o.last)
	if err == nil && len(commits) < 2 {
		err = errors.New("there is no commit with a parent to verify in that range")
	}
	return commits, err
}

// verdicts yields one for each revision after the first. An error is the last thing yielded.
func (a *app) verdicts(ctx context.Context, revisions []string, only affected.Narrowing) iter.Seq2[verify.Verdict, error] {
	return func(yield func(verify.Verdict, error) bool) {
		before, beforeErr := a.outputs(ctx, revisions[0], only)
		for i, head := range revisions[1:] {
			after, afterErr := a.outputs(ctx, head, only)
			var plan *affected.Plan
			tree, err := a.load(ctx, head)
			if err == nil {
				plan, err = affected.Make(ctx, tree, affected.Origin{Bases: []affected.Base{{Commit: revisions[i]}}, AddonsDir: a.addonsDir}, a.repository.Commit, nil)
			}
			verdict := verify.Verdict{Base: revisions[i], Head: head}
			if err = cmp.Or(err, beforeErr, afterErr); err == nil {
				verdict = verify.Compare(plan, before, after)
			} else {
				// Old commits may predate the addons, or have a broken configuration.
				verdict.NotVerified = err.Error()
			}
			if !yield(verdict, ctx.Err()) {
				return
			}
			before, beforeErr = after, afterErr
		}
	}
}

func (a *app) outputs(ctx context.Context, commit string, only affected.Narrowing) (verify.Outputs, error) {
	list := a.repository.WorkingTree
	if commit != "" {
		list = func(ctx context.Context) (*snapshot.Snapshot, error) { return a.repository.List(ctx, commit) }
	}
	files, err := list(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := load.Open(files, a.addonsDir, kinds.All())
	if err != nil {
		return nil, err
	}
	return verify.Perform(ctx, tree, only)
}
