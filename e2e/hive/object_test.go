//go:build e2e

package hive_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// object is a Kubernetes object, or a mapping inside one.
type object = unstructured.Unstructured

// apiVersions has the apiVersion of each kind that the tests use.
var apiVersions = map[string]string{
	// Kubernetes
	"ClusterRole":              "rbac.authorization.k8s.io/v1",
	"ClusterRoleBinding":       "rbac.authorization.k8s.io/v1",
	"ConfigMap":                "v1",
	"CustomResourceDefinition": "apiextensions.k8s.io/v1",
	"Lease":                    "coordination.k8s.io/v1",
	"Namespace":                "v1",
	"NetworkPolicy":            "networking.k8s.io/v1",
	"Role":                     "rbac.authorization.k8s.io/v1",
	"RoleBinding":              "rbac.authorization.k8s.io/v1",
	"Secret":                   "v1",
	"ServiceAccount":           "v1",

	// On a shard
	"AddonRollout":              "scoper.dev/v1alpha1",
	"ClusterDeployment":         "hive.openshift.io/v1",
	"ClusterSync":               "hiveinternal.openshift.io/v1alpha1",
	"DeadmansSnitchIntegration": "deadmanssnitch.managed.openshift.io/v1alpha1",
	"PagerDutyIntegration":      "pagerduty.openshift.io/v1alpha1",
	"SelectorSyncSet":           "hive.openshift.io/v1",
	"SyncSet":                   "hive.openshift.io/v1",

	// On a managed cluster
	"Addon":          "addons.managed.openshift.io/v1alpha1",
	"AddonInstance":  "addons.managed.openshift.io/v1alpha1",
	"CatalogSource":  "operators.coreos.com/v1alpha1",
	"InstallPlan":    "operators.coreos.com/v1alpha1",
	"OperatorGroup":  "operators.coreos.com/v1alpha2",
	"ServiceMonitor": "monitoring.coreos.com/v1",
	"Subscription":   "operators.coreos.com/v1alpha1",
}

// documents returns the objects in a YAML file, without their status.
func documents(path string) []*object {
	content := must(os.ReadFile(path))
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(content))

	var objects []*object
	for {
		var o object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(err)

		if o.Object == nil {
			continue // an empty document
		}
		delete(o.Object, "status") // generated CRDs have an empty one
		objects = append(objects, &o)
	}
}

// parse formats YAML as fmt.Sprintf does, and reads one object from it. It fills in a
// missing apiVersion from the kind.
func parse(format string, args ...any) *object {
	var o object
	check(yaml.Unmarshal([]byte(fmt.Sprintf(format, args...)), &o.Object))

	if o.GetAPIVersion() == "" {
		o.SetAPIVersion(apiVersions[o.GetKind()])
	}
	return &o
}

// field returns the value at a path, or nil if there is none. The object may be nil.
func field(o *object, path ...string) any {
	if o == nil {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, path...)
	return value
}

// text returns the string at a path, or "" if there is none.
func text(o *object, path ...string) string {
	value, _ := field(o, path...).(string)
	return value
}

// items returns the mappings in the list at a path.
func items(o *object, path ...string) []*object {
	list, _ := field(o, path...).([]any)

	objects := make([]*object, len(list))
	for i, item := range list {
		objects[i] = &object{Object: item.(map[string]any)}
	}
	return objects
}

// decode returns the mapping at a path as a T, which is zero if there is none.
func decode[T any](o *object, path ...string) T {
	var value T
	mapping, _ := field(o, path...).(map[string]any)
	check(runtime.DefaultUnstructuredConverter.FromUnstructured(mapping, &value))
	return value
}

// asJSON returns a value as JSON, which is also YAML on one line.
func asJSON(value any) string { return string(must(json.Marshal(value))) }

// mode returns a set's resourceApplyMode: Sync or Upsert.
func mode(set *object) string { return text(set, "spec", "resourceApplyMode") }
