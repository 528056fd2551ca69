package checks

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/addon"
)

const ruleExtraObject = "extra-object"

func init() {
	register(Rule{
		Name: ruleExtraObject,
		Summary: "Each object of an extra resource has apiVersion, kind " +
			"and a name that no other object of the addon has",
		check: checkExtraObjects,
	})
}

// objectKey identifies an object on a cluster.
type objectKey struct {
	kind      string
	namespace string
	name      string
}

// objectSources maps each object to the path of the file that it comes from.
type objectSources map[objectKey]string

func checkExtraObjects(c *checker) {
	if len(c.Addon.Extras) == 0 {
		return
	}

	sources := generatedObjects(c.Addon)
	for _, extra := range c.Addon.Extras {
		if c.skipIfInvalid(extra.File) {
			continue
		}

		if extra.Blank {
			c.warn(extra.Origin, "", "the file holds no object; fill it in, or take it off extraResources")
		}
		for _, resource := range extra.Objects {
			checkExtraObject(c, extra.Path, resource, sources)
		}
	}
}

// checkExtraObject reports the first problem of one object in the file at path.
// If there is none, it adds the object to sources.
func checkExtraObject(c *checker, path string, resource addon.Resource, sources objectSources) {
	object := unstructured.Unstructured{Object: resource.Object}
	if missing := missingKeys(object); len(missing) > 0 {
		c.reportLine(path, resource.Line, "an object here needs text in %s", strings.Join(missing, ", "))
		return
	}

	key := objectKey{kind: object.GetKind(), namespace: object.GetNamespace(), name: object.GetName()}
	if key.namespace != "" && !dnsLabel.accepts(key.namespace) {
		c.reportLine(path, resource.Line, "metadata.namespace: Kubernetes refuses %q; use %s",
			key.namespace, dnsLabel.description)
		return
	}

	if otherPath, taken := sources[key]; taken {
		c.reportLine(path, resource.Line,
			"the %s %s also comes from %s, and one would overwrite the other; rename or remove one",
			key.kind, key.name, otherPath)
		return
	}
	sources[key] = path
}

// generatedObjects returns the objects that are rendered from addon.yaml itself.
func generatedObjects(a *addon.Addon) objectSources {
	name := "addon-" + a.Metadata.ID
	sources := objectSources{
		{kind: "SelectorSyncSet", name: name}:             a.Path,
		{kind: "SelectorSyncSet", name: name + "-delete"}: a.Path,
	}

	if a.Metadata.PagerDuty != nil {
		key := objectKey{kind: "PagerDutyIntegration", namespace: "pagerduty-operator", name: name}
		sources[key] = a.Path
	}
	if a.Metadata.DeadMansSnitch != nil {
		key := objectKey{kind: snitchKind, namespace: "deadmanssnitch-operator", name: name}
		sources[key] = a.Path
	}
	return sources
}

// missingKeys lists the keys that every object needs, and in which this one has no text.
func missingKeys(object unstructured.Unstructured) []string {
	var missing []string
	if object.GetAPIVersion() == "" {
		missing = append(missing, "apiVersion")
	}
	if object.GetKind() == "" {
		missing = append(missing, "kind")
	}
	if object.GetName() == "" {
		missing = append(missing, "metadata.name")
	}
	return missing
}
