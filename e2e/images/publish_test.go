//go:build e2e

package images

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// newOperatorRepo makes a git repository that publishes to registry. It has count
// operators, named op0, op1 and so on, with two bundles each. It returns the repository's
// folder and its files.
func newOperatorRepo(t *testing.T, registry *ocitest.Registry, count int) (string, bundlestest.Files) {
	mockOpmImage := ocitest.Image(t, nil, nil, map[string]string{"bin/opm": "a mock of the program"})
	baseImage := registry.Push(t, "opm:1", mockOpmImage)
	config := fmt.Sprintf("version: 1\nregistry: %s/org\nindexBaseImage: %s\n", registry.Host, baseImage)

	files := bundlestest.Files{".scoper.yaml": config}
	for i := range count {
		operator := fmt.Sprint("op", i)
		first := bundlestest.Bundle{
			Package: operator,
			Version: "1.0.0",
			Fields:  []string{"size"},
		}
		second := bundlestest.Bundle{
			Package:  operator,
			Version:  "1.1.0",
			Fields:   []string{"size"},
			Replaces: "1.0.0",
		}
		files = files.With(bundlestest.In("addons/"+operator, first, second))
	}

	root := t.TempDir()
	git(t, root, "init", "--quiet", "--initial-branch", "main")
	commit(t, root, files)
	return root, files
}

// commit writes files to the repository at root, and commits them.
func commit(t *testing.T, root string, files bundlestest.Files) {
	files.Write(t, root)
	git(t, root, "add", "--all")
	git(t, root, "commit", "--quiet", "--message", "Change")
}

func TestOneChangedBundleAmongFiftyAddons(t *testing.T) {
	const (
		addonCount = 50
		imageCount = 3 * addonCount // two bundles and an index each
	)
	registry := startRegistry(t)
	root, files := newOperatorRepo(t, registry, addonCount)

	// publish runs scoper, and returns the requests that uploaded a manifest.
	publish := func(flags ...string) []string {
		registry.Reset()
		args := append([]string{"run", "--apply", "--out", t.TempDir()}, flags...)
		scoper(t, root, args...)
		return registry.Requests("PUT", "/manifests/")
	}
	require.Len(t, publish("--all"), imageCount)

	// A change to one bundle uploads that bundle and its index.
	commit(t, root, files.Edit(t, "addons/op7/1.1.0/manifests/csv.yaml", "Looks after", "Minds"))
	uploads := publish("--base", "HEAD~")

	assert.Regexp(t, `^PUT /v2/org/op7-bundle/manifests/1\.1\.0-\w+,PUT /v2/org/op7-index/manifests/\w+$`,
		strings.Join(uploads, ","))
	assert.Equal(t, registry.Requests("/org/op7-"), registry.Requests("/org/"),
		"no other addon is even asked about")

	// Nothing is uploaded twice.
	assert.Empty(t, publish("--base", "HEAD~"))
	assert.Empty(t, publish("--all"))
	assert.Len(t, registry.Requests("/org/"), imageCount, "an image that is there costs one request")
	assert.Len(t, registry.Requests("/org/", "HEAD"), imageCount)
}

func TestOpmReadsWhatIsPublished(t *testing.T) {
	registry := startRegistry(t)
	outDir := t.TempDir()
	root, files := newOperatorRepo(t, registry, 1)
	const crd = "addons/op0/1.1.0/manifests/widgets.yaml"
	commit(t, root, files.Edit(t, crd, "apiVersion:", "# Licence\n---\napiVersion:"))

	scoper(t, root, "run", "--all", "--apply", "--out", outDir)
	index := publishedIndex(t, outDir)

	// opm pulls nothing without a signature policy.
	policy := bundlestest.Files{
		"containers/policy.json": `{"default": [{"type": "insecureAcceptAnything"}]}`,
	}
	policy.Write(t, os.Getenv("XDG_CONFIG_HOME"))

	// Each entry of the index is what opm renders from that bundle's image.
	entries := opmRender(t, "--use-http", index.String()).Bundles
	require.Len(t, entries, 2)
	for _, entry := range entries {
		want := opmRender(t, "--use-http", entry.Image).Bundles[0]
		assertSameEntry(t, want, entry)
	}

	// scoper's own client reads the index too.
	packages, err := new(indeximage.Cache).Read(t.Context(), new(oci.Client), index)
	require.NoError(t, err)
	head, _ := bundles.Head(packages["op0"])
	assert.Equal(t, "op0.v1.1.0", head.Name)

	t.Run("serve", func(t *testing.T) { assertServable(t, index) })
}

// publishedIndex returns the index image of op0, by digest, from the results that scoper
// wrote to outDir. It fails the test unless that run pushed the image.
func publishedIndex(t *testing.T, outDir string) name.Reference {
	data, err := os.ReadFile(filepath.Join(outDir, "index/op0/result.json"))
	require.NoError(t, err)

	var result struct {
		Details struct {
			Images []images.Image
		}
	}
	require.NoError(t, json.Unmarshal(data, &result))

	// The index comes after its bundles.
	published := result.Details.Images
	index := published[len(published)-1]
	require.Equal(t, images.Pushed, index.State)

	reference, err := name.ParseReference(index.Reference)
	require.NoError(t, err)
	return reference.Context().Digest(index.Digest)
}

// assertServable unpacks an index image, and runs its command with the real opm, up to
// the point at which opm would listen.
func assertServable(t *testing.T, index name.Reference) {
	// opm listens on every interface. It should stop before that, but gets a network
	// namespace of its own to be safe.
	unshareFlags := []string{"--net", "--map-root-user"}
	if err := exec.Command("unshare", append(unshareFlags, "true")...).Run(); err != nil {
		t.Skipf("cannot make a network namespace: %v", err)
	}

	image, err := remote.Image(index)
	require.NoError(t, err)
	configFile, err := image.ConfigFile()
	require.NoError(t, err)
	config := configFile.Config

	unpacked := t.TempDir()
	bundlestest.Files(ocitest.Files(t, image)).Write(t, unpacked)
	assert.FileExists(t, filepath.Join(unpacked, config.Entrypoint[0]))

	subcommand := config.Cmd[0]
	catalogDir := filepath.Join(unpacked, config.Cmd[1])
	serve := []string{
		toolPath(t, "opm"), subcommand, catalogDir,
		"--cache-only",
		"--cache-dir", t.TempDir(),
		"--pprof-addr=",
		"--termination-log", filepath.Join(unpacked, "log"),
	}
	mustRun(t, "", "unshare", slices.Concat(unshareFlags, serve)...)
}
