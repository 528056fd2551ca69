package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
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
	"scoper/internal/testutil/repotest"
)

// The same cases run every time, unless flags ask for others:
//
//	go test ./internal/affected/verify -rapid.checks 10000 -rapid.seed 7 -timeout 0
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "100", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// judge commits two revisions and verifies their plan. It returns nil if there can be no plan.
func judge(t require.TestingT, repo *repotest.Repo, finders []load.Finder, base, head repotest.Files) (*affected.Plan, verify.Verdict) {
	ctx := context.Background()
	commits := repo.Commit(base, head)
	repository, err := snapshot.Open(ctx, repo.Dir)
	require.NoError(t, err)
	defer repository.Close()
	var outputs [2]verify.Outputs
	for i, commit := range commits {
		files, err := repository.List(ctx, commit)
		require.NoError(t, err)
		tree, err := load.Open(files, "", finders)
		if err != nil {
			_, invalid := errors.AsType[*config.Error](err)
			require.True(t, invalid, "%v", err)
			return nil, verify.Verdict{}
		}
		outputs[i], err = verify.Perform(ctx, tree, affected.Narrowing{})
		require.NoError(t, err)
	}
	files, err := repository.Commit(ctx, commits[1])
	require.NoError(t, err)
	c, err := load.Config(files, "")
	require.NoError(t, err)
	plan, err := affected.Make(ctx, load.NewTree(files, c, finders), affected.Origin{Bases: []affected.Base{{Commit: commits[0]}}}, repository.Commit, nil)
	if err != nil {
		require.ErrorContains(t, err, "addons directory")
		return nil, verify.Verdict{}
	}
	return plan, verify.Compare(plan, outputs[0], outputs[1])
}

func TestPlannerMissesNothing(t *testing.T) {
	demo, repo := repotest.Demo(t), repotest.New(t)
	var cases, planned, differing int
	rapid.Check(t, func(r *rapid.T) {
		if cases++; cases%100 == 0 {
			repo = repotest.New(t) // each case adds a pack, and many slow git down
		}
		base := edited(r, demo, 0, 10)
		plan, verdict := judge(r, repo, kinds.All(), base, edited(r, base, 1, 3))
		if plan == nil {
			return
		}
		if planned++; verdict.Selected > len(verdict.Needless) {
			differing++
		}
		require.Empty(r, verdict.Missed)
		for _, s := range plan.Targets {
			require.NotEmpty(r, s.Reasons, s.ID)
			for _, reason := range s.Reasons {
				require.True(r, reason.Forced || len(plan.ChangedBehind(reason.Path)) > 0, "%s is put down to %s, which did not change", s.ID, reason.Path)
			}
		}
	})
	t.Logf("%d cases, %d with a plan, %d in which an output differs", cases, planned, differing)
	assert.Greater(t, differing, cases/3, "the edits have become too weak to test the planner")
}

// finderOf returns the finder of a kind, so that a test can break it.
func finderOf(t *testing.T, finders []load.Finder, kind string) *load.Finder {
	index := slices.IndexFunc(finders, func(finder load.Finder) bool { return finder.Kind.Name == kind })
	require.NotEqual(t, -1, index)

	return &finders[index]
}

// forgetful leaves the namespaces out of what is compared, and still renders them.
type forgetful struct{ kinds.RenderInputs }

func (f forgetful) MarshalJSON() ([]byte, error) {
	f.Spec.Namespaces = nil
	return json.Marshal(f.RenderInputs)
}

func TestADroppedInputIsFound(t *testing.T) {
	finders := kinds.All()
	kind := finderOf(t, finders, kinds.Render)
	sound := *kind
	kind.OfFolder = func(tree *load.Tree, folder string) []graph.Target {
		targets := sound.OfFolder(tree, folder)
		for i := range targets {
			targets[i].Inputs = forgetful{targets[i].Inputs.(kinds.RenderInputs)}
		}
		return targets
	}
	demo := repotest.Demo(t)
	_, verdict := judge(t, repotest.New(t), finders, demo, demo.Edited(t, "addons/ember/metadata/stage/addon.yaml", "namespaces:\n", "namespaces:\n  - more\n"))
	assert.Equal(t, []graph.ID{"render/ember/stage"}, verdict.Missed)
}

func TestAnUntracedEdgeIsFound(t *testing.T) {
	finders := kinds.All()
	finderOf(t, finders, kinds.Check).Readers = load.NoReaders
	demo := repotest.Demo(t)
	_, verdict := judge(t, repotest.New(t), finders, demo, demo.Without("addons/atlas"))
	assert.Equal(t, []graph.ID{"check/beacon/stage"}, verdict.Missed)
}

func TestASelectedTargetWithTheSameOutputIsCounted(t *testing.T) {
	demo := repotest.Demo(t)
	_, verdict := judge(t, repotest.New(t), kinds.All(), demo, demo.Edited(t, "addons/ember/metadata/stage/addon.yaml", "Stands alone.", "Stands apart."))
	assert.Equal(t, []graph.ID{"check/ember/stage"}, verdict.Needless)
	assert.Empty(t, verdict.Missed)
	assert.Equal(t, 23, verdict.Skipped)
}
