package migrate

import (
	"context"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/rollout"
)

// AddonHealth is what addon-operator's metrics say about an addon on the clusters
// that its Addon form selects, apart from fake ones.
type AddonHealth struct {
	// Counts has a healthy cluster as synced, one without a fresh sample as
	// pending, and an unhealthy one as failed.
	rollout.Counts
	// Problems names, with the cause, each cluster that is not known to be healthy.
	Problems []string
}

// Component returns the addon's health as part of a record's.
func (h AddonHealth) Component() *rollout.Component {
	component := rollout.NewComponent(rollout.OperatorComponent, h.Health(), h.Problems)
	return &component
}

// ReadAddonHealth asks the metrics about the addon with that id, on the clusters
// that its live Addon form selects.
func ReadAddonHealth(
	ctx context.Context,
	client *metrics.Client,
	id string,
	form hive.SyncSet,
	clusters []hive.Cluster,
) (AddonHealth, error) {
	selected, err := form.Selected(clusters)
	if err != nil {
		return AddonHealth{}, err
	}

	var clusterIDs []string
	for _, cluster := range selected {
		if cluster.ID != "" {
			clusterIDs = append(clusterIDs, cluster.ID)
		}
	}

	readings, err := client.AddonHealthy(ctx, id, clusterIDs)
	if err != nil {
		return AddonHealth{}, err
	}
	return addonHealthOf(form, selected, readings), nil
}

// addonHealthOf counts the selected clusters by their readings, which are by cluster id.
func addonHealthOf(
	form hive.SyncSet, selected []hive.Cluster, readings map[string]metrics.Reading,
) AddonHealth {
	var health AddonHealth
	for _, cluster := range selected {
		if cluster.Fake {
			continue
		}
		health.Total++

		why, failed := whyNotHealthy(form, cluster, readings)
		if why == "" {
			health.Synced++
			continue
		}

		switch {
		case cluster.NotSyncedReason != "":
			health.Unreachable++
		case failed:
			health.Failed++
		default:
			health.Pending++
		}
		health.Problems = append(health.Problems, rollout.DescribeCluster(cluster)+": "+why)
	}
	return health
}

// whyNotHealthy says why the addon is not known to be healthy on a cluster, or ""
// if it is. failed tells a failure from an answer that has yet to come.
func whyNotHealthy(
	form hive.SyncSet, cluster hive.Cluster, readings map[string]metrics.Reading,
) (why string, failed bool) {
	if lag, syncFailed := form.WhyNotApplied(cluster); lag != "" {
		return "it lacks the Addon: " + lag, syncFailed
	}

	reading, found := readings[cluster.ID]
	if !found {
		return "no series reports the Addon's health", false
	}
	if reading.Stale {
		return "its last sample is too old", false
	}

	formCreated := form.GetCreationTimestamp().Time
	formSynced := cluster.Entries[form.GetName()].Changed
	newerThanAddon := reading.Sampled.After(formCreated) && reading.Sampled.After(formSynced)
	if !newerThanAddon {
		return "its last sample is older than its Addon", false
	}

	if !reading.OK {
		return "addon-operator reports the Addon as not healthy", true
	}
	return "", false
}
