package cli

import (
	"context"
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

func init() { commands = append(commands, (*app).reportCommand) }

type reportOptions struct {
	selection
	out           string
	dryRun, final bool
	planFailed    bool
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Post or update the merge request's comment",
		Long: `Describe the plan in one comment on the merge request, and with --final its results.
On the default branch, add the deployment to the merge request that was merged.

Commenting needs a token with the api scope in ` + gitlab.TokenVariable + `. Where it cannot comment,
scoper says why and prints the report. The exit status is 0 either way, and whatever
the targets did. The whole report is also written to DIR/` + artifact.ReportFile + `.`,
		Example: `  scoper report --dry-run
  scoper run --offline; scoper report --final --dry-run`,
		Args: takes(0),
	}
	var o reportOptions
	o.flags(cmd)
	o.originFlag(cmd)
	outFlag(cmd, &o.out)
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "print the report; post and write nothing")
	cmd.Flags().BoolVar(&o.final, "final", false, "the jobs have ended: report the results in DIR")
	cmd.Flags().BoolVar(&o.planFailed, "plan-failed", false, "say only that no plan could be made, in place of an earlier commit's verdict")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if o.planFailed {
			return a.reportFailedPlan(cmd.Context(), o.dryRun)
		}
		return a.report(cmd.Context(), &o)
	}
	return cmd
}

func (a *app) report(ctx context.Context, o *reportOptions) error {
	plan, err := a.plan(ctx, &o.selection)
	if err != nil {
		return err
	}
	tags, err := a.tagsOfPipeline(&o.selection)
	if err != nil {
		return err
	}
	jobs, err := pipeline.New(plan, a.pipelineOptions("", tags))
	if err != nil {
		return err
	}
	r := &comment.Report{Plan: plan, Pipeline: jobs, Job: a.job, Final: o.final}
	if o.final {
		if err := a.collectResults(ctx, r, o.out); err != nil {
			return err
		}
	}
	full := r.Full()
	if o.dryRun {
		return a.print(full)
	}
	if err := a.saveReport(r, full, o.out); err != nil {
		return err
	}
	section := gitlab.Section{Part: gitlab.Review, Final: o.final}
	if plan.Origin.Purpose == affected.Release {
		if len(plan.Targets) == 0 {
			return a.print(full) // "nothing was deployed" is no news to anyone
		}
		section.Part = gitlab.Deployment
	}
	section.Body = r.Fitted(gitlab.MaxSection, a.job.URL+path.Join("/artifacts/file", artifact.Dir, artifact.ReportFile))
	return a.postOrPrint(ctx, section, full)
}

// tagsOfPipeline returns the runner tags that `scoper pipeline` had, as far as they shaped its jobs.
func (a *app) tagsOfPipeline(s *selection) ([]string, error) {
	if s.origin == "" {
		return a.tagsOfTemplate()
	}

	handover, err := s.handover()

	return handover.Tags, err
}

func (a *app) reportFailedPlan(ctx context.Context, dryRun bool) error {
	section := gitlab.Section{Part: gitlab.Review, Body: comment.PlanFailed(a.job)}
	if dryRun {
		return a.print(section.Body)
	}
	if a.job.Kind == gitlab.DefaultBranch {
		section.Part = gitlab.Deployment
	}
	return a.postOrPrint(ctx, section, section.Body)
}

// postOrPrint never fails a pipeline for want of a comment.
func (a *app) postOrPrint(ctx context.Context, section gitlab.Section, full string) error {
	switch address, err := a.post(ctx, section); {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, gitlab.ErrNotConfigured), errors.Is(err, gitlab.ErrNotAllowed):
		a.warnf("no comment was posted: %v. To get one, set %s to a token with the api scope, in a variable that is not protected", err, gitlab.TokenVariable)
	case err != nil:
		a.warnf("no comment was posted: %v", err)
	default:
		return a.print("The report is in " + address + "\n")
	}
	return a.print(full)
}

// collectResults goes on with whatever can be had: the report says what is missing.
func (a *app) collectResults(ctx context.Context, r *comment.Report, out string) error {
	dir, err := a.outDir(out)
	if err != nil {
		return err
	}
	if err := r.ReadResults(dir); err != nil {
		a.warnf("some results cannot be read: %v", err)
	}
	if a.job.PipelineID == 0 {
		return nil
	}
	client, err := gitlab.Connect(a.getenv, a.job.Project.ID)
	if err == nil {
		err = r.AskGitLab(ctx, client)
	}
	if err != nil {
		a.warnf("reporting only on the results in this job: %v", err)
	}
	return nil
}

func (a *app) saveReport(r *comment.Report, full, out string) error {
	output, err := a.openOutput(out)
	if err != nil {
		return err
	}
	if r.Final {
		err = output.WriteJSON(artifact.RecordFile, r.Plan.Record(r.Passed))
	}
	return errors.Join(err, output.WriteFile(artifact.ReportFile, []byte(full)), output.Close())
}

// post returns the address of the comment.
func (a *app) post(ctx context.Context, section gitlab.Section) (string, error) {
	project, mergeRequest := a.job.MergeRequestProject, a.job.MergeRequestIID
	if section.Part == gitlab.Deployment {
		project = a.job.Project
	} else if mergeRequest == 0 {
		return "", errors.New("this is not the pipeline of a merge request")
	}
	client, err := gitlab.Connect(a.getenv, project.ID)
	if err != nil {
		return "", err
	}
	if section.Part == gitlab.Deployment {
		merged, err := client.MergedBy(ctx, a.job.Commit, a.job.DefaultBranch)
		if err != nil {
			return "", err
		}
		mergeRequest = merged.IID
	}
	section.Pipeline = a.job.TopPipelineID
	note, err := client.Publish(ctx, mergeRequest, section)
	return fmt.Sprintf("%s/-/merge_requests/%d#note_%d", project.URL, mergeRequest, note), err
}
