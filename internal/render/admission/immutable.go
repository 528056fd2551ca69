package admission

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Immutable lists, in order, the fields whose change makes a cluster reject an update, so
// that Hive deletes the object and creates it again. before and after are two manifests of
// one resource. The list is empty if their kinds differ, or if either does not decode.
//
// Where the answer depends on what a cluster has filled in, the field is listed: a clusterIP
// or a storage class that only after names, a dropped version of a CRD, and any edit of a
// Job's template or a Pod's spec, even one that only spells out a default.
func Immutable(before, after unstructured.Unstructured) []string {
	if before.GroupVersionKind() != after.GroupVersionKind() {
		return nil
	}

	old, oldErrs := decode(before)
	next, nextErrs := decode(after)
	if len(oldErrs)+len(nextErrs) > 0 {
		return nil
	}

	fields := immutableFields(old, next)
	slices.Sort(fields)
	return fields
}

// changes collects the names of changed fields.
type changes []string

// compare adds a field if its values differ. Empty and absent lists are equal, as are 1Gi and 1024Mi.
func (c *changes) compare(field string, before, after any) {
	c.addIf(field, !equality.Semantic.DeepEqual(before, after))
}

func (c *changes) addIf(field string, isChanged bool) {
	if isChanged {
		*c = append(*c, field)
	}
}

// orDefault returns the value of an optional field.
func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// immutableFields compares two values of the same type.
func immutableFields(before, after metav1.Object) changes {
	var c changes

	switch old := before.(type) {
	case *corev1.ConfigMap:
		c.configMap(old, after.(*corev1.ConfigMap))
	case *corev1.PersistentVolumeClaim:
		c.claim(old.Spec, after.(*corev1.PersistentVolumeClaim).Spec)
	case *corev1.Pod:
		c.pod(old.Spec, after.(*corev1.Pod).Spec)
	case *corev1.ResourceQuota:
		next := after.(*corev1.ResourceQuota)
		c.compare("spec.scopes", sortedSet(old.Spec.Scopes), sortedSet(next.Spec.Scopes))
	case *corev1.Secret:
		c.secret(old, after.(*corev1.Secret))
	case *corev1.Service:
		c.service(old.Spec, after.(*corev1.Service).Spec)

	case *appsv1.DaemonSet:
		c.compare("spec.selector", old.Spec.Selector, after.(*appsv1.DaemonSet).Spec.Selector)
	case *appsv1.Deployment:
		c.compare("spec.selector", old.Spec.Selector, after.(*appsv1.Deployment).Spec.Selector)
	case *appsv1.ReplicaSet:
		c.compare("spec.selector", old.Spec.Selector, after.(*appsv1.ReplicaSet).Spec.Selector)
	case *appsv1.StatefulSet:
		c.statefulSet(old.Spec, after.(*appsv1.StatefulSet).Spec)
	case *batchv1.Job:
		c.job(old.Spec, after.(*batchv1.Job).Spec)

	case *rbacv1.ClusterRoleBinding:
		c.roleRef(old.RoleRef, after.(*rbacv1.ClusterRoleBinding).RoleRef)
	case *rbacv1.RoleBinding:
		c.roleRef(old.RoleRef, after.(*rbacv1.RoleBinding).RoleRef)

	case *apiextensionsv1.CustomResourceDefinition:
		c.crd(old.Spec, after.(*apiextensionsv1.CustomResourceDefinition).Spec)
	case *schedulingv1.PriorityClass:
		c.priorityClass(old, after.(*schedulingv1.PriorityClass))
	case *storagev1.StorageClass:
		c.storageClass(old, after.(*storagev1.StorageClass))
	}
	return c
}

