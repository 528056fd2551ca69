package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/render/admission"
)

// checkRender refuses a render that a shard may accept, and that would then make Hive
// delete something. No confirmation overrides that.
func (d deployment) checkRender(ctx context.Context, render []hive.Object) error {
	if len(validateRender(d.Addon, render, nil)) == 0 {
		return nil
	}

	// What the shard already has may excuse some of the problems.
	var liveExtras []hive.Object
	for _, extra := range render[1:] {
		if _, selectsClusters := admission.ClusterSelector(extra); !selectsClusters {
			continue
		}

		live, err := d.Hive.Get(ctx, hive.RefOf(extra))
		if err != nil {
			return err
		}
		if live != nil {
			liveExtras = append(liveExtras, *live)
		}
	}

	return rollout.Refuse(rollout.Invalid, "the render cannot be applied safely").
		IfAny(validateRender(d.Addon, render, liveExtras))
}

// validateRender lists the problems of a render. liveExtras are its objects that select
// clusters, as the shard has them.
func validateRender(id string, render, liveExtras []hive.Object) []string {
	var problems []string
	taken := []hive.Ref{hive.SelectorSyncSetRef(hive.AddonSetName(id))}

	for _, object := range render {
		ref := hive.RefOf(object)
		if ref.In(taken) {
			problems = append(problems, fmt.Sprintf(
				"an extra resource is %s, and that name is taken", ref))
		}
		taken = append(taken, ref)

		for _, problem := range admission.Validate(object) {
			if !mayAmend(ref, problem, liveExtras) && !keepsSelector(ref, problem, liveExtras) {
				problems = append(problems, describeRejection(ref, problem))
			}
		}
	}
	return problems
}

// mayAmend excuses the spec of a resource that its set already delivers just so. That may be
// a part of an object, which clusters accept because they have the rest.
func mayAmend(set hive.Ref, problem admission.Problem, liveExtras []hive.Object) bool {
	i := slices.IndexFunc(hive.RefsOf(liveExtras), set.Same)
	if i < 0 || problem.Within == "" || !strings.HasPrefix(problem.Field, "spec") {
		return false
	}

	return slices.ContainsFunc(hive.SyncSet{Unstructured: liveExtras[i]}.Resources(), func(live hive.Object) bool {
		return hive.Digest(live.Object) == hive.Digest(problem.Object.Object)
	})
}

// keepsSelector excuses an empty selector on an object that already selects every cluster of
// the shard. To apply it again reaches no cluster that it has not reached.
func keepsSelector(ref hive.Ref, problem admission.Problem, liveExtras []hive.Object) bool {
	i := slices.IndexFunc(hive.RefsOf(liveExtras), ref.Same)
	if i < 0 || !problem.IsOfClusterSelector() {
		return false
	}

	return admission.SelectsEveryCluster(problem.Object) && admission.SelectsEveryCluster(liveExtras[i])
}

// describeRejection words a problem of the object that ref names, or of one of its resources.
func describeRejection(ref hive.Ref, problem admission.Problem) string {
	if problem.Within == "" {
		return problem.String()
	}
	return fmt.Sprintf("a cluster would reject a resource of %s, and Hive may then delete it: %s", ref.Name, problem)
}
