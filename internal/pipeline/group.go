package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"scoper/internal/affected"
	"scoper/internal/config"
	"scoper/internal/graph"
)

// action is what a job does.
type action int

const (
	performTargets action = iota
	confirmTargets        // perform them again, with --confirm
	resumeTargets         // perform them again, once what held them back is confirmed
	checkTip              // see that they are not superseded or held back, for a job without scoper
	removeAddons
	refreshStatus
	writeReport
)

// The jobs that no kind declares.
var (
	statusJob = graph.Job{Name: "status", Stage: "status", Position: graph.ReportPosition - 1}
	reportJob = graph.Job{Name: "report", Stage: "report", Position: graph.ReportPosition}
)

// groupKey is what the units of one job must have in common.
type groupKey struct {
	action action
	// name and variant are those of the targets' graph.Job, also when they are confirmed.
	// For a removal, name is the kind's.
	name    string
	variant string

	// environment is set for work that reaches one, and shard unless the job covers all its shards.
	environment string
	shard       string
	wave        int

	manual bool
	// late is set for work that waits for a manual job.
	late bool

	// resumption is set for resumeTargets.
	resumption
}

// group is units that may share a job.
type group struct {
	groupKey
	job   graph.Job
	units []unit
	// remover is the kind whose Removal the group's jobs are, or nil.
	remover *graph.Kind
	// needsTipJob is set if each of its jobs comes after one that checks the tip.
	needsTipJob bool
}

// unit is the work that one job does while nothing is packed.
type unit struct {
	// addon is a folder's name or, for a removal, an id. It is empty for work across addons.
	// For resumed work, it is the addon that is confirmed.
	addon   string
	targets []graph.Target
}

// stage returns the stage of the group's jobs. Steps add their names to it.
func (g *group) stage() string {
	stage := g.job.Stage
	if g.late {
		stage = "then-" + cmp.Or(g.job.Variant, g.job.Name)
	}

	switch {
	case g.action == resumeTargets:
		return "confirmed-" + cmp.Or(g.job.Variant, g.job.Name)
	case g.action == performTargets && g.manual:
		return stage + "-by-hand"
	case g.wave > 0:
		return fmt.Sprintf("%s-wave-%d", stage, g.wave)
	default:
		return stage
	}
}

// grouping collects groups in the order in which they first get a unit.
type grouping struct {
	groups []*group
	byKey  map[groupKey]*group
}

// add puts work into a group. It joins the group's last unit if that is of the same addon.
func (c *grouping) add(key groupKey, job graph.Job, addon string, targets ...graph.Target) {
	g := c.byKey[key]
	if g == nil {
		g = &group{groupKey: key, job: job}
		c.byKey[key] = g
		c.groups = append(c.groups, g)
	}

	last := len(g.units) - 1
	joinsLast := last >= 0 && addon != "" && g.units[last].addon == addon && !job.PerTarget
	if joinsLast {
		g.units[last].targets = append(g.units[last].targets, targets...)
	} else {
		g.units = append(g.units, unit{addon: addon, targets: targets})
	}
}

// workFor returns the plan's targets that a pipeline of its purpose performs.
func workFor(plan *affected.Plan) []graph.Target {
	return slices.DeleteFunc(plan.Work(), func(t graph.Target) bool { return !getsJob(t, plan.Origin.Purpose) })
}

// gather sorts the work of a plan into groups, in the plan's order.
func gather(plan *affected.Plan, work []graph.Target, h handovers) ([]*group, error) {
	if err := checkDeclarations(work); err != nil {
		return nil, err
	}

	waitsForManual := waitingForManual(work)

	// Offline, no shard is contacted. A person could start such jobs only to see them do nothing, or fail.
	if plan.Offline {
		work = slices.DeleteFunc(work, func(t graph.Target) bool {
			return t.Manual || waitsForManual[t.ID] || t.Step != graph.Step{}
		})
	}

	c := grouping{byKey: map[groupKey]*group{}}

	for _, t := range work {
		job := t.Job()
		c.add(keyOf(t, job, waitsForManual[t.ID]), job, t.Addon, t)
	}

	if !plan.Offline {
		c.addConfirmations(work)
		c.addUpkeep(plan)
	}

	for _, g := range c.groups {
		if g.job.Image == "" {
			continue
		}

		targets := targetsOf(g.units)
		checksTip := plan.Origin.Purpose == affected.Release && targets[0].ChecksTip()
		g.needsTipJob = checksTip || g.job.Prepare != nil || slices.ContainsFunc(targets, h.canBeHeld)
	}

	return c.groups, nil
}

// addUpkeep adds the jobs that have no targets: removals, and a schedule's refresh.
func (c *grouping) addUpkeep(plan *affected.Plan) {
	environments := plan.Tree.Config.Environments

	switch plan.Origin.Purpose {
	case affected.Release:
		for _, finder := range plan.Tree.Finders {
			if finder.Kind.Removal != nil {
				c.addRemovals(finder.Kind, plan.Retired, environments)
			}
		}

	case affected.Schedule:
		for _, environment := range slices.Sorted(maps.Keys(environments)) {
			if environments[environment].HasStatus() {
				c.add(groupKey{action: refreshStatus, environment: environment}, statusJob, "")
			}
		}
	}
}

func (c *grouping) addRemovals(kind *graph.Kind, retired []graph.Retired, environments map[string]config.Environment) {
	job := graph.Job{Name: kind.Removal.Command, Stage: "remove", Position: graph.ReportPosition + 2}

	for _, addon := range retired {
		if !kind.Removal.IsOffered(environments[addon.Environment]) {
			continue
		}

		key := groupKey{action: removeAddons, name: kind.Name, environment: addon.Environment, manual: true}
		c.add(key, job, addon.ID)
		c.byKey[key].remover = kind
	}
}

// getsJob reports whether a pipeline with this purpose gives a target a job.
func getsJob(t graph.Target, purpose affected.Purpose) bool {
	switch t.Job().Pipelines {
	case graph.DefaultBranchOnly:
		return purpose == affected.Release
	case graph.AllButDefaultBranch:
		return purpose != affected.Release
	default:
		return true
	}
}

// keyOf returns the group of a target.
func keyOf(t graph.Target, job graph.Job, waitsForManual bool) groupKey {
	key := groupKey{action: performTargets, name: job.Name, variant: job.Variant}

	changesEnvironment := t.ChangesWorld() && !job.AcrossEnvironments
	if t.Shard != "" || changesEnvironment {
		key.environment = t.Environment
	}

	switch {
	case len(job.Steps) > 0:
		// Each step says for itself whether it is manual, and checks the earlier waves.
		key.shard = t.Shard
	case t.Manual:
		// One start goes through all the shards.
		key.manual = true
	default:
		key.shard = t.Shard
		key.wave = t.Wave
		key.late = waitsForManual
	}

	return key
}

// waitingForManual returns the targets that wait, directly or not, for a manual one.
func waitingForManual(work []graph.Target) map[graph.ID]bool {
	manual := map[graph.ID]bool{}
	for _, t := range work {
		if t.Manual {
			manual[t.ID] = true
		}
	}
	if len(manual) == 0 {
		return nil
	}

	order := graph.Of(work)
	isManual := func(id graph.ID) bool { return manual[id] }

	waiting := map[graph.ID]bool{}
	for _, t := range work {
		waiting[t.ID] = order.Chain(t.ID, isManual) != nil
	}

	return waiting
}
