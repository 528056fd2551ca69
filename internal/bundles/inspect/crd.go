package inspect

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/operator-framework/api/pkg/validation"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"

	"scoper/internal/bundles/crd"
	"scoper/internal/client/oci/spool"
)

// definition is a CRD without its schemas, which are nearly all of its bytes.
// OLM's validator discards what it finds in them, and opm never looks.
type definition struct {
	// At most one is set; neither, if the CRD does not decode.
	v1      *apiextensionsv1.CustomResourceDefinition
	v1beta1 *apiextensionsv1beta1.CustomResourceDefinition

	sum   [sha256.Size]byte
	shape spool.Blob
}

func (p *parser) readCRD(store *spool.Spool) error {
	shape, err := json.Marshal(crd.ShapeOf(p.object))
	if err != nil {
		return err
	}
	p.crd = &definition{sum: sha256.Sum256(p.data)}
	if p.crd.shape, err = store.Put(shape); err != nil {
		return err
	}
	typed := p.decodeCRD()
	if typed == nil {
		return nil
	}
	p.stub.Object["spec"] = servedAPIs(p.object["spec"])
	for _, result := range validation.CustomResourceDefinitionValidator.Validate(typed) {
		for _, fault := range result.Errors {
			if p.crd.v1beta1 != nil && fault.Field == "spec.preserveUnknownFields" {
				// The default of v1beta1 fails validation, so the file need not hold this field.
				p.fail("apiVersion", "a v1beta1 CRD that keeps unknown fields is no longer valid; convert it to %s", apiextensionsv1.SchemeGroupVersion)
			} else {
				p.fail(fault.Field, "%s", fault.Detail)
			}
		}
	}
	return nil
}

func (p *parser) decodeCRD() any {
	switch version := p.stub.GetAPIVersion(); version {
	case apiextensionsv1.SchemeGroupVersion.String():
		typed := new(apiextensionsv1.CustomResourceDefinition)
		if !p.decode(typed) {
			return nil
		}
		for i := range typed.Spec.Versions {
			typed.Spec.Versions[i].Schema, typed.Spec.Versions[i].SelectableFields = nil, nil
		}
		p.crd.v1 = typed
		return typed
	case apiextensionsv1beta1.SchemeGroupVersion.String():
		typed := new(apiextensionsv1beta1.CustomResourceDefinition)
		if !p.decode(typed) {
			return nil
		}
		typed.Spec.Validation, typed.Spec.SelectableFields = nil, nil
		for i := range typed.Spec.Versions {
			typed.Spec.Versions[i].Schema, typed.Spec.Versions[i].SelectableFields = nil, nil
		}
		p.crd.v1beta1 = typed
		return typed
	default:
		p.fail("apiVersion", "apiVersion is %q, and must be %s", version, apiextensionsv1.SchemeGroupVersion)
		return nil
	}
}

// servedAPIs keeps the part of a CRD's spec that a bundle's properties come from.
func servedAPIs(spec any) map[string]any {
	kept := pick(spec, "group", "names", "version", "versions")
	versions, _ := kept["versions"].([]any)
	for i, version := range versions {
		versions[i] = pick(version, "name")
	}
	return kept
}

func pick(value any, keys ...string) map[string]any {
	object, _ := value.(map[string]any)
	kept := map[string]any{}
	for _, key := range keys {
		if value, ok := object[key]; ok {
			kept[key] = value
		}
	}
	return kept
}
