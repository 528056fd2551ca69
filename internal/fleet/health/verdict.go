package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/blang/semver/v4"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
)

// Subject is the addon to ask about.
type Subject struct {
	Addon string
	// Package is its OLM package, and Namespace is where that is installed.
	Package   string
	Namespace string
	// Version is that of the CSV which has to run, or "" if any will do.
	Version string
	// IsMigrated says that addon-operator is in charge of it.
	IsMigrated bool
}

// state is what the metrics say of one cluster.
type state int

const (
	noData state = iota
	healthy
	unhealthy
	notUpgraded   // it still runs an older version
	needsApproval // an InstallPlan waits for a person
	runsNewer     // OLM does not downgrade
)

// verdict is a state with its evidence.
type verdict struct {
	state state
	// why is empty for a healthy cluster.
	why string
	// sampled is the time of the oldest sample that it rests on.
	sampled time.Time
	// csvVersion is the version label of the CSV that it rests on, if any.
	csvVersion string
}

// pendingInstallPlan is the reason of addon-operator's health while an upgrade is not approved.
const pendingInstallPlan = "AddonInstallPlanPending"

// readings has both metrics at one time. One that the subject does not need is empty.
type readings struct {
	operator metrics.Readings
	csvs     metrics.Readings
}

// at returns the time of the readings, which is zero if there are no series.
func (r readings) at() time.Time {
	if r.operator.At.IsZero() {
		return r.csvs.At
	}
	return r.operator.At
}

// read asks for the metrics that the subject needs, at a time that is zero for now.
func (s Subject) read(
	ctx context.Context,
	ask func(context.Context, metrics.Query) (metrics.Readings, error),
	clusters []hive.Cluster,
	at time.Time,
) (readings, error) {
	query := metrics.Query{Addon: s.Addon, Package: s.Package, Namespace: s.Namespace, At: at}
	for _, cluster := range clusters {
		if cluster.ID != "" {
			query.Clusters = append(query.Clusters, cluster.ID)
		}
	}

	var all readings
	var err error

	if s.IsMigrated {
		query.Metric = metrics.AddonHealth
		all.operator, err = ask(ctx, query)
		if err != nil {
			return readings{}, err
		}
	}

	if s.needsCSV() {
		query.Metric = metrics.AddonCSV
		all.csvs, err = ask(ctx, query)
	}
	return all, err
}

func (s Subject) needsCSV() bool {
	return !s.IsMigrated || s.Version != ""
}

// verdictOn says how the subject is doing on a cluster.
func (s Subject) verdictOn(cluster hive.Cluster, r readings) verdict {
	if !s.IsMigrated {
		return csvVerdict(r.csvs.Series[cluster.ID], s.Version)
	}

	operator := operatorVerdict(r.operator.Series[cluster.ID])
	if operator.state != healthy || !s.needsCSV() {
		return operator
	}

	csv := csvVerdict(r.csvs.Series[cluster.ID], s.Version)
	if operator.sampled.Before(csv.sampled) {
		csv.sampled = operator.sampled
	}
	return csv
}

// newestOf picks among series about the same thing. One with an earlier reason, or from an
// earlier pod, lingers in a store that is not told when a series ends.
func newestOf(all []metrics.Series) metrics.Series {
	newest := all[0]
	for _, series := range all[1:] {
		isWorseTwin := series.Sampled.Equal(newest.Sampled) && series.Value != 1
		if series.Sampled.After(newest.Sampled) || isWorseTwin {
			newest = series
		}
	}
	return newest
}

func operatorVerdict(all []metrics.Series) verdict {
	if len(all) == 0 {
		return verdict{why: "no series reports the Addon's health"}
	}

	newest := newestOf(all)
	v := verdict{sampled: newest.Sampled}
	notHealthy := "addon-operator reports the Addon as not healthy"
	if newest.Reason != "" {
		notHealthy += fmt.Sprintf(" (%.100s)", newest.Reason)
	}

	switch {
	case newest.Stale:
		v.why = "its last sample is too old"
	case newest.Value == 1:
		v.state = healthy
	case newest.Value != 0:
		v.why = "addon-operator does not know the Addon's health yet"
	case newest.Reason == pendingInstallPlan:
		v.state = needsApproval
		v.why = notHealthy + ", until someone approves its InstallPlan"
	default:
		v.state = unhealthy
		v.why = notHealthy
	}
	return v
}

// csvVerdict goes by the CSV of the wanted version or, without one, by the highest.
func csvVerdict(all []metrics.Series, wanted string) verdict {
	if len(all) == 0 {
		return verdict{why: "no series reports the addon's CSV"}
	}

	fresh := slices.DeleteFunc(slices.Clone(all), func(series metrics.Series) bool { return series.Stale })
	if len(fresh) == 0 {
		return verdict{why: "its last sample is too old"}
	}

	ofVersion := func(version string) []metrics.Series {
		return slices.DeleteFunc(slices.Clone(fresh), func(series metrics.Series) bool {
			return compareVersions(series.Version, version) != 0
		})
	}

	candidates := ofVersion(wanted)
	if wanted == "" || len(candidates) == 0 {
		highest := slices.MaxFunc(fresh, func(a, b metrics.Series) int { return compareVersions(a.Version, b.Version) })
		candidates = ofVersion(highest.Version)
	}

	chosen := newestOf(candidates)
	v := verdict{sampled: chosen.Sampled, csvVersion: chosen.Version}
	switch {
	case wanted != "" && compareVersions(chosen.Version, wanted) < 0:
		v.state = notUpgraded
		v.why = fmt.Sprintf("it still has %.50s, not %s", chosen.Version, wanted)
	case wanted != "" && compareVersions(chosen.Version, wanted) > 0:
		v.state = runsNewer
		v.why = fmt.Sprintf("it has %.50s, and OLM does not downgrade to %s", chosen.Version, wanted)
	case chosen.Value == 1:
		v.state = healthy
	default:
		v.state = unhealthy
		v.why = fmt.Sprintf("its CSV %.50s has not succeeded", chosen.Version)
	}
	return v
}

// compareVersions puts what is no version at 0.0.0.
func compareVersions(a, b string) int {
	versionA, _ := semver.ParseTolerant(a)
	versionB, _ := semver.ParseTolerant(b)
	return versionA.Compare(versionB)
}
