package admission

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func validateRole(role *rbacv1.Role) field.ErrorList {
	errs := validatePolicyRules(role.Rules)
	for i, rule := range role.Rules {
		if len(rule.NonResourceURLs) > 0 {
			path := field.NewPath("rules").Index(i).Child("nonResourceURLs")
			errs = append(errs, field.Forbidden(path, "needs a ClusterRole"))
		}
	}
	return errs
}

func validateClusterRole(role *rbacv1.ClusterRole) field.ErrorList {
	errs := validatePolicyRules(role.Rules)
	if role.AggregationRule == nil {
		return errs
	}

	path := field.NewPath("aggregationRule", "clusterRoleSelectors")
	selectors := role.AggregationRule.ClusterRoleSelectors
	if len(selectors) == 0 {
		errs = append(errs, missing(path)...)
	}
	for i, selector := range selectors {
		errs = append(errs, validateSelector(path.Index(i), &selector)...)
	}
	return errs
}

func validatePolicyRules(rules []rbacv1.PolicyRule) field.ErrorList {
	var errs field.ErrorList
	for i, rule := range rules {
		path := field.NewPath("rules").Index(i)
		if len(rule.Verbs) == 0 {
			errs = append(errs, missing(path.Child("verbs"))...)
		}

		if len(rule.NonResourceURLs) > 0 {
			if len(rule.APIGroups)+len(rule.Resources)+len(rule.ResourceNames) > 0 {
				errs = append(errs, field.Forbidden(path.Child("nonResourceURLs"), "needs a rule without resources"))
			}
			continue
		}

		if len(rule.APIGroups) == 0 {
			errs = append(errs, missing(path.Child("apiGroups"))...)
		}
		if len(rule.Resources) == 0 {
			errs = append(errs, missing(path.Child("resources"))...)
		}
	}
	return errs
}

func validateRoleBinding(binding *rbacv1.RoleBinding) field.ErrorList {
	errs := validateRoleRef(binding.RoleRef, "Role", "ClusterRole")
	return append(errs, validateSubjects(binding.Subjects)...)
}

func validateClusterRoleBinding(binding *rbacv1.ClusterRoleBinding) field.ErrorList {
	errs := validateRoleRef(binding.RoleRef, "ClusterRole")
	errs = append(errs, validateSubjects(binding.Subjects)...)

	for i, subject := range binding.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "" {
			errs = append(errs, missing(field.NewPath("subjects").Index(i).Child("namespace"))...)
		}
	}
	return errs
}

func validateRoleRef(ref rbacv1.RoleRef, kinds ...string) field.ErrorList {
	path := field.NewPath("roleRef")

	errs := oneOf(path.Child("apiGroup"), ref.APIGroup, rbacv1.GroupName)
	errs = append(errs, required(path.Child("kind"), ref.Kind, anyText)...)
	errs = append(errs, oneOf(path.Child("kind"), ref.Kind, kinds...)...)
	return append(errs, required(path.Child("name"), ref.Name, content.IsPathSegmentName)...)
}

func validateSubjects(subjects []rbacv1.Subject) field.ErrorList {
	var errs field.ErrorList
	for i, subject := range subjects {
		path := field.NewPath("subjects").Index(i)

		switch subject.Kind {
		case rbacv1.ServiceAccountKind:
			errs = append(errs, required(path.Child("name"), subject.Name, validation.IsDNS1123Subdomain)...)
			errs = append(errs, oneOf(path.Child("apiGroup"), subject.APIGroup, "")...)
		case rbacv1.UserKind, rbacv1.GroupKind:
			errs = append(errs, required(path.Child("name"), subject.Name, anyText)...)
			errs = append(errs, oneOf(path.Child("apiGroup"), subject.APIGroup, rbacv1.GroupName)...)
		default:
			kinds := []string{rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind}
			errs = append(errs, field.NotSupported(path.Child("kind"), subject.Kind, kinds))
		}
	}
	return errs
}
