package checks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"scoper/internal/finding"
)

func init() {
	register(Rule{Name: "extra-object", judge: extraObjects,
		Summary: "Each object of an extra resource has apiVersion, kind and a name that no other object of the addon has"})
}

type objectName struct{ kind, namespace, name string }

func extraObjects(a *audit) {
	if len(a.Addon.Extras) == 0 {
		return
	}
	holders := generatedObjects(a)
	for _, extra := range a.Addon.Extras {
		if !a.sound(extra.File) {
			continue
		}
		if extra.Blank {
			a.warn(extra.Origin, "", "the file holds no object; fill it in, or take it off extraResources")
		}
		for _, resource := range extra.Objects {
			object := unstructured.Unstructured{Object: resource.Object}
			name := objectName{object.GetKind(), object.GetNamespace(), object.GetName()}
			var message string
			if missing := missingKeys(object); len(missing) > 0 {
				message = fmt.Sprintf("an object here needs text in %s", strings.Join(missing, ", "))
			} else if name.namespace != "" && len(dnsLabel.faults(name.namespace)) > 0 {
				message = fmt.Sprintf("metadata.namespace: Kubernetes refuses %q; use %s", name.namespace, dnsLabel.want)
			} else if holder, taken := holders[name]; taken {
				message = fmt.Sprintf("the %s %s also comes from %s, and one would overwrite the other; rename or remove one", name.kind, name.name, holder)
			} else {
				holders[name] = extra.Path
				continue
			}
			a.findings = append(a.findings, finding.Errorf(a.rule.Name, extra.Path, resource.Line, "%s", message))
		}
	}
}

// generatedObjects names what the render holds before its extra resources.
func generatedObjects(a *audit) map[objectName]string {
	name, from := "addon-"+a.meta.ID, a.Addon.Path
	holders := map[objectName]string{{"SelectorSyncSet", "", name}: from, {"SelectorSyncSet", "", name + "-delete"}: from}
	if a.meta.PagerDuty != nil {
		holders[objectName{"PagerDutyIntegration", "pagerduty-operator", name}] = from
	}
	if a.meta.DeadMansSnitch != nil {
		holders[objectName{"DeadmansSnitchIntegration", "deadmanssnitch-operator", name}] = from
	}
	return holders
}

func missingKeys(object unstructured.Unstructured) []string {
	var missing []string
	for _, key := range []string{"apiVersion", "kind", "metadata.name"} {
		if text, _, _ := unstructured.NestedString(object.Object, strings.Split(key, ".")...); text == "" {
			missing = append(missing, key)
		}
	}
	return missing
}
