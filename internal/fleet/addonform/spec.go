package addonform

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"scoper/internal/client/hive"
)

// The types below are the part of addon-operator's Addon that scoper writes.

type addonSpec struct {
	DisplayName       string            `json:"displayName"`
	CommonLabels      map[string]string `json:"commonLabels,omitempty"`
	CommonAnnotations map[string]string `json:"commonAnnotations,omitempty"`
	Namespaces        []addonNamespace  `json:"namespaces,omitempty"`
	Install           addonInstall      `json:"install"`
	Monitoring        *addonMonitoring  `json:"monitoring,omitempty"`
	// ResourceAdoptionStrategy is for the versions of the operator that know it.
	// Later ones always adopt, and their CRD drops the field.
	ResourceAdoptionStrategy string `json:"resourceAdoptionStrategy"`
}

type addonNamespace struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type addonInstall struct {
	Type          string      `json:"type"`
	OwnNamespace  *olmInstall `json:"olmOwnNamespace,omitempty"`
	AllNamespaces *olmInstall `json:"olmAllNamespaces,omitempty"`
}

type olmInstall struct {
	Namespace          string         `json:"namespace"`
	CatalogSourceImage string         `json:"catalogSourceImage"`
	PackageName        string         `json:"packageName"`
	Channel            string         `json:"channel"`
	PullSecretName     string         `json:"pullSecretName,omitempty"`
	Config             *olmConfig     `json:"config,omitempty"`
	AdditionalCatalogs []extraCatalog `json:"additionalCatalogSources,omitempty"`
}

type olmConfig struct {
	Env []envVar `json:"env"`
}

type envVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type extraCatalog struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

type addonMonitoring struct {
	Federation *federation `json:"federation,omitempty"`
}

type federation struct {
	Namespace   string            `json:"namespace"`
	PortName    string            `json:"portName"`
	MatchNames  []string          `json:"matchNames"`
	MatchLabels map[string]string `json:"matchLabels"`
}

// AddonRef names the Addon of the addon with that id.
func AddonRef(id string) hive.Ref {
	return hive.Ref{APIVersion: "addons.managed.openshift.io/v1alpha1", Kind: "Addon", Name: id}
}

func isAddon(resource hive.Object) bool {
	return hive.RefOf(resource).Same(AddonRef(resource.GetName()))
}

// monitoringNamespace names the Namespace that addon-operator makes for an
// addon's metrics federation, and deletes if the Addon has none.
func monitoringNamespace(id string) string {
	return "redhat-monitoring-" + id
}

func newAddon(id string, spec addonSpec) (hive.Object, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&spec)
	if err != nil {
		return hive.Object{}, fmt.Errorf("encoding the Addon: %w", err)
	}

	ref := AddonRef(id)
	addon := hive.Object{Object: map[string]any{
		"apiVersion": ref.APIVersion,
		"kind":       ref.Kind,
		"spec":       fields,
	}}
	addon.SetName(id)
	return addon, nil
}

// specOf returns an Addon's spec. Of a malformed one it returns what it can.
func specOf(addon hive.Object) addonSpec {
	var spec addonSpec
	fields, _ := addon.Object["spec"].(map[string]any)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec)
	return spec
}

// Paused returns a copy of an Addon form in Upsert mode, whose Addon tells the
// operator to leave its resources alone.
func Paused(form hive.SyncSet) (hive.SyncSet, error) {
	paused := form.WithMode(hive.Upsert)
	for _, resource := range paused.Resources() {
		if !isAddon(resource) {
			continue
		}
		// The resource shares its memory with the copy.
		if err := unstructured.SetNestedField(resource.Object, true, "spec", "pause"); err != nil {
			return hive.SyncSet{}, err
		}
	}
	return paused, nil
}

// olm returns the install settings, whichever install mode holds them.
func (i addonInstall) olm() olmInstall {
	switch {
	case i.OwnNamespace != nil:
		return *i.OwnNamespace
	case i.AllNamespaces != nil:
		return *i.AllNamespaces
	}
	return olmInstall{}
}
