package hivetest

import (
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/yaml"

	"scoper/internal/client/hive"
	"scoper/internal/fleet/rollout"
	"scoper/internal/memo"
)

// fieldSchema is the part of a CRD's schema that says which fields exist.
type fieldSchema struct {
	Properties map[string]*fieldSchema `json:"properties"`
	Items      *fieldSchema            `json:"items"`
}

var parsedSchemas memo.Map[string, *fieldSchema]

// InstallCRD gives the shard a CRD for its records. It panics if that is no CRD.
func (s *Shard) InstallCRD(text []byte) {
	schema, err := parsedSchemas.Get(string(text), func() (*fieldSchema, error) {
		var crd struct {
			Spec struct {
				Versions [1]struct {
					Schema struct{ OpenAPIV3Schema *fieldSchema }
				}
			}
		}
		err := yaml.Unmarshal(text, &crd)
		return crd.Spec.Versions[0].Schema.OpenAPIV3Schema, err
	})
	if err != nil {
		panic(err)
	}
	s.recordSchema = schema
}

// admit drops from a record what the CRD lacks, or refuses it for that.
func (s *Shard) admit(object hive.Object) error {
	if object.GetKind() != rollout.Kind().Kind {
		return nil
	}

	dropped := s.recordSchema.Properties["status"].prune(object.Object["status"])
	if len(dropped) > 0 && !s.IgnoresUnknownFields {
		return apierrors.NewBadRequest(fmt.Sprintf("strict decoding error: unknown field %q", dropped[0]))
	}
	return nil
}

func (f *fieldSchema) prune(value any) (dropped []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropped = append(dropped, f.Items.prune(item)...)
		}
	case map[string]any:
		for key, field := range value {
			if f.Properties[key] == nil {
				delete(value, key)
				dropped = append(dropped, key)
			} else {
				dropped = append(dropped, f.Properties[key].prune(field)...)
			}
		}
	}
	return dropped
}
