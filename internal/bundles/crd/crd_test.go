package crd_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"scoper/internal/bundles/crd"
)

func TestLosses(t *testing.T) {
	v1 := func(spec string) string {
		return fmt.Sprintf("versions: [{name: v1, served: true, schema: {openAPIV3Schema: {properties: {spec: %s}}}}]", spec)
	}
	const two = "{properties: {a: {properties: {deep: {}}}, b: {}}}"
	for title, c := range map[string]struct{ before, after, want string }{
		"a new field":          {v1("{properties: {b: {}}}"), v1(two), ""},
		"the outermost field":  {v1(two), v1("{properties: {b: {}}}"), "drops spec.a from version v1"},
		"a field of an item":   {v1("{items: " + two + "}"), v1("{items: {properties: {a: {}, b: {}}}}"), "drops spec[].a.deep from version v1"},
		"unknown fields kept":  {v1(two), v1("{x-kubernetes-preserve-unknown-fields: true}"), ""},
		"a map takes any name": {v1("{properties: {b: {}}}"), v1("{additionalProperties: {type: string}}"), ""},
		"a version not served": {v1(two), "versions: [{name: v1, served: false}, {name: v2, served: true}]", "no longer serves version v1"},
		"it was never served":  {"versions: [{name: v0, served: false}]", v1(two), ""},
		"from v1beta1": {
			"{version: v1, validation: {openAPIV3Schema: {properties: {kind: {}, spec: " + two + "}}}}",
			v1("{properties: {a: {properties: {deep: {}}}}}"), "drops spec.b from version v1",
		},
		"many fields": {v1("{properties: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}}}"), v1("{}"), "drops spec.a, spec.b, spec.c, spec.d, spec.e and 2 more fields from version v1"},
	} {
		t.Run(title, func(t *testing.T) {
			shape := func(text string) crd.Shape {
				var spec map[string]any
				require.NoError(t, yaml.Unmarshal([]byte(text), &spec))
				return crd.ShapeOf(map[string]any{"spec": spec})
			}
			if losses := crd.Losses(shape(c.before), shape(c.after)); c.want == "" {
				assert.Empty(t, losses)
			} else {
				assert.Equal(t, []string{c.want}, losses)
			}
		})
	}
}
