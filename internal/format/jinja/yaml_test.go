package jinja_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/format/yamlfile"
)

// expandWith expands text with the YAML of values as the variable m.
func expandWith(t *testing.T, values, text string) (string, error) {
	root, findings := yamlfile.ParseOne("addon.yaml", []byte(values))
	require.Empty(t, findings)

	template := templateOf(t, text, nil)
	template.Variables = map[string]any{"m": root}
	got, err := template.Expand(t.Context())

	return string(got.Text), err
}

func TestMergedKeysAreInPyYAMLsOrder(t *testing.T) {
	tests := map[string]string{
		"{<<: [{a: 1, b: 2}, {b: 3, c: 4}], z: 0}": "{'b': 2, 'c': 4, 'a': 1, 'z': 0}",
		"{z: 0, a: 1, <<: {a: 2, b: 3}}":           "{'a': 1, 'b': 3, 'z': 0}",
		"{z: 0, <<: {b: 1, <<: {a: 2}}}":           "{'a': 2, 'b': 1, 'z': 0}",
		"{<<: {a: 1, b: 2}, <<: {c: 3, a: 4}}":     "{'a': 4, 'b': 2, 'c': 3}",
	}

	for values, want := range tests {
		got, err := expandWith(t, values, "{{ m }}")

		require.NoError(t, err)
		assert.Equal(t, want+"\n", got, values)
	}
}

func TestATaggedCollectionIsRefusedWhereItIsUsed(t *testing.T) {
	collections := []string{"!!omap [a: 1]", "!!pairs [a: 1]", "!!set {}", "!foo {a: 1}", "!!map []", "[[!!set {a}]]"}
	uses := []string{
		"m.v", "m['v'] is mapping", "1 if m.get('v')", "m.pop('v') is sequence",
		"m", "m | tojson", "m.values() | list | length", "m.items() | list | length",
	}

	for _, collection := range collections {
		values := "plain: !!map {a: !!seq [1]}\nv: " + collection

		for _, use := range uses {
			_, err := expandWith(t, values, "{{ "+use+" }}")
			assert.ErrorContains(t, err, "has the tag", "%s with %s", use, collection)
		}

		got, err := expandWith(t, values, "{{ m.plain }} {{ m | join(',') }}")
		require.NoError(t, err, collection)
		assert.Equal(t, "{'a': [1]} plain,v\n", got)
	}
}
