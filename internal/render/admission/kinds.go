package admission

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// unknownKind is an object of which nothing is known, not even the format of its name.
type unknownKind struct {
	metav1.ObjectMeta `json:"metadata"`
}

// customResource is an object that is known to have a CRD, whose schema is not known.
type customResource struct {
	metav1.ObjectMeta `json:"metadata"`
}

// newTyped returns an empty value into which an object of that kind is decoded. It is a
// switch because filling a runtime.Scheme would slow down every start of scoper.
func newTyped(apiVersion, kind string) metav1.Object {
	switch apiVersion + " " + kind {
	case "v1 ConfigMap":
		return &corev1.ConfigMap{}
	case "v1 LimitRange":
		return &corev1.LimitRange{}
	case "v1 Namespace":
		return &corev1.Namespace{}
	case "v1 PersistentVolumeClaim":
		return &corev1.PersistentVolumeClaim{}
	case "v1 Pod":
		return &corev1.Pod{}
	case "v1 ResourceQuota":
		return &corev1.ResourceQuota{}
	case "v1 Secret":
		return &corev1.Secret{}
	case "v1 Service":
		return &corev1.Service{}
	case "v1 ServiceAccount":
		return &corev1.ServiceAccount{}

	case "apps/v1 DaemonSet":
		return &appsv1.DaemonSet{}
	case "apps/v1 Deployment":
		return &appsv1.Deployment{}
	case "apps/v1 ReplicaSet":
		return &appsv1.ReplicaSet{}
	case "apps/v1 StatefulSet":
		return &appsv1.StatefulSet{}
	case "batch/v1 CronJob":
		return &batchv1.CronJob{}
	case "batch/v1 Job":
		return &batchv1.Job{}

	case "rbac.authorization.k8s.io/v1 ClusterRole":
		return &rbacv1.ClusterRole{}
	case "rbac.authorization.k8s.io/v1 ClusterRoleBinding":
		return &rbacv1.ClusterRoleBinding{}
	case "rbac.authorization.k8s.io/v1 Role":
		return &rbacv1.Role{}
	case "rbac.authorization.k8s.io/v1 RoleBinding":
		return &rbacv1.RoleBinding{}

	case "apiextensions.k8s.io/v1 CustomResourceDefinition":
		return &apiextensionsv1.CustomResourceDefinition{}
	case "networking.k8s.io/v1 NetworkPolicy":
		return &networkingv1.NetworkPolicy{}
	case "policy/v1 PodDisruptionBudget":
		return &policyv1.PodDisruptionBudget{}
	case "scheduling.k8s.io/v1 PriorityClass":
		return &schedulingv1.PriorityClass{}
	case "storage.k8s.io/v1 StorageClass":
		return &storagev1.StorageClass{}

	case "operators.coreos.com/v1alpha1 CatalogSource":
		return &catalogSource{}
	case "operators.coreos.com/v1alpha1 Subscription":
		return &subscription{}
	case "operators.coreos.com/v1 OperatorGroup":
		return &operatorGroup{}
	case "operators.coreos.com/v1alpha2 OperatorGroup":
		return &oldOperatorGroup{}

	case "hive.openshift.io/v1 SelectorSyncSet":
		return &selectorSyncSet{}
	case "hive.openshift.io/v1 SyncSet":
		return &syncSet{}

	case "deadmanssnitch.managed.openshift.io/v1alpha1 DeadmansSnitchIntegration",
		"monitoring.coreos.com/v1 PodMonitor",
		"monitoring.coreos.com/v1 PrometheusRule",
		"monitoring.coreos.com/v1 ServiceMonitor",
		"pagerduty.openshift.io/v1alpha1 PagerDutyIntegration":
		return &customResource{}

	default:
		return &unknownKind{}
	}
}

// validateContent checks all of an object but the metadata that every kind has. content is
// what typed was decoded from.
func validateContent(typed metav1.Object, content map[string]any) field.ErrorList {
	spec := field.NewPath("spec")

	switch o := typed.(type) {
	case *corev1.ConfigMap:
		return validateConfigMap(o)
	case *corev1.Namespace:
		return validateNamespace(o)
	case *corev1.PersistentVolumeClaim:
		return validateClaim(spec, o.Spec)
	case *corev1.Pod:
		return validatePodSpec(spec, o.Spec)
	case *corev1.ResourceQuota:
		return validateQuantities(spec.Child("hard"), o.Spec.Hard)
	case *corev1.Secret:
		return validateSecret(o)
	case *corev1.Service:
		return validateService(spec, o.Spec)

	case *appsv1.DaemonSet:
		return validateController(spec, o.Spec.Selector, o.Spec.Template, nil)
	case *appsv1.Deployment:
		return validateDeployment(spec, o.Spec)
	case *appsv1.ReplicaSet:
		return validateController(spec, o.Spec.Selector, o.Spec.Template, o.Spec.Replicas)
	case *appsv1.StatefulSet:
		return validateStatefulSet(spec, o.Spec)
	case *batchv1.CronJob:
		return validateCronJob(spec, o.Spec)
	case *batchv1.Job:
		return validateJob(spec, o.Spec)

	case *rbacv1.ClusterRole:
		return validateClusterRole(o)
	case *rbacv1.ClusterRoleBinding:
		return validateClusterRoleBinding(o)
	case *rbacv1.Role:
		return validateRole(o)
	case *rbacv1.RoleBinding:
		return validateRoleBinding(o)

	case *apiextensionsv1.CustomResourceDefinition:
		return validateCRD(o)
	case *networkingv1.NetworkPolicy:
		return validateNetworkPolicy(spec, o.Spec)
	case *policyv1.PodDisruptionBudget:
		return validateDisruptionBudget(spec, o.Spec)

	case *catalogSource:
		return validateCatalogSource(o, content)
	case *subscription:
		return validateSubscription(content)
	case *operatorGroup:
		return validateOperatorGroup(spec, o.Spec)

	default:
		return nil
	}
}
