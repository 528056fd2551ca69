package migrate

import (
	"context"
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/client/metrics"
	"scoper/internal/fleet/rollout"
	"scoper/internal/fleet/syncset"
)

// Evidence is what addon-operator says about an addon on the expected clusters:
// those that its SelectorSyncSet selects, apart from fake ones.
type Evidence struct {
	// Counts takes a cluster without a fresh sample for pending, and an
	// unhealthy one for failed.
	rollout.Counts
	// Stragglers names, with the cause, each cluster that is not known to be healthy.
	Stragglers []string
}

// Component gives the evidence as part of a record's health.
func (e Evidence) Component() *rollout.Component {
	return &rollout.Component{Name: rollout.OperatorComponent, Health: e.Health(), Message: fmt.Sprintf("%.2000s", rollout.Some(e.Stragglers))}
}

// Gather asks the metrics about the clusters that a live Addon form selects.
func Gather(ctx context.Context, client *metrics.Client, id string, form hive.SyncSet, clusters []hive.Cluster) (Evidence, error) {
	selected, err := form.Selected(clusters)
	if err != nil {
		return Evidence{}, err
	}
	var ids []string
	for _, cluster := range selected {
		if cluster.ID != "" {
			ids = append(ids, cluster.ID)
		}
	}
	readings, err := client.AddonHealthy(ctx, id, ids)
	if err != nil {
		return Evidence{}, err
	}
	return weigh(form, selected, readings), nil
}

func weigh(form hive.SyncSet, selected []hive.Cluster, readings map[string]metrics.Reading) Evidence {
	var e Evidence
	for _, cluster := range selected {
		if cluster.Fake {
			continue
		}
		e.Total++
		why, failed := doubt(form, cluster, readings)
		switch {
		case why == "":
			e.Synced++
			continue
		case cluster.Quiet != "":
			e.Unreachable++
		case failed:
			e.Failed++
		default:
			e.Pending++
		}
		e.Stragglers = append(e.Stragglers, rollout.DescribeCluster(cluster)+": "+why)
	}
	return e
}

func doubt(form hive.SyncSet, cluster hive.Cluster, readings map[string]metrics.Reading) (why string, failed bool) {
	if why, failed := form.Lag(cluster); why != "" {
		return "it lacks the Addon: " + why, failed
	}
	switch reading, found := readings[cluster.ID]; {
	case !found:
		return "no series reports the Addon's health", false
	case reading.Stale:
		return "its last sample is too old", false
	case !reading.Sampled.After(form.GetCreationTimestamp().Time) || !reading.Sampled.After(cluster.Entries[form.GetName()].Changed):
		return "its last sample is older than its Addon", false
	case !reading.Holds:
		return "addon-operator reports the Addon as not healthy", true
	}
	return "", false
}

// awaitHealthy waits for a fresh healthy sample from every expected cluster.
func (m *migration) awaitHealthy(ctx context.Context) (form hive.SyncSet, healthy int, err error) {
	err = m.Await(ctx, func() (err error) {
		if form, err = m.adoptedForm(ctx); err != nil {
			return err
		}
		clusters, err := m.Clusters(ctx)
		if err != nil {
			return err
		}
		evidence, err := Gather(ctx, m.metrics, m.Addon, form, clusters)
		if err != nil {
			return err
		}
		m.Operator, healthy = evidence.Component(), evidence.Synced
		return rollout.Refuse(rollout.NotHealthy, "%d of %d clusters have a fresh healthy sample", evidence.Synced, evidence.Total).Over(evidence.Stragglers)
	})
	return form, healthy, err
}

// adoptedForm returns the live Addon form, if it is the only owner and as recorded.
func (m *migration) adoptedForm(ctx context.Context) (hive.SyncSet, error) {
	if err := syncset.CheckLegacyGone(ctx, m.Session); err != nil {
		return hive.SyncSet{}, err
	}
	return m.recorded(ctx, hive.AddonSetName(m.Addon))
}

func (m *migration) verify(ctx context.Context) error {
	_, healthy, err := m.awaitHealthy(ctx)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("addon-operator owns the addon, and is healthy, on all %d clusters", healthy)
	m.Done(summary, summary)
	if m.Status().Phase.Reached(rollout.Verified) {
		return nil
	}
	return m.Enter(ctx, rollout.Verified)
}

// finalize writes before it records: a deploy in between goes back to Upsert,
// which is the safe way to be wrong.
func (m *migration) finalize(ctx context.Context) error {
	form, _, err := m.awaitHealthy(ctx)
	if err != nil {
		return err
	}
	clusters, err := m.Clusters(ctx)
	if err != nil {
		return err
	}
	if err := m.Save(ctx, func(status *rollout.Status) { status.Migration.Track(form, clusters) }); err != nil {
		return err
	}
	synced, err := syncset.SetMode(ctx, m.Session, form, hive.Sync)
	if err != nil {
		return err
	}
	m.Show(&form.Unstructured, &synced.Unstructured)
	if err := m.wrote(ctx, rollout.Finalized, synced); err != nil {
		return err
	}
	m.Done(form.GetName()+" is in Sync mode", "would switch "+form.GetName()+" to Sync")
	return m.AwaitSync(ctx, synced)
}
