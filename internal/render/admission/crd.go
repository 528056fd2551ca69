package admission

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validateCRD prepares a CRD as an API server does, and runs that server's validation.
func validateCRD(crd *apiextensionsv1.CustomResourceDefinition) field.ErrorList {
	// A server ignores both, and the defaults fill in the stored version.
	crd.Namespace = ""
	crd.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)

	var internal apiextensions.CustomResourceDefinition
	err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil)
	if err != nil {
		return invalid(field.NewPath("spec"), noValue, err.Error())
	}

	// validateMetadata has covered the metadata, apart from the name that a CRD must have. The
	// status is not the author's, and only repeats the problems of the versions.
	errs := crdvalidation.ValidateCustomResourceDefinition(context.Background(), &internal)
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool {
		return !strings.HasPrefix(err.Field, "spec") && err.Field != "metadata.name" && !isAboutApproval(err)
	})

	// The internal type holds a schema that all versions share in one place.
	for _, err := range errs {
		if rest, isShared := strings.CutPrefix(err.Field, "spec.validation"); isShared {
			err.Field = "spec.versions[0].schema" + rest
		}
	}
	return errs
}

// isAboutApproval reports whether an error is about the annotation that a CRD in one of
// Kubernetes' own groups must have.
func isAboutApproval(err *field.Error) bool {
	return strings.Contains(err.Field, apiextensionsv1.KubeAPIApprovedAnnotation)
}
