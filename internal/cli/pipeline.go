package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"scoper/internal/affected"
	"scoper/internal/cli/setup"
	"scoper/internal/format/words"
	"scoper/internal/pipeline"
	"scoper/internal/run/artifact"
)

// The variables in which the CI template passes its inputs on.
const (
	imageVariable = "SCOPER_IMAGE"
	tagsVariable  = "SCOPER_TAGS"
)

type pipelineCommandOptions struct {
	selection
	image string
	// tags is nil if --tags is not given.
	tags []string
	out  string
}

func (a *app) pipelineCommand() *cobra.Command {
	var o pipelineCommandOptions

	cmd := &cobra.Command{
		Use:   "pipeline",
		Short: "Write the GitLab child pipeline for the affected targets",
		Long: `Write the child pipeline to standard output, and the plan to standard error. The CI
template runs this for you.

Only the default branch gets jobs that publish, promote, deploy and migrate.`,
		Example: `  scoper pipeline > child.yml
  scoper pipeline --all --image registry.example.com/tools/scoper:1.0.0`,
		Args: exactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.pipeline(cmd.Context(), o)
		},
	}

	addSelectionFlags(cmd, &o.selection)

	flags := cmd.Flags()
	flags.StringVar(&o.image, "image", "",
		"run the jobs in `IMAGE` (default: $"+imageVariable+", or this job's image)")
	flags.StringSliceVar(&o.tags, "tags", nil,
		"give the jobs these runner `TAGS` (default: the YAML list in $"+tagsVariable+", or this job's tags)")
	flags.StringVar(&o.out, "out", "",
		"also write "+artifact.PlanFile+" and "+artifact.OriginFile+" to `DIR`")
	hideJobFlags(cmd, "out")

	return cmd
}

func (a *app) pipeline(ctx context.Context, o pipelineCommandOptions) error {
	tags, err := a.runnerTags(o.tags)
	if err != nil {
		return err
	}

	plan, err := a.makePlan(ctx, o.selection)
	if err != nil {
		return err
	}

	if len(tags) == 0 && len(plan.Tree.Config.Pipeline.Tags) == 0 {
		tags = a.inheritedTags(plan.Tree.Files)
	}

	child, err := pipeline.New(plan, a.pipelineOptions(o.image, tags))
	if err != nil {
		return err
	}

	text, err := child.YAML()
	if err != nil {
		return err
	}

	a.logPipeline(plan, child)

	if o.out != "" {
		if err := a.savePlan(child, o.out); err != nil {
			return err
		}
	}

	return a.print(string(text))
}

// pipelineOptions serves both `pipeline` and `report`, which must arrive at the same jobs.
func (a *app) pipelineOptions(image string, tags []string) pipeline.Options {
	return pipeline.Options{
		Image:        cmp.Or(image, a.getenv(imageVariable), a.getenv("CI_JOB_IMAGE")),
		Tags:         tags,
		AfterScripts: a.getenv("GITLAB_CI") == "true",
	}
}

// runnerTags returns the tags of --tags or, if those are nil, the ones that the CI
// template has passed on.
func (a *app) runnerTags(fromFlag []string) ([]string, error) {
	if fromFlag != nil {
		return fromFlag, nil
	}

	var tags []string
	if err := yaml.Unmarshal([]byte(a.getenv(tagsVariable)), &tags); err != nil {
		return nil, fmt.Errorf("%s must be a list such as [docker, linux]", tagsVariable)
	}

	return tags, nil
}

// inheritedTags returns the tags that the plan job has from the project's own
// pipeline. A child inherits none, and its jobs would wait for a runner forever.
func (a *app) inheritedTags(files fs.FS) []string {
	// GitLab 19.3 and later tell a job its tags, wherever they are defined.
	var tags []string
	if err := json.Unmarshal([]byte(a.getenv("CI_JOB_TAGS")), &tags); err == nil {
		return tags
	}

	tags, err := setup.Project{Files: files, PipelineFile: a.getenv("CI_CONFIG_PATH")}.InheritedTags()
	if err != nil && a.job.InCI && !errors.Is(err, fs.ErrNotExist) {
		a.warnf("the jobs get no default tags, as the project's pipeline cannot be read: %v", err)
	}

	return tags
}

// savePlan writes the plan, and what a job of the child needs to make it again, to the folder out.
func (a *app) savePlan(child *pipeline.Pipeline, out string) error {
	output, err := a.openOutput(out)
	if err != nil {
		return err
	}

	planErr := output.WriteJSON(artifact.PlanFile, child.SavedPlan())
	originErr := output.WriteJSON(artifact.OriginFile, child.Handover())

	return errors.Join(planErr, originErr, output.Close())
}

// logPipeline shows the plan and the number of jobs on standard error.
func (a *app) logPipeline(plan *affected.Plan, child *pipeline.Pipeline) {
	style := a.errorStyle()
	fmt.Fprintf(a.stderr, "%s%s.\n", style.Plan(plan), words.Count(len(child.Jobs), "job"))

	if child.Ranged {
		a.warnf("to fit GitLab's size limit, jobs name ranges of addons, " +
			"and also run the unaffected ones among them")
	}
}
