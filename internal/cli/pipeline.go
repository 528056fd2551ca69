package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"scoper/internal/affected"
	"scoper/internal/format/words"
	"scoper/internal/output/report"
	"scoper/internal/pipeline"
	"scoper/internal/run/artifact"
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
	var image string
	var tags []string
	s.flags(cmd)
	cmd.Flags().StringVar(&image, "image", "", "the `IMAGE` of the jobs (default: $"+imageVariable+", else this job's)")
	cmd.Flags().StringSliceVar(&tags, "tags", nil, "the runner `TAGS` of the jobs (default: the YAML list in $"+tagsVariable+")")
	out := cmd.Flags().String("out", "", "also write "+artifact.PlanFile+" and "+artifact.OriginFile+" to `DIR`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if tags == nil {
			var err error
			tags, err = a.tagsOfTemplate()
			if err != nil {
				return err
			}
		}
		plan, err := a.plan(cmd.Context(), &s)
		if err != nil {
			return err
		}
		child, err := pipeline.New(plan, a.pipelineOptions(image, tags))
		if err != nil {
			return err
		}
		text, err := child.YAML()
		if err == nil && *out != "" {
			err = a.savePlan(plan, child, *out)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "%s%s.\n", report.StyleFor(a.stderr, a.getenv).Plan(plan), words.Count(len(child.Jobs), "job"))
		if child.Ranged {
			a.warnf("to fit GitLab's size limit, jobs name ranges of addons, and also perform the unaffected ones among them")
		}
		return a.print(string(text))
	}
	return cmd
}

// pipelineOptions serves both `pipeline` and `report`, which must arrive at the same jobs.
func (a *app) pipelineOptions(image string, tags []string) pipeline.Options {
	return pipeline.Options{
		Image:        cmp.Or(image, a.getenv(imageVariable), a.getenv("CI_JOB_IMAGE")),
		Tags:         tags,
		AfterScripts: a.getenv("GITLAB_CI") == "true",
	}
}

// tagsOfTemplate returns the runner tags that the CI template has passed on.
func (a *app) tagsOfTemplate() ([]string, error) {
	var tags []string
	if err := yaml.Unmarshal([]byte(a.getenv(tagsVariable)), &tags); err != nil {
		return nil, fmt.Errorf("%s must be a list such as [docker, linux]", tagsVariable)
	}

	return tags, nil
}

func (a *app) savePlan(plan *affected.Plan, child *pipeline.Pipeline, dir string) error {
	output, err := a.openOutput(dir)
	if err != nil {
		return err
	}
	return errors.Join(output.WriteJSON(artifact.PlanFile, plan), output.WriteJSON(artifact.OriginFile, child.Handover()), output.Close())
}
