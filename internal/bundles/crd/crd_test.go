package crd_test

import (
	"encoding/json"
	"fmt"
	"strings"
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

// definition returns, as JSON, a CRD whose spec is given in YAML.
func definition(t *testing.T, specYAML string) []byte {
	var spec map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(specYAML), &spec))

	data, err := json.Marshal(map[string]any{"spec": spec})
	require.NoError(t, err)
	return data
}

// compare returns the texts of the changes between two specs, a line each.
func compare(t *testing.T, before, after string) string {
	var texts []string
	for _, change := range crd.Compare(definition(t, before), definition(t, after)) {
		texts = append(texts, change.Text)
	}
	return strings.Join(texts, "\n")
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
			before: servingV1("{properties: {b: {type: string}}}"),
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
			name:   "between two of v1beta1",
			before: "{version: v1, validation: {openAPIV3Schema: {properties: {spec: {}}}}}",
			after:  "{versions: [{name: v1, served: true}], validation: {openAPIV3Schema: {properties: {spec: {required: [a]}}}}}",
			want:   "now requires spec.a in version v1",
		},
		{
			name:   "a first schema",
			before: "version: v1",
			after:  servingV1("{type: object, required: [a], properties: {a: {type: string}}}"),
			want:   "now requires spec.a in version v1",
		},
		{
			name:   "the types that v1 demands",
			before: "{version: v1, validation: {openAPIV3Schema: {properties: {spec: {properties: {a: {items: {}}}}}}}}",
			after: "{scope: Namespaced, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, " +
				"required: [kind, metadata], properties: {spec: {type: object, properties: {a: {type: array, items: {}}}}}}}}]}",
		},
		{
			name:   "the scope",
			before: "scope: Namespaced",
			after:  "scope: Cluster",
			want:   "changes its scope from Namespaced to Cluster",
		},
		{
			name:   "the kind",
			before: "names: {kind: Widget}",
			after:  "names: {kind: Gadget}",
			want:   "changes its kind from Widget to Gadget",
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
			assert.Equal(t, test.want, compare(t, test.before, test.after))
		})
	}
}

// Each case is the schema of spec in two releases. The first must be refused as want
// says, and the way back must be silent.
func TestNarrowing(t *testing.T) {
	tests := []struct{ loose, tight, want string }{
		{"{}", "{required: [b, a]}", "now requires spec.a, spec.b"},
		{
			`{description: 'a "b" \', properties: {description: {description: '"description":"'}}}`,
			`{description: '\"', properties: {description: {description: ''}}, required: [description]}`,
			"now requires spec.description",
		},
		{"{items: {required: [a]}}", "{items: {required: [a, b]}}", "now requires spec[].b"},
		{"{additionalProperties: {}}", "{additionalProperties: {required: [a]}}", "now requires spec.*.a"},

		{"{type: number}", "{type: integer}", "changes the type of spec (number to integer)"},
		{"{}", "{type: object}", "changes the type of spec (any type to object)"},
		{"{x-kubernetes-int-or-string: true}", "{type: string}", "changes the type of spec (integer or string to string)"},
		{"{nullable: true}", "{}", "no longer allows null for spec"},

		{"{}", "{enum: [a, b]}", `allows fewer values for spec (now only "a", "b")`},
		{"{enum: [a, b, c]}", "{enum: [c, a]}", `allows fewer values for spec (no longer "b")`},
		{"{enum: [1, 9]}", "{enum: [1, 9], maximum: 5}", "allows fewer values for spec (no longer 9)"},

		{"{}", "{minimum: 0}", "tightens the bounds of spec (minimum 0)"},
		{"{maximum: 2000000}", "{maximum: 1000000}", "tightens the bounds of spec (maximum 1000000)"},
		{"{minimum: 0}", "{minimum: 0, exclusiveMinimum: true}", "tightens the bounds of spec (exclusive minimum 0)"},
		{
			"{type: integer, maximum: 9}", "{type: integer, maximum: 9, exclusiveMaximum: true}",
			"tightens the bounds of spec (exclusive maximum 9)",
		},
		{"{multipleOf: 2}", "{multipleOf: 4}", "tightens the bounds of spec (multipleOf 4)"},
		{"{}", "{minLength: 1}", "tightens the bounds of spec (minLength 1)"},
		{"{maxLength: 9}", "{maxLength: 8}", "tightens the bounds of spec (maxLength 8)"},
		{"{minItems: 1}", "{minItems: 2}", "tightens the bounds of spec (minItems 2)"},
		{"{}", "{maxItems: 2}", "tightens the bounds of spec (maxItems 2)"},
		{"{}", "{minProperties: 1}", "tightens the bounds of spec (minProperties 1)"},
		{"{}", "{maxProperties: 1}", "tightens the bounds of spec (maxProperties 1)"},

		{"{}", "{pattern: '^a'}", "narrows the pattern of spec (it had none)"},
		{"{pattern: '^(ms|s|h)$'}", "{pattern: '^(ms|s)$'}", `narrows the pattern of spec ("h" no longer matches)`},
		{"{pattern: '^[a-z]{1,63}$'}", "{pattern: '^[a-z]{2,63}$'}", `narrows the pattern of spec ("a" no longer matches)`},

		{"{type: string}", "{type: string, format: date-time}", "demands another format of spec (date-time)"},
		{"{type: integer, format: int64}", "{type: integer, format: int32}", "demands another format of spec (int32)"},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			assert.Equal(t, test.want+" in version v1", compare(t, servingV1(test.loose), servingV1(test.tight)))
			assert.Empty(t, compare(t, servingV1(test.tight), servingV1(test.loose)))
		})
	}
}

