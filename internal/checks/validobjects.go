package checks

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/addon"
	"scoper/internal/finding"
	"scoper/internal/render"
	"scoper/internal/render/admission"
)

// This rule leaves out what the others have reported, so its file's name must sort after theirs.
func init() {
	register(Rule{
		Name:    "valid-objects",
		Summary: "Kubernetes accepts every rendered object, and every resource inside a SyncSet or SelectorSyncSet",
		check:   checkValidObjects,

		stopsDeploy: true,
	})
}

func checkValidObjects(c *checker) {
	checkGeneratedObjects(c)

	for _, extra := range c.Addon.Extras {
		if !c.skipIfInvalid(extra.File) {
			checkExtraIsValid(c, extra)
		}
	}
}

// checkGeneratedObjects checks what is rendered from addon.yaml and the imageset in force.
func checkGeneratedObjects(c *checker) {
	spec := render.SpecOf(c.Addon)
	spec.Extras = nil

	// To a cluster any text will do. The real image would keep environments from sharing a
	// result, and that of an addon with flat bundles would make every byte of its bundles an input.
	if c.Addon.HasFlatBundles || spec.IndexImage != "" {
		spec.IndexImage = "index"
	}

	for _, problem := range c.network.Renders.problemsOf(spec) {
		if c.isInSnitchSelector(problem) {
			continue
		}
		cause := c.causeOf(problem)

		// One field can spoil many objects, and gives one finding.
		if !c.skipIfInvalid(cause.file, cause.field) && !c.hasErrorAt(cause) {
			c.report(cause.file.Origin, cause.field, "%s makes an object that Kubernetes refuses: %s", cause.field, problem)
		}
	}
}

// isInSnitchSelector reports whether a problem is for the rule cluster-selector to report.
func (c *checker) isInSnitchSelector(problem admission.Problem) bool {
	isOfSnitch := problem.Object.GetKind() == snitchKind && problem.IsOfClusterSelector()
	return isOfSnitch && len(c.metadata.DeadMansSnitch.ClusterDeploymentSelector) > 0
}

// hasErrorAt reports whether a rule has found an error in a field.
func (c *checker) hasErrorAt(cause fileField) bool {
	return slices.ContainsFunc(c.findings, func(f finding.Finding) bool {
		return f.Severity == finding.Error && f.Path == cause.file.Path && f.Field == cause.field
	})
}

func checkExtraIsValid(c *checker, extra addon.Extra) {
	lines := sync.OnceValue(extra.Lines)

	for i, resource := range extra.Objects {
		object := unstructured.Unstructured{Object: resource.Object}

		for _, problem := range admission.Validate(object) {
			if !problem.IsOfClusterSelector() && !c.isForExtraObject(object, problem) {
				c.reportLine(extra.Path, lines().Of(i, problem.Path()), "%s", problem)
			}
		}
	}
}

// isForExtraObject reports whether the rule extra-object has reported a problem's cause.
func (c *checker) isForExtraObject(object unstructured.Unstructured, problem admission.Problem) bool {
	if c.RuleSettings.Off(ruleExtraObject) {
		return false
	}

	hasNamespaceProblem := problem.Path() == "metadata.namespace" && object.GetNamespace() != ""
	return hasNamespaceProblem || len(missingKeys(object)) > 0
}
