package rollout

import (
	"fmt"

	"scoper/internal/client/hive"
)

// Counts divides the clusters that a set selects by how far they are.
type Counts struct {
	Total       int `json:"total"`
	Synced      int `json:"synced"`
	Pending     int `json:"pending"`
	Failed      int `json:"failed"`
	Unreachable int `json:"unreachable"`
}

// Health goes by the reachable clusters, because some are always asleep.
func (c Counts) Health() Health {
	switch {
	case c.Failed > 0 && c.Synced == 0:
		return Unhealthy
	case c.Failed > 0 || c.Pending > 0:
		return Degraded
	case c.Total > 0 && c.Synced == 0:
		return Unknown
	}
	return Healthy
}

// SyncState is how far Hive has come with one SelectorSyncSet.
type SyncState struct {
	Counts
	// Behind names, with the cause, the reachable clusters that lack the set's
	// present generation.
	Behind []string
	// Asleep does the same for the clusters that Hive does not reach.
	Asleep []string
	// Undeleted names, with the cause, the clusters that the set has stopped selecting,
	// and where Hive fails to delete its resources.
	Undeleted []string
}

// SyncStateOf compares a live set with what the clusters that it selects have.
func SyncStateOf(set hive.SyncSet, clusters []hive.Cluster) (SyncState, error) {
	selected, err := set.Selected(clusters)
	if err != nil {
		return SyncState{}, err
	}

	state := SyncState{Counts: Counts{Total: len(selected)}}
	state.Undeleted = DeletionOf(set.GetName(), undeleted(set, clusters)).Failed

	for _, cluster := range selected {
		lag, failed := set.WhyNotApplied(cluster)
		asleep := cluster.Asleep()

		switch {
		case asleep:
			state.Unreachable++
		case lag == "":
			state.Synced++
		case failed:
			state.Failed++
		default:
			state.Pending++
		}

		if lag == "" {
			continue
		}
		if asleep {
			state.Asleep = append(state.Asleep, fmt.Sprintf("%s is %s, and lacks %s: %s",
				cluster.Name, cluster.NotSyncedReason, set.GetName(), lag))
		} else {
			state.Behind = append(state.Behind, fmt.Sprintf("%s lacks %s: %s",
				cluster.Name, set.GetName(), lag))
		}
	}
	return state, nil
}

// undeleted returns the clusters where Hive fails to delete a set's resources. Picking
// those first spares a message for each of the others.
func undeleted(set hive.SyncSet, clusters []hive.Cluster) []hive.Cluster {
	name := set.GetName()

	var found []hive.Cluster
	for _, cluster := range clusters {
		if cluster.Entries[name].FailsToDelete() {
			found = append(found, cluster)
		}
	}
	return found
}

// Deletion is how far Hive has come with the resources of a set that has left
// clusters. Each list names clusters, with the cause.
type Deletion struct {
	Pending []string
	Failed  []string
	Asleep  []string
}

// DeletionOf looks at clusters that the set of that name has left.
func DeletionOf(name string, clusters []hive.Cluster) Deletion {
	var deletion Deletion
	for _, cluster := range clusters {
		entry := cluster.Entries[name]
		isDone := entry.ToDelete == 0 && entry.Malformed == ""

		switch {
		case isDone || !cluster.Serving():
		case entry.FailsToDelete():
			deletion.Failed = append(deletion.Failed, fmt.Sprintf("%s keeps part of %s: Hive %s",
				DescribeCluster(cluster), name, entry.Failure))
		case cluster.Asleep():
			deletion.Asleep = append(deletion.Asleep, cluster.Name+" is "+cluster.NotSyncedReason+
				", and loses what "+name+" delivered when Hive reaches it")
		default:
			deletion.Pending = append(deletion.Pending, cluster.Name+": Hive has not deleted all of "+name)
		}
	}
	return deletion
}

// IsDone reports whether Hive has nothing left to delete.
func (d Deletion) IsDone() bool {
	return len(d.Pending)+len(d.Failed)+len(d.Asleep) == 0
}

// DescribeCluster names a cluster, with the reason if it is asleep.
func DescribeCluster(cluster hive.Cluster) string {
	if cluster.Asleep() {
		return fmt.Sprintf("%s (%s)", cluster.Name, cluster.NotSyncedReason)
	}
	return cluster.Name
}

// ClusterNames returns the names of the clusters, for looking them up.
func ClusterNames(clusters []hive.Cluster) map[string]bool {
	names := make(map[string]bool, len(clusters))
	for _, cluster := range clusters {
		names[cluster.Name] = true
	}
	return names
}
