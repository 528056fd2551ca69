//go:build e2e

package gitlab

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/bundles"
	"scoper/internal/bundles/indeximage"
	"scoper/internal/client/oci"
	"scoper/internal/client/ocm"
	"scoper/internal/release/promote"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/ocitest"
	"scoper/internal/testutil/ocmtest"
	"scoper/internal/testutil/repotest"
)

const (
	cedarStage      = "addons/cedar/metadata/stage/addon.yaml"
	cedarProduction = "addons/cedar/metadata/production/addon.yaml"
	cedarVersions   = ocmtest.ClustersPath + "/cedar/versions/"
)

const releaseSettings = `registry: %[1]s/org
indexBaseImage: %[2]s
promote: {}
policy: {promoteFrom: {production: stage}}
checks:
  ocm: {tokenURL: %[3]s/token}
  severity: {test-harness: "off"}
environments:
  stage: {ocm: {url: %[3]q, services: [clusters, addons]}}
  production: {ocm: {url: %[4]q}, manual: true}
`

// releaseProject is a project that holds the demo's cedar alone, released by imagesets.
// Its registry is real, and each of its two environments has a mock OCM.
type releaseProject struct {
	*project
	registry   *ocitest.Registry
	stage      *ocmtest.Server
	production *ocmtest.Server
}

func newReleaseProject(t *testing.T) releaseProject {
	r := releaseProject{
		project:    newProjectWith(t, nil, ""),
		registry:   ocitest.StartReal(t, filepath.Join(requireEnv(t, "SCOPER_TOOLS"), "images", "bin", "docker-registry")),
		stage:      ocmtest.New(t, "addon-cedar"),
		production: ocmtest.New(t, "addon-cedar"),
	}

	r.variables[promote.TokenVariable] = gitlabtest.Token
	r.variables[ocm.ClientIDVariable] = ocmtest.ClientID
	r.variables[ocm.ClientSecretVariable] = ocmtest.ClientSecret

	anyImage := ocitest.Image(t, nil, nil, map[string]string{"bin/program": "a mock"})
	baseImage := r.registry.Push(t, "opm:1", anyImage)
	r.registry.Push(t, "example/cedar:v1.2.0", anyImage)

	r.files = r.cedarAlone().With(repotest.Files{
		".scoper.yaml": fmt.Sprintf(releaseSettings, r.registry.Host, baseImage, r.stage.URL, r.production.URL),
	})
	r.commit(r.files)
	r.recordGreenPipeline()

	return r
}

// cedarAlone returns the project's files without the other addons. Both environments have cedar 1.1.0.
func (r releaseProject) cedarAlone() repotest.Files {
	files := r.files.Without("addons")
	for name, content := range r.files {
		if strings.HasPrefix(name, "addons/cedar/") {
			files[name] = strings.ReplaceAll(content, "quay.io/", r.registry.Host+"/")
		}
	}

	metadata, indexImage, _ := strings.Cut(files[cedarStage], "indexImage:")
	imageset := "name: cedar.v1.1.0\nrelatedImages: []\nindexImage:" + indexImage

	return files.With(repotest.Files{
		cedarStage:                      metadata + "addonImageSetVersion: latest\n",
		cedarProduction:                 metadata + "addonImageSetVersion: latest\n",
		"addons/cedar/main/config.yaml": "addons: [{name: cedar, environments: [stage]}]\n",
		"addons/cedar/addonimagesets/stage/cedar.v1.1.0.yaml":      imageset,
		"addons/cedar/addonimagesets/production/cedar.v1.1.0.yaml": imageset,
	})
}

// edit runs a scoper command that edits the working tree, and returns the files that it leaves.
func (r releaseProject) edit(args ...string) repotest.Files {
	r.mustRun(nil, requireEnv(r.t, "SCOPER_BIN"), args...)

	files := r.files.Without("addons")
	for name, content := range repotest.Read(r.t, filepath.Join(r.repo.Dir, "addons")) {
		files["addons/"+name] = content
	}

	return files
}

