package admission

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validateMetadata checks what every object has. A namespace may be absent, since the
// client then supplies one.
func validateMetadata(o metav1.Object) field.ErrorList {
	path := field.NewPath("metadata")

	errs := validateName(path, o)
	if !isClusterScoped(o) {
		errs = append(errs, optional(path.Child("namespace"), o.GetNamespace(), validation.IsDNS1123Label)...)
	}

	errs = append(errs, validateLabels(path.Child("labels"), o.GetLabels())...)
	errs = append(errs, validateAnnotations(path.Child("annotations"), o.GetAnnotations())...)
	errs = append(errs, apivalidation.ValidateOwnerReferences(o.GetOwnerReferences(), path.Child("ownerReferences"))...)
	errs = append(errs, apivalidation.ValidateFinalizers(o.GetFinalizers(), path.Child("finalizers"))...)

	if needsFinalizerDomains(o) {
		for i, finalizer := range o.GetFinalizers() {
			errs = append(errs, required(path.Child("finalizers").Index(i), finalizer, isFinalizerName)...)
		}
	}
	return errs
}

func validateName(metadata *field.Path, o metav1.Object) field.ErrorList {
	// The server makes up a name from generateName.
	if o.GetName() == "" && o.GetGenerateName() != "" {
		return nil
	}
	return required(metadata.Child("name"), o.GetName(), nameFormatOf(o))
}

// nameFormatOf returns the format that the object's kind requires of names.
func nameFormatOf(typed metav1.Object) format {
	// A CronJob leaves room for the suffix of its Jobs' names.
	const maxCronJobName = 52

	switch o := typed.(type) {
	case *corev1.Namespace, *appsv1.StatefulSet:
		return validation.IsDNS1123Label
	case *corev1.Service:
		return validation.IsDNS1035Label
	case *batchv1.CronJob:
		return subdomainOfLength(maxCronJobName)
	case *batchv1.Job:
		if isTrue(o.Spec.ManualSelector) {
			return validation.IsDNS1123Subdomain
		}
		// The name becomes a label of the Job's pods.
		return subdomainOfLength(validation.LabelValueMaxLength)
	case *rbacv1.ClusterRole, *rbacv1.ClusterRoleBinding, *rbacv1.Role, *rbacv1.RoleBinding,
		*policyv1.PodDisruptionBudget, *unknownKind:
		return content.IsPathSegmentName
	default:
		return validation.IsDNS1123Subdomain
	}
}

func subdomainOfLength(limit int) format {
	return func(name string) []string {
		if len(name) > limit {
			return []string{validation.MaxLenError(limit)}
		}
		return validation.IsDNS1123Subdomain(name)
	}
}

// isClusterScoped reports whether a server is known to ignore the object's namespace.
func isClusterScoped(o metav1.Object) bool {
	switch o.(type) {
	case *corev1.Namespace, *rbacv1.ClusterRole, *rbacv1.ClusterRoleBinding, *schedulingv1.PriorityClass,
		*storagev1.StorageClass, *apiextensionsv1.CustomResourceDefinition, *selectorSyncSet:
		return true
	default:
		return false
	}
}

// needsFinalizerDomains reports whether the object's kind is held to isFinalizerName.
// For the others, a server only warns.
func needsFinalizerDomains(o metav1.Object) bool {
	switch o.(type) {
	case *apiextensionsv1.CustomResourceDefinition, *policyv1.PodDisruptionBudget, *unknownKind, *customResource,
		*catalogSource, *subscription, *operatorGroup, *oldOperatorGroup, *selectorSyncSet, *syncSet:
		return false
	default:
		return true
	}
}

func isFinalizerName(name string) []string {
	isBuiltIn := name == string(corev1.FinalizerKubernetes) ||
		name == metav1.FinalizerOrphanDependents ||
		name == metav1.FinalizerDeleteDependents
	if isBuiltIn || strings.Contains(name, "/") {
		return nil
	}
	return []string{"must start with a domain and /"}
}

// validateAnnotations is like the library's ValidateAnnotations, but its errors say which
// annotation is meant.
func validateAnnotations(path *field.Path, annotations map[string]string) field.ErrorList {
	var errs field.ErrorList
	for key := range annotations {
		errs = append(errs, invalid(path.Key(key), key, validation.IsQualifiedName(strings.ToLower(key))...)...)
	}

	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		errs = append(errs, field.TooLong(path, noValue, apivalidation.TotalAnnotationSizeLimitB))
	}
	return errs
}

func isTrue(flag *bool) bool { return flag != nil && *flag }
