package config_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
)

func loadText(text string) (*config.Config, error) {
	return config.Load(fstest.MapFS{config.FileName: {Data: []byte(text)}})
}

func TestDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "\ufeff---\r\nversion: 1\r\nglobal:\r\n"} {
		c, err := loadText(text)
		require.NoError(t, err, text)
		assert.Equal(t, "addons", c.AddonsDir)
		assert.Equal(t, []string{".gitlab-ci.yml"}, c.Global)
	}
}

func TestPathsAreTakenAsPeopleWriteThem(t *testing.T) {
	c, err := loadText("addonsDir: ./operators/\nglobal: [/ci/, ./Makefile]\ntasks: [{name: t, scope: environment, inputs: ['a/{env}/*.{md,txt}'], script: [x]}]")
	require.NoError(t, err)
	assert.Equal(t, "operators", c.AddonsDir)
	assert.Equal(t, []string{"ci", "Makefile"}, c.Global)
	assert.Equal(t, []string{"a/{environment}/*.{md,txt}"}, c.Tasks[0].Inputs)
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\naddonDir: x":                                    ".scoper.yaml:2: unknown field addonDir; did you mean addonsDir?",
		"version: 2\nfuture: true":                                   "version 2 needs a newer scoper",
		"addonsDir: ../elsewhere":                                    "inside the repository",
		"global: ['a[']":                                             "is not a pattern",
		"global: ['../x']":                                           "is not a pattern",
		"global: ['!docs']":                                          "is not a pattern",
		"tasks: [{name: a/b, script: [x]}]":                          "tasks[0].name",
		"tasks: [{name: a, script: []}]":                             "script must not be empty",
		"tasks: [{name: a, script: [x], after: [chek]}]":             "did you mean check?",
		"tasks: [{name: a, script: [x], after: [task/a]}]":           "wait for each other",
		"tasks: [{name: a, script: [x]}, {name: a, script: [x]}]":    "another task is named a",
		"tasks: [{name: a, script: [x], inputs: ['{environment}']}]": "whose scope is addon has no {environment}",
		"tasks: [{name: a, script: [x], inputs: ['{adon}']}]":        "did you mean {addon}?",
		"tasks: [{name: a, script: [x], after: [task/b]}, {name: b, script: [x], after: [task/a]}]": "wait for each other",
		"pipeline: {variables: {A: 1}}": "quote it",
	} {
		_, err := loadText(text)
		assert.ErrorContains(t, err, want, text)
	}
	_, err := config.Load(fstest.MapFS{".scoper.yml": {}})
	assert.ErrorContains(t, err, "rename this file")
}

func FuzzLoad(f *testing.F) {
	f.Add("version: 1\ntasks: [{name: a, inputs: ['{addon}/**'], script: [x], after: [check]}]\nenvironments: {stage: {shards: [{name: a, context: a}]}}")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := loadText(text)
		if err != nil {
			var invalid *config.Error
			require.ErrorAs(t, err, &invalid)
			require.NotEmpty(t, invalid.Findings)
			return
		}
		_, inside := config.InsideRepository(c.AddonsDir)
		require.True(t, inside)
	})
}