// review commits files, runs the pipeline of a merge request for them, and returns its comment.
func (r releaseProject) review(files repotest.Files, wantJobs map[string]string) string {
	diffBase := r.head
	r.commit(files)

	iid := r.SetMergeRequest(gitlabtest.MergeRequest{})
	r.runMergeRequest(iid, diffBase).requireJobs(r.t, wantJobs)

	require.Empty(r.t, r.stage.TakeWrites())
	require.Empty(r.t, r.production.TakeWrites())

	return r.comment(iid)
}

// makePrivate does what Quay does to a new repository, and gives the jobs a login.
func (r releaseProject) makePrivate() {
	login := base64.StdEncoding.EncodeToString([]byte("robot:example-password"))
	r.variables[oci.AuthVariable] = fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, r.registry.Host, login)

	r.registry.Refuse(func(request *http.Request) int {
		if request.Header.Get("Authorization") == "" {
			return http.StatusUnauthorized
		}

		return 0
	})
}

func TestAReleaseFromBumpToProduction(t *testing.T) {
	r := newReleaseProject(t)

	// The team writes the next bundle, and has it reviewed.
	bumped := r.edit("bump", "cedar", "1.2.0")
	comment := r.review(bumped, map[string]string{"index: cedar": "success", "check: cedar": "success"})

	assert.Contains(t, comment, "cedar.v1.2.0")
	assert.Empty(t, r.registry.Requests("PUT", "/org/"))

	// The merge publishes the index, and proposes it to stage.
	r.makePrivate()
	r.Push("main", bumped)
	iid, result := r.merge(bumped)

	result.requireJobs(t, map[string]string{"index: cedar": "success", "check: cedar": "success", "promote: cedar": "success"})
	assert.Contains(t, r.comment(iid), "cannot be pulled anonymously")
	assert.Empty(t, r.stage.TakeWrites(), "the addon has not changed yet")

	// Someone makes the repositories public, and merges the promotion. That publishes stage.
	r.registry.Refuse(nil)
	proposals := r.MergeRequests()
	r.Merge(proposals[len(proposals)-1].IID)
	r.files = r.Files("main")
	_, result = r.merge(r.files)

	result.requireJobs(t, map[string]string{"check: cedar": "success", "publish: cedar stage": "success"})
	assert.Len(t, r.stage.TakeWrites(), 4, "the addon and its version, in both services")
	assert.Empty(t, r.production.TakeWrites())

	inStage := r.stage.Stored(cedarVersions + "1.2.0")
	r.requireIndexOf(inStage, "cedar.v1.2.0")

	// The team promotes it. The review shows what OCM will get.
	promoted := r.edit("promote", "cedar", "--from", "stage", "--to", "production")
	comment = r.review(promoted, map[string]string{"check: cedar": "success"})

	assert.Contains(t, comment, "1.1.0 → 1.2.0")
	assert.Contains(t, comment, "Changes to the OCM bodies")
	assert.Contains(t, comment, "+id: \"1.2.0\"")

	// After the merge, production is published by the job that a person starts.
	r.started = []string{"publish: cedar production"}
	_, result = r.merge(promoted)

	result.requireJobs(t, map[string]string{"check: cedar": "success", "publish: cedar production": "success"})
	assert.Equal(t, inStage, r.production.Stored(cedarVersions+"1.2.0"))
	assert.Empty(t, r.stage.TakeWrites())
	assert.NotContains(t, result.log, ocmtest.ClientSecret)
}

// requireIndexOf pulls the image that a version in OCM names, and fails unless that bundle is its head.
func (r releaseProject) requireIndexOf(version ocmtest.Object, bundle string) {
	image, err := name.NewDigest(fmt.Sprint(version["source_image"]))
	require.NoError(r.t, err)

	packages, err := new(indeximage.Cache).Read(r.t.Context(), new(oci.Client), image)
	require.NoError(r.t, err)

	head, _ := bundles.Head(packages["cedar"])
	require.Equal(r.t, bundle, head.Name)
}
