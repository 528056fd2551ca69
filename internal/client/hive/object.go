package hive

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is any Kubernetes object.
type Object = unstructured.Unstructured

// Ref names an object.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// RefOf returns the name of an object.
func RefOf(object Object) Ref {
	return Ref{object.GetAPIVersion(), object.GetKind(), object.GetNamespace(), object.GetName()}
}

// RefsOf returns the names of objects, in their order.
func RefsOf(objects []Object) []Ref {
	refs := make([]Ref, len(objects))
	for i, object := range objects {
		refs[i] = RefOf(object)
	}
	return refs
}

// NamespaceRef names a Namespace.
func NamespaceRef(name string) Ref { return Ref{APIVersion: "v1", Kind: "Namespace", Name: name} }

func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }

func (r Ref) groupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// Same reports whether two references name one object. The API version does
// not count: every version of a group shows the same objects.
func (r Ref) Same(other Ref) bool {
	return r.Name == other.Name && r.Namespace == other.Namespace && r.groupKind() == other.groupKind()
}

// In reports whether any of refs names the same object.
func (r Ref) In(refs []Ref) bool { return slices.ContainsFunc(refs, r.Same) }

// Bare returns a copy without what the server sets, fit to be created again or
// compared. It also drops kubectl's annotation, which repeats Secret values.
func Bare(object Object) Object {
	bare := *object.DeepCopy()
	delete(bare.Object, "status")
	delete(bare.Object, "metadata")
	bare.SetName(object.GetName())
	bare.SetNamespace(object.GetNamespace())
	if labels := object.GetLabels(); len(labels) > 0 {
		bare.SetLabels(labels)
	}
	annotations := object.GetAnnotations()
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	if len(annotations) > 0 {
		bare.SetAnnotations(annotations)
	}
	return bare
}

// Digest identifies a value that was read from JSON or YAML.
func Digest(value any) string {
	text, _ := json.Marshal(value) // such a value always encodes
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// HoldsSecrets reports whether the object is a Secret, or delivers or patches one at
// any depth. What a server says about such an object may quote its values, and is not shown.
func HoldsSecrets(object Object) bool { return holdsSecrets(object.Object) }

func holdsSecrets(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, holdsSecrets)
	case map[string]any:
		mappings, _ := value["secretMappings"].([]any)
		return value["kind"] == "Secret" || len(mappings) > 0 || holdsSecrets(slices.Collect(maps.Values(value)))
	}
	return false
}
