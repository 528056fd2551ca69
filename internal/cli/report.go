package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"scoper/internal/affected"
	"scoper/internal/client/gitlab"
	"scoper/internal/output/comment"
	"scoper/internal/pipeline"
	"scoper/internal/run/artifact"
)

type reportOptions struct {
	selection
	// origin is a pipeline.Handover as JSON, or "".
	origin     string
	out        string
	dryRun     bool
	final      bool
	planFailed bool
}

func (a *app) reportCommand() *cobra.Command {
	var o reportOptions

	cmd := &cobra.Command{
		Use:   "report",
		Short: "Post or update the comment on the merge request",
		Long: `Describe the plan in one comment on the merge request, and with --final its results
too. On the default branch, add what was deployed to the merge request that was
merged. The pipeline runs this for you. The whole report is also written to
` + artifact.Dir + `/` + artifact.ReportFile + `.

To comment, scoper needs a token with the api scope in ` + gitlab.TokenVariable + `.
If it cannot comment, it says why and prints the report. The exit status is 0
either way, even if targets failed.`,
		Example: `  scoper report --dry-run
  scoper run --offline; scoper report --final --dry-run`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.report(cmd.Context(), o)
		},
	}

	addSelectionFlags(cmd, &o.selection)
	addOutFlag(cmd, &o.out)

	flags := cmd.Flags()
	flags.StringVar(&o.origin, "origin", "",
		"make the same plan as scoper pipeline did, from the `JSON` that it wrote")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only print the report")
	flags.BoolVar(&o.final, "final", false, "also report the results, once the targets have run")
	flags.BoolVar(&o.planFailed, "plan-failed", false,
		"replace an earlier commit's report with a note that no plan could be made")
	hideJobFlags(cmd, "origin", "plan-failed")

	return cmd
}

func (a *app) report(ctx context.Context, o reportOptions) error {
	if o.planFailed {
		return a.reportFailedPlan(ctx, o.dryRun)
	}

	report, err := a.newReport(ctx, o)
	if err != nil {
		return err
	}

	full := report.Full()
	if o.dryRun {
		return a.print(full)
	}

	if err := a.saveReport(report, full, o.out); err != nil {
		return err
	}

	// A release without targets gets no comment: that nothing was deployed is no news.
	isRelease := report.Plan.Origin.Purpose == affected.Release
	if isRelease && len(report.Plan.Targets) == 0 {
		return a.print(full)
	}

	fullURL := a.job.URL + path.Join("/artifacts/file", artifact.Dir, artifact.ReportFile)
	section := gitlab.Section{
		Part:  gitlab.Review,
		Final: o.final,
		Body:  report.Fitted(gitlab.MaxSectionBytes, fullURL),
	}
	if isRelease {
		section.Part = gitlab.Deployment
	}

	return a.postOrPrint(ctx, section, full)
}

// reportFailedPlan replaces what the comment says of an earlier commit.
func (a *app) reportFailedPlan(ctx context.Context, dryRun bool) error {
	body := comment.PlanFailed(a.job)
	if dryRun {
		return a.print(body)
	}

	section := gitlab.Section{Part: gitlab.Review, Body: body}
	if a.job.Kind == gitlab.DefaultBranch {
		section.Part = gitlab.Deployment
	}

	return a.postOrPrint(ctx, section, body)
}

// newReport makes the plan and its pipeline again and, with --final, collects the results.
func (a *app) newReport(ctx context.Context, o reportOptions) (*comment.Report, error) {
	plan, tags, err := a.planToReport(ctx, o)
	if err != nil {
		return nil, err
	}

	child, err := pipeline.New(plan, a.pipelineOptions("", tags))
	if err != nil {
		return nil, err
	}

	report := &comment.Report{
		Plan:     plan,
		Pipeline: child,
		Job:      a.job,
		Final:    o.final,
	}
	if o.final {
		if err := a.collectResults(ctx, report, o.out); err != nil {
			return nil, err
		}
	}

	return report, nil
}

// planToReport returns the plan and the runner tags from which `scoper pipeline`
// made its jobs. With --origin, both come from what that command handed over.
func (a *app) planToReport(ctx context.Context, o reportOptions) (*affected.Plan, []string, error) {
	if o.origin != "" {
		var handover pipeline.Handover
		if err := json.Unmarshal([]byte(o.origin), &handover); err != nil {
			return nil, nil, fmt.Errorf("--origin is not what scoper pipeline writes: %w", err)
		}

		plan, err := a.remakePlan(ctx, o.head, handover.Origin)

		return plan, handover.Tags, err
	}

	plan, err := a.makePlan(ctx, o.selection)
	if err != nil {
		return nil, nil, err
	}

	tags, err := a.runnerTags(nil)

	return plan, tags, err
}

// collectResults gives the report the results in the folder out, and those that
// GitLab has. It only warns of what cannot be had, since the report says what is missing.
func (a *app) collectResults(ctx context.Context, report *comment.Report, out string) error {
	dir, err := a.outDir(out)
	if err != nil {
		return err
	}

	if err := report.ReadResults(dir); err != nil {
		a.warnf("some results cannot be read: %v", err)
	}

	if a.job.PipelineID == 0 {
		return nil
	}

	if err := a.askGitLab(ctx, report); err != nil {
		a.warnf("reporting only on the results in this job: %v", err)
	}

	return nil
}

func (a *app) askGitLab(ctx context.Context, report *comment.Report) error {
	client, err := gitlab.Connect(a.getenv, a.job.Project.ID)
	if err != nil {
		return err
	}

	return report.AskGitLab(ctx, client)
}

// saveReport writes the full text to the folder out. A final report also leaves the
// record of what has passed, for later pipelines.
func (a *app) saveReport(report *comment.Report, full, out string) error {
	output, err := a.openOutput(out)
	if err != nil {
		return err
	}

	var recordErr error
	if report.Final {
		recordErr = output.WriteJSON(artifact.RecordFile, report.Record())
	}
	reportErr := output.WriteFile(artifact.ReportFile, []byte(full))

	return errors.Join(recordErr, reportErr, output.Close())
}
