package crd_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/bundles/crd"
)

// servingV1 returns the spec of a CRD that serves one version, whose objects have
// a spec with the given schema.
func servingV1(schema string) string {
	const format = "versions: [{name: v1, served: true, schema: {openAPIV3Schema: {properties: {spec: %s}}}}]"
	return fmt.Sprintf(format, schema)
}

// shapeOf returns the shape of a CRD whose spec is given in YAML.
func shapeOf(t *testing.T, specYAML string) crd.Shape {
	var spec map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(specYAML), &spec))
	return crd.ShapeOf(map[string]any{"spec": spec})
}

func TestLosses(t *testing.T) {
	const twoFields = "{properties: {a: {properties: {deep: {}}}, b: {}}}"

	tests := []struct {
		name   string
		before string
		after  string
		want   string // the only loss, or "" for none
	}{
		{
			name:   "a new field",
			before: servingV1("{properties: {b: {}}}"),
			after:  servingV1(twoFields),
		},
		{
			name:   "the outermost field",
			before: servingV1(twoFields),
			after:  servingV1("{properties: {b: {}}}"),
			want:   "drops spec.a from version v1",
		},
		{
			name:   "a field of an item",
			before: servingV1("{items: " + twoFields + "}"),
			after:  servingV1("{items: {properties: {a: {}, b: {}}}}"),
			want:   "drops spec[].a.deep from version v1",
		},
		{
			name:   "unknown fields kept",
			before: servingV1(twoFields),
			after:  servingV1("{x-kubernetes-preserve-unknown-fields: true}"),
		},
		{
			name:   "a map takes any name",
			before: servingV1("{properties: {b: {}}}"),
			after:  servingV1("{additionalProperties: {type: string}}"),
		},
		{
			name:   "a version not served",
			before: servingV1(twoFields),
			after:  "versions: [{name: v1, served: false}, {name: v2, served: true}]",
			want:   "no longer serves version v1",
		},
		{
			name:   "it was never served",
			before: "versions: [{name: v0, served: false}]",
			after:  servingV1(twoFields),
		},
		{
			name:   "from v1beta1",
			before: "{version: v1, validation: {openAPIV3Schema: {properties: {kind: {}, spec: " + twoFields + "}}}}",
			after:  servingV1("{properties: {a: {properties: {deep: {}}}}}"),
			want:   "drops spec.b from version v1",
		},
		{
			name:   "many fields",
			before: servingV1("{properties: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}}}"),
			after:  servingV1("{}"),
			want:   "drops spec.a, spec.b, spec.c, spec.d, spec.e and 2 more fields from version v1",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			losses := crd.Losses(shapeOf(t, test.before), shapeOf(t, test.after))

			if test.want == "" {
				assert.Empty(t, losses)
			} else {
				assert.Equal(t, []string{test.want}, losses)
			}
		})
	}
}
