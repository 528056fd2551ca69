package verify_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/affected"
	"scoper/internal/affected/base"
	"scoper/internal/client/gitlab"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

// revisions is a change, as files and as commits.
type revisions struct {
	base, head             repotest.Files
	baseCommit, headCommit string
}

// scene is one way in which a change reaches the planner. It returns head's files, and
// what to compare them with.
type scene func(require.TestingT, *repotest.Repo, *snapshot.Repository, revisions) (*snapshot.Snapshot, affected.Origin)

func drawScene(t *rapid.T) scene {
	switch proptest.Pick(t, "commits", "commits", "commits", "commits", "criss-cross", "overlooked") {
	case "criss-cross":
		return crissCross(rapid.Bool().Draw(t, "in a merge request"))
	case "overlooked":
		return overlookedEdits(proptest.Pick(t, "--assume-unchanged", "--skip-worktree"))
	default:
		return twoCommits
	}
}

func twoCommits(
	t require.TestingT, _ *repotest.Repo, repository *snapshot.Repository, change revisions,
) (*snapshot.Snapshot, affected.Origin) {
	files, err := repository.Commit(context.Background(), change.headCommit)
	require.NoError(t, err)

	return files, affected.Origin{Bases: []affected.Base{{Commit: change.baseCommit}}}
}

// crissCross makes the change the revert of what the target branch did, on a branch
// that has two merge bases with it. One of the two has head's files, and so shows nothing.
func crissCross(inMergeRequest bool) scene {
	return func(
		t require.TestingT, repo *repotest.Repo, repository *snapshot.Repository, change revisions,
	) (*snapshot.Snapshot, affected.Origin) {
		ctx := context.Background()

		onTarget := repo.Graft(change.baseCommit, change.headCommit)
		onSource := repo.Graft(change.headCommit, change.headCommit)
		target := repo.Graft(change.baseCommit, onTarget, onSource)
		head := repo.Graft(change.headCommit, repo.Graft(change.baseCommit, onSource, onTarget))

		chooser := base.Chooser{Repository: repository, Job: gitlab.Job{Commit: head, TargetBranch: target}}
		if inMergeRequest {
			chooser.Job.Kind = gitlab.Detached
			chooser.Job.DiffBase = onSource
		}

		origin, err := chooser.Choose(ctx, head, "")
		require.NoError(t, err)
		require.Empty(t, origin.Fallback)

		files, err := repository.Commit(ctx, head)
		require.NoError(t, err)

		return files, origin
	}
}

// overlookedEdits makes the change in the working tree, and tells git by a flag of
// update-index to overlook the edited files. A change that does more than edit plain
// files stays two commits.
func overlookedEdits(flag string) scene {
	return func(
		t require.TestingT, repo *repotest.Repo, repository *snapshot.Repository, change revisions,
	) (*snapshot.Snapshot, affected.Origin) {
		names, onlyEdits := editedFiles(change)
		hasEmptyLink := slices.Contains(slices.Collect(maps.Values(change.base)), repotest.LinkTo)
		if !onlyEdits || hasEmptyLink { // no file system takes such a link
			return twoCommits(t, repo, repository, change)
		}

		dir, err := os.MkdirTemp("", "checkout-")
		require.NoError(t, err)
		defer os.RemoveAll(dir)

		repo.Git("", "worktree", "add", "-q", "--detach", dir, change.baseCommit)
		repo.Git(strings.Join(names, "\x00"), "-C", dir, "update-index", flag, "-z", "--stdin")
		for _, name := range names {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(change.head[name]), 0o644))
		}

		checkout, err := snapshot.Open(context.Background(), dir)
		require.NoError(t, err)
		defer checkout.Close()

		onDisk, err := checkout.WorkingTree(context.Background())
		require.NoError(t, err)

		// The plan of equal files is the same plan.
		files, origin := twoCommits(t, repo, repository, change)
		require.Empty(t, snapshot.Changed(files, onDisk))

		return files, origin
	}
}

// editedFiles returns the files whose content differs, and reports whether they are
// plain files and the whole change.
func editedFiles(change revisions) (names []string, onlyEdits bool) {
	for _, name := range slices.Sorted(maps.Keys(change.base)) {
		before := change.base[name]
		after, isKept := change.head[name]

		switch {
		case isKept && before == after:
		case isKept && isPlainFile(before) && isPlainFile(after):
			names = append(names, name)
		default:
			return nil, false
		}
	}

	return names, len(change.base) == len(change.head)
}
