package hive

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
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

// RefOf returns the reference to an object.
func RefOf(object Object) Ref {
	return Ref{
		APIVersion: object.GetAPIVersion(),
		Kind:       object.GetKind(),
		Namespace:  object.GetNamespace(),
		Name:       object.GetName(),
	}
}

// RefsOf returns the references to objects, in their order.
func RefsOf(objects []Object) []Ref {
	refs := make([]Ref, len(objects))
	for i, object := range objects {
		refs[i] = RefOf(object)
	}
	return refs
}

// NamespaceRef names a Namespace.
func NamespaceRef(name string) Ref {
	return Ref{APIVersion: "v1", Kind: "Namespace", Name: name}
}

// SecretRef names a Secret.
func SecretRef(namespace, name string) Ref {
	return Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: name}
}

// String returns "Kind namespace/name", or "Kind name" without a namespace.
func (r Ref) String() string {
	return r.Kind + " " + path.Join(r.Namespace, r.Name)
}

// Same reports whether two references name one object. The API version does
// not count: every version of a group shows the same objects.
func (r Ref) Same(other Ref) bool {
	return r.Name == other.Name &&
		r.Namespace == other.Namespace &&
		r.groupKind() == other.groupKind()
}

// In reports whether any of refs names the same object as r.
func (r Ref) In(refs []Ref) bool {
	return slices.ContainsFunc(refs, r.Same)
}

func (r Ref) groupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind()
}

// WithoutServerFields returns a copy without what the server sets, which can be created again
// or compared. It has no status, and of the metadata only the name, namespace,
// labels and annotations.
func WithoutServerFields(object Object) Object {
	bare := *object.DeepCopy()
	delete(bare.Object, "status")
	delete(bare.Object, "metadata")

	bare.SetName(object.GetName())
	bare.SetNamespace(object.GetNamespace())
	if labels := object.GetLabels(); len(labels) > 0 {
		bare.SetLabels(labels)
	}

	// kubectl's annotation repeats the object, and with it the values of Secrets.
	annotations := object.GetAnnotations()
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	if len(annotations) > 0 {
		bare.SetAnnotations(annotations)
	}
	return bare
}

// Digest returns the SHA-256, in hex, of a value that was read from JSON or YAML.
func Digest(value any) string {
	text, _ := json.Marshal(value) // such a value always encodes
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
