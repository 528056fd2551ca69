package migrate

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/syncset"
)

// passes says in which of its three uses the safety check lets a cluster pass.
type passes struct {
	inMigration         bool
	inRollback          bool
	inConfirmedRollback bool
}

func TestGate(t *testing.T) {
	var (
		always        = passes{inMigration: true, inRollback: true, inConfirmedRollback: true}
		inRollback    = passes{inRollback: true, inConfirmedRollback: true}
		whenConfirmed = passes{inConfirmedRollback: true}
		never         = passes{}
	)
	tests := map[string]struct {
		traits []trait
		want   passes
	}{
		"has seen Upsert":                 {want: always},
		"fell asleep afterwards":          {traits: []trait{asleep}, want: always},
		"fell asleep before":              {traits: []trait{asleep, behind, wouldDelete}, want: never},
		"slept through a release":         {traits: []trait{asleep, behind}, want: whenConfirmed},
		"relocating, behind":              {traits: []trait{asleep, relocating, behind}, want: never},
		"awake, behind":                   {traits: []trait{behind}, want: never},
		"slept since before the set":      {traits: []trait{asleep, noEntry}, want: inRollback},
		"asleep without a ClusterSync":    {traits: []trait{asleep, noClusterSync}, want: never},
		"not synced yet":                  {traits: []trait{noEntry}, want: never},
		"failed to apply":                 {traits: []trait{failed}, want: whenConfirmed},
		"failed to delete":                {traits: []trait{failed, wouldDelete}, want: never},
		"has a later generation":          {traits: []trait{ahead}, want: never},
		"has an earlier set of this name": {traits: []trait{ofAnOldSet}, want: never},
		"relocating":                      {traits: []trait{relocating}, want: never},
		"unexpected shape":                {traits: []trait{malformed}, want: never},
		"unlabelled":                      {traits: []trait{unlabelled, behind}, want: always},
		"unlabelled in its sleep":         {traits: []trait{unlabelled, asleep, wouldDelete}, want: never},
		"unlabelled, unexpected shape":    {traits: []trait{unlabelled, malformed}, want: never},
		"not installed":                   {traits: []trait{notInstalled, noClusterSync}, want: always},
		"only a ClusterSync":              {traits: []trait{notInstalled, unlabelled, wouldDelete}, want: never},
		"being deleted":                   {traits: []trait{deleting, behind, wouldDelete}, want: always},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			clusters := []hive.Cluster{clusterWith(test.traits...)}
			isOpen := func(exempt syncset.Exemption) bool {
				obstacles, err := syncset.Obstacles(liveSet(t), clusters, exempt)
				require.NoError(t, err)
				return len(obstacles) == 0
			}

			got := passes{
				inMigration:         isOpen(nil),
				inRollback:          isOpen(rollbackExemption(false)),
				inConfirmedRollback: isOpen(rollbackExemption(true)),
			}

			assert.Equal(t, test.want, got)
		})
	}
}

func TestGateIsClosedToASetInSync(t *testing.T) {
	_, err := syncset.Obstacles(liveSet(t).WithMode(hive.Sync), nil, nil)

	assert.ErrorContains(t, err, "not Upsert")
}

func TestGateIsClosedToASetWithAnInvalidSelector(t *testing.T) {
	set := parseSet(t, `
kind: SelectorSyncSet
spec: {clusterDeploymentSelector: {matchExpressions: [{key: a, operator: Is}]}}
`)

	_, err := syncset.Obstacles(set, nil, nil)

	assert.ErrorContains(t, err, "invalid clusterDeploymentSelector")
}
