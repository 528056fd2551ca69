package deploy

import (
	"context"
	"fmt"
	"strings"

	"scoper/internal/fleet/rollout"
	"scoper/internal/output/markdown"
)

const noDowngrade = "OLM does not downgrade: clusters that have already upgraded keep the new version, " +
	"and need a fixed release with a higher one."

// tellOfRejections comments on the merge request of each rejected release, once. A
// comment that cannot be posted is noted, and the reconciler tries again.
func (d deployment) tellOfRejections(ctx context.Context) error {
	for _, rejection := range d.Status().Rejected {
		if rejection.Told || d.Repository.Comment == nil || !d.Apply {
			continue
		}
		if err := d.RequireLease(); err != nil {
			return err
		}

		commits := d.commitsToRevert(ctx, rejection)
		key := fmt.Sprintf("rejected %.16s %s", rejection.RenderDigest, d.RecordName())
		if err := d.Repository.Comment(ctx, commits[0], key, d.commentOn(rejection, commits)); err != nil {
			d.Note(fmt.Sprintf("the merge request has no comment on the rollback: %v", err))
			continue
		}

		err := d.Save(ctx, func(status *rollout.Status) {
			if current := status.RejectionOf(rejection.RenderDigest); current != nil {
				current.Told = true
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (d deployment) commentOn(rejection rollout.Rejection, commits []string) string {
	return markdown.Paragraphs(
		fmt.Sprintf("### ↩️ scoper: %s is rolled back in %s", markdown.Code(d.Addon), markdown.Code(d.Environment)),
		markdown.Text(fmt.Sprintf("The last healthy release has replaced %s, because %s.",
			rejection.Release, rejection.Message)),
		"**"+noDowngrade+"**",
		"git still has the release, and every wave refuses it. Revert it:",
		markdown.Fence("sh", revertCommand(commits)),
		"To deploy it all the same, play the `confirm` job.",
	)
}

// wayOut tells people what to do about a rejection.
func (d deployment) wayOut(ctx context.Context, rejection rollout.Rejection) string {
	return fmt.Sprintf("Revert it with `%s`; or deploy it all the same with the confirm job, or --confirm",
		revertCommand(d.commitsToRevert(ctx, rejection)))
}

// commitsToRevert returns, newest first, those that have changed the addon since its last
// healthy release. If git cannot tell, it is the commit that deployed the rejected one.
func (d deployment) commitsToRevert(ctx context.Context, rejection rollout.Rejection) []string {
	if healthy, exists := d.Status().LastHealthyBut(rejection.RenderDigest); exists {
		commits, err := d.Repository.Changes(ctx, d.Addon, healthy.Commit, rejection.Commit)
		if err == nil && len(commits) > 0 {
			return commits
		}
	}
	return []string{rejection.Commit}
}

// revertCommand suits merge commits and others alike.
func revertCommand(commits []string) string {
	var command strings.Builder
	command.WriteString("git revert -m 1")
	for _, commit := range commits {
		fmt.Fprintf(&command, " %.12s", commit)
	}
	return command.String()
}
