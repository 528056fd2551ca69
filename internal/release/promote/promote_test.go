package promote_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/release/promote"
	"scoper/internal/testutil/gitlabtest"
)

const (
	branch       = "scoper-promote/cedar/stage"
	imageSetFile = "addons/cedar/addonimagesets/stage/cedar.v1.1.0.yaml"
	edgeFile     = "addons/edge/metadata/stage/addon.yaml"
	edgeYAML     = "# Edge\nindexImage: old # pinned\nid: cedar-edge\n"
)

// fixture is a destination with an addon of each kind, and a Promoter for it. The
// addon cedar uses imagesets. cedar-edge does not, and its folder is named "edge".
type fixture struct {
	*gitlabtest.Server
	t        *testing.T
	promoter promote.Promoter
}

// newFixture also makes the test parallel.
func newFixture(t *testing.T) *fixture {
	t.Parallel()

	server := gitlabtest.New(t)
	server.Push("main", map[string]string{
		"addons/broken/metadata/stage/addon.yaml":             "[",
		"addons/cedar/metadata/stage/addon.yaml":              "id: cedar\naddonImageSetVersion: latest\n",
		"addons/cedar/addonimagesets/stage/cedar.v1.0.0.yaml": "name: cedar.v1.0.0\nindexImage: old\n",
		edgeFile: edgeYAML,
	})

	env := server.Env()
	env[promote.TokenVariable] = gitlabtest.Token
	getenv := func(name string) string { return env[name] }
	client, err := gitlab.ConnectWith(getenv, promote.TokenVariable, gitlabtest.ProjectPath)
	require.NoError(t, err)

	return &fixture{
		Server:   server,
		t:        t,
		promoter: promote.Promoter{Client: client, AddonsDir: "addons", Apply: true},
	}
}

func newRelease(version, content string) promote.Release {
	return promote.Release{
		Source:     "cedar",
		Version:    version,
		Content:    content,
		IndexImage: "quay.io/a/cedar-index@sha256:" + content,
	}
}

// promote has a pipeline promote a release to stage, for cedar, cedar-edge and more
// addons. It requires that there is no error.
func (f *fixture) promote(pipeline int64, release promote.Release, more ...string) promote.Outcome {
	f.t.Helper()

	f.promoter.Job = gitlab.Job{InCI: true, TopPipelineID: pipeline}
	addons := append([]string{"cedar", "cedar-edge"}, more...)
	outcome, err := f.promoter.Promote(f.t.Context(), release, "stage", addons)
	require.NoError(f.t, err)
	return outcome
}

// onlyMergeRequest requires that there is exactly one merge request, and returns it.
func (f *fixture) onlyMergeRequest() gitlabtest.MergeRequest {
	f.t.Helper()

	all := f.MergeRequests()
	require.Len(f.t, all, 1)
	return all[0]
}

func (f *fixture) closeMergeRequest() {
	mr := f.onlyMergeRequest()
	mr.State = "closed"
	f.SetMergeRequest(mr)
}

// writes returns the requests so far that were not reads.
func (f *fixture) writes() []string {
	var writes []string
	for _, request := range f.Requests() {
		if !strings.HasPrefix(request, "GET") {
			writes = append(writes, request)
		}
	}
	return writes
}

func TestOneMergeRequestServesBothKindsOfAddon(t *testing.T) {
	f := newFixture(t)
	release := newRelease("1.1.0", "aa")
	release.PackageImage = "quay.io/a/cedar-package@sha256:bb"
	release.Overrides = map[string]any{"subOperators": []any{}, "pullSecretName": "no"}

	outcome := f.promote(1, release)

	assert.Equal(t, "Promote cedar 1.1.0 to stage", f.onlyMergeRequest().Title)
	assert.Contains(t, outcome.MergeRequest, "/-/merge_requests/")
	assert.Equal(t, `name: cedar.v1.1.0
indexImage: quay.io/a/cedar-index@sha256:aa
packageImage: quay.io/a/cedar-package@sha256:bb
relatedImages: []
pullSecretName: "no"
subOperators: []
`, f.Files(branch)[imageSetFile])
	assert.Equal(t, strings.Replace(edgeYAML, "old", release.IndexImage, 1), f.Files(branch)[edgeFile])
	assert.NotContains(t, f.Files("main"), imageSetFile)

	f.promote(1, release)
	assert.Len(t, f.writes(), 2, "a rerun writes nothing")

	f.Merge(f.onlyMergeRequest().IID)
	assert.Equal(t, promote.Outcome{Summary: "nothing to propose"}, f.promote(2, release))
}

