package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/output/report"
	"scoper/internal/pipeline"
)

// The variables in which the CI template passes its inputs on.
const (
	imageVariable = "SCOPER_IMAGE"
	tagsVariable  = "SCOPER_TAGS"
)

func init() { commands = append(commands, (*app).pipelineCommand) }

func (a *app) pipelineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pipeline",
		Short: "Write the GitLab child pipeline for the affected targets",
		Long: `Write the child pipeline to standard output, and the plan to standard error.

Only a pipeline of the default branch gets jobs that publish, promote, deploy and migrate.`,
		Example: `  scoper pipeline > child.yml
  scoper pipeline --all --image registry.example.com/tools/scoper:1.0.0`,
		Args: takes(0),
	}
	var s selection
	var options pipeline.Options
	s.flags(cmd)
	cmd.Flags().StringVar(&options.Image, "image", "", "the `IMAGE` of the jobs (default: $"+imageVariable+", else this job's)")
	cmd.Flags().StringSliceVar(&options.Tags, "tags", nil, "the runner `TAGS` of the jobs (default: the YAML list in $"+tagsVariable+")")
	out := cmd.Flags().String("out", "", "also write "+base.PlanFile+" and "+base.OriginFile+" to `DIR`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Image = cmp.Or(options.Image, a.getenv(imageVariable), a.getenv("CI_JOB_IMAGE"))
		options.AfterScripts = a.getenv("GITLAB_CI") == "true"
		if options.Tags == nil && yaml.Unmarshal([]byte(a.getenv(tagsVariable)), &options.Tags) != nil {
			return fmt.Errorf("%s must be a list such as [docker, linux]", tagsVariable)
		}
		plan, err := a.plan(cmd.Context(), &s)
		if err != nil {
			return err
		}
		child, err := pipeline.New(plan, options)
		if err != nil {
			return err
		}
		text, err := child.YAML()
		if err == nil && *out != "" {
			err = a.savePlan(plan, *out)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "%s%s.\n", report.StyleFor(a.stderr, a.getenv).Plan(plan), report.Count(len(child.Jobs), "job"))
		if child.Ranged {
			a.warnf("to fit GitLab's size limit, jobs name ranges of addons, and also perform the unaffected ones among them")
		}
		return a.print(string(text))
	}
	return cmd
}

func (a *app) savePlan(plan *affected.Plan, dir string) error {
	output, err := a.openOutput(dir)
	if err != nil {
		return err
	}
	return errors.Join(output.WriteJSON(base.PlanFile, plan), output.WriteJSON(base.OriginFile, plan.Origin), output.Close())
}
