package migrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/blang/semver/v4"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/rollout"
)

// The first release known to name its objects as the legacy template does, and
// to keep namespace labels and common labels.
const defaultMinVersion = "1.11.0"

// operatorEvidence is what is known about addon-operator on a shard's clusters.
type operatorEvidence struct {
	delivery  hive.SyncSet
	operators map[string]metrics.Operator // by cluster id
	least     semver.Version
}

// checkOperator refuses unless addon-operator runs on every cluster of the shard.
// One that is asleep is judged by what it last reported, and if it does not have
// the addon it is only named: nothing of this migration will reach it.
func (m *migration) checkOperator(ctx context.Context, legacy hive.SyncSet) (unconfirmed []string, err error) {
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return nil, err
	}
	evidence, err := m.operatorEvidence(ctx, clusters)
	if err != nil {
		return nil, err
	}
	selected, err := legacy.Selected(clusters)
	if err != nil {
		return nil, err
	}
	obstacles, unconfirmed := evidence.judge(clusters, selected)
	return unconfirmed, rollout.Refuse(rollout.OperatorNotReady, "addon-operator is not known to run on every cluster").Over(obstacles)
}

func (m *migration) operatorEvidence(ctx context.Context, clusters []hive.Cluster) (evidence operatorEvidence, err error) {
	if evidence.least, err = semver.Parse(cmp.Or(m.operator.MinVersion, defaultMinVersion)); err != nil {
		return evidence, rollout.Refuse(rollout.Unsupported, "addonOperator.minVersion: %v", err)
	}
	name := cmp.Or(m.operator.SyncSet, "addon-operator")
	delivery, err := m.Hive.SelectorSyncSet(ctx, name)
	if err != nil {
		return evidence, err
	}
	if delivery == nil {
		return evidence, rollout.Refuse(rollout.OperatorNotReady, "the shard has no SelectorSyncSet %s; name the one that installs addon-operator in addonOperator.syncSet", name)
	}
	evidence.delivery = *delivery
	var awake, asleep []string
	for _, cluster := range clusters {
		switch {
		case !reports(cluster) || cluster.ID == "":
		case cluster.Quiet == "":
			awake = append(awake, cluster.ID)
		default:
			asleep = append(asleep, cluster.ID)
		}
	}
	now, err := m.metrics.Operators(ctx, awake)
	if err != nil {
		return evidence, err
	}
	last, err := m.metrics.LastOperators(ctx, asleep)
	// A selector without $clusters answers for the whole fleet, so keep only what was asked.
	for _, id := range awake {
		delete(last, id)
	}
	maps.Copy(now, last)
	evidence.operators = now
	return evidence, err
}

// reports tells the clusters that should have metrics.
func reports(cluster hive.Cluster) bool { return cluster.Serving() && !cluster.Fake }

func (e operatorEvidence) judge(clusters, selected []hive.Cluster) (obstacles, unconfirmed []string) {
	hasAddon := map[string]bool{}
	for _, cluster := range selected {
		hasAddon[cluster.Name] = true
	}
	for _, cluster := range clusters {
		if !reports(cluster) {
			continue
		}
		switch why := e.lack(cluster); {
		case why == "":
		case cluster.Quiet != "" && !hasAddon[cluster.Name]:
			unconfirmed = append(unconfirmed, fmt.Sprintf("%s does not have the addon, and could not install it: %s", rollout.DescribeCluster(cluster), why))
		default:
			obstacles = append(obstacles, rollout.DescribeCluster(cluster)+": "+why)
		}
	}
	return obstacles, unconfirmed
}

func (e operatorEvidence) lack(cluster hive.Cluster) string {
	entry := cluster.Entries[e.delivery.GetName()]
	if why, _ := e.delivery.Lag(cluster); why != "" && (cluster.Quiet == "" || !entry.Succeeded || entry.Malformed != "") {
		return fmt.Sprintf("it lacks %s: %s", e.delivery.Ref(), why)
	}
	switch operator, found := e.operators[cluster.ID]; {
	case !found:
		return "addon-operator has sent no sample"
	case operator.Paused:
		return "addon-operator is paused"
	case e.least.Equals(semver.Version{}):
	case operator.Version == nil:
		return "no series gives addon-operator's version; see metrics.queries.operatorVersion and addonOperator.minVersion"
	case operator.Version.LT(e.least):
		return fmt.Sprintf("addon-operator is %s, and must be at least %s", operator.Version, e.least)
	}
	return ""
}
