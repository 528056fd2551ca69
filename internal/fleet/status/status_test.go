package status

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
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

	ignoring := oakRecord(rollout.Verified, form)
	ignoring.Status.Migration.Ignored = []addonform.Ignored{{Object: "CatalogSource oak/extra"}}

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
		"the operator ignores a change": {
			inGit:  oak,
			record: ignoring,
			view:   viewOf(form),
			want:   NotCarriedOut,
		},
		"any other drift comes before an ignored change": {
			inGit:  Addon{ID: "oak", Folder: "oak", Digest: "v2"},
			record: ignoring,
			view:   viewOf(form),
			want:   Differs,
		},
		"a first release has only been handed over": {
			inGit:  oak,
			record: &rollout.Record{Spec: rollout.Spec{Addon: "oak"}},
			want:   NotDeployed,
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

			rows := shard.Rows([]*rollout.Record{test.record}, test.view)

			recordRow := rows[len(rows)-1]
			assert.Equal(t, test.want, recordRow.Drift)
		})
	}
}

func TestTheRemoveCommandQuotesTheID(t *testing.T) {
	shard := Shard{Site: rollout.Site{Environment: "stage", Shard: config.Shard{Name: "a"}}}
	record := &rollout.Record{
		Spec:   rollout.Spec{Addon: "x'; rm|\x1b[2J\n/close"},
		Status: rollout.Status{Phase: rollout.Legacy},
	}

	report := Report{Rows: shard.Rows([]*rollout.Record{record}, rollout.View{})}

	require.Len(t, report.Rows, 1)
	assert.Equal(t,
		"scoper remove 'x'\\''; rm|'\"$(printf '\\033')\"'[2J\n/close' --environment stage --shard a --apply",
		report.Rows[0].Remove)
}

func TestVersion(t *testing.T) {
	head := Addon{Digest: "v2", Version: "2.0.0"}
	rolledBack := &rollout.Soak{Result: rollout.SoakRolledBack}

	tests := map[string]struct {
		status rollout.Status
		want   string
	}{
		"the record says":             {rollout.Status{Version: "1.0.0", RenderDigest: "v1", Commit: "abc"}, "1.0.0"},
		"the shard has head's render": {rollout.Status{RenderDigest: "v2", Commit: "abc"}, "2.0.0"},
		"it has another":              {rollout.Status{RenderDigest: "v1", Commit: "0123456789"}, "01234567"},
		"it has part of one":          {rollout.Status{Commit: "0123456789"}, "01234567"},
		"the commit was rolled back": {rollout.Status{
			RenderDigest:    "v1",
			Commit:          "bad",
			Soak:            rolledBack,
			HealthyReleases: []rollout.Release{{RenderDigest: "v1", Commit: "good"}},
		}, "good"},
	}

	for name, test := range tests {
		assert.Equal(t, test.want, runningVersion(head, test.status), name)
	}
}

func TestLagsKeepEveryClusterAndFewCauses(t *testing.T) {
	set := namedSet("addon-oak")
	clusters := []hive.Cluster{
		{Name: "ns/asleep", Installed: true, NotSyncedReason: "hibernating"},
		{Name: "ns/new", Installed: true},
		clusterWith("ns/synced", set, hive.Entry{Succeeded: true}),
	}
	for i, message := range []string{"z", "z", "a", "b", "c", "d"} {
		clusters = append(clusters, clusterWith(fmt.Sprint("ns/", i), set, hive.Entry{Failure: message}))
	}

	assert.Equal(t, []Lag{
		{Set: "addon-oak", State: Failed, Cause: "Hive failed to apply it: z", Clusters: []string{"ns/0", "ns/1"}},
		{Set: "addon-oak", State: Failed, Cause: "Hive failed to apply it: a", Clusters: []string{"ns/2"}},
		{Set: "addon-oak", State: Failed, Cause: "Hive failed to apply it: b", Clusters: []string{"ns/3"}},
		{Set: "addon-oak", State: Failed, Cause: otherCauses, Clusters: []string{"ns/4", "ns/5"}},
		{Set: "addon-oak", State: Pending, Cause: "Hive has not applied it", Clusters: []string{"ns/new"}},
		{Set: "addon-oak", State: Unreachable, Cause: "hibernating", Clusters: []string{"ns/asleep"}},
	}, lagsOfSet(set, clusters))
}

func clusterWith(name string, set hive.SyncSet, entry hive.Entry) hive.Cluster {
	return hive.Cluster{Name: name, Installed: true, Entries: map[string]hive.Entry{set.GetName(): entry}}
}
