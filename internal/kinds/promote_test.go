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

// demoWithPromotion returns the demo repository, in which cedar's index is promoted to
// two addons. It starts a registry for that, which holds only the index's base image.
func demoWithPromotion(t *testing.T) repotest.Files {
	registry := ocitest.Start(t)
	opm := ocitest.Image(t, nil, nil, map[string]string{
		"bin/opm":               "opm",
		"bin/grpc_health_probe": "probe",
	})
	baseImage := registry.Push(t, "opm:1", opm)

	return repotest.Demo(t).With(repotest.Files{
		".scoper.yaml": "registry: " + baseImage.RegistryStr() + "/addons\n" +
			"indexBaseImage: " + baseImage.String() + "\n" +
			"promote: {project: " + gitlabtest.ProjectPath + "}\n",
		"addons/cedar/main/config.yaml": "addons:\n" +
			"  - {name: cedar, environments: [stage]}\n" +
			"  - {name: atlas, environments: [stage, production]}\n",
	})
}

func TestOnlyAPublishedIndexIsPromoted(t *testing.T) {
	files := demoWithPromotion(t)
	repo := repotest.New(t)
	repo.Commit(files)
	server := gitlabtest.New(t)
	server.Push("main", files)

	env := server.Env()
	env["GITLAB_TOKEN"] = gitlabtest.Token
	env["CI_PIPELINE_ID"] = "1"
	getenv := func(name string) string { return env[name] }

	// run returns the output of `scoper run`.
	run := func(wantStatus int, args ...string) string {
		t.Helper()

		var out strings.Builder
		args = append([]string{"run", "-C", repo.Dir, "--head", "HEAD"}, args...)
		status := cli.Main(t.Context(), args, &out, &out, getenv)
		require.Equal(t, wantStatus, status, out.String())

		return out.String()
	}

	assert.Contains(t, run(1, "promote/cedar", "--apply"), "only a published index is promoted")
	assert.Contains(t, run(1, "index/cedar", "promote/cedar", "--apply"), promote.TokenVariable+" is not set")
	assert.Regexp(t, `\+indexImage: \S+/addons/cedar-index@sha256:`, run(0, "promote/cedar"))
	assert.Empty(t, server.MergeRequests(), "neither a dry run nor the comment's token may write")

	// The second run must open no further merge request.
	env[promote.TokenVariable] = gitlabtest.Token
	run(0, "promote/cedar", "--apply")
	run(0, "promote/cedar", "--apply")

	const imageSet = "addons/atlas/addonimagesets/production/atlas.v1.1.0.yaml"
	require.Len(t, server.MergeRequests(), 2)
	assert.Contains(t, server.Files("scoper-promote/cedar/production")[imageSet], "/addons/cedar-index@sha256:")
	assert.NotContains(t, server.Files("scoper-promote/cedar/stage"), imageSet)
}
