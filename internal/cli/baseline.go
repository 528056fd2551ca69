package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"scoper/internal/checks"
	"scoper/internal/config"
	"scoper/internal/finding"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/run"
	"scoper/internal/run/baseline"
)

type baselineOptions struct {
	prune bool
}

func (a *app) baselineCommand() *cobra.Command {
	var o baselineOptions

	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Record today's errors, so that only new ones fail",
		Long: `Validate every addon, bundle and index, and write the errors to ` + config.BaselineFile + `.
Commit that file. The errors in it then only warn, also in an addon's later
releases, while new errors fail.

An error that stops a render or the build of an index is never recorded.`,
		Example: `  scoper baseline
  scoper baseline --prune --offline    # after fixing some`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.baseline(cmd.Context(), o)
		},
	}

	cmd.Flags().BoolVar(&o.prune, "prune", false, "only remove the errors that are fixed, and add none")

	return cmd
}

func (a *app) baseline(ctx context.Context, o baselineOptions) error {
	tree, err := a.loadHead(ctx, "")
	if err != nil {
		return err
	}

	// Bundles and indexes are validated as they are built, so they need a folder.
	scratch, err := os.MkdirTemp("", "scoper-baseline-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	output, err := run.OpenOutput(scratch)
	if err != nil {
		return err
	}
	defer output.Close()

	recorded, results, err := a.newRecorder(tree, output, o.prune).Record(ctx)
	if err != nil {
		return err
	}

	if err := baseline.Write(a.repository.Root, recorded); err != nil {
		return fmt.Errorf("writing %s: %w", config.BaselineFile, err)
	}

	return a.printBaseline(tree.Config.Baseline.Len(), recorded.Len(), results)
}

// newRecorder returns a recorder that performs its targets in a dry run, into output.
func (a *app) newRecorder(tree *load.Tree, output *run.Output, prune bool) baseline.Recorder {
	runner := a.newRunner(tree)
	runner.Output = output

	return baseline.Recorder{
		Tree:  tree,
		Prune: prune,
		Perform: func(ctx context.Context, targets []graph.Target) ([]run.Result, error) {
			return a.perform(ctx, runner, targets)
		},
	}
}

// printBaseline says how many errors the baseline listed before, and lists after.
// It returns errFailed if some targets fail even with the new baseline.
func (a *app) printBaseline(before, after int, results []run.Result) error {
	var failing []run.Result
	skippedRules := 0

	for _, result := range results {
		skippedRules += len(result.Skipped)
		if result.Status.FailsRun() {
			failing = append(failing, result)
		}
	}

	text := fmt.Sprintf("%s now lists %s (%d before). Commit it.\n",
		config.BaselineFile, words.Count(after, "error"), before)
	if after == 0 {
		text = fmt.Sprintf("No error is left to record (%d before), so there is no %s.\n",
			before, config.BaselineFile)
	}
	if skippedRules > 0 {
		text += "Some rules were skipped, and may find more; scoper check --all lists them.\n"
	}

	if slices.ContainsFunc(failing, isBlocked) {
		text += "An error that stops a render or an index is never recorded; fix it.\n"
	}

	if rules := excusedDeployRules(results); len(rules) > 0 {
		text += fmt.Sprintf("Fix the errors of %s: a deploy ignores the baseline, and may stop at them.\n",
			strings.Join(rules, " and "))
	}

	text = a.style().Details("", text)
	if len(failing) == 0 {
		return a.print(text)
	}

	if err := a.print(text + "\nThese still fail:\n" + a.style().Results(failing)); err != nil {
		return err
	}

	return errFailed
}

func isBlocked(result run.Result) bool {
	return slices.ContainsFunc(result.Findings.Errors(), func(f finding.Finding) bool { return f.Blocks })
}

// excusedDeployRules names the rules whose errors the baseline excuses, and a deploy does not.
func excusedDeployRules(results []run.Result) []string {
	var rules []string
	for _, result := range results {
		for _, f := range result.Findings {
			if f.Baselined && checks.StopsDeploy(f.Check) {
				rules = append(rules, f.Check)
			}
		}
	}

	slices.Sort(rules)
	return slices.Compact(rules)
}
