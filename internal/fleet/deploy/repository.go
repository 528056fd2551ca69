package deploy

import (
	"context"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// Repository is what a job has to know about git besides its own render. Its answers
// only ever keep a job from writing, or go into messages.
type Repository struct {
	// IsAncestor fails if it cannot tell.
	IsAncestor func(ctx context.Context, ancestor, descendant string) (bool, error)
	// Renders returns every render of head in the job's environment, by addon
	// id. It fails if any addon there does not render.
	Renders func() (map[string][]hive.Object, error)
	// Changes returns the commits after from, up to to, that touch the release of the
	// addon with that id, newest first.
	Changes func(ctx context.Context, id, from, to string) ([]string, error)
	// Comment posts Markdown on the merge request that brought a commit, if there is one,
	// and it has no comment with that key. It is nil where GitLab is not configured.
	Comment func(ctx context.Context, commit, key, body string) error
}

// isOutdated reports whether the job's commit comes before the one in a record's
// status. It refuses if git cannot tell.
func (r Repository) isOutdated(
	ctx context.Context, job rollout.Job, status rollout.Status,
) (bool, error) {
	if status.Commit == job.Commit || !needsHistory(job, status.Commit) {
		return false, nil
	}

	outdated, err := r.IsAncestor(ctx, job.Commit, status.Commit)
	if err != nil {
		return false, refuseUnknownHistory(job, status.Commit, err)
	}
	return outdated, nil
}

// needsHistory reports whether git has to put a recorded commit and the job's in
// order: both exist, and no person has declared the recorded one older.
func needsHistory(job rollout.Job, recorded string) bool {
	return job.Commit != "" && recorded != "" && !slices.Contains(job.Superseded, recorded)
}

func refuseUnknownHistory(job rollout.Job, recorded string, cause error) error {
	return rollout.Refuse(rollout.UnknownHistory,
		"the shard has a commit that may be newer than this one (%v); "+
			"if history was rewritten, pass --confirm %s%s",
		cause, recorded, job.HowToConfirm("the confirm or remove job", "that commit"))
}