func TestChangesThatBreakNoObject(t *testing.T) {
	tests := map[string]struct{ before, after string }{
		"a description":             {"{description: Old.}", "{description: New.}"},
		"a default":                 {"{default: 1}", "{default: 2}"},
		"required with a default":   {"{}", "{required: [a], properties: {a: {default: 1}}}"},
		"required, once defaulted":  {"{properties: {a: {default: 1}}}", "{required: [a], properties: {a: {}}}"},
		"required in a new object":  {"{}", "{properties: {a: {required: [b], properties: {b: {minimum: 1}}}}}"},
		"required in another order": {"{required: [a, b]}", "{required: [b, a]}"},
		"a minimum of nothing":      {"{}", "{minLength: 0, minItems: 0}"},
		"the same integers":         {"{type: integer, minimum: 1}", "{type: integer, minimum: 0, exclusiveMinimum: true}"},
		"the same pattern":          {"{pattern: '^[0-9]+$'}", `{pattern: '^\d\d*$'}`},
		"a pattern for all":         {"{}", "{pattern: '.*'}"},
		"a pattern for an enum":     {"{enum: [a, b]}", "{pattern: '^[a-z]$', maxLength: 1}"},
		"an unknown format":         {"{type: string}", "{type: string, format: colour}"},
		"a schema that is invalid":  {"{}", "{required: 3, properties: [a]}"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, compare(t, servingV1(test.before), servingV1(test.after)))
		})
	}
}

func TestPatternsThatCannotBeCompared(t *testing.T) {
	for _, pattern := range []string{"(?=a)", "a[ab]{30}$"} {
		got := compare(t, servingV1("{pattern: '^b[ab]{30}a[ab]{30}$|a[ab]{30}$'}"), servingV1("{pattern: '"+pattern+"'}"))

		assert.Contains(t, got, "cannot be compared")
	}
}

func TestExtensionsAndMultiples(t *testing.T) {
	const open = "{type: object, x-kubernetes-preserve-unknown-fields: true}"

	for _, test := range []struct{ before, after, want string }{
		{open, "{type: object, properties: {a: {type: string}}}", "no longer keeps unknown fields of spec in version v1"},
		{open, "{type: object, additionalProperties: {type: string}}", "no longer keeps unknown fields of spec in version v1"},
		{open, "{type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}", ""},
		{"{}", "{x-kubernetes-int-or-string: true}", "changes the type of spec (any type to integer or string) in version v1"},
		{"{type: array}", "{type: array, x-kubernetes-list-type: set}", "no longer allows repeated items in spec in version v1"},
		{"{type: array}", "{type: array, x-kubernetes-list-type: atomic}", ""},
		{"{type: number, multipleOf: 0.5}", "{type: number, multipleOf: 0.1}", ""},
		{"{type: integer}", "{type: integer, multipleOf: 1}", ""},
		{"{type: integer}", "{type: integer, multipleOf: 2}", "tightens the bounds of spec (multipleOf 2) in version v1"},
	} {
		assert.Equal(t, test.want, compare(t, servingV1(test.before), servingV1(test.after)), "%s to %s", test.before, test.after)
	}
}
