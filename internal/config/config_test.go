package config_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
)

// loadText loads a repository whose only file is a configuration with this text.
func loadText(text string) (*config.Config, error) {
	return config.Load(fstest.MapFS{config.FileName: {Data: []byte(text)}})
}

func TestDefaults(t *testing.T) {
	texts := []string{
		"",
		"# nothing\n",
		"\ufeff---\r\nversion: 1\r\nglobal:\r\n",
	}

	for _, text := range texts {
		loaded, err := loadText(text)

		require.NoError(t, err, text)
		assert.Equal(t, "addons", loaded.AddonsDir)
		assert.Equal(t, []string{".gitlab-ci.yml"}, loaded.Global)
	}
}

func TestPathsAreTakenAsPeopleWriteThem(t *testing.T) {
	loaded, err := loadText(`addonsDir: ./operators/
global: [/ci/, ./Makefile]
tasks: [{name: t, scope: environment, inputs: ['a/{env}/*.{md,txt}'], script: [x]}]`)

	require.NoError(t, err)
	assert.Equal(t, "operators", loaded.AddonsDir)
	assert.Equal(t, []string{"ci", "Makefile"}, loaded.Global)
	assert.Equal(t, []string{"a/{environment}/*.{md,txt}"}, loaded.Tasks[0].Inputs)
}

func TestInvalidConfigurations(t *testing.T) {
	tests := []struct {
		text string
		want string
	}{
		{
			text: "version: 1\naddonDir: x",
			want: ".scoper.yaml:2: unknown field addonDir; did you mean addonsDir?",
		},
		{text: "version: 2\nfuture: true", want: "version 2 needs a newer scoper"},
		{text: "addonsDir: ../elsewhere", want: "inside the repository"},
		{text: "global: ['a[']", want: "is not a pattern"},
		{text: "global: ['../x']", want: "is not a pattern"},
		{text: "global: ['!docs']", want: "is not a pattern"},
		{text: "tasks: [{name: a/b, script: [x]}]", want: "tasks[0].name"},
		{text: "tasks: [{name: a, script: []}]", want: "script must not be empty"},
		{text: "tasks: [{name: a, script: [x], after: [chek]}]", want: "did you mean check?"},
		{text: "tasks: [{name: a, script: [x], after: [task/a]}]", want: "wait for each other"},
		{
			text: "tasks: [{name: a, script: [x]}, {name: a, script: [x]}]",
			want: "another task is named a",
		},
		{
			text: "tasks: [{name: a, script: [x], inputs: ['{environment}']}]",
			want: "whose scope is addon has no {environment}",
		},
		{
			text: "tasks: [{name: a, script: [x], inputs: ['{adon}']}]",
			want: "did you mean {addon}?",
		},
		{
			text: "tasks: [{name: a, script: [x], after: [task/b]}, {name: b, script: [x], after: [task/a]}]",
			want: "wait for each other",
		},
		{text: "pipeline: {variables: {A: 1}}", want: "quote it"},
	}

	for _, test := range tests {
		_, err := loadText(test.text)

		assert.ErrorContains(t, err, test.want, test.text)
	}
}

func TestAMisnamedFileIsRefused(t *testing.T) {
	_, err := config.Load(fstest.MapFS{".scoper.yml": {}})

	assert.ErrorContains(t, err, "rename this file")
}

func FuzzLoad(f *testing.F) {
	f.Add(`version: 1
tasks: [{name: a, inputs: ['{addon}/**'], script: [x], after: [check]}]
environments: {stage: {shards: [{name: a, context: a}]}}`)

	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := loadText(text)
		if err != nil {
			var invalid *config.Error
			require.ErrorAs(t, err, &invalid)
			require.NotEmpty(t, invalid.Findings)
			return
		}

		_, inside := config.InsideRepository(loaded.AddonsDir)
		require.True(t, inside)
	})
}
