package render

import (
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// The values of a SelectorSyncSet's resourceApplyMode.
const (
	syncMode   = "Sync"
	upsertMode = "Upsert"
)

// Objects returns the render: the addon's SelectorSyncSet, the one that marks
// its deletion, its integrations, and its extra resources. The caller may change them.
func (s Spec) Objects() []unstructured.Unstructured {
	built := []object{s.syncSet(), s.deletionSyncSet()}
	if s.PagerDuty != nil {
		built = append(built, s.pagerDutyIntegration())
	}
	if s.Snitch != nil {
		built = append(built, s.snitchIntegration())
	}

	objects := make([]unstructured.Unstructured, 0, len(built)+len(s.Extras))
	for _, o := range built {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&o)
		if err != nil {
			panic(fmt.Sprintf("render: the types of %s do not convert: %v", o.Kind, err))
		}
		objects = append(objects, unstructured.Unstructured{Object: content})
	}

	for _, extra := range s.Extras {
		objects = append(objects, unstructured.Unstructured{Object: runtime.DeepCopyJSON(extra)})
	}
	return objects
}

// objectName is the name of the addon's main objects, and starts the names of others.
func (s Spec) objectName() string { return "addon-" + s.ID }

// syncSet returns the SelectorSyncSet that installs the addon on each cluster that has
// the addon's label.
func (s Spec) syncSet() object {
	mode := syncMode
	if s.Migration != "" {
		mode = upsertMode
	}

	labelValue := "true"
	if s.Migration == stageDeselected {
		labelValue = "migrated"
	}

	resources := s.namespaces()
	resources = append(resources, s.olmResources()...)
	resources = append(resources, s.federationResources()...)

	return selectorSyncSet(s.objectName(), syncSetSpec{
		Selector:  selector{MatchLabels: map[string]string{s.Label: labelValue}},
		Mode:      mode,
		Resources: resources,
	})
}

// deletionSyncSet returns the SelectorSyncSet that tells the operator, by a ConfigMap,
// that it is being uninstalled.
func (s Spec) deletionSyncSet() object {
	labels := map[string]string{s.Label + "-delete": "true"}
	targetNamespace := namespace(metadata{Name: s.TargetNamespace, Labels: labels})
	configMap := object{
		APIVersion: "v1",
		Kind:       "ConfigMap",
		Metadata:   metadata{Name: s.ID, Namespace: s.TargetNamespace, Labels: labels},
	}

	return selectorSyncSet(s.objectName()+"-delete", syncSetSpec{
		Selector:  selector{MatchLabels: labels},
		Mode:      upsertMode,
		Resources: []object{targetNamespace, configMap},
	})
}

// namespaces returns the Namespaces that addon.yaml lists.
func (s Spec) namespaces() []object {
	defaultAnnotations := map[string]string{"openshift.io/node-selector": ""}

	var namespaces []object
	for _, name := range s.Namespaces {
		namespaces = append(namespaces, namespace(metadata{
			Name:        name,
			Labels:      mergeMaps(s.CommonLabels, s.NamespaceLabels),
			Annotations: mergeMaps(defaultAnnotations, s.CommonAnnotations, s.NamespaceAnnotations),
		}))
	}
	return namespaces
}

func selectorSyncSet(name string, spec syncSetSpec) object {
	return object{
		APIVersion: "hive.openshift.io/v1",
		Kind:       "SelectorSyncSet",
		Metadata:   metadata{Name: name},
		Spec:       spec,
	}
}

func namespace(meta metadata) object {
	return object{APIVersion: "v1", Kind: "Namespace", Metadata: meta}
}

// mergeMaps returns a new map with the entries of all sources. Later ones win.
func mergeMaps(sources ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, source := range sources {
		maps.Copy(merged, source)
	}
	return merged
}
