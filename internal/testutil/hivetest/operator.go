package hivetest

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"scoper/internal/client/hive"
)

const olmAPI = "operators.coreos.com/v1alpha1"

// addonSpec is what the mock of addon-operator reads of an Addon.
type addonSpec struct {
	Pause      bool `json:"pause"`
	Namespaces []struct {
		Name   string            `json:"name"`
		Labels map[string]string `json:"labels"`
	} `json:"namespaces"`
	Install struct {
		OLM struct {
			Namespace string `json:"namespace"`
			Image     string `json:"catalogSourceImage"`
			Package   string `json:"packageName"`
		} `json:"olmOwnNamespace"`
	} `json:"install"`
}

func specOf(addon hive.Object) addonSpec {
	var spec addonSpec
	fields, _ := addon.Object["spec"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec); err != nil {
		panic(err)
	}
	return spec
}

func operatorLabels(id string) labels.Set {
	return labels.Set{
		"app.kubernetes.io/managed-by":       "addon-operator",
		"app.kubernetes.io/instance":         id,
		"addons.managed.openshift.io/cached": "addon-operator",
	}
}

// runOperator reconciles every Addon after any change on the cluster.
func (c *Cluster) runOperator() {
	if c.OperatorIsDown || c.reconciled == c.version {
		return
	}

	for _, addon := range c.List("Addon") {
		var conditions []any
		if specOf(addon).Pause {
			paused := map[string]any{"type": "Paused", "status": "True", "observedGeneration": addon.GetGeneration()}
			conditions = append(conditions, paused)
		} else {
			c.adopt(addon)
		}

		addon.Object["status"] = map[string]any{"conditions": conditions}
		c.Put(addon)
	}
	c.reconciled = c.version
}

func hasPaused(addon hive.Object) bool {
	conditions, _, _ := unstructured.NestedSlice(addon.Object, "status", "conditions")
	return len(conditions) > 0
}

// adopt takes over what an Addon asks for, and deletes every other Namespace that has its labels.
func (c *Cluster) adopt(addon hive.Object) {
	id := addon.GetName()
	spec := specOf(addon)
	olm := spec.Install.OLM

	own := func(ref hive.Ref, extraLabels map[string]string, spec map[string]any) {
		object := c.Get(ref)
		if object == nil {
			object = new(newObject(ref))
		}

		all := labels.Merge(labels.Merge(object.GetLabels(), extraLabels), operatorLabels(id))
		object.SetLabels(all)
		object.SetOwnerReferences([]metav1.OwnerReference{{Kind: "Addon", Name: id, UID: addon.GetUID()}})
		if spec != nil {
			merge(object.Object, map[string]any{"spec": maps.Clone(spec)})
		}
		c.Put(*object)
	}
	inHome := func(apiVersion, kind, name string) hive.Ref {
		return hive.Ref{APIVersion: apiVersion, Kind: kind, Namespace: olm.Namespace, Name: name}
	}

	var wanted []string
	for _, namespace := range spec.Namespaces {
		own(hive.NamespaceRef(namespace.Name), namespace.Labels, nil)
		wanted = append(wanted, namespace.Name)
	}
	for _, namespace := range c.List("Namespace") {
		isLabelled := operatorLabels(id).AsSelector().Matches(labels.Set(namespace.GetLabels()))
		if isLabelled && !slices.Contains(wanted, namespace.GetName()) {
			c.Delete(hive.RefOf(namespace))
		}
	}

	restricted := map[string]any{"securityContextConfig": "restricted"}
	own(inHome(addon.GetAPIVersion(), "AddonInstance", "addon-instance"), nil, nil)
	own(inHome(olmAPI, "OperatorGroup", "redhat-layered-product-og"), nil, nil)
	own(inHome("networking.k8s.io/v1", "NetworkPolicy", "addon-"+id+"-catalogs"), nil, nil)
	own(inHome(olmAPI, "CatalogSource", "addon-"+id+"-catalog"), nil, map[string]any{"image": olm.Image, "grpcPodConfig": restricted})
	own(inHome(olmAPI, "Subscription", "addon-"+id), nil, map[string]any{"name": olm.Package})
}