func sortedSet[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

func (c *changes) configMap(before, after *corev1.ConfigMap) {
	if isTrue(before.Immutable) {
		c.addIf("immutable", !isTrue(after.Immutable))
		c.compare("data", before.Data, after.Data)
		c.compare("binaryData", before.BinaryData, after.BinaryData)
	}
}

func (c *changes) secret(before, after *corev1.Secret) {
	c.compare("type", cmp.Or(before.Type, corev1.SecretTypeOpaque), cmp.Or(after.Type, corev1.SecretTypeOpaque))
	if !isTrue(before.Immutable) {
		return
	}

	values := func(secret *corev1.Secret) map[string]string {
		byKey := map[string]string{}
		for key, entry := range entriesOf(secret) {
			byKey[key] = string(entry.value)
		}
		return byKey
	}
	c.addIf("immutable", !isTrue(after.Immutable))
	c.compare("data", values(before), values(after))
}

// claim takes the claim to be bound. One that is not holds no data to lose.
func (c *changes) claim(before, after corev1.PersistentVolumeClaimSpec) {
	const defaultMode = corev1.PersistentVolumeFilesystem

	c.compare("spec.accessModes", before.AccessModes, after.AccessModes)
	c.compare("spec.selector", before.Selector, after.Selector)
	c.compare("spec.storageClassName", before.StorageClassName, after.StorageClassName)
	c.compare("spec.volumeName", before.VolumeName, after.VolumeName)
	c.compare("spec.volumeMode", orDefault(before.VolumeMode, defaultMode), orDefault(after.VolumeMode, defaultMode))
	c.compare("spec.dataSource", before.DataSource, after.DataSource)
	c.compare("spec.dataSourceRef", before.DataSourceRef, after.DataSourceRef)
	c.compare("spec.resources.limits", before.Resources.Limits, after.Resources.Limits)

	shrinks := after.Resources.Requests.Storage().Cmp(*before.Resources.Requests.Storage()) < 0
	c.addIf("spec.resources.requests.storage", shrinks)
}

// service relies on a cluster keeping what it has allocated when a manifest stops naming it.
func (c *changes) service(before, after corev1.ServiceSpec) {
	// An ExternalName has no address, so a change to or from it releases or allocates one.
	if before.Type == corev1.ServiceTypeExternalName || after.Type == corev1.ServiceTypeExternalName {
		return
	}

	getsOtherAddress := after.ClusterIP != "" && after.ClusterIP != before.ClusterIP
	c.addIf("spec.clusterIP", getsOtherAddress || (isHeadless(before) && usesNodePorts(after)))

	if before.Type == corev1.ServiceTypeLoadBalancer && after.Type == corev1.ServiceTypeLoadBalancer {
		c.compare("spec.loadBalancerClass", before.LoadBalancerClass, after.LoadBalancerClass)

		getsOtherPort := after.HealthCheckNodePort != 0 && after.HealthCheckNodePort != before.HealthCheckNodePort
		hadPort := before.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
		c.addIf("spec.healthCheckNodePort", hadPort && getsOtherPort)
	}
}

func (c *changes) pod(before, after corev1.PodSpec) {
	withoutMutableFields := func(spec corev1.PodSpec) *corev1.PodSpec {
		fixed := spec.DeepCopy()
		fixed.ActiveDeadlineSeconds = nil
		fixed.Tolerations = nil
		for i := range fixed.Containers {
			fixed.Containers[i].Image = ""
		}
		for i := range fixed.InitContainers {
			fixed.InitContainers[i].Image = ""
		}
		return fixed
	}
	c.compare("spec", withoutMutableFields(before), withoutMutableFields(after))
}

func (c *changes) statefulSet(before, after appsv1.StatefulSetSpec) {
	const defaultPolicy = appsv1.OrderedReadyPodManagement

	c.compare("spec.selector", before.Selector, after.Selector)
	c.compare("spec.serviceName", before.ServiceName, after.ServiceName)
	c.compare("spec.podManagementPolicy",
		cmp.Or(before.PodManagementPolicy, defaultPolicy), cmp.Or(after.PodManagementPolicy, defaultPolicy))
	c.compare("spec.volumeClaimTemplates", storedClaims(before), storedClaims(after))
}

// storedClaims returns a StatefulSet's claims without the differences that a cluster evens out.
func storedClaims(spec appsv1.StatefulSetSpec) []corev1.PersistentVolumeClaim {
	var claims []corev1.PersistentVolumeClaim
	for _, claim := range spec.VolumeClaimTemplates {
		stored := corev1.PersistentVolumeClaim{ObjectMeta: claim.ObjectMeta, Spec: claim.Spec}
		stored.Spec.VolumeMode = new(orDefault(claim.Spec.VolumeMode, corev1.PersistentVolumeFilesystem))
		claims = append(claims, stored)
	}
	return claims
}

func (c *changes) job(before, after batchv1.JobSpec) {
	mode := orDefault(after.CompletionMode, batchv1.NonIndexedCompletion)

	c.compare("spec.template", before.Template, after.Template)
	c.compare("spec.selector", before.Selector, after.Selector)
	c.compare("spec.completionMode", orDefault(before.CompletionMode, batchv1.NonIndexedCompletion), mode)
	c.compare("spec.podFailurePolicy", before.PodFailurePolicy, after.PodFailurePolicy)
	c.compare("spec.successPolicy", before.SuccessPolicy, after.SuccessPolicy)
	c.compare("spec.backoffLimitPerIndex", before.BackoffLimitPerIndex, after.BackoffLimitPerIndex)
	c.compare("spec.managedBy", before.ManagedBy, after.ManagedBy)

	// An indexed Job may be resized, if it runs all its pods at once.
	isElastic := mode == batchv1.IndexedCompletion && orDefault(after.Completions, 1) == orDefault(after.Parallelism, 1)
	isWritten := before.Completions != nil || after.Completions != nil
	if isWritten && !isElastic {
		c.compare("spec.completions", storedCompletions(before), storedCompletions(after))
	}
}

// storedCompletions applies the default, which only a Job without parallelism gets.
func storedCompletions(spec batchv1.JobSpec) *int32 {
	if spec.Completions == nil && spec.Parallelism == nil {
		return new(int32(1))
	}
	return spec.Completions
}

func (c *changes) roleRef(before, after rbacv1.RoleRef) {
	c.addIf("roleRef", before.Kind != after.Kind || before.Name != after.Name)
}

func (c *changes) crd(before, after apiextensionsv1.CustomResourceDefinitionSpec) {
	c.compare("spec.scope", before.Scope, after.Scope)
	c.compare("spec.names.kind", before.Names.Kind, after.Names.Kind)

	// A cluster keeps every version that it has ever stored, and no manifest says which those are.
	kept := nameSet{}
	for _, version := range after.Versions {
		kept[version.Name] = true
	}
	isDropped := func(version apiextensionsv1.CustomResourceDefinitionVersion) bool { return !kept[version.Name] }
	c.addIf("spec.versions", slices.ContainsFunc(before.Versions, isDropped))
}

func (c *changes) priorityClass(before, after *schedulingv1.PriorityClass) {
	const defaultPolicy = corev1.PreemptLowerPriority

	c.compare("value", before.Value, after.Value)
	c.compare("preemptionPolicy",
		orDefault(before.PreemptionPolicy, defaultPolicy), orDefault(after.PreemptionPolicy, defaultPolicy))
}

func (c *changes) storageClass(before, after *storagev1.StorageClass) {
	const (
		defaultPolicy = corev1.PersistentVolumeReclaimDelete
		defaultMode   = storagev1.VolumeBindingImmediate
	)

	c.compare("provisioner", before.Provisioner, after.Provisioner)
	c.compare("parameters", before.Parameters, after.Parameters)
	c.compare("reclaimPolicy",
		orDefault(before.ReclaimPolicy, defaultPolicy), orDefault(after.ReclaimPolicy, defaultPolicy))
	c.compare("volumeBindingMode",
		orDefault(before.VolumeBindingMode, defaultMode), orDefault(after.VolumeBindingMode, defaultMode))
}
