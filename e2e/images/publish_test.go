//go:build e2e

package images

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/images"
	"scoper/internal/bundles/indeximage"
	"scoper/internal/client/oci"
	"scoper/internal/testutil/bundlestest"
	"scoper/internal/testutil/ocitest"
)

// operators commits a catalog of operators, op0 and on, that publishes to registry.
func operators(t *testing.T, registry *ocitest.Registry, count int) (string, bundlestest.Files) {
	base := registry.Push(t, "opm:1", ocitest.Image(t, nil, nil, map[string]string{"bin/opm": "stands in for the program"}))
	files := bundlestest.Files{".scoper.yaml": fmt.Sprintf("version: 1\nregistry: %s/org\nindexBaseImage: %s\n", registry.Host, base)}
	for i := range count {
		pkg := fmt.Sprint("op", i)
		files = files.With(bundlestest.In("addons/"+pkg,
			bundlestest.Bundle{Package: pkg, Version: "1.0.0", Fields: []string{"size"}},
			bundlestest.Bundle{Package: pkg, Version: "1.1.0", Fields: []string{"size"}, Replaces: "1.0.0"}))
	}
	root := t.TempDir()
	git(t, root, "init", "--quiet", "--initial-branch", "main")
	commit(t, root, files)
	return root, files
}

func commit(t *testing.T, root string, files bundlestest.Files) {
	files.Write(t, root)
	git(t, root, "add", "--all")
	git(t, root, "commit", "--quiet", "--message", "Change")
}

func TestOneChangedBundleAmongFiftyAddons(t *testing.T) {
	registry := startRegistry(t)
	root, files := operators(t, registry, 50)
	uploads := func(args ...string) []string {
		registry.Reset()
		scoper(t, root, append([]string{"run", "--apply", "--out", t.TempDir()}, args...)...)
		return registry.Requests("PUT", "/manifests/")
	}
	require.Len(t, uploads("--all"), 150)

	commit(t, root, files.Edit(t, "addons/op7/1.1.0/manifests/csv.yaml", "Looks after", "Minds"))
	assert.Regexp(t, `^PUT /v2/org/op7-bundle/manifests/1\.1\.0-\w+,PUT /v2/org/op7-index/manifests/\w+$`, strings.Join(uploads("--base", "HEAD~"), ","))
	assert.Equal(t, registry.Requests("/org/op7-"), registry.Requests("/org/"), "no other addon is even asked about")

	assert.Empty(t, uploads("--base", "HEAD~"))
	assert.Empty(t, uploads("--all"))
	assert.Len(t, registry.Requests("/org/"), 150, "an image that is there costs one request")
	assert.Len(t, registry.Requests("/org/", "HEAD"), 150)
}

func publishedIndex(t *testing.T, out string) name.Reference {
	data, err := os.ReadFile(filepath.Join(out, "index/op0/result.json"))
	require.NoError(t, err)
	var result struct {
		Details struct{ Images []images.Image }
	}
	require.NoError(t, json.Unmarshal(data, &result))
	index := result.Details.Images[len(result.Details.Images)-1]
	require.Equal(t, images.Pushed, index.State)
	ref, err := name.ParseReference(index.Reference)
	require.NoError(t, err)
	return ref.Context().Digest(index.Digest)
}

func TestOpmReadsWhatIsPublished(t *testing.T) {
	registry, out := startRegistry(t), t.TempDir()
	root, files := operators(t, registry, 1)
	commit(t, root, files.Edit(t, "addons/op0/1.1.0/manifests/widgets.yaml", "apiVersion:", "# Licence\n---\napiVersion:"))
	scoper(t, root, "run", "--all", "--apply", "--out", out)
	index := publishedIndex(t, out)

	// opm pulls nothing without a signature policy.
	bundlestest.Files{"containers/policy.json": `{"default": [{"type": "insecureAcceptAnything"}]}`}.Write(t, os.Getenv("XDG_CONFIG_HOME"))
	entries := rendered(t, "--use-http", index.String()).Bundles
	require.Len(t, entries, 2)
	for _, entry := range entries {
		assertSameEntry(t, rendered(t, "--use-http", entry.Image).Bundles[0], entry)
	}

	packages, err := new(indeximage.Cache).Read(t.Context(), new(oci.Client), index)
	require.NoError(t, err)
	head, _ := bundles.Head(packages["op0"])
	assert.Equal(t, "op0.v1.1.0", head.Name)

	t.Run("serve", func(t *testing.T) { assertServable(t, index) })
}

// assertServable runs the image's command up to the point at which opm would listen.
func assertServable(t *testing.T, index name.Reference) {
	// opm listens on every interface, so it gets a network of its own all the same.
	isolated := []string{"--net", "--map-root-user"}
	if err := exec.Command("unshare", append(isolated, "true")...).Run(); err != nil {
		t.Skipf("cannot make a network namespace: %v", err)
	}
	image, err := remote.Image(index)
	require.NoError(t, err)
	config, err := image.ConfigFile()
	require.NoError(t, err)
	unpacked := t.TempDir()
	bundlestest.Files(ocitest.Files(t, image)).Write(t, unpacked)
	assert.FileExists(t, filepath.Join(unpacked, config.Config.Entrypoint[0]))
	execute(t, "", []int{0}, "unshare", append(isolated, tool(t, "opm"), config.Config.Cmd[0], filepath.Join(unpacked, config.Config.Cmd[1]),
		"--cache-only", "--cache-dir", t.TempDir(), "--pprof-addr=", "--termination-log", filepath.Join(unpacked, "log"))...)
}
