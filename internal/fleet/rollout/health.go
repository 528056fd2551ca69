package rollout

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
)

// Health is the state of a component, or the worst of them.
type Health string

// From best to worst.
const (
	Healthy   Health = "Healthy"
	Unknown   Health = "Unknown"
	Degraded  Health = "Degraded"
	Unhealthy Health = "Unhealthy"
)

// OperatorComponent is the component that addon-operator's metrics speak for.
const OperatorComponent = "addon-operator"

// Observation is how an addon fares on a shard's clusters.
type Observation struct {
	Health Health `json:"health,omitempty"`
	// Clusters counts those of the main SelectorSyncSet.
	Clusters   Counts       `json:"clusters"`
	Components []Component  `json:"components,omitempty"`
	ObservedAt *metav1.Time `json:"observedAt,omitempty"`
}

// Component is a SelectorSyncSet, or addon-operator's view of the addon.
type Component struct {
	Name    string `json:"name"`
	Health  Health `json:"health"`
	Message string `json:"message,omitempty"`
}

// Counts divides the selected clusters by how far they are.
type Counts struct {
	Total       int `json:"total"`
	Synced      int `json:"synced"`
	Pending     int `json:"pending"`
	Failed      int `json:"failed"`
	Unreachable int `json:"unreachable"`
}

// Health judges by the reachable clusters: some are always asleep.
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

// Progress is how far Hive has come with one SelectorSyncSet.
type Progress struct {
	Counts
	// Behind and Asleep name, with the cause, the clusters that lack the present
	// generation: those that Hive reaches, and those that it does not.
	Behind, Asleep []string
}

// ProgressOf compares a live set with what the clusters have.
func ProgressOf(set hive.SyncSet, clusters []hive.Cluster) (Progress, error) {
	selected, err := set.Selected(clusters)
	p := Progress{Counts: Counts{Total: len(selected)}}
	for _, cluster := range selected {
		switch why, failed := set.Lag(cluster); {
		case cluster.Quiet != "":
			p.Unreachable++
			if why != "" {
				p.Asleep = append(p.Asleep, fmt.Sprintf("%s is %s, and lacks %s: %s", cluster.Name, cluster.Quiet, set.GetName(), why))
			}
		case why == "":
			p.Synced++
		default:
			p.Behind = append(p.Behind, fmt.Sprintf("%s lacks %s: %s", cluster.Name, set.GetName(), why))
			if failed {
				p.Failed++
			} else {
				p.Pending++
			}
		}
	}
	return p, err
}

// View is what was read from a shard.
type View struct {
	Clusters []hive.Cluster
	// Sets has, by name, at least the applied SelectorSyncSets that exist.
	Sets map[string]hive.SyncSet
	// Operator is nil if the metrics were not asked. The last answer then stands.
	Operator *Component
}

// Observe replaces the observation, and notes which clusters a migration has met.
func (s *Status) Observe(view View) {
	now := metav1.Now()
	seen := Observation{Health: Healthy, ObservedAt: &now}
	if s.Phase == Removed {
		seen.Health = Unknown
	}
	for _, ref := range s.Applied {
		if !ref.IsSelectorSyncSet() {
			continue
		}
		component, counts := observeSet(ref.Name, view)
		if s.SyncSet != nil && s.SyncSet.Name == ref.Name {
			seen.Clusters = counts
		}
		seen.Components = append(seen.Components, component)
	}
	if s.Phase.Handover() {
		seen.Components = append(seen.Components, Component{"migration", Degraded, "the addon is between owners: new installs and releases wait"})
	}
	if s.Phase == PartlyRolledBack {
		seen.Components = append(seen.Components, Component{"migration", Degraded, "an Addon still owns the resources on " + Some(s.Migration.AddonsToOrphan)})
	}
	if s.Phase.Reached(Adopted) {
		seen.Components = append(seen.Components, s.operatorComponent(view))
	}
	order := []Health{Healthy, Unknown, Degraded, Unhealthy}
	for _, component := range seen.Components {
		if slices.Index(order, component.Health) > slices.Index(order, seen.Health) {
			seen.Health = component.Health
		}
	}
	s.Observation = seen
	if s.Migration != nil && s.SyncSet != nil {
		if set, exists := view.Sets[s.SyncSet.Name]; exists {
			s.Migration.Track(set, view.Clusters)
		}
	}
}

func observeSet(name string, view View) (Component, Counts) {
	set, exists := view.Sets[name]
	if !exists {
		return Component{name, Unhealthy, "the SelectorSyncSet is missing"}, Counts{}
	}
	progress, err := ProgressOf(set, view.Clusters)
	if err != nil {
		return Component{name, Unhealthy, err.Error()}, Counts{}
	}
	return Component{name, progress.Health(), fmt.Sprintf("%.2000s", Some(slices.Concat(progress.Behind, progress.Asleep)))}, progress.Counts
}

func (s *Status) operatorComponent(view View) Component {
	if view.Operator != nil {
		return *view.Operator
	}
	for _, last := range s.Components {
		if last.Name == OperatorComponent {
			return last
		}
	}
	return Component{OperatorComponent, Unknown, "its metrics have not been read"}
}

// Track finds the clusters that were selected in Upsert and no longer are.
// Removing a label uninstalls nothing then, so they still have the addon.
func (m *Migration) Track(set hive.SyncSet, clusters []hive.Cluster) {
	selected, err := set.Selected(clusters)
	if err != nil {
		return
	}
	met, isSelected := map[string]bool{}, map[string]bool{}
	for _, name := range slices.Concat(m.Clusters, m.LeftBehind) {
		met[name] = true
	}
	m.Clusters, m.LeftBehind = nil, nil
	for _, cluster := range selected {
		isSelected[cluster.Name] = true
		if set.Mode() == hive.Upsert {
			m.Clusters = append(m.Clusters, cluster.Name)
		}
	}
	for _, cluster := range clusters {
		if met[cluster.Name] && cluster.Serving() && !isSelected[cluster.Name] {
			m.LeftBehind = append(m.LeftBehind, cluster.Name)
		}
	}
}

// DescribeCluster names a cluster, with the reason if Hive does not reach it.
func DescribeCluster(cluster hive.Cluster) string {
	if cluster.Quiet != "" {
		return fmt.Sprintf("%s (%s)", cluster.Name, cluster.Quiet)
	}
	return cluster.Name
}
