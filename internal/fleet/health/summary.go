package health

import (
	"context"
	"time"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/rollout"
)

// Summary is what the metrics say now about an addon, on the clusters that its main set
// selects, apart from fake ones.
type Summary struct {
	// Counts has a healthy cluster as synced, one without a fresh sample as
	// pending, and an unhealthy one as failed.
	rollout.Counts
	// Problems names, with the cause, each cluster that is not known to be healthy.
	Problems []string
	// Unhealthy is the part of Problems that the metrics show.
	Unhealthy []string

	isMigrated bool
}

// Component returns the addon's health as part of a record's.
func (s Summary) Component() *rollout.Component {
	name := rollout.CSVComponent
	if s.isMigrated {
		name = rollout.OperatorComponent
	}

	component := rollout.NewComponent(name, s.Health(), s.Problems)
	return &component
}

// SubjectOf describes the addon with that id by its live main set. Any version will do.
func SubjectOf(id string, mainSet hive.SyncSet) Subject {
	install := addonform.InstallOf(id, mainSet)

	return Subject{
		Addon:      id,
		Package:    install.Package,
		Namespace:  install.Subscription.Namespace,
		IsMigrated: mainSet.GetName() == hive.AddonSetName(id),
	}
}

// Summarize asks the metrics about the subject, whose live main set this is.
func Summarize(
	ctx context.Context, source metrics.Source, subject Subject, mainSet hive.SyncSet, clusters []hive.Cluster,
) (Summary, error) {
	selected, err := mainSet.SelectedReal(clusters)
	if err != nil {
		return Summary{}, err
	}
	now, err := subject.read(ctx, source.Read, selected, time.Time{})
	if err != nil {
		return Summary{}, err
	}

	summary := Summary{Counts: rollout.Counts{Total: len(selected)}, isMigrated: subject.IsMigrated}
	for _, cluster := range selected {
		summary.add(cluster, sinceSync(subject.verdictOn(cluster, now), mainSet, cluster))
	}
	return summary, nil
}

func (s *Summary) add(cluster hive.Cluster, v verdict) {
	if v.state == healthy {
		s.Synced++
		return
	}

	problem := rollout.DescribeCluster(cluster) + ": " + v.why
	s.Problems = append(s.Problems, problem)

	switch {
	case cluster.Asleep():
		s.Unreachable++
	case v.state == noData:
		s.Pending++
	default:
		s.Failed++
		s.Unhealthy = append(s.Unhealthy, problem)
	}
}

// sinceSync discards a verdict that says nothing about the set's present generation.
func sinceSync(v verdict, set hive.SyncSet, cluster hive.Cluster) verdict {
	lag, hasFailed := set.WhyNotApplied(cluster)
	if lag != "" {
		lagging := verdict{why: "it lacks " + set.GetName() + ": " + lag}
		if hasFailed {
			lagging.state = unhealthy
		}
		return lagging
	}

	isNewer := v.sampled.After(set.GetCreationTimestamp().Time) && v.sampled.After(cluster.Entries[set.GetName()].Changed)
	if v.state != noData && !isNewer {
		return verdict{why: "its last sample is older than its last sync"}
	}
	return v
}
