package rollout

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scoper/internal/client/hive"
)

// Health is the state of a component, or the worst state of several.
type Health string

// The states of health, from best to worst.
const (
	Healthy   Health = "Healthy"
	Unknown   Health = "Unknown"
	Degraded  Health = "Degraded"
	Unhealthy Health = "Unhealthy"
)

func (h Health) worseThan(other Health) bool {
	bestFirst := []Health{Healthy, Unknown, Degraded, Unhealthy}
	return slices.Index(bestFirst, h) > slices.Index(bestFirst, other)
}

const (
	// OperatorComponent names the component that comes from addon-operator's metrics.
	OperatorComponent = "addon-operator"

	// CSVComponent names the one that comes from OLM's, before a migration.
	CSVComponent = "csv"

	// migrationComponent names the component that an unfinished migration degrades.
	migrationComponent = "migration"
)

// Observation is how an addon is doing on a shard's clusters.
type Observation struct {
	Health Health `json:"health,omitempty"`
	// Clusters counts those of the main set.
	Clusters   Counts       `json:"clusters"`
	Components []Component  `json:"components,omitempty"`
	ObservedAt *metav1.Time `json:"observedAt,omitempty"`
}

// Component is one part of an addon's health: a SelectorSyncSet, an unfinished
// migration, or addon-operator's view of the addon.
type Component struct {
	Name    string `json:"name"`
	Health  Health `json:"health"`
	Message string `json:"message,omitempty"`
}

// NewComponent returns a component whose message lists its first few problems,
// and is short enough for a record.
func NewComponent(name string, health Health, problems []string) Component {
	return Component{Name: name, Health: health, Message: truncate(JoinFirstFew(problems))}
}

// View is what was read from a shard.
type View struct {
	Clusters []hive.Cluster
	// Sets has, by name, at least the applied SelectorSyncSets that exist.
	Sets map[string]hive.SyncSet
	// Operator is what the metrics say, or nil if they were not read. The last answer of
	// addon-operator's is then kept.
	Operator *Component
}

// Observe replaces the status's Observation with what the view shows. During a
// migration it also tracks which clusters the main set selects.
func (s *Status) Observe(view View) {
	s.Pruned = slices.DeleteFunc(s.Pruned, func(name string) bool {
		return DeletionOf(name, view.Clusters).IsDone()
	})
	s.Observation = s.observation(view)

	if s.Migration == nil || s.SyncSet == nil {
		return
	}
	if mainSet, exists := view.Sets[s.SyncSet.Name]; exists {
		s.Migration.TrackClusters(mainSet, view.Clusters)
	}
}

// ObserveChange is Observe, but keeps the time of the last observation if this one
// shows the same. Saving the status then writes nothing.
func (s *Status) ObserveChange(view View) {
	last := s.Observation
	s.Observe(view)

	unchanged := s.Observation
	unchanged.ObservedAt = last.ObservedAt
	if hive.Digest(unchanged) == hive.Digest(last) {
		s.Observation = last
	}
}

// observation lists the addon's components, and takes the worst health among them.
func (s *Status) observation(view View) Observation {
	now := metav1.Now()
	seen := Observation{Health: Healthy, ObservedAt: &now}
	if s.Phase == Removed {
		seen.Health = Unknown
	}

	for _, name := range s.AppliedSetNames() {
		component, counts := observeSet(name, view)
		seen.Components = append(seen.Components, component)

		isMainSet := s.SyncSet != nil && s.SyncSet.Name == name
		if isMainSet {
			seen.Clusters = counts
		}
	}
	for _, name := range s.Pruned {
		deletion := DeletionOf(name, view.Clusters)
		if problems := slices.Concat(deletion.Failed, deletion.Pending); len(problems) > 0 {
			seen.Components = append(seen.Components, NewComponent(name, Degraded, problems))
		}
	}

	if problem := s.migrationProblem(); problem != "" {
		migration := Component{Name: migrationComponent, Health: Degraded, Message: problem}
		seen.Components = append(seen.Components, migration)
	}
	if s.Phase.Reached(Adopted) {
		seen.Components = append(seen.Components, s.operatorComponent(view))
	} else if view.Operator != nil {
		seen.Components = append(seen.Components, *view.Operator)
	}

	for _, component := range seen.Components {
		if component.Health.worseThan(seen.Health) {
			seen.Health = component.Health
		}
	}
	return seen
}

// observeSet returns the health of one applied set, and counts its clusters.
func observeSet(name string, view View) (Component, Counts) {
	set, exists := view.Sets[name]
	if !exists {
		const message = "the SelectorSyncSet is missing"
		return Component{Name: name, Health: Unhealthy, Message: message}, Counts{}
	}

	state, err := SyncStateOf(set, view.Clusters)
	if err != nil {
		return Component{Name: name, Health: Unhealthy, Message: err.Error()}, Counts{}
	}

	health := state.Health()
	if len(state.Undeleted) > 0 && Degraded.worseThan(health) {
		health = Degraded
	}

	problems := slices.Concat(state.Undeleted, state.Behind, state.Asleep)
	return NewComponent(name, health, problems), state.Counts
}

// migrationProblem says why the phase itself degrades the addon, or "" if it does not.
func (s *Status) migrationProblem() string {
	switch {
	case s.Phase.BetweenOwners():
		return "the addon is between owners: new installs and releases wait"
	case s.Phase == PartlyRolledBack:
		return "an Addon still owns the resources on " + JoinFirstFew(s.Migration.AddonsToOrphan)
	}
	return ""
}

// operatorComponent returns what addon-operator's metrics say in the view, or
// else what they said when they were last read.
func (s *Status) operatorComponent(view View) Component {
	if view.Operator != nil && view.Operator.Name == OperatorComponent {
		return *view.Operator
	}

	for _, last := range s.Components {
		if last.Name == OperatorComponent {
			return last
		}
	}
	return Component{
		Name:    OperatorComponent,
		Health:  Unknown,
		Message: "its metrics have not been read",
	}
}
