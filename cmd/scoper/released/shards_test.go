package released_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/testutil/repotest"
)

// phases lists every phase that a record of the release can have.
var phases = []string{
	"Legacy", "Checked", "Upserting", "Upserted", "Releasing", "Released", "Adopting", "Adopted", "Verified", "Finalized",
	"RollingBack", "Restored", "PartlyRolledBack", "Removed",
}

// shard holds what the release left on a shard in one phase.
type shard struct {
	*mockShard
	// addon is the id of the one addon there.
	addon string
}

func pinnedShard(t *testing.T, phase string) shard {
	t.Helper()
	s := shard{&mockShard{objects: map[objectKey]*object{}}, "pin-" + strings.ToLower(phase)}

	list := parse[struct{ Items []*object }](t, pinned(t, "shards/phases/"+phase+".yaml"))
	for _, o := range list.Items {
		s.put(o)
	}
	require.Equal(t, phase, text(s.record(t), "status", "phase"))
	return s
}

func (s shard) record(t *testing.T) *object {
	t.Helper()
	record := s.get("AddonRollout", s.addon+".stage")
	require.NotNil(t, record)
	return record
}

func (s shard) backup() *object    { return s.get("Secret", s.addon+".stage.backup") }
func (s shard) legacySet() *object { return s.get("SelectorSyncSet", "addon-"+s.addon) }
func (s shard) addonSet() *object  { return s.get("SelectorSyncSet", "addon-"+s.addon+".operator") }

// lastRelease returns the legacy set as last deployed: the one in the backup or,
// before there is a backup, the live one.
func (s shard) lastRelease(t *testing.T) *object {
	t.Helper()
	digest := text(s.record(t), "status", "migration", "backupDigest")
	if digest == "" {
		return s.legacySet()
	}

	data, err := base64.StdEncoding.DecodeString(text(s.backup(), "data", digest))
	require.NoError(t, err)
	return parse[*object](t, string(data))
}

// migrate runs a step that needs no metrics on the shard. The repository has a
// release that was never deployed, so the step can get nothing right from git.
func (s shard) migrate(t *testing.T, step string, flags ...string) (output string) {
	t.Helper()
	metadata := strings.NewReplacer("ADDON", s.addon, "index:v1", "index:undeployed").Replace(pinned(t, "shards/addon.yaml"))
	configuration := fmt.Sprintf(`
environments: {stage: {shards: [{name: hive-a}], timeouts: {adopt: 1s, rollback: 1s}}}
migrations: [{addon: %s, environment: stage}]
`, s.addon)

	repo := repotest.New(t)
	repo.Commit(repotest.Files{
		".scoper.yaml": configuration,
		"addons/" + s.addon + "/metadata/stage/addon.yaml": metadata,
	})
	s.serve(t)

	target := fmt.Sprintf("migrate/%s/stage/hive-a/%s", s.addon, step)
	args := append([]string{"run", "--head", "HEAD", "--apply", target}, flags...)
	return scoper(t, repo.Dir, nil, args...).succeeded(t)
}

func text(o *object, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...)
	return value
}

// content returns a copy of an object without what a server sets.
func content(t *testing.T, o *object) *object {
	t.Helper()
	require.NotNil(t, o)

	bare := o.DeepCopy()
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp"} {
		unstructured.RemoveNestedField(bare.Object, "metadata", name)
	}
	return bare
}

func history(t *testing.T, record *object) any {
	t.Helper()
	events, _, err := unstructured.NestedSlice(record.Object, "status", "history")
	require.NoError(t, err)
	return events
}

func TestRollbackRestoresTheExactLegacySet(t *testing.T) {
	for _, phase := range phases {
		if phase == "Removed" {
			continue
		}
		t.Run(phase, func(t *testing.T) {
			s := pinnedShard(t, phase)
			before := s.record(t)
			want := content(t, s.lastRelease(t))
			require.NoError(t, unstructured.SetNestedField(want.Object, "Sync", "spec", "resourceApplyMode"))

			// A rollback that leaves Addons on clusters ends only when it is run again.
			s.migrate(t, "rollback")
			s.migrate(t, "rollback", "--confirm", s.addon)

			assert.Equal(t, want, content(t, s.legacySet()))
			assert.Nil(t, s.addonSet())
			assert.Nil(t, s.backup())

			after := s.record(t)
			assert.Equal(t, "Legacy", text(after, "status", "phase"))
			assertKeeps(t, history(t, before), history(t, after))
			for _, key := range []string{"commit", "pipeline", "renderDigest", "pendingCommit"} {
				assert.Equal(t, text(before, "status", key), text(after, "status", key), key)
			}
		})
	}
}

func TestRollbackStillKnowsWhereAddonsAreLeft(t *testing.T) {
	s := pinnedShard(t, "PartlyRolledBack")

	out := s.migrate(t, "rollback")

	assert.Contains(t, out, "clusters/"+s.addon+"-1")
	assert.Equal(t, "PartlyRolledBack", text(s.record(t), "status", "phase"))
}

func TestAdoptDerivesTheAddonFromTheBackup(t *testing.T) {
	for _, phase := range []string{"Released", "Adopting", "Adopted"} {
		t.Run(phase, func(t *testing.T) {
			s := pinnedShard(t, phase)
			digest := text(s.record(t), "status", "migration", "backupDigest")

			s.migrate(t, "3-adopt")

			require.NotNil(t, s.addonSet())
			assert.Equal(t, digest, s.addonSet().GetAnnotations()["scoper.dev/release"])
			assert.Contains(t, toJSON(t, s.addonSet()), "registry.example.com/addons/index:v1")
			assert.Equal(t, "Adopted", text(s.record(t), "status", "phase"))
		})
	}
}
