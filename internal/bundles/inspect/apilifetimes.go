package inspect

import (
	"slices"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
)

// lifetime says which minor versions of Kubernetes 1 serve an API. For an API of OpenShift
// they are those that its versions are built on. Zero is an open end.
type lifetime struct {
	apiVersion string
	// kinds is nil if the entry is for all kinds of the apiVersion.
	kinds []string

	added, removed int
	// successor is the apiVersion that serves the kinds after their removal, if any does.
	successor string
}

// lifetimes lists the APIs that have been removed, and their successors that came after
// Kubernetes 1.16, which is older than any OLM that installs bundles. The first entry that
// fits counts. k8s.io/api has most of these facts, but only for a program that links all of it.
var lifetimes = []lifetime{
	{apiVersion: "apps/v1beta1", removed: 16, successor: "apps/v1"},
	{apiVersion: "apps/v1beta2", removed: 16, successor: "apps/v1"},
	{apiVersion: "extensions/v1beta1", kinds: []string{"DaemonSet", "Deployment", "ReplicaSet"}, removed: 16, successor: "apps/v1"},
	{apiVersion: "extensions/v1beta1", kinds: []string{"NetworkPolicy"}, removed: 16, successor: "networking.k8s.io/v1"},
	{apiVersion: "extensions/v1beta1", kinds: []string{"PodSecurityPolicy"}, removed: 16},

	{
		apiVersion: "admissionregistration.k8s.io/v1beta1",
		kinds:      []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
		removed:    22,
		successor:  "admissionregistration.k8s.io/v1",
	},
	{apiVersion: "apiextensions.k8s.io/v1beta1", removed: 22, successor: "apiextensions.k8s.io/v1"},
	{apiVersion: "apiregistration.k8s.io/v1beta1", removed: 22, successor: "apiregistration.k8s.io/v1"},
	{apiVersion: "authentication.k8s.io/v1beta1", kinds: []string{"TokenReview"}, removed: 22, successor: "authentication.k8s.io/v1"},
	{apiVersion: "authorization.k8s.io/v1beta1", removed: 22, successor: "authorization.k8s.io/v1"},
	{apiVersion: "certificates.k8s.io/v1beta1", kinds: []string{"CertificateSigningRequest"}, removed: 22, successor: "certificates.k8s.io/v1"},
	{apiVersion: "coordination.k8s.io/v1beta1", kinds: []string{"Lease"}, removed: 22, successor: "coordination.k8s.io/v1"},
	{apiVersion: "extensions/v1beta1", kinds: []string{"Ingress"}, removed: 22, successor: "networking.k8s.io/v1"},
	{apiVersion: "networking.k8s.io/v1beta1", kinds: []string{"Ingress", "IngressClass"}, removed: 22, successor: "networking.k8s.io/v1"},
	{apiVersion: "rbac.authorization.k8s.io/v1beta1", removed: 22, successor: "rbac.authorization.k8s.io/v1"},
	{apiVersion: "scheduling.k8s.io/v1beta1", kinds: []string{"PriorityClass"}, removed: 22, successor: "scheduling.k8s.io/v1"},
	{
		apiVersion: "storage.k8s.io/v1beta1",
		kinds:      []string{"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"},
		removed:    22,
		successor:  "storage.k8s.io/v1",
	},

	{apiVersion: "rbac.authorization.k8s.io/v1alpha1", removed: 23, successor: "rbac.authorization.k8s.io/v1"},
	{apiVersion: "scheduling.k8s.io/v1alpha1", kinds: []string{"PriorityClass"}, removed: 23, successor: "scheduling.k8s.io/v1"},

	{apiVersion: "autoscaling/v2beta1", removed: 25, successor: "autoscaling/v2"},
	{apiVersion: "batch/v1beta1", removed: 25, successor: "batch/v1"},
	{apiVersion: "discovery.k8s.io/v1beta1", removed: 25, successor: "discovery.k8s.io/v1"},
	{apiVersion: "events.k8s.io/v1beta1", removed: 25, successor: "events.k8s.io/v1"},
	{apiVersion: "node.k8s.io/v1beta1", removed: 25, successor: "node.k8s.io/v1"},
	{apiVersion: "policy/v1beta1", kinds: []string{"PodSecurityPolicy"}, removed: 25},
	{apiVersion: "policy/v1beta1", removed: 25, successor: "policy/v1"},

	{apiVersion: "autoscaling/v2beta2", removed: 26, successor: "autoscaling/v2"},
	{apiVersion: "flowcontrol.apiserver.k8s.io/v1beta1", added: 20, removed: 26, successor: "flowcontrol.apiserver.k8s.io/v1"},
	{apiVersion: "storage.k8s.io/v1beta1", kinds: []string{"CSIStorageCapacity"}, added: 21, removed: 27, successor: "storage.k8s.io/v1"},
	{apiVersion: "flowcontrol.apiserver.k8s.io/v1beta2", added: 23, removed: 29, successor: "flowcontrol.apiserver.k8s.io/v1"},
	{apiVersion: "console.openshift.io/v1alpha1", kinds: []string{"ConsolePlugin"}, removed: 31, successor: "console.openshift.io/v1"},
	{apiVersion: "flowcontrol.apiserver.k8s.io/v1beta3", added: 26, removed: 32, successor: "flowcontrol.apiserver.k8s.io/v1"},
	{apiVersion: "authentication.k8s.io/v1beta1", kinds: []string{"SelfSubjectReview"}, added: 27, removed: 33, successor: "authentication.k8s.io/v1"},
	{apiVersion: "admissionregistration.k8s.io/v1beta1", kinds: validatingPolicies, added: 28, removed: 34, successor: "admissionregistration.k8s.io/v1"},

	{apiVersion: "storage.k8s.io/v1", kinds: []string{"CSINode"}, added: 17},
	{apiVersion: "storage.k8s.io/v1", kinds: []string{"CSIDriver"}, added: 18},
	{apiVersion: "certificates.k8s.io/v1", added: 19},
	{apiVersion: "events.k8s.io/v1", added: 19},
	{apiVersion: "networking.k8s.io/v1", kinds: []string{"Ingress", "IngressClass"}, added: 19},
	{apiVersion: "node.k8s.io/v1", added: 20},
	{apiVersion: "batch/v1", kinds: []string{"CronJob"}, added: 21},
	{apiVersion: "discovery.k8s.io/v1", added: 21},
	{apiVersion: "policy/v1", added: 21},
	{apiVersion: "autoscaling/v2", added: 23},
	{apiVersion: "storage.k8s.io/v1", kinds: []string{"CSIStorageCapacity"}, added: 24},
	{apiVersion: "console.openshift.io/v1", kinds: []string{"ConsolePlugin"}, added: 25},
	{apiVersion: "authentication.k8s.io/v1", kinds: []string{"SelfSubjectReview"}, added: 28},
	{apiVersion: "flowcontrol.apiserver.k8s.io/v1", added: 29},
	{apiVersion: "admissionregistration.k8s.io/v1", kinds: validatingPolicies, added: 30},
}

var validatingPolicies = []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}

// lifetimeOf returns the zero value, which is always served, for an API that is not listed.
func lifetimeOf(api runtimeschema.GroupVersionKind) lifetime {
	apiVersion := api.GroupVersion().String()
	for _, entry := range lifetimes {
		if entry.apiVersion == apiVersion && (entry.kinds == nil || slices.Contains(entry.kinds, api.Kind)) {
			return entry
		}
	}
	return lifetime{}
}