func TestADryRunOnlyShowsTheDiff(t *testing.T) {
	f := newFixture(t)
	f.promoter.Apply = false

	outcome := f.promote(1, newRelease("1.1.0", "aa"))

	assert.Contains(t, outcome.Diff, "--- /dev/null\n+++ b/"+imageSetFile)
	assert.Contains(t, outcome.Diff,
		"\n-indexImage: old # pinned\n+indexImage: quay.io/a/cedar-index@sha256:aa # pinned\n")
	assert.Empty(t, f.writes())
}

func TestTheNewestPipelineWins(t *testing.T) {
	f := newFixture(t)
	f.promote(1, newRelease("1.1.0", "aa"))
	draft := f.onlyMergeRequest()
	draft.Title = "Draft: " + draft.Title
	f.SetMergeRequest(draft)

	f.promote(3, newRelease("1.3.0", "cc"))
	outcome := f.promote(2, newRelease("1.2.0", "bb"))

	assert.Contains(t, outcome.Summary, "pipeline 3 is newer")
	assert.Equal(t, "Draft: Promote cedar 1.3.0 to stage", f.onlyMergeRequest().Title)
	assert.NotContains(t, f.Files(branch), imageSetFile)

	f.Merge(f.onlyMergeRequest().IID)
	outcome = f.promote(2, newRelease("1.2.0", "bb"))

	assert.Contains(t, outcome.Summary, "pipeline 3 is newer")
	assert.Equal(t, "merged", f.onlyMergeRequest().State)
}

func TestAPromotionThatStoppedHalfwayIsRespectedAndFinished(t *testing.T) {
	f := newFixture(t)

	// Pipeline 3 writes the branch, and fails to open the merge request.
	f.promoter.Job.TopPipelineID = 3
	f.Inject(gitlabtest.Fault{
		Method:     http.MethodPost,
		PathSuffix: "/merge_requests",
		Status:     http.StatusBadRequest,
	})
	_, err := f.promoter.Promote(t.Context(), newRelease("1.3.0", "cc"), "stage", []string{"cedar"})
	require.Error(t, err)

	outcome := f.promote(2, newRelease("1.2.0", "bb"))
	assert.Contains(t, outcome.Summary, "pipeline 3 is newer")

	// Its rerun opens the merge request, and only one although the response is lost.
	f.Inject(gitlabtest.Fault{
		Method:     http.MethodPost,
		PathSuffix: "/merge_requests",
		Status:     http.StatusBadGateway,
		Applied:    true,
	})
	f.promote(3, newRelease("1.3.0", "cc"))
	assert.Contains(t, f.onlyMergeRequest().Title, "1.3.0")
}

func TestAClosedReleaseIsNotProposedAgainButItsFixIs(t *testing.T) {
	f := newFixture(t)
	f.promote(1, newRelease("1.1.0", "aa"))
	f.closeMergeRequest()

	onNewBaseImage := newRelease("1.1.0", "aa")
	onNewBaseImage.IndexImage += "ff"
	outcome := f.promote(2, onNewBaseImage)

	require.Len(t, outcome.Held, 2)
	assert.Contains(t, outcome.Held[0], "turned down")
	assert.Equal(t, "closed", f.onlyMergeRequest().State)

	outcome = f.promote(3, newRelease("1.1.0", "bb"))

	assert.Empty(t, outcome.Held)
	assert.Len(t, f.MergeRequests(), 2)
}

