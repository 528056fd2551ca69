package checks

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/addon"
	"scoper/internal/render/admission"
)

func init() {
	register(Rule{
		Name:    "cluster-selector",
		Summary: "Each clusterDeploymentSelector, of the snitch and of extra resources, is well formed and not empty",
		check:   checkClusterSelectors,

		stopsDeploy: true,
	})
}

const snitchSelectorField = "deadmanssnitch.clusterDeploymentSelector"

func checkClusterSelectors(c *checker) {
	checkSnitchSelector(c)

	for _, extra := range c.Addon.Extras {
		if !c.skipIfInvalid(extra.File) {
			checkExtraSelectors(c, extra)
		}
	}
}

// checkSnitchSelector checks the selector in addon.yaml. Without one, the snitch
// watches the clusters that have the addon.
func checkSnitchSelector(c *checker) {
	snitch := c.metadata.DeadMansSnitch
	if snitch == nil || snitch.ClusterDeploymentSelector == nil {
		return
	}
	if c.skipIfInvalid(c.Addon.File, snitchSelectorField) {
		return
	}

	selector := map[string]any(snitch.ClusterDeploymentSelector)
	if len(selector) == 0 {
		c.report(c.Addon.Origin, snitchSelectorField,
			"%s is empty, which reads as every cluster but is rendered as those that have the addon; "+
				"remove it, or name a label under matchLabels", snitchSelectorField)
		return
	}

	object := unstructured.Unstructured{Object: map[string]any{
		"spec": map[string]any{"clusterDeploymentSelector": selector},
	}}
	for _, problem := range admission.ValidateClusterSelector(object) {
		field := snitchSelectorField + strings.TrimPrefix(problem.Field, admission.ClusterSelectorField)
		c.report(c.Addon.Origin, field, "%s: %s", field, problem.Reason)
	}
}

func checkExtraSelectors(c *checker, extra addon.Extra) {
	lines := sync.OnceValue(extra.Lines)

	for i, resource := range extra.Objects {
		object := unstructured.Unstructured{Object: resource.Object}

		for _, problem := range admission.ValidateClusterSelector(object) {
			c.reportLine(extra.Path, lines().Of(i, problem.Path()), "%s", problem)
		}
	}
}
