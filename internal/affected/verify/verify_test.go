package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoper/internal/affected"
	"scoper/internal/affected/verify"
	"scoper/internal/config"
	"scoper/internal/snapshot"
	"scoper/internal/target"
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
func judge(t require.TestingT, repo *repotest.Repo, base, head repotest.Files) (*affected.Plan, verify.Verdict) {
	ctx := context.Background()
	commits := repo.Commit(base, head)
	repository, err := snapshot.Open(ctx, repo.Dir)
	require.NoError(t, err)
	defer repository.Close()
	var outputs [2]verify.Outputs
	for i, commit := range commits {
		files, err := repository.List(ctx, commit)
		require.NoError(t, err)
		if outputs[i], err = verify.Perform(ctx, files, "", affected.Narrowing{}); err != nil {
			_, invalid := errors.AsType[*config.Error](err)
			require.True(t, invalid, "%v", err)
			return nil, verify.Verdict{}
		}
	}
	files, err := repository.Commit(ctx, commits[1])
	require.NoError(t, err)
	c, err := target.LoadConfig(files, "")
	require.NoError(t, err)
	plan, err := affected.Make(ctx, target.NewTree(files, c), affected.Origin{Bases: []affected.Base{{Commit: commits[0]}}}, repository.Commit, nil)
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
		plan, verdict := judge(r, repo, base, edited(r, base, 1, 3))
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

// forgetful leaves the namespaces out of what is compared, and still renders them.
type forgetful struct{ target.RenderInputs }

func (f forgetful) MarshalJSON() ([]byte, error) {
	f.Spec.Namespaces = nil
	return json.Marshal(f.RenderInputs)
}

func TestADroppedInputIsFound(t *testing.T) {
	kind := target.KindOf(target.Render)
	sound := *kind
	t.Cleanup(func() { *kind = sound })
	kind.OfFolder = func(tree *target.Tree, folder string) []target.Target {
		targets := sound.OfFolder(tree, folder)
		for i := range targets {
			targets[i].Inputs = forgetful{targets[i].Inputs.(target.RenderInputs)}
		}
		return targets
	}
	demo := repotest.Demo(t)
	_, verdict := judge(t, repotest.New(t), demo, demo.Edited(t, "addons/ember/metadata/stage/addon.yaml", "namespaces:\n", "namespaces:\n  - more\n"))
	assert.Equal(t, []target.ID{"render/ember/stage"}, verdict.Missed)
}

func TestAnUntracedEdgeIsFound(t *testing.T) {
	kind := target.KindOf(target.Check)
	sound := *kind
	t.Cleanup(func() { *kind = sound })
	kind.Readers = nil
	demo := repotest.Demo(t)
	_, verdict := judge(t, repotest.New(t), demo, demo.Without("addons/atlas"))
	assert.Equal(t, []target.ID{"check/beacon/stage"}, verdict.Missed)
}

func TestASelectedTargetWithTheSameOutputIsCounted(t *testing.T) {
	demo := repotest.Demo(t)
	_, verdict := judge(t, repotest.New(t), demo, demo.Edited(t, "addons/ember/metadata/stage/addon.yaml", "Stands alone.", "Stands apart."))
	assert.Equal(t, []target.ID{"check/ember/stage"}, verdict.Needless)
	assert.Empty(t, verdict.Missed)
	assert.Equal(t, 23, verdict.Skipped)
}
