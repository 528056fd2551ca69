// Package schemas keeps the published JSON Schemas true to what scoper reads.
package schemas

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/addon"
	"scoper/internal/config"
	"scoper/internal/format/yamlfile"
	"scoper/internal/testutil/bundlestest"
)

var update = flag.Bool("update", false, "rewrite the schemas")

const demo = "../testdata/repos/demo"

// generateSchemas returns what each schema's file should hold, by the schema's name.
func generateSchemas(t *testing.T) map[string][]byte {
	schemas, err := addon.JSONSchemas()
	require.NoError(t, err)

	schemas["scoper"], err = config.JSONSchema()
	require.NoError(t, err)
	return schemas
}

func TestSchemasAreCurrent(t *testing.T) {
	for name, want := range generateSchemas(t) {
		file := name + ".schema.json"
		if *update {
			require.NoError(t, os.WriteFile(file, want, 0o644))
		}

		got, err := os.ReadFile(file)

		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), "%s is stale; run go test ./schemas -update", file)
	}
}

// validate checks YAML text against the published schema of this name, as an editor would.
func validate(t *testing.T, name, text string) error {
	schema, err := jsonschema.NewCompiler().Compile(name + ".schema.json")
	require.NoError(t, err)
	root, findings := yamlfile.ParseOne(name, []byte(text))
	require.Empty(t, findings)

	return schema.Validate(yamlfile.Plain(root))
}

func TestSchemasAcceptTheDemo(t *testing.T) {
	filesOfSchema := map[string]string{
		"addon":          "addons/*/metadata/*/addon.yaml",
		"imageset":       "addons/*/addonimagesets/*/*.yaml",
		"bundles-config": "addons/*/main/config.yaml",
	}

	for name, pattern := range filesOfSchema {
		files, err := fs.Glob(os.DirFS(demo), pattern)
		require.NoError(t, err)
		require.NotEmpty(t, files)

		for _, file := range files {
			text, err := os.ReadFile(path.Join(demo, file))
			require.NoError(t, err)

			assert.NoError(t, validate(t, name, string(text)), file)
		}
	}
}

// example is the text of a file, which the schema and the loader must both accept
// or both refuse.
type example struct {
	text  string
	valid bool
}

func TestTheAddonSchemaAgreesWithTheLoader(t *testing.T) {
	const file = "addons/ember/metadata/stage/addon.yaml"
	data, err := os.ReadFile(path.Join(demo, file))
	require.NoError(t, err)
	ember := string(data)
	examples := []example{
		{text: ember + "link: https://example.com", valid: true},
		{text: ember + "link:", valid: true},
		{text: ember + "x-shared: &shared a", valid: true},
		{text: ember + "config: {env: [{name: PORT, value: '9090'}]}", valid: true},
		{text: ember + "config: {env: [{name: PORT, value: 9090}]}", valid: false},
		{text: ember + "config: {env: [{name: PORT, value: ''}]}", valid: false},
		{text: ember + "link: example.com", valid: false},
		{text: ember + "colour: red", valid: false},
		{text: ember + "commonLabels: {a b: c}", valid: false},
		{text: ember + "syncsetMigration: step 9", valid: false},
		{text: strings.Replace(ember, "\noperatorName:", "\n#", 1), valid: false},
		{text: strings.Replace(ember, "QuotaCost:", "QuotaCost: -1 #", 1), valid: false},
	}

	for _, test := range examples {
		files := bundlestest.Files{file: test.text}.Snapshot(t)

		loaded := addon.NewRepository(t.Context(), files, "addons").Load("ember", "stage")
		schemaErr := validate(t, "addon", test.text)

		assert.Equal(t, test.valid, !loaded.AllFindings().Failed(), test.text)
		assert.Equal(t, test.valid, schemaErr == nil, test.text)
	}
}

func TestTheConfigurationSchemaAgreesWithTheLoader(t *testing.T) {
	examples := []example{
		{text: "{}", valid: true},
		{text: "checks: {severity: {icon: 'off'}, waivers: [{rule: sku, addon: oak, reason: new}]}", valid: true},
		{text: "environments: {stage: {shards: [{name: a, wave: 2}]}, production: null}", valid: true},
		{text: "checks: {severity: {icon: fatal}}", valid: false},
		{text: "checks: {waivers: [{rule: sku, addon: oak}]}", valid: false},
		{text: "policy: {namespacePrefx: a}", valid: false},
	}

	for _, test := range examples {
		files := bundlestest.Files{config.FileName: test.text}.Snapshot(t)

		_, loadErr := config.Load(files)
		schemaErr := validate(t, "scoper", test.text)

		assert.Equal(t, test.valid, loadErr == nil, test.text)
		assert.Equal(t, test.valid, schemaErr == nil, test.text)
	}
}
