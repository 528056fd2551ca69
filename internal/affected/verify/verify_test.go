package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/affected"
	"scoper/internal/affected/verify"
	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
	"scoper/internal/kinds"
	"scoper/internal/snapshot"
	"scoper/internal/testutil/proptest"
	"scoper/internal/testutil/repotest"
)

const ember = "addons/ember/metadata/stage/addon.yaml"

func TestMain(m *testing.M) { proptest.Main(m, 100) }

// planAndVerify commits two revisions and verifies the plan that a scene gives for them.
// The plan is nil if there can be none, because a configuration is invalid or the addons
// directory is missing.
func planAndVerify(
	t require.TestingT, repo *repotest.Repo, finders []load.Finder, base, head repotest.Files, stage scene,
) (*affected.Plan, verify.Verdict) {
	ctx := context.Background()
	commits := repo.Commit(base, head)
	change := revisions{base: base, head: head, baseCommit: commits[0], headCommit: commits[1]}

	repository, err := snapshot.Open(ctx, repo.Dir)
	require.NoError(t, err)
	defer repository.Close()

	before, ok := outputsOf(ctx, t, repository, change.baseCommit, finders)
	if !ok {
		return nil, verify.Verdict{}
	}
	after, ok := outputsOf(ctx, t, repository, change.headCommit, finders)
	if !ok {
		return nil, verify.Verdict{}
	}

	files, origin := stage(t, repo, repository, change)
	tree, err := load.Open(ctx, files, "", finders)
	require.NoError(t, err)

	plan, err := affected.Make(ctx, tree, origin, repository.Commit, nil)
	if err != nil {
		require.ErrorContains(t, err, "addons directory")

		return nil, verify.Verdict{}
	}

	verdict := verify.Compare(plan, before, after)
	verdict.Missed = append(verdict.Missed, missedScripts(t, repo, repository, change, plan)...)

	return plan, verdict
}

// outputsOf performs all the work of a commit. It reports false if the commit's
// configuration is invalid.
func outputsOf(
	ctx context.Context, t require.TestingT, repository *snapshot.Repository, commit string, finders []load.Finder,
) (verify.Outputs, bool) {
	files, err := repository.ListInFull(ctx, commit)
	require.NoError(t, err)

	tree, err := load.Open(ctx, files, "", finders)
	if err != nil {
		_, isConfigError := errors.AsType[*config.Error](err)
		require.True(t, isConfigError, "%v", err)

		return nil, false
	}

	outputs, err := verify.Perform(ctx, tree, affected.Narrowing{})
	require.NoError(t, err)

	return outputs, true
}

func TestPlannerMissesNothing(t *testing.T) {
	// Each case adds a pack to the repository, and many packs slow git down.
	const casesPerRepo = 100

	demo := repotest.Demo(t)
	repo := repotest.New(t)
	var cases, planned, differing int

	rapid.Check(t, func(r *rapid.T) {
		cases++
		if cases%casesPerRepo == 0 {
			repo = repotest.New(t)
		}

		var base, head repotest.Files
		if proptest.Pick(r, true, false, false) {
			base = edited(r, withSubtleInputs(r, demo), 0, 3)
			head = editedSubtly(r, base)
		} else {
			base = edited(r, demo, 0, 10)
			head = edited(r, base, 1, 3)
		}

		plan, verdict := planAndVerify(r, repo, kinds.All(), base, head, drawScene(r))
		if plan == nil {
			return
		}

		planned++
		if verdict.Selected > len(verdict.Needless) {
			differing++
		}

		require.Empty(r, verdict.Missed)
		requireTrueReasons(r, plan)
	})

	t.Logf("%d cases, %d with a plan, %d in which an output differs", cases, planned, differing)
	assert.Greater(t, differing, cases/3, "the edits have become too weak to test the planner")
}

// requireTrueReasons checks that each selected target has reasons, and that each reason
// is forced or names a file that has changed.
func requireTrueReasons(t require.TestingT, plan *affected.Plan) {
	for _, s := range plan.Targets {
		require.NotEmpty(t, s.Reasons, s.ID)

		for _, reason := range s.Reasons {
			isTrue := reason.Forced || len(plan.ChangedBehind(reason.Path)) > 0
			require.True(t, isTrue, "%s is put down to %s, which did not change", s.ID, reason.Path)
		}
	}
}

// finderOf returns the finder of a kind, so that a test can break it.
func finderOf(t *testing.T, finders []load.Finder, kind string) *load.Finder {
	index := slices.IndexFunc(finders, func(finder load.Finder) bool { return finder.Kind.Name == kind })
	require.NotEqual(t, -1, index)

	return &finders[index]
}

// hiddenNamespaces leaves the namespaces out of what is compared, and still renders them.
type hiddenNamespaces struct{ kinds.RenderInputs }

func (h hiddenNamespaces) MarshalJSON() ([]byte, error) {
	h.Spec.Namespaces = nil

	return json.Marshal(h.RenderInputs)
}

func TestADroppedInputIsFound(t *testing.T) {
	finders := kinds.All()
	render := finderOf(t, finders, kinds.Render)
	original := render.OfFolder
	render.OfFolder = func(tree *load.Tree, folder string) []graph.Target {
		targets := original(tree, folder)
		for i := range targets {
			inputs := targets[i].Inputs.(kinds.RenderInputs)
			targets[i].Inputs = hiddenNamespaces{RenderInputs: inputs}
		}

		return targets
	}
	base := repotest.Demo(t)
	head := base.Edited(t, ember, "namespaces:\n", "namespaces:\n  - more\n")

	_, verdict := planAndVerify(t, repotest.New(t), finders, base, head, twoCommits)

	assert.Equal(t, []graph.ID{"render/ember/stage"}, verdict.Missed)
}

func TestAnUntracedEdgeIsFound(t *testing.T) {
	finders := kinds.All()
	finderOf(t, finders, kinds.Check).Readers = load.NoReaders
	base := repotest.Demo(t)
	head := base.Without("addons/atlas")

	_, verdict := planAndVerify(t, repotest.New(t), finders, base, head, twoCommits)

	assert.Equal(t, []graph.ID{"check/beacon/stage"}, verdict.Missed)
}

func TestASelectedTargetWithTheSameOutputIsCounted(t *testing.T) {
	base := repotest.Demo(t)
	head := base.Edited(t, ember, "Stands alone.", "Stands apart.")

	_, verdict := planAndVerify(t, repotest.New(t), kinds.All(), base, head, twoCommits)

	assert.Equal(t, []graph.ID{"check/ember/stage"}, verdict.Needless)
	assert.Empty(t, verdict.Missed)
	assert.Equal(t, 23, verdict.Skipped)
}
