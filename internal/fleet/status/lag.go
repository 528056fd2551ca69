package status

import (
	"cmp"
	"slices"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
)

// maxCauses is how many causes of one state a set keeps apart. Hive's messages may
// differ on every cluster.
const maxCauses = 3

// otherCauses is the Cause of the clusters that have none of the commonest ones.
const otherCauses = "other causes; each cluster's ClusterSync has its own"

// Lag is the clusters that lack one SelectorSyncSet for one cause.
type Lag struct {
	Set      string   `json:"set"`
	State    LagState `json:"state"`
	Cause    string   `json:"cause"`
	Clusters []string `json:"clusters"`
}

// LagState says how a cluster lags. It has the name of its count in rollout.Counts.
type LagState string

// The states of a lagging cluster.
const (
	Failed      LagState = "failed"
	Pending     LagState = "pending"
	Unreachable LagState = "unreachable"
)

// lagsOf returns the clusters that lack one of the named sets, the failures first.
func lagsOf(names []string, view rollout.View) []Lag {
	var all []Lag
	for _, name := range names {
		if set, exists := view.Sets[name]; exists {
			all = append(all, lagsOfSet(set, view.Clusters)...)
		}
	}

	worstFirst := []LagState{Failed, Pending, Unreachable}
	slices.SortStableFunc(all, func(a, b Lag) int {
		return cmp.Compare(slices.Index(worstFirst, a.State), slices.Index(worstFirst, b.State))
	})
	return all
}

// lagsOfSet returns nothing for a set with an invalid selector, whose component says so.
func lagsOfSet(set hive.SyncSet, clusters []hive.Cluster) []Lag {
	selected, err := set.Selected(clusters)
	if err != nil {
		return nil
	}

	failed := clustersByCause{}
	pending := clustersByCause{}
	asleep := clustersByCause{}
	for _, cluster := range selected {
		why, hasFailed := set.WhyNotApplied(cluster)

		switch {
		case why == "":
			continue
		case cluster.NotSyncedReason != "":
			asleep.add(cluster.NotSyncedReason, cluster)
		case hasFailed:
			failed.add(why, cluster)
		default:
			pending.add(why, cluster)
		}
	}

	name := set.GetName()
	return slices.Concat(failed.lags(name, Failed), pending.lags(name, Pending), asleep.lags(name, Unreachable))
}

// clustersByCause holds the names of clusters by why they lag.
type clustersByCause map[string][]string

func (c clustersByCause) add(cause string, cluster hive.Cluster) {
	c[cause] = append(c[cause], cluster.Name)
}

// lags returns the commonest causes, and then one Lag for all other clusters.
func (c clustersByCause) lags(set string, state LagState) []Lag {
	var lags []Lag
	for cause, clusters := range c {
		lags = append(lags, Lag{Set: set, State: state, Cause: cause, Clusters: clusters})
	}
	slices.SortFunc(lags, func(a, b Lag) int {
		return cmp.Or(cmp.Compare(len(b.Clusters), len(a.Clusters)), cmp.Compare(a.Cause, b.Cause))
	})

	// One more cause takes no more room than saying that there are others.
	if len(lags) <= maxCauses+1 {
		return lags
	}

	others := Lag{Set: set, State: state, Cause: otherCauses}
	for _, lag := range lags[maxCauses:] {
		others.Clusters = append(others.Clusters, lag.Clusters...)
	}
	slices.Sort(others.Clusters)

	// A new slice, so that the messages which are left out can be freed.
	return slices.Concat(lags[:maxCauses], []Lag{others})
}
