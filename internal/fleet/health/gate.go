package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/rollout"
	"scoper/internal/format/words"
)

// Gate is the health gate for one release on one shard. It keeps nothing between two
// checks: the metrics have the past, and Hive knows when each cluster synced.
type Gate struct {
	Source  metrics.Source
	Subject Subject
	// Started is just before the release was written to the shard.
	Started time.Time
	// Baseline is the time whose health the release is not to blame for.
	Baseline time.Time
	// Soak is how long each cluster has to run the release healthily. It is also how long
	// one may be unhealthy at first, as every upgrade is for a moment.
	Soak time.Duration
	// UpgradeTime is how long an upgrade may take. A cluster may go on with an older version
	// for that long, even if the soak is shorter.
	UpgradeTime time.Duration
	// NeedsApproval says that people approve each upgrade, which may take any time.
	NeedsApproval bool
}

// Tally sorts the clusters that have the addon. Each list names clusters, with the cause.
type Tally struct {
	Total int
	// Passed counts those that have run the release healthily for the whole soak.
	Passed int
	// Soaking have not had the time yet.
	Soaking []string
	// NoData have had the time, and send no fresh sample.
	NoData []string
	// Unhealthy have had the time, and are not known to have been unhealthy before.
	Unhealthy []string
	// Worsened counts those of Unhealthy that are known to have been healthy before.
	Worsened int
	// Asleep and LeftOut can say nothing about the release.
	Asleep  []string
	LeftOut []string
}

// history is the metrics at each time that the gate looks at.
type history struct {
	now readings
	// soakAgo is from one soak before now, and lapses has what has been amiss since.
	soakAgo readings
	lapses  readings
	// lately is from one patience before now.
	lately readings
	// before is from the Baseline.
	before readings
}

// Check sorts the clusters of the release's live main set.
func (g Gate) Check(ctx context.Context, mainSet hive.SyncSet, others []hive.SyncSet, clusters []hive.Cluster) (Tally, error) {
	selected, err := mainSet.SelectedReal(clusters)
	if err != nil {
		return Tally{}, err
	}

	past, err := g.readHistory(ctx, selected)
	if err != nil {
		return Tally{}, rollout.Refuse(rollout.NoHealthData, "the release's health is not known: %v", err)
	}

	tally := Tally{Total: len(selected)}
	for _, cluster := range selected {
		synced, hasSynced := syncTime(cluster, mainSet, others)

		switch {
		case cluster.Asleep():
			tally.Asleep = append(tally.Asleep, cluster.Name+" is "+cluster.NotSyncedReason)
		case !hasSynced:
			tally.Soaking = append(tally.Soaking, cluster.Name+": it has not synced the release")
		default:
			g.addCluster(&tally, cluster, synced, past)
		}
	}
	return tally, nil
}

func (g Gate) readHistory(ctx context.Context, clusters []hive.Cluster) (history, error) {
	var past history
	var err error

	past.now, err = g.Subject.read(ctx, g.Source.Read, clusters, time.Time{})
	if err != nil || past.now.at().IsZero() {
		return past, err
	}

	past.soakAgo, err = g.Subject.read(ctx, g.Source.Read, clusters, past.now.at().Add(-g.Soak))
	if err != nil {
		return history{}, err
	}

	askForLapses := func(ctx context.Context, query metrics.Query) (metrics.Readings, error) {
		return g.Source.Lapses(ctx, query, g.Soak)
	}
	past.lapses, err = g.Subject.read(ctx, askForLapses, clusters, past.now.at())
	if err != nil {
		return history{}, err
	}

	past.lately, err = g.Subject.read(ctx, g.Source.Read, clusters, past.now.at().Add(-g.patience()))
	if err != nil {
		return history{}, err
	}

	past.before, err = g.Subject.read(ctx, g.Source.Read, clusters, g.Baseline)
	return past, err
}

// patience is how long a cluster has to stay unhealthy to count against the release. One
// bad sample does not, and nor do the first minutes of a cluster that has woken. It is
// short enough for a job to see the end of a failure that begins late in the soak.
func (g Gate) patience() time.Duration {
	return min(g.Soak, g.UpgradeTime)
}