func TestARevertedReleaseIsNotProposedAgain(t *testing.T) {
	f := newFixture(t)
	release := newRelease("1.1.0", "aa")
	f.promote(1, release)
	f.Merge(f.onlyMergeRequest().IID)
	revert := map[string]string{imageSetFile: "", edgeFile: edgeYAML}
	f.Push("main", revert)

	outcome := f.promote(2, release)

	require.Len(t, outcome.Held, 2)
	assert.Contains(t, outcome.Held[0], "reverted")
	assert.Contains(t, outcome.Held[1], "reverted")
	assert.Len(t, f.MergeRequests(), 1)

	// An addon that never had the release still gets it.
	f.Push("main", map[string]string{"addons/new/metadata/stage/addon.yaml": "id: new\n"})
	outcome = f.promote(3, release, "new")

	assert.Contains(t, outcome.Summary, "proposed 1.1.0 for new in")
}

func TestAReleasedImageSetIsNeverOverwritten(t *testing.T) {
	tests := map[string]struct {
		file    string
		content string
	}{
		"known by its file name": {
			file:    imageSetFile,
			content: "[",
		},
		"known by its name field": {
			file:    "addons/cedar/addonimagesets/stage/any-name.yml",
			content: "name: cedar.v1.1.0\nindexImage: other\n",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Push("main", map[string]string{test.file: test.content})

			outcome := f.promote(1, newRelease("1.1.0", "aa"))

			require.Len(t, outcome.Held, 1)
			assert.Contains(t, outcome.Held[0], test.file)
			assert.NotContains(t, outcome.Diff, "addonimagesets")
			assert.Equal(t, test.content, f.Files(branch)[test.file])
		})
	}
}

func TestPeoplesCommitsAreKept(t *testing.T) {
	f := newFixture(t)
	f.promote(1, newRelease("1.1.0", "aa"))
	f.Push(branch, map[string]string{"NOTES": "mine"})

	sameRelease := f.promote(2, newRelease("1.1.0", "aa"))
	newerRelease := f.promote(3, newRelease("1.2.0", "bb"))

	assert.Empty(t, sameRelease.Problems)
	assert.Len(t, newerRelease.Problems, 1)
	assert.Equal(t, "mine", f.Files(branch)["NOTES"])
}

func TestAForkCannotBlockARelease(t *testing.T) {
	f := newFixture(t)
	f.SetMergeRequest(gitlabtest.MergeRequest{
		Source:      branch,
		FromFork:    true,
		Description: `<!-- scoper:promotion v1 {"pipeline": 99} -->`,
	})

	outcome := f.promote(1, newRelease("1.1.0", "aa"))

	assert.Contains(t, outcome.Summary, "proposed")
}

func TestABrokenAddonDoesNotHoldBackTheOthers(t *testing.T) {
	f := newFixture(t)
	f.Push("main", map[string]string{"addons/linked/metadata/stage": gitlabtest.LinkTo + "production"})

	outcome := f.promote(1, newRelease("1.1.0", "aa"), "broken", "linked", "missing")

	require.Len(t, outcome.Problems, 3)
	assert.Contains(t, outcome.Problems[0], "not valid YAML")
	assert.Contains(t, outcome.Problems[1], "addons/linked/metadata/stage is a symbolic link")
	assert.Contains(t, outcome.Problems[2], "no addon in addons")
	assert.Contains(t, f.Files(branch), imageSetFile)
}

func TestANameCannotMentionAnyoneOrRunAQuickAction(t *testing.T) {
	f := newFixture(t)
	release := newRelease("1.1.0", "aa")
	release.Source = "@all\n/merge"

	f.promote(1, release)

	assert.NotContains(t, f.onlyMergeRequest().Title, "@")
	assert.Empty(t, f.QuickActions())
}
