package admission

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validateController checks what the kinds that keep pods running have in common.
func validateController(
	path *field.Path, selector *metav1.LabelSelector, template corev1.PodTemplateSpec, replicas *int32,
) field.ErrorList {
	errs := notNegative(path.Child("replicas"), replicas)
	errs = append(errs, validatePodSelector(path.Child("selector"), selector, template.Labels)...)
	errs = append(errs, validatePodTemplate(path.Child("template"), template)...)

	restartPath := path.Child("template", "spec", "restartPolicy")
	return append(errs, oneOf(restartPath, template.Spec.RestartPolicy, "Always")...)
}

// validatePodSelector checks the selector by which a controller finds the pods with these labels.
func validatePodSelector(path *field.Path, selector *metav1.LabelSelector, podLabels labels.Set) field.ErrorList {
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return missing(path)
	}

	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return validateSelector(path, selector)
	}
	if !parsed.Matches(podLabels) {
		return invalid(path, noValue, "must match the labels of the template")
	}
	return nil
}

func validateDeployment(path *field.Path, spec appsv1.DeploymentSpec) field.ErrorList {
	errs := validateController(path, spec.Selector, spec.Template, spec.Replicas)

	strategy := path.Child("strategy")
	errs = append(errs, oneOf(strategy.Child("type"), spec.Strategy.Type, "RollingUpdate", "Recreate")...)
	if spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType && spec.Strategy.RollingUpdate != nil {
		errs = append(errs, field.Forbidden(strategy.Child("rollingUpdate"), "needs the type RollingUpdate"))
	}
	return errs
}

func validateStatefulSet(path *field.Path, spec appsv1.StatefulSetSpec) field.ErrorList {
	errs := optional(path.Child("serviceName"), spec.ServiceName, validation.IsDNS1123Label)
	errs = append(errs, oneOf(path.Child("podManagementPolicy"), spec.PodManagementPolicy, "OrderedReady", "Parallel")...)

	// Each claim gives the pods a volume of its name.
	volumes := slices.Clone(spec.Template.Spec.Volumes)
	for i, claim := range spec.VolumeClaimTemplates {
		errs = append(errs, validateClaim(path.Child("volumeClaimTemplates").Index(i).Child("spec"), claim.Spec)...)

		isListed := slices.ContainsFunc(volumes, func(volume corev1.Volume) bool { return volume.Name == claim.Name })
		if !isListed {
			volumes = append(volumes, corev1.Volume{Name: claim.Name})
		}
	}

	template := spec.Template
	template.Spec.Volumes = volumes
	return append(errs, validateController(path, spec.Selector, template, spec.Replicas)...)
}

func validateJob(path *field.Path, spec batchv1.JobSpec) field.ErrorList {
	errs := validatePodTemplate(path.Child("template"), spec.Template)
	errs = append(errs, notNegative(path.Child("parallelism"), spec.Parallelism)...)
	errs = append(errs, notNegative(path.Child("completions"), spec.Completions)...)
	errs = append(errs, notNegative(path.Child("backoffLimit"), spec.BackoffLimit)...)

	// The default is Always, which does not suit a Job.
	restartPath := path.Child("template", "spec", "restartPolicy")
	restartPolicy := spec.Template.Spec.RestartPolicy
	if restartPolicy == "" || restartPolicy == corev1.RestartPolicyAlways {
		errs = append(errs, field.Required(restartPath, "must be OnFailure or Never"))
	}
	return errs
}

func validateCronJob(path *field.Path, spec batchv1.CronJobSpec) field.ErrorList {
	errs := required(path.Child("schedule"), spec.Schedule, scheduleProblems)
	errs = append(errs, oneOf(path.Child("concurrencyPolicy"), spec.ConcurrencyPolicy, "Allow", "Forbid", "Replace")...)
	return append(errs, validateJob(path.Child("jobTemplate", "spec"), spec.JobTemplate.Spec)...)
}

// scheduleProblems checks the shape of a schedule, and not its numbers.
func scheduleProblems(schedule string) []string {
	if strings.HasPrefix(schedule, "@") || len(strings.Fields(schedule)) == 5 {
		return nil
	}
	return []string{"must have five fields, or be a word such as @daily"}
}

func validateDisruptionBudget(path *field.Path, spec policyv1.PodDisruptionBudgetSpec) field.ErrorList {
	errs := validateSelector(path.Child("selector"), spec.Selector)
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		errs = append(errs, field.Forbidden(path.Child("maxUnavailable"), "must not be set beside minAvailable"))
	}
	return errs
}
