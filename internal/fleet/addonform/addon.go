package addonform

import (
	"fmt"
	"slices"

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
	// ResourceAdoptionStrategy is a string for the operators that know it. The
	// later ones always adopt, and their CRD prunes it.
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

func addonRef(id string) hive.Ref {
	return hive.Ref{APIVersion: "addons.managed.openshift.io/v1alpha1", Kind: "Addon", Name: id}
}

func monitoringNamespace(id string) string { return "redhat-monitoring-" + id }

func (i addonInstall) olm() olmInstall {
	for _, olm := range []*olmInstall{i.OwnNamespace, i.AllNamespaces} {
		if olm != nil {
			return *olm
		}
	}
	return olmInstall{}
}

// specOf reads a resource as an Addon. Of a malformed one it gives what it can.
func specOf(resource hive.Object) (spec addonSpec, isAddon bool) {
	if !hive.RefOf(resource).Same(addonRef(resource.GetName())) {
		return spec, false
	}
	fields, _ := resource.Object["spec"].(map[string]any)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &spec)
	return spec, true
}

// Delivered lists what a SyncSet puts on a cluster: its resources, and the
// Namespaces that addon-operator keeps for any Addon among them.
func Delivered(set hive.SyncSet) []hive.Ref {
	var refs []hive.Ref
	for _, resource := range set.Resources() {
		refs = append(refs, hive.RefOf(resource))
		spec, _ := specOf(resource)
		for _, namespace := range spec.Namespaces {
			refs = append(refs, hive.NamespaceRef(namespace.Name))
		}
		if spec.Monitoring != nil && spec.Monitoring.Federation != nil {
			refs = append(refs, hive.NamespaceRef(monitoringNamespace(resource.GetName())))
		}
	}
	return refs
}

// ImmutableChanges lists the differences between two Addon forms that
// addon-operator's webhook rejects.
func ImmutableChanges(live, next hive.SyncSet) []string {
	install := func(set hive.SyncSet) addonInstall {
		for _, resource := range set.Resources() {
			if spec, isAddon := specOf(resource); isAddon {
				return spec.Install
			}
		}
		return addonInstall{}
	}
	was, now := install(live), install(next)
	var changes []string
	for _, field := range [][3]string{
		{"install mode", was.Type, now.Type},
		{"target namespace", was.olm().Namespace, now.olm().Namespace},
		{"operator name", was.olm().PackageName, now.olm().PackageName},
	} {
		if field[1] != "" && field[1] != field[2] {
			changes = append(changes, fmt.Sprintf("the %s cannot change from %s to %s", field[0], field[1], field[2]))
		}
	}
	return changes
}

// emptyFields lists what breaks the Addon CRD, in its old and its present form.
// Hive answers a rejected update by deleting the Addon, and all it owns with it.
func (s addonSpec) emptyFields() []string {
	var empty []string
	need := func(field string, values ...string) {
		if len(values) == 0 || slices.Contains(values, "") {
			empty = append(empty, field)
		}
	}
	olm := s.Install.olm()
	need("the display name", s.DisplayName)
	need("the target namespace", olm.Namespace)
	need("the catalog image", olm.CatalogSourceImage)
	need("the package name", olm.PackageName)
	need("the channel", olm.Channel)
	for _, namespace := range s.Namespaces {
		need("a namespace's name", namespace.Name)
	}
	for _, catalog := range olm.AdditionalCatalogs {
		need(fmt.Sprintf("the name or image of catalog %q", catalog.Name), catalog.Name, catalog.Image)
	}
	if olm.Config != nil {
		for _, env := range olm.Config.Env {
			need(fmt.Sprintf("the name or value of environment variable %q", env.Name), env.Name, env.Value)
		}
	}
	if s.Monitoring != nil {
		federation := s.Monitoring.Federation
		need("the federation's namespace or port", federation.Namespace, federation.PortName)
		if len(federation.MatchLabels) == 0 {
			need("the federation's matchLabels")
		}
	}
	return empty
}

// IsAddon reports whether a resource is an Addon.
func IsAddon(resource hive.Object) bool {
	return hive.RefOf(resource).Same(addonRef(resource.GetName()))
}
