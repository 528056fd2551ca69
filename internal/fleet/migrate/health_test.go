package migrate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/rollout"
)

func TestAddonHealthOf(t *testing.T) {
	later := created.Add(time.Hour)
	tests := map[string]struct {
		traits      []trait
		reading     *metrics.Reading
		wantProblem string
	}{
		"healthy": {
			reading: &metrics.Reading{OK: true, Sampled: later},
		},
		"no sample": {
			wantProblem: "no series",
		},
		"stale sample": {
			reading:     &metrics.Reading{OK: true, Sampled: later, Stale: true},
			wantProblem: "too old",
		},
		"sampled before the sync": {
			reading:     &metrics.Reading{OK: true, Sampled: created.Add(time.Second)},
			wantProblem: "older than its Addon",
		},
		"unhealthy": {
			reading:     &metrics.Reading{Sampled: later},
			wantProblem: "not healthy",
		},
		"not synced": {
			traits:      []trait{behind},
			reading:     &metrics.Reading{OK: true, Sampled: later},
			wantProblem: "lacks the Addon",
		},
		"asleep": {
			traits:      []trait{asleep},
			wantProblem: "(hibernating)",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			clusters := []hive.Cluster{clusterWith(test.traits...), clusterWith(fake)}
			readings := map[string]metrics.Reading{"another cluster": {OK: true, Sampled: later}}
			if test.reading != nil {
				readings["c"] = *test.reading
			}

			health := addonHealthOf(liveSet(t), clusters, readings)

			wantHealthy := test.wantProblem == ""
			assert.Equal(t, 1, health.Total)
			assert.Equal(t, wantHealthy, health.Synced == 1)
			assert.Contains(t, rollout.JoinFirstFew(health.Problems), test.wantProblem)
		})
	}
}
