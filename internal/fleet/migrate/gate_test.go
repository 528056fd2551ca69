package migrate

import (
	"testing"
	"time"

	"github.com/blang/semver/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

var created = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func liveSet(t *testing.T) hive.SyncSet {
	return parse(t, `{apiVersion: hive.openshift.io/v1, kind: SelectorSyncSet, metadata: {name: s, generation: 3, creationTimestamp: "2026-01-01T00:00:00Z"},
  spec: {resourceApplyMode: Upsert, clusterDeploymentSelector: {matchLabels: {addon: "true"}}}}`)
}

// trait changes a cluster that has synced liveSet, or its entry.
type trait func(*hive.Cluster, *hive.Entry)

var (
	asleep       trait = func(c *hive.Cluster, _ *hive.Entry) { c.Quiet = "hibernating" }
	unlabelled   trait = func(c *hive.Cluster, _ *hive.Entry) { c.Labels = nil }
	deleting     trait = func(c *hive.Cluster, _ *hive.Entry) { c.Deleting = true }
	notInstalled trait = func(c *hive.Cluster, _ *hive.Entry) { c.Installed = false }
	relocating   trait = func(c *hive.Cluster, _ *hive.Entry) { c.Relocating = true }
	fake         trait = func(c *hive.Cluster, _ *hive.Entry) { c.Fake = true }
	noEntry      trait = func(c *hive.Cluster, _ *hive.Entry) { c.Entries = map[string]hive.Entry{} }
	noSync       trait = func(c *hive.Cluster, _ *hive.Entry) { c.Entries = nil }
	armed        trait = func(_ *hive.Cluster, e *hive.Entry) { e.ToDelete = 2 }
	behind       trait = func(_ *hive.Cluster, e *hive.Entry) { e.Generation-- }
	ahead        trait = func(_ *hive.Cluster, e *hive.Entry) { e.Generation++ }
	failed       trait = func(_ *hive.Cluster, e *hive.Entry) { e.Succeeded = false }
	malformed    trait = func(_ *hive.Cluster, e *hive.Entry) { e.Malformed = "?" }
	ofAnOldSet   trait = func(_ *hive.Cluster, e *hive.Entry) { e.Changed = created.Add(-time.Hour) }
)

func clusterWith(traits ...trait) hive.Cluster {
	entry := hive.Entry{Generation: 3, Succeeded: true, Changed: created.Add(time.Minute)}
	cluster := hive.Cluster{Name: "ns/c", ID: "c", Installed: true, Labels: map[string]string{"addon": "true"}, Entries: map[string]hive.Entry{"s": entry}}
	for _, apply := range traits {
		apply(&cluster, &entry)
	}
	if len(cluster.Entries) > 0 {
		cluster.Entries["s"] = entry
	}
	return cluster
}

func TestGate(t *testing.T) {
	for name, c := range map[string]struct {
		traits                             []trait
		passes, inRollback, whenConfirming bool
	}{
		"has seen Upsert":                 {nil, true, true, true},
		"fell asleep afterwards":          {[]trait{asleep}, true, true, true},
		"fell asleep before":              {traits: []trait{asleep, behind, armed}},
		"slept through a release":         {[]trait{asleep, behind}, false, false, true},
		"relocating, behind":              {traits: []trait{asleep, relocating, behind}},
		"awake, behind":                   {traits: []trait{behind}},
		"slept since before the set":      {[]trait{asleep, noEntry}, false, true, true},
		"asleep without a ClusterSync":    {traits: []trait{asleep, noSync}},
		"not synced yet":                  {traits: []trait{noEntry}},
		"failed to apply":                 {[]trait{failed}, false, false, true},
		"failed to delete":                {traits: []trait{failed, armed}},
		"has a later generation":          {traits: []trait{ahead}},
		"has an earlier set of this name": {traits: []trait{ofAnOldSet}},
		"relocating":                      {traits: []trait{relocating}},
		"unexpected shape":                {traits: []trait{malformed}},
		"unlabelled":                      {[]trait{unlabelled, behind}, true, true, true},
		"unlabelled in its sleep":         {traits: []trait{unlabelled, asleep, armed}},
		"unlabelled, unexpected shape":    {traits: []trait{unlabelled, malformed}},
		"not installed":                   {[]trait{notInstalled, noSync}, true, true, true},
		"only a ClusterSync":              {traits: []trait{notInstalled, unlabelled, armed}},
		"being deleted":                   {[]trait{deleting, behind, armed}, true, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			passes := func(excused syncset.Exemption) bool {
				obstacles, err := syncset.Obstacles(liveSet(t), []hive.Cluster{clusterWith(c.traits...)}, excused)
				require.NoError(t, err)
				return len(obstacles) == 0
			}
			assert.Equal(t, []bool{c.passes, c.inRollback, c.whenConfirming}, []bool{passes(nil), passes(rollbackExemption(false)), passes(rollbackExemption(true))})
		})
	}
}

