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

func generated(t *testing.T) map[string][]byte {
	schemas, err := addon.JSONSchemas()
	require.NoError(t, err)
	schemas["scoper"], err = config.JSONSchema()
	require.NoError(t, err)
	return schemas
}

func TestSchemasAreCurrent(t *testing.T) {
	for name, want := range generated(t) {
		file := name + ".schema.json"
		if *update {
			require.NoError(t, os.WriteFile(file, want, 0o644))
		}
		got, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), "%s is stale; run go test ./schemas -update", file)
	}
}

// validate judges a file as an editor would.
func validate(t *testing.T, name, text string) error {
	schema, err := jsonschema.NewCompiler().Compile(name + ".schema.json")
	require.NoError(t, err)
	root, findings := yamlfile.ParseOne(name, []byte(text))
	require.Empty(t, findings)
	return schema.Validate(yamlfile.Plain(root))
}

func TestSchemasAcceptTheDemo(t *testing.T) {
	for name, pattern := range map[string]string{
		"addon": "addons/*/metadata/*/addon.yaml", "imageset": "addons/*/addonimagesets/*/*.yaml", "bundles-config": "addons/*/main/config.yaml",
	} {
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

func TestTheAddonSchemaAgreesWithTheLoader(t *testing.T) {
	const file = "addons/ember/metadata/stage/addon.yaml"
	valid, err := os.ReadFile(path.Join(demo, file))
	require.NoError(t, err)
	added := func(line string) string { return string(valid) + line }
	for text, want := range map[string]bool{
		added("link: https://example.com"):                                 true,
		added("link:"):                                                     true,
		added("x-shared: &shared a"):                                       true,
		added("config: {env: [{name: PORT, value: '9090'}]}"):              true,
		added("config: {env: [{name: PORT, value: 9090}]}"):                false,
		added("config: {env: [{name: PORT, value: ''}]}"):                  false,
		added("link: example.com"):                                         false,
		added("colour: red"):                                               false,
		added("commonLabels: {a b: c}"):                                    false,
		added("syncsetMigration: step 9"):                                  false,
		strings.Replace(string(valid), "\noperatorName:", "\n#", 1):        false,
		strings.Replace(string(valid), "QuotaCost:", "QuotaCost: -1 #", 1): false,
	} {
		loaded := addon.NewRepository(bundlestest.Files{file: text}.Snapshot(t), "addons").Load("ember", "stage")
		assert.Equal(t, want, !loaded.AllFindings().Failed(), text)
		assert.Equal(t, want, validate(t, "addon", text) == nil, text)
	}
}

func TestTheConfigurationSchemaAgreesWithTheLoader(t *testing.T) {
	for text, want := range map[string]bool{
		"{}": true,
		"checks: {severity: {icon: 'off'}, waivers: [{rule: sku, addon: oak, reason: new}]}": true,
		"environments: {stage: {shards: [{name: a, wave: 2}]}, production: null}":            true,
		"checks: {severity: {icon: fatal}}":                                                  false,
		"checks: {waivers: [{rule: sku, addon: oak}]}":                                       false,
		"policy: {namespacePrefx: a}":                                                        false,
	} {
		_, err := config.Load(bundlestest.Files{config.FileName: text}.Snapshot(t))
		assert.Equal(t, want, err == nil, text)
		assert.Equal(t, want, validate(t, "scoper", text) == nil, text)
	}
}
