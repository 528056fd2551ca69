package status

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/rollout"
)

func namedSet(name string) hive.SyncSet {
	set := hive.SyncSet{Unstructured: hive.Object{Object: map[string]any{}}}
	set.SetName(name)
	return set
}

func viewOf(sets ...hive.SyncSet) rollout.View {
	view := rollout.View{Sets: map[string]hive.SyncSet{}}
	for _, set := range sets {
		view.Sets[set.GetName()] = set
	}
	return view
}

// oakRecord returns the record of the addon oak, deployed with the render "v1".
func oakRecord(phase rollout.Phase, mainSet hive.SyncSet) *rollout.Record {
	status := rollout.Status{Phase: phase, RenderDigest: "v1", SyncSet: rollout.VersionOf(mainSet)}
	if phase.Migrating() {
		status.Migration = &rollout.Migration{}
	}
	return &rollout.Record{Spec: rollout.Spec{Addon: "oak"}, Status: status}
}

func TestDrift(t *testing.T) {
	oak := Addon{ID: "oak", Folder: "oak", Digest: "v1"}
	legacy := namedSet("addon-oak")
	form := namedSet("addon-oak.operator").WithMode(hive.Upsert)
	backInSync := legacy.WithMode(hive.Sync)
	backInSync.SetGeneration(1)

	tests := map[string]struct {
		inGit  Addon
		record *rollout.Record
		view   rollout.View
		want   Drift
	}{
		"the folder is renamed": {
			inGit:  Addon{ID: "oak", Folder: "renamed", Digest: "v1"},
			record: oakRecord(rollout.Legacy, legacy),
			view:   viewOf(legacy),
			want:   InSync,
		},
		"git has another render": {
			inGit:  Addon{ID: "oak", Folder: "oak", Digest: "v2"},
			record: oakRecord(rollout.Legacy, legacy),
			view:   viewOf(legacy),
			want:   Differs,
		},
		"the set is missing": {
			inGit:  oak,
			record: oakRecord(rollout.Legacy, legacy),
			want:   Edited,
		},
		"git has only another addon": {
			inGit:  Addon{ID: "elm", Folder: "elm", Digest: "v1"},
			record: oakRecord(rollout.Legacy, legacy),
			view:   viewOf(legacy),
			want:   NotInGit,
		},
		"an addon that does not render may have the id": {
			inGit:  Addon{ID: "broken", Folder: "broken"},
			record: oakRecord(rollout.Legacy, legacy),
			view:   viewOf(legacy),
			want:   Unknown,
		},
		"in Upsert": {
			inGit:  oak,
			record: oakRecord(rollout.Upserted, legacy),
			view:   viewOf(legacy),
			want:   InSync,
		},
		"Sync has come back": {
			inGit:  oak,
			record: oakRecord(rollout.Upserted, legacy),
			view:   viewOf(backInSync),
			want:   Edited,
		},
		"the legacy set has come back": {
			inGit:  oak,
			record: oakRecord(rollout.Verified, form),
			view:   viewOf(legacy, form),
			want:   Edited,
		},
		"migrated": {
			inGit:  oak,
			record: oakRecord(rollout.Verified, form),
			view:   viewOf(form),
			want:   InSync,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			shard := Shard{Addons: []Addon{test.inGit}}

			rows := shard.rows([]*rollout.Record{test.record}, test.view)

			recordRow := rows[len(rows)-1]
			assert.Equal(t, test.want, recordRow.Drift)
		})
	}
}

func TestTextFromAShardStaysText(t *testing.T) {
	shard := Shard{Site: rollout.Site{Environment: "stage", Shard: config.Shard{Name: "a"}}}
	record := &rollout.Record{
		Spec:   rollout.Spec{Addon: "x'; rm|\x1b[2J\n/close"},
		Status: rollout.Status{Phase: rollout.Legacy},
	}

	report := Report{Rows: shard.rows([]*rollout.Record{record}, rollout.View{})}

	require.Len(t, report.Rows, 1)
	assert.Equal(t,
		"scoper remove 'x'\\''; rm|'\"$(printf '\\033')\"'[2J\n/close' --environment stage --shard a --apply",
		report.Rows[0].Remove)
	for _, text := range []string{report.Text(), report.Markdown()} {
		assert.NotContains(t, text, "\x1b")
		assert.NotContains(t, text, "\n/close")
	}
}