func TestGateIsClosedToASetInSyncOrWithAnInvalidSelector(t *testing.T) {
	_, err := syncset.Obstacles(liveSet(t).WithMode(hive.Sync), nil, nil)
	assert.ErrorContains(t, err, "not Upsert")
	_, err = syncset.Obstacles(parse(t, "{kind: SelectorSyncSet, spec: {clusterDeploymentSelector: {matchExpressions: [{key: a, operator: Is}]}}}"), nil, nil)
	assert.ErrorContains(t, err, "invalid clusterDeploymentSelector")
}

func TestWeigh(t *testing.T) {
	later := created.Add(time.Hour)
	for want, c := range map[string]struct {
		cluster hive.Cluster
		reading *metrics.Reading
	}{
		"":                     {clusterWith(), &metrics.Reading{Holds: true, Sampled: later}},
		"no series":            {clusterWith(), nil},
		"too old":              {clusterWith(), &metrics.Reading{Holds: true, Sampled: later, Stale: true}},
		"older than its Addon": {clusterWith(), &metrics.Reading{Holds: true, Sampled: created.Add(time.Second)}},
		"not healthy":          {clusterWith(), &metrics.Reading{Sampled: later}},
		"lacks the Addon":      {clusterWith(behind), &metrics.Reading{Holds: true, Sampled: later}},
		"(hibernating)":        {clusterWith(asleep), nil},
	} {
		readings := map[string]metrics.Reading{"another cluster": {Holds: true, Sampled: later}}
		if c.reading != nil {
			readings["c"] = *c.reading
		}
		evidence := addonHealthOf(liveSet(t), []hive.Cluster{c.cluster, clusterWith(fake)}, readings)
		assert.Equal(t, 1, evidence.Total, want)
		assert.Equal(t, want == "", evidence.Synced == 1, want)
		assert.Contains(t, rollout.JoinFirstFew(evidence.Problems), want)
	}
}

func TestOperatorEvidence(t *testing.T) {
	ready := map[string]metrics.Operator{"c": {Version: new(semver.MustParse("1.11.0"))}}
	for name, c := range map[string]struct {
		cluster                hive.Cluster
		operators              map[string]metrics.Operator
		obstacles, unconfirmed int
	}{
		"running":                        {clusterWith(), ready, 0, 0},
		"silent":                         {clusterWith(), nil, 1, 0},
		"silent, without the addon":      {clusterWith(unlabelled), nil, 1, 0},
		"no version":                     {clusterWith(), map[string]metrics.Operator{"c": {}}, 1, 0},
		"not delivered":                  {clusterWith(behind), ready, 1, 0},
		"slept through an update":        {clusterWith(asleep, behind), ready, 0, 0},
		"asleep and never delivered":     {clusterWith(asleep, noEntry), ready, 1, 0},
		"long asleep":                    {clusterWith(asleep), nil, 1, 0},
		"long asleep, without the addon": {clusterWith(asleep, unlabelled), nil, 0, 1},
		"fake":                           {clusterWith(fake), nil, 0, 0},
	} {
		clusters := []hive.Cluster{c.cluster}
		selected, err := liveSet(t).Selected(clusters)
		require.NoError(t, err)
		r := operatorState{liveSet(t), c.operators, semver.MustParse("1.11.0")}.readiness(clusters, selected)
		obstacles, unconfirmed := r.obstacles, r.warnings
		assert.Equal(t, []int{c.obstacles, c.unconfirmed}, []int{len(obstacles), len(unconfirmed)}, name)
	}
}

func TestMinVersionZeroNeedsNoVersionSeries(t *testing.T) {
	evidence := operatorState{installSet: liveSet(t), reported: map[string]metrics.Operator{"c": {}}}
	assert.Empty(t, evidence.whyNotReady(clusterWith()))
}

func TestAdmit(t *testing.T) {
	// One letter for each of the five phases and finalize: run, done or refused.
	for phase, want := range map[rollout.Phase]string{
		"": "------", rollout.Removed: "------", rollout.RollingBack: "------", rollout.Restored: "------", rollout.PartlyRolledBack: "------",
		rollout.Legacy: "r-----", rollout.Checked: "rr----", rollout.Upserting: "rr----", rollout.Upserted: "rrr---",
		rollout.Releasing: "ddr---", rollout.Released: "dddr--", rollout.Adopting: "dddr--", rollout.Adopted: "dddrr-",
		rollout.Verified: "ddddrr", rollout.Finalized: "ddddrr",
	} {
		got := ""
		for _, step := range append(Phases(), Finalize) {
			switch done, err := alreadyDone(step, phase), checkOrder(step, phase); {
			case err != nil:
				got += "-"
			case done:
				got += "d"
			default:
				got += "r"
			}
		}
		assert.Equal(t, want, got, phase)
	}
}

func parse(t *testing.T, text string) hive.SyncSet {
	var set hive.SyncSet
	require.NoError(t, yaml.Unmarshal([]byte(text), &set.Unstructured))
	return set
}
