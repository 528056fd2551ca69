package pipeline

import (
	"maps"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/fleet/migrate"
	"scoper/internal/target"
)

// role is what a job is for, and the first word of its name.
type role string

const (
	building   role = "index"
	checking   role = "check"
	tasking    role = "task"
	promoting  role = "promote"
	deploying  role = "deploy"
	refreshing role = "status"
	reporting  role = "report"
	confirming role = "confirm"
	removing   role = "remove"
	migrating  role = "migrate"
)

// group is what the units of one job must have in common.
type group struct {
	role               role
	task               string
	environment, shard string
	wave               int
	step               migrate.Step
	// late is set for a task that waits for a manual job.
	late bool
}

// unit is the work that one job does while nothing is packed.
type unit struct {
	// addon is a folder's name or, for a removal, an id. It is empty for work across addons.
	addon   string
	targets []target.Target
}

type units struct {
	group
	all []unit
}

// gather sorts the plan's work into groups of units, in the plan's order.
func gather(plan *affected.Plan) []*units {
	var groups []*units
	index := map[group]*units{}
	add := func(g group, addon string, targets ...target.Target) {
		if index[g] == nil {
			index[g] = &units{group: g}
			groups = append(groups, index[g])
		}
		into := index[g]
		if n := len(into.all); n == 0 || into.all[n-1].addon != addon || addon == "" || g.role == tasking {
			into.all = append(into.all, unit{addon: addon})
		}
		last := &into.all[len(into.all)-1]
		last.targets = append(last.targets, targets...)
	}
	work := slices.DeleteFunc(plan.Work(), func(t target.Target) bool { return !Runs(plan.Origin.Purpose, t) })
	late := lateTasks(work)
	for _, t := range work {
		g := groupOf(t)
		g.late = late[t.ID]
		add(g, t.Addon, t)
		if g.role == deploying {
			add(group{role: confirming, environment: t.Environment}, t.Addon, t)
		}
	}
	switch plan.Origin.Purpose {
	case affected.Release:
		for _, gone := range plan.Retired {
			if len(plan.Tree.Config.Environments[gone.Environment].Shards) > 0 {
				add(group{role: removing, environment: gone.Environment}, gone.ID)
			}
		}
	case affected.Schedule:
		for _, name := range slices.Sorted(maps.Keys(plan.Tree.Config.Environments)) {
			if len(plan.Tree.Config.Environments[name].Shards) > 0 {
				add(group{role: refreshing, environment: name}, "")
			}
		}
	}
	return groups
}

// Runs reports whether a kind of pipeline gives a target a job.
func Runs(purpose affected.Purpose, t target.Target) bool {
	release := purpose == affected.Release
	if task, ok := t.Inputs.(target.TaskInputs); ok {
		return task.Task.When == config.Both || release == (task.Task.When == config.DefaultBranch)
	}
	return release || t.Shard == "" && t.ID.Kind() != target.Promote
}

func groupOf(t target.Target) group {
	switch kind := t.ID.Kind(); {
	case kind == target.Bundle || kind == target.Index:
		return group{role: building}
	case kind == target.Task:
		return group{role: tasking, task: t.Inputs.(target.TaskInputs).Task.Name}
	case kind == target.Promote:
		return group{role: promoting}
	case kind == target.Deploy && t.Manual:
		// One start goes through all the waves.
		return group{role: deploying, environment: t.Environment}
	case kind == target.Deploy:
		return group{role: deploying, environment: t.Environment, shard: t.Shard, wave: t.Wave}
	case t.Shard != "":
		return group{role: migrating, environment: t.Environment, shard: t.Shard}
	}
	return group{role: checking}
}

// lateTasks finds the tasks that wait, directly or not, for a manual job.
func lateTasks(work []target.Target) map[target.ID]bool {
	manual, late := map[target.ID]bool{}, map[target.ID]bool{}
	for _, t := range work {
		manual[t.ID] = t.Manual
	}
	order := target.Graph(work)
	for _, t := range work {
		if t.ID.Kind() == target.Task {
			late[t.ID] = order.Chain(t.ID, func(id target.ID) bool { return manual[id] }) != nil
		}
	}
	return late
}
