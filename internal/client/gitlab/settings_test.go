package gitlab_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
)

func TestSettingsOfEachRelease(t *testing.T) {
	const (
		restricts = `"restrict_user_defined_variables": `
		role      = `"ci_pipeline_variables_minimum_override_role": `
	)

	tests := map[string]gitlab.Settings{
		`"namespace": {"kind": "user", "full_path": "me"}`:   {},
		`"namespace": {"kind": "group", "full_path": "a/b"}`: {Groups: []string{"a/b", "a"}},
		`"builds_access_level": "disabled"`:                  {PipelinesAreOff: true},
		`"merge_pipelines_enabled": false`:                   {IsPremium: true},
		`"ci_config_path": null`:                             {},

		restricts + `true`: {VariablesRole: "maintainer"},
		restricts + `false, ` + role + `"maintainer"`:    {VariablesRole: "developer"},
		restricts + `true, ` + role + `"no_one_allowed"`: {VariablesRole: gitlab.NoOne},
		role + `"owner"`: {VariablesRole: "owner"},
	}

	for fields, want := range tests {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"path_with_namespace": "a/b/c", `+fields+`}`)
		}))
		t.Cleanup(server.Close)

		env := map[string]string{"CI_SERVER_URL": server.URL, gitlab.TokenVariable: "glpat-any"}
		client, err := gitlab.Connect(func(name string) string { return env[name] }, "a/b/c")
		require.NoError(t, err)

		got, err := client.Settings(t.Context())
		require.NoError(t, err)

		want.Path = "a/b/c"
		assert.Equal(t, want, got, fields)
	}
}
