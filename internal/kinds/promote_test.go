package kinds_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/cli"
	"scoper/internal/release/promote"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/ocitest"
	"scoper/internal/testutil/repotest"
)

func TestOnlyAPublishedIndexIsPromoted(t *testing.T) {
	registry, server, repo := ocitest.Start(t), gitlabtest.New(t), repotest.New(t)
	base := registry.Push(t, "opm:1", ocitest.Image(t, nil, nil, map[string]string{"bin/opm": "opm", "bin/grpc_health_probe": "probe"}))
	files := repotest.Demo(t).With(repotest.Files{
		".scoper.yaml":                  "registry: " + base.RegistryStr() + "/addons\nindexBaseImage: " + base.String() + "\npromote: {project: " + gitlabtest.ProjectPath + "}\n",
		"addons/cedar/main/config.yaml": "addons:\n  - {name: cedar, environments: [stage]}\n  - {name: atlas, environments: [stage, production]}\n",
	})
	repo.Commit(files)
	server.Push("main", files)
	env := server.Env()
	env["GITLAB_TOKEN"], env["CI_PIPELINE_ID"] = gitlabtest.Token, "1"
	run := func(status int, args ...string) string {
		t.Helper()
		var out strings.Builder
		args = append([]string{"run", "-C", repo.Dir, "--head", "HEAD"}, args...)
		require.Equal(t, status, cli.Main(t.Context(), args, &out, &out, func(name string) string { return env[name] }), out.String())
		return out.String()
	}

	assert.Contains(t, run(1, "promote/cedar", "--apply"), "only a published index is promoted")
	assert.Contains(t, run(1, "index/cedar", "promote/cedar", "--apply"), promote.TokenVariable+" is not set")
	assert.Regexp(t, `\+indexImage: \S+/addons/cedar-index@sha256:`, run(0, "promote/cedar"))
	assert.Empty(t, server.MergeRequests(), "neither a dry run nor the comment's token may write")

	env[promote.TokenVariable] = gitlabtest.Token
	run(0, "promote/cedar", "--apply")
	run(0, "promote/cedar", "--apply")
	require.Len(t, server.MergeRequests(), 2)
	const imageSet = "addons/atlas/addonimagesets/production/atlas.v1.1.0.yaml"
	assert.Contains(t, server.Files("scoper-promote/cedar/production")[imageSet], "/addons/cedar-index@sha256:")
	assert.NotContains(t, server.Files("scoper-promote/cedar/stage"), imageSet)
}
