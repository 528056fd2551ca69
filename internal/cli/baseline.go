package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"scoper/internal/config"
	"scoper/internal/format/words"
	"scoper/internal/graph"
	"scoper/internal/run"
	"scoper/internal/run/baseline"
)

func init() { commands = append(commands, (*app).baselineCommand) }

func (a *app) baselineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Record today's errors, so that they only warn",
		Long: `Judge every addon, bundle and index of the working tree, and write the errors to
` + config.BaselineFile + `. Commit that file: the errors in it only warn, and new ones fail.`,
		Example: `  scoper baseline
  scoper baseline --prune --offline   # after fixing some`,
		Args: takes(0),
	}
	prune := cmd.Flags().Bool("prune", false, "drop the errors that are fixed, and add none")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.baseline(cmd.Context(), *prune) }
	return cmd
}

func (a *app) baseline(ctx context.Context, prune bool) error {
	tree, err := a.tree(ctx, "")
	if err != nil {
		return err
	}
	// Bundles and indexes are judged as they are built.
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
	runner := run.Runner{Run: a.newRun(tree), Output: output}
	recorder := baseline.Recorder{Tree: tree, Prune: prune, Perform: func(ctx context.Context, targets []graph.Target) ([]run.Result, error) {
		return a.perform(ctx, runner, tree, targets)
	}}
	recorded, results, err := recorder.Record(ctx)
	if err != nil {
		return err
	}
	if err := baseline.Write(a.repository.Root, recorded); err != nil {
		return fmt.Errorf("writing %s: %w", config.BaselineFile, err)
	}
	return a.printBaseline(tree.Config.Baseline.Len(), recorded.Len(), results)
}

func (a *app) printBaseline(before, after int, results []run.Result) error {
	text := fmt.Sprintf("%s now lists %s (%d before). Commit it.\n", config.BaselineFile, words.Count(after, "error"), before)
	if after == 0 {
		text = fmt.Sprintf("No error is left to record (%d before), so there is no %s.\n", before, config.BaselineFile)
	}
	if slices.ContainsFunc(results, func(r run.Result) bool { return len(r.Skipped) > 0 }) {
		text += "Some rules were skipped, and may find more; scoper check --all lists them.\n"
	}
	failing := slices.DeleteFunc(results, func(r run.Result) bool { return !r.Status.Bad() })
	if len(failing) == 0 {
		return a.print(text)
	}
	if err := a.print(text + "\nThese still fail:\n" + a.style().Results(failing)); err != nil {
		return err
	}
	return errFailed
}
