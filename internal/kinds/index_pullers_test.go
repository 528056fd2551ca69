package kinds_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/cli"
	"scoper/internal/client/oci"
	"scoper/internal/testutil/ocitest"
	"scoper/internal/testutil/repotest"
)

func TestAnIndexThatClustersCannotPull(t *testing.T) {
	registry := ocitest.Start(t)
	baseImage := registry.Push(t, "opm:1", ocitest.Image(t, nil, nil, map[string]string{"bin/opm": "a mock"}))

	login := base64.StdEncoding.EncodeToString([]byte("robot:example-password"))
	t.Setenv(oci.AuthVariable, fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, registry.Host, login))

	const (
		cedar = "addons/cedar/metadata/stage/addon.yaml"
		edge  = "addons/cedar-edge/metadata/stage/addon.yaml"
		delta = "addons/delta/metadata/stage/addon.yaml"
		feed  = "addons/cedar/main/config.yaml"
	)
	demo := repotest.Demo(t).Edited(t, delta, "quay.io", registry.Host).With(repotest.Files{
		".scoper.yaml": fmt.Sprintf("registry: %s/org\nindexBaseImage: %s\n", registry.Host, baseImage),
	})
	withSecret := func(file string) repotest.Files { return repotest.Files{file: demo[file] + "pullSecretName: pull\n"} }
	elsewhere := demo.Without(cedar).Without(edge)

	tests := map[string]struct {
		files  repotest.Files
		target string
		// private is part of the names of the repositories that need a login.
		private string
		want    string
	}{
		"all is public": {demo, "index/cedar", "nothing", ""},
		"a private index": {
			demo, "index/cedar", "-index",
			"/org/cedar-index cannot be pulled anonymously, and no pull secret is set for cedar in stage, cedar-edge in stage",
		},
		"private bundles":        {demo, "index/cedar", "helper", "/org/cedar-helper-bundle cannot be pulled"},
		"one addon has a secret": {demo.With(withSecret(cedar)), "index/cedar", "-index", "is set for cedar-edge in stage,"},
		"both have":              {demo.With(withSecret(cedar)).With(withSecret(edge)), "index/cedar", "-index", ""},
		"addons elsewhere":       {elsewhere, "index/cedar", "-index", "config.yaml"},
		"a promotion brings the secret": {
			elsewhere.With(repotest.Files{feed: demo[feed] + "ocm: {pullSecretName: pull}\n"}), "index/cedar", "-index", "",
		},
		"OCM is not sent pullSecret": {
			demo.With(repotest.Files{cedar: demo[cedar] + "pullSecret: e30=\nsyncsetMigration: shortcircuit whitelist\n"}),
			"index/cedar", "-index", "is set for cedar in stage",
		},
		"a flat index":          {demo, "index/delta/stage", "delta", "is set for delta in stage"},
		"a flat index's secret": {demo.With(withSecret(delta)), "index/delta/stage", "delta", ""},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			registry.Refuse(func(request *http.Request) int {
				needsLogin := request.URL.Path == "/v2/" || strings.Contains(request.URL.Path, test.private)
				if needsLogin && request.Header.Get("Authorization") == "" {
					return http.StatusUnauthorized
				}

				return 0
			})

			repo := repotest.New(t)
			repo.Commit(test.files)
			repo.Checkout()

			var out strings.Builder
			args := []string{"-C", repo.Dir, "run", test.target, "--apply", "--out", t.TempDir()}
			require.Zero(t, cli.Main(t.Context(), args, &out, os.Stderr, func(string) string { return "" }), out.String())

			assert.Equal(t, test.want != "", strings.Contains(out.String(), "private-image"), out.String())
			assert.Contains(t, out.String(), test.want)
		})
	}
}
