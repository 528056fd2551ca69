package migrate

import (
	"testing"

	"github.com/blang/semver/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
)

func TestOperatorReadiness(t *testing.T) {
	version := semver.MustParse("1.11.0")
	running := map[string]metrics.Operator{"c": {Version: new(version)}}
	withoutVersion := map[string]metrics.Operator{"c": {}}

	tests := map[string]struct {
		traits        []trait
		reported      map[string]metrics.Operator
		wantObstacles int
		wantWarnings  int
	}{
		"running":                   {reported: running},
		"silent":                    {wantObstacles: 1},
		"silent, without the addon": {traits: []trait{unlabelled}, wantObstacles: 1},
		"no version":                {reported: withoutVersion, wantObstacles: 1},
		"not delivered":             {traits: []trait{behind}, reported: running, wantObstacles: 1},
		"slept through an update":   {traits: []trait{asleep, behind}, reported: running},
		"asleep and never delivered": {
			traits:        []trait{asleep, noEntry},
			reported:      running,
			wantObstacles: 1,
		},
		"long asleep":                    {traits: []trait{asleep}, wantObstacles: 1},
		"long asleep, without the addon": {traits: []trait{asleep, unlabelled}, wantWarnings: 1},
		"fake":                           {traits: []trait{fake}},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			state := operatorState{installSet: liveSet(t), reported: test.reported, minVersion: version}
			clusters := []hive.Cluster{clusterWith(test.traits...)}
			withAddon, err := liveSet(t).Selected(clusters)
			require.NoError(t, err)

			got := state.readiness(clusters, withAddon)

			assert.Len(t, got.obstacles, test.wantObstacles)
			assert.Len(t, got.warnings, test.wantWarnings)
		})
	}
}

func TestMinVersionZeroNeedsNoVersionSeries(t *testing.T) {
	state := operatorState{installSet: liveSet(t), reported: map[string]metrics.Operator{"c": {}}}

	assert.Empty(t, state.whyNotReady(clusterWith()))
}
