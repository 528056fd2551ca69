package inspect

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"pgregory.net/rapid"

	"scoper/internal/format/yamlfile"
	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/proptest"
)

func TestMain(m *testing.M) { proptest.Main(m, 2000) }

// The properties here hold each shortcut equal to the library that it replaces.

// scalars are spelled as in a YAML file.
var scalars = rapid.OneOf(
	rapid.SampledFrom([]string{
		"a", "text", "y", "N", "yes", "Off", "true", `"true"`, "'no'", "~", "null", `""`,
		"1", "01", "0x1F", "1.0", "1.5", "1e3", "1e30", "99999999999999999999", ".nan", "-.inf",
		"2024-01-02", "!!str on", "!!binary aGk=", "!!binary /w==", "!custom tag", `"<&>"`, `"\L\x7f"`,
	}),
	rapid.Map(rapid.StringN(0, 5, -1), strconv.QuoteToASCII),
)

func flowList(items *rapid.Generator[string]) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(items, 0, 3), func(items []string) string {
		return "[" + strings.Join(items, ", ") + "]"
	})
}

func flowMapping(keys, values *rapid.Generator[string]) *rapid.Generator[string] {
	pair := rapid.Custom(func(t *rapid.T) string {
		return keys.Draw(t, "key") + " : " + values.Draw(t, "value")
	})
	return rapid.Map(rapid.SliceOfN(pair, 0, 3), func(pairs []string) string {
		return "{" + strings.Join(pairs, ", ") + "}"
	})
}

// values nest to the given depth at most.
func values(keys *rapid.Generator[string], depth int) *rapid.Generator[string] {
	if depth == 0 {
		return scalars
	}
	inner := values(keys, depth-1)
	return rapid.OneOf(flowMapping(keys, inner), scalars, flowList(inner))
}

func mustParse(t require.TestingT, text string) *yaml.Node {
	root, findings := yamlfile.ParseOne("file.yaml", []byte(text))
	require.NotNil(t, root, "%v", findings)
	return root
}

func TestKubernetesJSONIsThatOfTheLibrary(t *testing.T) {
	documents := flowMapping(scalars, values(scalars, 2))

	rapid.Check(t, func(t *rapid.T) {
		root := mustParse(t, documents.Draw(t, "document"))
		want, wantErr := json.Marshal(kubernetesValue(root))

		got, err := kubernetesJSON(root, 0)

		if wantErr != nil {
			require.EqualError(t, err, wantErr.Error())
			return
		}
		require.NoError(t, err)
		require.Equal(t, string(want), string(got))
	})
}

func TestIsTextAgreesWithKubernetesValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		node := mustParse(t, "["+scalars.Draw(t, "scalar")+"]").Content[0]

		if isText(node) {
			require.Equal(t, node.Value, kubernetesValue(node))
		}
	})
}

// keywords are those of a schema. Half of the draws are among the few that isWellTyped knows.
func keywords() *rapid.Generator[string] {
	all := []string{"Type", "ITEMS", "unknown"}
	for field := range reflect.TypeFor[apiextensionsv1.JSONSchemaProps]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		all = append(all, name)
	}

	known := []string{"properties", "items", "additionalProperties", "anyOf", "required", "type", "description"}
	return rapid.OneOf(rapid.SampledFrom(known), rapid.SampledFrom(all))
}

func TestEmptyingSchemasKeepsEveryDecodingError(t *testing.T) {
	schemas := flowMapping(keywords(), values(keywords(), 3))
	decodingErrors := func(root *yaml.Node) string {
		data, err := json.Marshal(kubernetesValue(root))
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(
			json.Unmarshal(data, new(apiextensionsv1.CustomResourceDefinition)),
			json.Unmarshal(data, new(apiextensionsv1beta1.CustomResourceDefinition)))
	}

	rapid.Check(t, func(t *rapid.T) {
		root := mustParse(t, fmt.Sprintf(
			"spec: {validation: {openAPIV3Schema: %s}, versions: [{schema: {openAPIV3Schema: %s}}]}",
			schemas.Draw(t, "shared schema"), schemas.Draw(t, "schema")))
		want := decodingErrors(root)

		emptyWellTypedSchemas(root)

		require.Equal(t, want, decodingErrors(root))
	})
}

func TestAnOrdinarySchemaIsEmptied(t *testing.T) {
	root := mustParse(t, bundlestest.CRD("size"))
	version := yamlfile.Get(root, "spec", "versions").Content[0]
	require.NotEmpty(t, yamlfile.Get(version, "schema", "openAPIV3Schema").Content)

	emptyWellTypedSchemas(root)

	assert.Empty(t, yamlfile.Get(version, "schema", "openAPIV3Schema").Content)
}

// largeCRD has 1,000 fields, in lists of objects as real ones are.
func largeCRD() []byte {
	var text strings.Builder
	text.WriteString("spec:\n versions:\n - schema:\n    openAPIV3Schema:\n     properties:\n")
	for list := range 100 {
		fmt.Fprintf(&text, "      list%d:\n       type: array\n       items:\n        properties:\n", list)
		for field := range 10 {
			fmt.Fprintf(&text, "         field%d: {type: string, description: What the field is for.}\n", field)
		}
	}
	return []byte(text.String())
}

func BenchmarkKubernetesJSON(b *testing.B) {
	file := largeCRD()
	root := mustParse(b, string(file))

	b.Run("with", func(b *testing.B) {
		for b.Loop() {
			_, err := kubernetesJSON(root, len(file))
			require.NoError(b, err)
		}
	})
	b.Run("without", func(b *testing.B) {
		for b.Loop() {
			_, err := json.Marshal(kubernetesValue(root))
			require.NoError(b, err)
		}
	})
}

func BenchmarkSchemaTypes(b *testing.B) {
	root := mustParse(b, string(largeCRD()))
	schema := yamlfile.Get(yamlfile.Get(root, "spec", "versions").Content[0], "schema", "openAPIV3Schema")
	data, err := kubernetesJSON(schema, 0)
	require.NoError(b, err)

	b.Run("with", func(b *testing.B) {
		for b.Loop() {
			require.True(b, isWellTyped(schema))
		}
	})
	b.Run("without", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, json.Unmarshal(data, new(apiextensionsv1.JSONSchemaProps)))
		}
	})
}
