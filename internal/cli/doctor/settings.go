package doctor

import (
	"context"
	"errors"

	"scoper/internal/client/gitlab"
	"scoper/internal/output/checklist"
)

// settingChecks are about the project's settings in GitLab.
func (d *doctor) settingChecks() []check {
	checks := []check{
		d.inProject("merge check", d.checkMergeCheck),
		d.inProject("default branch", d.checkDefaultBranch),
		d.inProject("pipeline variables", d.checkPipelineVariables),
	}

	if len(d.children.production) > 0 {
		checks = append(checks, d.inProject("production", d.checkProduction))
	}

	return checks
}

func (d *doctor) checkMergeCheck(context.Context) checklist.Line {
	settings := d.access.settings

	switch {
	case settings.PipelinesAreOff:
		return checklist.Fail("CI/CD is turned off in this project").
			WithFix("turn it on under Settings > General > Visibility, project features, permissions")
	case settings.PipelinesMustSucceed == nil:
		return d.needsRole(gitlab.Reporter)
	case !*settings.PipelinesMustSucceed:
		return checklist.Fail("a merge request can be merged although its pipeline has failed").
			WithFix(`turn on "Pipelines must succeed" under Settings > Merge requests`)
	default:
		return checklist.Pass("pipelines must succeed")
	}
}

func (d *doctor) checkDefaultBranch(ctx context.Context) checklist.Line {
	notPushed := checklist.Skip("the project has no default branch yet").WithFix("push one")

	branch := d.access.settings.DefaultBranch
	if branch == "" {
		return notPushed
	}

	isProtected, err := d.access.client.IsProtected(ctx, branch)

	switch {
	case errors.Is(err, gitlab.ErrNotFound):
		return notPushed
	case err != nil:
		return d.requestError(err, gitlab.Reporter)
	case !isProtected:
		return checklist.Fail("%s is not protected: any Developer can push to it, and its jobs get no protected variables", branch).
			WithFix("protect it under Settings > Repository")
	default:
		return checklist.Pass("%s is protected", branch)
	}
}

// checkPipelineVariables fails if nobody could give a manual job for a shard its variables.
func (d *doctor) checkPipelineVariables(context.Context) checklist.Line {
	role := d.access.settings.VariablesRole

	switch {
	case role == "":
		return d.needsRole(gitlab.Maintainer)
	case role != gitlab.NoOne:
		return checklist.Pass("the %s role and higher may start a job with variables", role)
	case d.hasShards() || d.publishes():
		return checklist.Fail("no one may start a job with variables, which some confirm, rollback and packed jobs need").
			WithFix(`set "Minimum role to use pipeline variables" to Maintainer under Settings > CI/CD > Variables`)
	default:
		return checklist.Pass("no one may use them, which without shards only rules out SCOPER_ALL and the like")
	}
}
