package status

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

func TestDrift(t *testing.T) {
	live := hive.SyncSet{Unstructured: hive.Object{Object: map[string]any{}}}
	live.SetName("addon-oak")
	view := rollout.View{Sets: map[string]hive.SyncSet{"addon-oak": live}}
	record := &rollout.Record{Spec: rollout.Spec{Addon: "oak"}, Status: rollout.Status{Phase: rollout.Legacy, RenderDigest: "v1", SyncSet: rollout.VersionOf(live)}}
	drift := func(view rollout.View, addons ...Addon) Drift {
		rows := Shard{Addons: addons}.rows([]*rollout.Record{record}, view)
		return rows[len(rows)-1].Drift
	}
	assert.Equal(t, InSync, drift(view, Addon{ID: "oak", Folder: "renamed", Digest: "v1"}))
	assert.Equal(t, Differs, drift(view, Addon{ID: "oak", Folder: "oak", Digest: "v2"}))
	assert.Equal(t, Edited, drift(rollout.View{}, Addon{ID: "oak", Folder: "oak", Digest: "v1"}))
	assert.Equal(t, NotInGit, drift(view, Addon{ID: "elm", Folder: "elm", Digest: "v1"}))
	assert.Equal(t, Unknown, drift(view, Addon{ID: "broken", Folder: "broken"}), "its id may be oak")

	oak := Addon{ID: "oak", Folder: "oak", Digest: "v1"}
	record.Status.Phase, record.Status.Migration = rollout.Upserted, &rollout.Migration{}
	assert.Equal(t, InSync, drift(view, oak))
	resynced := live.WithMode(hive.Sync)
	resynced.SetGeneration(1)
	assert.Equal(t, Edited, drift(rollout.View{Sets: map[string]hive.SyncSet{"addon-oak": resynced}}, oak), "Sync has come back")

	form := live.WithMode(hive.Upsert)
	form.SetName("addon-oak.operator")
	record.Status.Phase, record.Status.SyncSet, view.Sets[form.GetName()] = rollout.Verified, rollout.VersionOf(form), form
	assert.Equal(t, Edited, drift(view, oak), "the legacy set has come back")
	delete(view.Sets, "addon-oak")
	assert.Equal(t, InSync, drift(view, oak))
}

func TestTextFromAShardStaysText(t *testing.T) {
	shard := Shard{Site: rollout.Site{Environment: "stage", Shard: config.Shard{Name: "a"}}}
	record := &rollout.Record{Spec: rollout.Spec{Addon: "x'; rm|\x1b[2J\n/close"}, Status: rollout.Status{Phase: rollout.Legacy}}
	report := Report{Rows: shard.rows([]*rollout.Record{record}, rollout.View{})}
	require.Len(t, report.Rows, 1)
	assert.Equal(t, "scoper remove 'x'\\''; rm|\x1b[2J\n/close' --environment stage --shard a --apply", report.Rows[0].Remove)
	for _, text := range []string{report.Text(), report.Markdown()} {
		assert.NotContains(t, text, "\x1b")
		assert.NotContains(t, text, "\n/close")
	}
}
