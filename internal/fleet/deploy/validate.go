package deploy

import (
	"fmt"

	"scoper/internal/client/hive"
	"scoper/internal/render/admission"
)

// validateRender lists the problems of a render that a shard may accept, and that
// would then make Hive delete something. No confirmation overrides them.
func validateRender(id string, render []hive.Object) []string {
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
			problems = append(problems, describeRejection(ref, problem))
		}
	}
	return problems
}

// describeRejection words a problem of the object that ref names, or of one of its resources.
func describeRejection(ref hive.Ref, problem admission.Problem) string {
	if problem.Within == "" {
		return problem.String()
	}
	return fmt.Sprintf("a cluster would reject a resource of %s, and Hive may then delete it: %s", ref.Name, problem)
}
