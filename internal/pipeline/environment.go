package pipeline

// GitLab asks for approval only before a deployment, so every job that changes an
// environment is one. But GitLab also refuses to start a deployment once a newer one
// to the same environment has succeeded. So two jobs share a name only if the newer
// one makes the older one needless: a release must not lock a rollback out.

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"

	"scoper/internal/config"
	"scoper/internal/graph"
)

// all stands in a name for a part of which the job has several.
const all = "all"

// environmentOf returns the job's GitLab environment, or nil. It gives protection
// and scoped variables.
func (p *Pipeline) environmentOf(job *Job) *environment {
	g := job.group
	fleet := p.plan.Tree.Config.Fleet

	switch {
	case g.environment != "":
		e := &environment{Name: path.Join(placeOf(job), purposeOf(job)), Tier: fleet.TierOf(g.environment)}

		// An offline job deploys nothing, and must not overtake one that does.
		changesEnvironment := job.changesWorld || g.action == removeAddons
		if !changesEnvironment || p.plan.Offline {
			e.Action = actionAccess
		}

		return e

	case g.job.Deployment:
		return environmentOfTargets(job, fleet)

	default:
		return nil
	}
}

// placeOf names what a job in an environment changes, as ENV/SHARD/ADDON.
func placeOf(job *Job) string {
	g := job.group

	addon := all
	if !job.packed() {
		addon = cmp.Or(slug(job.units[0].addon), all)
	}

	return path.Join(slug(g.environment), cmp.Or(g.shard, all), addon)
}

// purposeOf tells a job from the others of its place that must not overtake it. It may return "".
func purposeOf(job *Job) string {
	var purpose string

	switch {
	case len(job.steps) > 0:
		purpose = job.step().Name
	case len(job.Targets) > 0 || job.group.remover != nil:
		if !job.typicalTarget().Job().Deployment {
			purpose = workOf(job)
		}
	}

	// A newer pipeline repeats the automatic work that an older one has left, but
	// its manual jobs may be for other addons.
	if job.packed() && job.Late {
		purpose = path.Join(purpose, addonsHash(job))
	}

	return purpose
}

// workOf names the job that the targets declare, also where this one confirms them,
// or removes what they have left.
func workOf(job *Job) string {
	declared := job.typicalTarget().Job()

	return path.Join(declared.Name, declared.Variant)
}

func addonsHash(job *Job) string {
	hash := sha256.New()
	for _, u := range job.units {
		hash.Write([]byte(u.addon + "/"))
	}

	return fmt.Sprintf("%.4x", hash.Sum(nil))
}

// environmentOfTargets returns JOB/VARIANT/ADDON/ENV for a deployment that is not
// about one environment's shards. It has the strictest tier of its targets.
func environmentOfTargets(job *Job, fleet config.Fleet) *environment {
	first := job.Targets[0]

	var tiers []config.Tier
	for _, t := range job.Targets {
		tiers = append(tiers, fleet.TierOf(t.Environment))
	}
	tier := config.Strictest(tiers)

	addon := slug(first.Addon)
	if len(job.Targets) > 1 {
		addon = all
	}

	// GitLab keeps one tier for a name, and changes it only after a job has run.
	place := slug(first.Environment)
	if slices.ContainsFunc(job.Targets, func(t graph.Target) bool { return t.Environment != first.Environment }) {
		place = all + "-" + string(tier)
	}

	name := path.Join(workOf(job), addon, place)
	if len(job.Targets) > 1 && job.Late {
		name = path.Join(name, addonsHash(job))
	}

	return &environment{Name: name, Tier: tier}
}

// resourceGroupOf keeps the jobs of one place from running at once. It may return "".
func (p *Pipeline) resourceGroupOf(job *Job) string {
	g := job.group

	switch {
	case job.Guards != nil:
		return p.resourceGroupOf(job.Guards)

	case g.job.OneAtATime:
		return "scoper/" + g.job.Name

	case p.isRelease() && job.checksTip():
		// Another pipeline may pack these targets in any way, so the group names no addon.
		return path.Join("scoper", workOf(job), slug(g.environment))

	case g.environment == "":
		return ""

	case job.packed() || job.step().Undoes:
		// One would queue behind every addon, and the other behind the step that it undoes.
		return ""

	default:
		return "scoper/" + placeOf(job)
	}
}
