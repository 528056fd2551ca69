package kinds

// The entry for every addon was not written with any one of them in mind. So an addon
// that cannot be migrated is passed over, where an entry of its own would fail.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"scoper/internal/config"
	"scoper/internal/fleet/addonform"
	"scoper/internal/fleet/migrate"
	"scoper/internal/fleet/rollout"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// everyAddonInputs is a step that the entry for every addon gives. Without Obstacles it
// equals the step of an addon's own entry, so moving between the two selects nothing.
type everyAddonInputs struct {
	migrateInputs
	// Obstacles say why no Addon can replace the render. They are all that counts of it.
	// Every step has them, so that all come back together once the addon can be migrated.
	Obstacles []string `json:"obstacles,omitempty"`
}

// underEntry returns the inputs of a step, as the entry that gives it calls for.
func underEntry(t *load.Tree, entry config.Migration, in migrateInputs) graph.Inputs {
	type obstaclesKey struct{ folder, environment string }

	if entry.Addon != config.EveryAddon {
		return in
	}

	key := obstaclesKey{folder: in.folder, environment: entry.Environment}
	obstacles := load.Cached(t, key, func() []string { return migrationObstacles(in.render()) })

	return everyAddonInputs{migrateInputs: in, Obstacles: obstacles}
}

// migrationOf returns the inputs of a step, under either sort of entry.
func migrationOf(t graph.Target) migrateInputs {
	if in, ok := t.Inputs.(everyAddonInputs); ok {
		return in.migrateInputs
	}

	return t.Inputs.(migrateInputs)
}

// migrationObstacles says why no Addon can replace a render. It is empty if one can.
func migrationObstacles(in RenderInputs) []string {
	objects, err := in.Objects()
	if err != nil {
		return []string{"it does not render"}
	}

	return addonform.Obstacles(in.AddonID(), objects[0])
}

func (in everyAddonInputs) Sources() []graph.Source {
	// The addon's being there is what brings it under the entry.
	covered := graph.Source{Origin: in.metadata, Role: "covered", Value: true, ByPresence: true}
	sources := append(in.migrateInputs.Sources(), covered)
	if len(in.Obstacles) == 0 {
		return sources
	}

	obstacles := graph.Source{Origin: in.metadata, Role: "obstacles", Value: in.Obstacles, Opaque: true}
	for _, source := range in.render().Sources() {
		obstacles.Also = append(obstacles.Also, source.Origin.Path)
	}
	render := graph.NewID(Render, in.folder, in.Site.Environment)

	return slices.Concat(sources, graph.Through(render, obstacles))
}

// Perform starts no migration that has obstacles. The later steps still go on, since
// the migration may have begun before a release brought those.
func (in everyAddonInputs) Perform(ctx context.Context, w *graph.Work) (graph.Outcome, error) {
	if len(in.Obstacles) == 0 || in.Step == migrate.Rollback {
		return in.migrateInputs.Perform(ctx, w)
	}

	passedOver := graph.Outcome{NotDone: "it cannot be migrated: " + strings.Join(in.Obstacles, "; ")}
	if in.Step == migrate.Preflight || in.Step == migrate.Upsert {
		return passedOver, nil
	}

	outcome, err := in.migrateInputs.Perform(ctx, w)
	if refusal, ok := errors.AsType[*rollout.Refusal](err); ok && refusal.Reason == rollout.OutOfOrder {
		return passedOver, nil
	}

	return outcome, err
}
