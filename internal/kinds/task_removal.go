package kinds

import (
	"slices"

	"scoper/internal/config"
	"scoper/internal/graph"
	"scoper/internal/graph/load"
)

// removalTaskTargets returns the tasks that run when an id leaves an environment or, for
// the scope addon, when a folder is gone.
func removalTaskTargets(t *load.Tree, gone graph.Retired) []graph.Target {
	scope := config.PerEnvironment
	if gone.Environment == "" {
		scope = config.PerAddon
	}

	var targets []graph.Target
	for i, task := range t.Config.Tasks {
		if task.Event != config.OnRemoval || task.Scope != scope {
			continue
		}

		target := taskTarget(t, i, taskPlace{addon: gone.Addon, environment: gone.Environment})
		target.ID = graph.NewID(Task, slices.Concat([]string{task.Name}, load.NamesOfRemoved(gone))...)

		in := taskOf(target)
		in.RemovedID = gone.ID
		in.Unreadable = unreadableIDs(t, gone.Environment)
		target.Inputs = in

		targets = append(targets, target)
	}

	return targets
}

// unreadableIDs lists the paths that hide an addon's id, in an environment or else in any.
// An addon that seems removed may have moved there.
func unreadableIDs(t *load.Tree, environment string) []string {
	type unreadableKey struct{ environment string }

	inFolder := func(folder string) []string {
		if obstacle := t.Addons.Obstacle(folder); obstacle != nil {
			return []string{obstacle.Path}
		}

		var paths []string
		for _, name := range t.Addons.Environments(folder) {
			if environment != "" && name != environment {
				continue
			}
			if a := t.Addons.Load(folder, name); a.Metadata.ID == "" {
				paths = append(paths, a.Path)
			}
		}

		return paths
	}

	return load.Cached(t, unreadableKey{environment}, func() []string { return load.InParallel(t.Folders(), inFolder) })
}
