package admission

import (
	"regexp"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func validateNamespace(namespace *corev1.Namespace) field.ErrorList {
	var errs field.ErrorList
	for i, finalizer := range namespace.Spec.Finalizers {
		path := field.NewPath("spec", "finalizers").Index(i)
		errs = append(errs, required(path, string(finalizer), validation.IsQualifiedName)...)
		errs = append(errs, required(path, string(finalizer), isFinalizerName)...)
	}

	for key, value := range namespace.Labels {
		if setting, isPodSecurity := strings.CutPrefix(key, "pod-security.kubernetes.io/"); isPodSecurity {
			path := field.NewPath("metadata", "labels").Key(key)
			errs = append(errs, invalid(path, value, podSecurityProblems(setting, value)...)...)
		}
	}
	return errs
}

var podSecurityVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(latest|v1\.(0|[1-9][0-9]*))$`)
})

// podSecurityProblems checks a label that Pod Security admission reads. Every cluster runs
// that plugin, and it rejects a Namespace as invalid, just as validation does.
func podSecurityProblems(setting, value string) []string {
	switch setting {
	case "enforce", "audit", "warn":
		if value != "privileged" && value != "baseline" && value != "restricted" {
			return []string{"must be privileged, baseline or restricted"}
		}
	case "enforce-version", "audit-version", "warn-version":
		if !podSecurityVersion().MatchString(value) {
			return []string{"must be latest, or a version such as v1.31"}
		}
	}
	return nil
}
