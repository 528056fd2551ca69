package inspect

import (
	"crypto/sha256"

	"github.com/operator-framework/api/pkg/validation"
	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
)

// parsedCRD is a CRD without its schemas, which are nearly all of its bytes.
// OLM's validator discards what it finds in them, and opm never reads them.
type parsedCRD struct {
	// At most one of these is set, and neither if the CRD does not decode.
	v1      *apiextensionsv1.CustomResourceDefinition
	v1beta1 *apiextensionsv1beta1.CustomResourceDefinition

	// sum is the hash of the complete object, schemas included.
	sum [sha256.Size]byte
}

// readCRD sets p.crd, and validates the CRD.
func (p *parser) readCRD() {
	p.crd = &parsedCRD{sum: sha256.Sum256(p.data)}

	emptyWellTypedSchemas(p.root)
	p.data, _ = kubernetesJSON(p.root, 0) // it had no error with the schemas

	typed := p.decodeCRD()
	if typed == nil {
		return
	}
	p.stub.Object["spec"] = crdStubSpec(valueAt(p.root, "spec"))
	p.validateCRD(typed)
}

// decodeCRD sets p.crd.v1 or p.crd.v1beta1, without schemas, and returns the one
// that it set. If the object fits neither type, it reports an error and returns nil.
func (p *parser) decodeCRD() any {
	apiVersion := p.stub.GetAPIVersion()
	switch apiVersion {
	case apiextensionsv1.SchemeGroupVersion.String():
		typed := new(apiextensionsv1.CustomResourceDefinition)
		if ok := p.decode(typed); !ok {
			return nil
		}
		dropV1Schemas(typed)
		p.crd.v1 = typed
		return typed

	case apiextensionsv1beta1.SchemeGroupVersion.String():
		typed := new(apiextensionsv1beta1.CustomResourceDefinition)
		if ok := p.decode(typed); !ok {
			return nil
		}
		dropV1beta1Schemas(typed)
		p.crd.v1beta1 = typed
		return typed

	default:
		p.reportError("apiVersion", "apiVersion is %q, and must be %s",
			apiVersion, apiextensionsv1.SchemeGroupVersion)
		return nil
	}
}

// dropV1Schemas removes the schemas, and the selectable fields that refer to them.
func dropV1Schemas(definition *apiextensionsv1.CustomResourceDefinition) {
	for i := range definition.Spec.Versions {
		definition.Spec.Versions[i].Schema = nil
		definition.Spec.Versions[i].SelectableFields = nil
	}
}

// dropV1beta1Schemas is dropV1Schemas for v1beta1, whose versions may also share a schema.
func dropV1beta1Schemas(definition *apiextensionsv1beta1.CustomResourceDefinition) {
	definition.Spec.Validation = nil
	definition.Spec.SelectableFields = nil
	for i := range definition.Spec.Versions {
		definition.Spec.Versions[i].Schema = nil
		definition.Spec.Versions[i].SelectableFields = nil
	}
}

// validateCRD reports the errors that OLM's validator finds in a v1 or v1beta1 CRD.
func (p *parser) validateCRD(typed any) {
	for _, result := range validation.CustomResourceDefinitionValidator.Validate(typed) {
		for _, problem := range result.Errors {
			// In v1beta1 the default of this field fails a validation that came later. The
			// clusters that serve v1beta1 accept it.
			if p.crd.v1beta1 != nil && problem.Field == "spec.preserveUnknownFields" {
				continue
			}
			p.reportError(problem.Field, "%s", problem.Detail)
		}
	}
}

// crdStubSpec returns the part of a CRD's spec that a bundle's properties come
// from: its group, its names and the names of its versions.
func crdStubSpec(spec *yaml.Node) map[string]any {
	stub := pickKeys(spec, "group", "names", "version")

	if versions := valueAt(spec, "versions"); versions != nil {
		var names []any
		for _, version := range versions.Content {
			names = append(names, pickKeys(version, "name"))
		}
		stub["versions"] = names
	}
	return stub
}
