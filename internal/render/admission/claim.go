package admission

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validateClaim checks the spec of a PersistentVolumeClaim.
func validateClaim(path *field.Path, spec corev1.PersistentVolumeClaimSpec) field.ErrorList {
	errs := validateAccessModes(path.Child("accessModes"), spec.AccessModes)
	errs = append(errs, validateSelector(path.Child("selector"), spec.Selector)...)

	if spec.Resources.Requests.Storage().Sign() <= 0 {
		errs = append(errs, field.Required(path.Child("resources", "requests", "storage"), "must be more than 0"))
	}
	if class := spec.StorageClassName; class != nil {
		errs = append(errs, optional(path.Child("storageClassName"), *class, validation.IsDNS1123Subdomain)...)
	}
	if mode := spec.VolumeMode; mode != nil {
		errs = append(errs, oneOf(path.Child("volumeMode"), *mode, "Filesystem", "Block")...)
	}
	return errs
}

func validateAccessModes(path *field.Path, modes []corev1.PersistentVolumeAccessMode) field.ErrorList {
	if len(modes) == 0 {
		return missing(path)
	}

	var errs field.ErrorList
	for i, mode := range modes {
		errs = append(errs, oneOf(path.Index(i), mode, "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod")...)
	}

	isShared := func(mode corev1.PersistentVolumeAccessMode) bool { return mode != corev1.ReadWriteOncePod }
	if slices.Contains(modes, corev1.ReadWriteOncePod) && slices.ContainsFunc(modes, isShared) {
		errs = append(errs, field.Forbidden(path, "ReadWriteOncePod must be the only mode"))
	}
	return errs
}