// verdictBefore says how any version was doing on a cluster at the Baseline.
// An Addon that had only just been created had no health yet, so its CSV stands in.
func (g Gate) verdictBefore(cluster hive.Cluster, past history) verdict {
	anyVersion := g.Subject
	anyVersion.Version = ""

	before := anyVersion.verdictOn(cluster, past.before)
	if before.state == noData {
		return csvVerdict(past.before.csvs.Series[cluster.ID], "")
	}
	return before
}

// syncTime returns when a cluster got the last of the release's sets.
func syncTime(cluster hive.Cluster, mainSet hive.SyncSet, others []hive.SyncSet) (at time.Time, hasSynced bool) {
	for i, set := range append([]hive.SyncSet{mainSet}, others...) {
		entry, hasEntry := cluster.Entries[set.GetName()]
		if i > 0 && !hasEntry {
			continue // it is not for this cluster, or the deploy waits for it anyway
		}

		if lag, _ := set.WhyNotApplied(cluster); lag != "" {
			return time.Time{}, false
		}
		at = later(at, entry.Changed)
	}
	return at, true
}

// addCluster counts a cluster that is awake, and has synced the release at that time.
// No cause holds a time, so that a step that only waits has nothing new to record.
func (g Gate) addCluster(tally *Tally, cluster hive.Cluster, synced time.Time, past history) {
	now := g.Subject.verdictOn(cluster, past.now)
	before := g.verdictBefore(cluster, past)
	described := cluster.Name + ": " + now.why
	began := later(synced, g.Started)

	waitsForPerson := now.state == needsApproval || now.state == notUpgraded && g.NeedsApproval
	allowed := g.Soak
	if now.state == notUpgraded {
		allowed = max(g.Soak, g.UpgradeTime)
	}

	lately := g.Subject.verdictOn(cluster, past.lately)
	mayRecover := now.sampled.Before(began.Add(allowed)) || lately.state == healthy || lately.state == noData

	// The first case that fits decides: a cluster is unhealthy only if nothing excuses it.
	switch {
	case now.state == healthy && g.hasSoaked(cluster, now, synced, past):
		tally.Passed++
	case now.state == healthy:
		tally.Soaking = append(tally.Soaking, fmt.Sprintf("%s: it has not been healthy for %s yet", cluster.Name, words.Duration(g.Soak)))
	case now.state == noData && time.Since(began) >= g.Soak:
		tally.NoData = append(tally.NoData, described)
	case now.state == runsNewer:
		tally.LeftOut = append(tally.LeftOut, described)
	case now.state != noData && (before.state == unhealthy || before.state == needsApproval):
		tally.LeftOut = append(tally.LeftOut, cluster.Name+" was already unhealthy: "+before.why)
	case now.state == noData || waitsForPerson || mayRecover:
		tally.Soaking = append(tally.Soaking, described)
	default:
		tally.Unhealthy = append(tally.Unhealthy, described)
		if before.state == healthy {
			tally.Worsened++
		}
	}
}

// hasSoaked reports whether a cluster that is healthy now had the release one soak ago,
// was healthy then, and has been ever since.
func (g Gate) hasSoaked(cluster hive.Cluster, now verdict, synced time.Time, past history) bool {
	then := g.Subject.verdictOn(cluster, past.soakAgo)
	wasHealthy := then.state == healthy && then.sampled.After(synced) && then.csvVersion == now.csvVersion

	csvHasLapsed := slices.ContainsFunc(past.lapses.csvs.Series[cluster.ID], func(series metrics.Series) bool {
		return series.Version == now.csvVersion
	})
	operatorHasLapsed := len(past.lapses.operator.Series[cluster.ID]) > 0

	// An old sample is not stale for minutes, and must not pass for the end of the soak too.
	spansSoak := !now.sampled.Before(synced.Add(g.Soak))

	return wasHealthy && spansSoak && !csvHasLapsed && !operatorHasLapsed
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
