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

const (
	// defaultMinVersion is the first version of addon-operator known to name its
	// objects as the legacy template does, and to keep namespace labels and
	// common labels.
	defaultMinVersion = "1.11.0"

	// defaultOperatorSet names the SelectorSyncSet that installs addon-operator.
	defaultOperatorSet = "addon-operator"
)

// operatorState is what is known about addon-operator on a shard's clusters.
type operatorState struct {
	// installSet is the SelectorSyncSet that installs it.
	installSet hive.SyncSet
	// reported is what its metrics say, by cluster id.
	reported map[string]metrics.Operator
	// minVersion is zero if any version will do, even an unknown one.
	minVersion semver.Version
}

// readiness names, with the cause, the clusters where addon-operator is not known to run.
type readiness struct {
	// obstacles stop the migration.
	obstacles []string
	// warnings are about sleeping clusters without the addon, which nothing of
	// this migration will reach.
	warnings []string
}

// checkOperator waits until addon-operator is known to run on every cluster of
// the shard. A cluster that sleeps and does not have the addon is only noted.
func (m *migration) checkOperator(ctx context.Context, legacy hive.SyncSet) error {
	readiness, err := m.readReadiness(ctx, legacy)
	if err != nil {
		return err
	}

	m.Note(readiness.warnings...)
	return rollout.Refuse(rollout.OperatorNotReady,
		"addon-operator is not known to run on every cluster").IfAny(readiness.obstacles)
}

// readReadiness asks the shard and the metrics once.
func (m *migration) readReadiness(ctx context.Context, legacy hive.SyncSet) (readiness, error) {
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return readiness{}, err
	}
	state, err := m.readOperatorState(ctx, clusters)
	if err != nil {
		return readiness{}, err
	}

	withAddon, err := legacy.Selected(clusters)
	if err != nil {
		return readiness{}, err
	}
	return state.readiness(clusters, withAddon), nil
}

func (m *migration) readOperatorState(
	ctx context.Context, clusters []hive.Cluster,
) (operatorState, error) {
	minVersion, err := semver.Parse(cmp.Or(m.AddonOperator.MinVersion, defaultMinVersion))
	if err != nil {
		return operatorState{}, rollout.Refuse(rollout.Unsupported, "addonOperator.minVersion: %v", err)
	}

	name := cmp.Or(m.AddonOperator.SyncSet, defaultOperatorSet)
	installSet, err := hive.GetSet(ctx, m.Hive, name)
	if err != nil {
		return operatorState{}, err
	}
	if installSet == nil {
		return operatorState{}, rollout.Refuse(rollout.OperatorNotReady,
			"the shard has no SelectorSyncSet %s; "+
				"name the one that installs addon-operator in addonOperator.syncSet", name)
	}

	reported, err := m.readOperatorMetrics(ctx, clusters)
	if err != nil {
		return operatorState{}, err
	}
	return operatorState{installSet: *installSet, reported: reported, minVersion: minVersion}, nil
}

// readOperatorMetrics returns, by cluster id, what addon-operator reports now on
// each reachable cluster, and what it last reported on each sleeping one.
func (m *migration) readOperatorMetrics(
	ctx context.Context, clusters []hive.Cluster,
) (map[string]metrics.Operator, error) {
	var reachable, asleep []string
	for _, cluster := range clusters {
		if !isRealAndServing(cluster) || cluster.ID == "" {
			continue
		}
		if !cluster.Asleep() {
			reachable = append(reachable, cluster.ID)
		} else {
			asleep = append(asleep, cluster.ID)
		}
	}

	reported, err := m.Metrics.Operators(ctx, reachable)
	if err != nil {
		return nil, err
	}
	lastReported, err := m.Metrics.LastOperators(ctx, asleep)
	if err != nil {
		return nil, err
	}

	// A query without $clusters answers for the whole fleet, and an old sample
	// must not count for a reachable cluster.
	for _, id := range reachable {
		delete(lastReported, id)
	}
	maps.Copy(reported, lastReported)
	return reported, nil
}

// isRealAndServing reports whether a cluster is one that runs addon-operator, and
// so should have metrics.
func isRealAndServing(cluster hive.Cluster) bool {
	return cluster.Serving() && !cluster.Fake
}

// readiness checks addon-operator on each cluster. withAddon are those of the
// clusters that have the addon.
func (s operatorState) readiness(clusters, withAddon []hive.Cluster) readiness {
	hasAddon := rollout.ClusterNames(withAddon)

	var result readiness
	for _, cluster := range clusters {
		if !isRealAndServing(cluster) {
			continue
		}
		why := s.whyNotReady(cluster)
		if why == "" {
			continue
		}

		name := rollout.DescribeCluster(cluster)
		asleep := cluster.Asleep()
		if asleep && !hasAddon[cluster.Name] {
			result.warnings = append(result.warnings, fmt.Sprintf(
				"%s does not have the addon, and could not install it: %s", name, why))
		} else {
			result.obstacles = append(result.obstacles, name+": "+why)
		}
	}
	return result
}

// whyNotReady says why addon-operator is not known to run on a cluster, or "" if it is.
func (s operatorState) whyNotReady(cluster hive.Cluster) string {
	// A sleeping cluster cannot have the latest generation, so an earlier one will do.
	entry := cluster.Entries[s.installSet.GetName()]
	installedBeforeSleep := cluster.Asleep() && entry.Succeeded && entry.Malformed == ""
	lag, _ := s.installSet.WhyNotApplied(cluster)
	if lag != "" && !installedBeforeSleep {
		return fmt.Sprintf("it lacks %s: %s", s.installSet.Ref(), lag)
	}

	operator, found := s.reported[cluster.ID]
	if !found {
		return "addon-operator has sent no sample"
	}
	if operator.Paused {
		return "addon-operator is paused"
	}

	if s.minVersion.Equals(semver.Version{}) {
		return ""
	}
	if operator.Version == nil {
		return "no series gives addon-operator's version; " +
			"see metrics.queries.operatorVersion and addonOperator.minVersion"
	}
	if operator.Version.LT(s.minVersion) {
		return fmt.Sprintf("addon-operator is %s, and must be at least %s",
			operator.Version, s.minVersion)
	}
	return ""
}
