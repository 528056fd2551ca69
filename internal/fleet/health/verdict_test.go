package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"scoper/internal/client/metrics"
)

var (
	earlier = time.Unix(100, 0)
	recent  = time.Unix(200, 0)
)

func TestTheVerdictOnCSVs(t *testing.T) {
	old := metrics.Series{Version: "1.9.0", Value: 1, Sampled: recent}
	failing := metrics.Series{Version: "1.10.0", Sampled: recent}
	running := metrics.Series{Version: "1.10.0", Value: 1, Sampled: recent}
	ofAnEarlierPod := metrics.Series{Version: "1.10.0", Sampled: earlier}
	stale := metrics.Series{Version: "1.10.0", Value: 1, Sampled: earlier, Stale: true}

	tests := []struct {
		name   string
		series []metrics.Series
		wanted string
		want   state
	}{
		{"none", nil, "1.10.0", noData},
		{"a stale one", []metrics.Series{stale}, "1.10.0", noData},
		{"only the old one", []metrics.Series{old}, "1.10.0", notUpgraded},
		{"the old one runs on", []metrics.Series{old, failing}, "1.10.0", unhealthy},
		{"any version means the highest", []metrics.Series{failing, old}, "", unhealthy},
		{"the wanted one, beside a newer one", []metrics.Series{failing, old}, "1.9.0", healthy},
		{"only a newer one", []metrics.Series{running}, "1.9.0", runsNewer},
		{"a v makes no difference", []metrics.Series{running}, "v1.10.0", healthy},
		{"an ended series lingers", []metrics.Series{running, ofAnEarlierPod}, "1.10.0", healthy},
		{"two at once disagree", []metrics.Series{failing, running}, "1.10.0", unhealthy},
	}
	for _, tc := range tests {
		assert.Equal(t, tc.want, csvVerdict(tc.series, tc.wanted).state, tc.name)
	}
}

func TestTheVerdictOnTheOperator(t *testing.T) {
	good := metrics.Series{Value: 1, Sampled: recent}
	wasBad := metrics.Series{Reason: "UnreadyCSV", Sampled: earlier}

	tests := []struct {
		name   string
		series []metrics.Series
		want   state
	}{
		{"none", nil, noData},
		{"unknown", []metrics.Series{{Value: 2}}, noData},
		{"stale", []metrics.Series{{Value: 1, Stale: true}}, noData},
		{"bad", []metrics.Series{wasBad}, unhealthy},
		{"an earlier reason lingers", []metrics.Series{good, wasBad}, healthy},
		{"an InstallPlan waits", []metrics.Series{{Reason: pendingInstallPlan}}, needsApproval},
	}
	for _, tc := range tests {
		assert.Equal(t, tc.want, operatorVerdict(tc.series).state, tc.name)
	}
}
