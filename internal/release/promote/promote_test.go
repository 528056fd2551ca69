package promote_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/release/promote"
	"scoper/internal/testutil/gitlabtest"
)

const (
	branch   = "scoper-promote/cedar/stage"
	imageSet = "addons/cedar/addonimagesets/stage/cedar.v1.1.0.yaml"
	edgeFile = "addons/edge/metadata/stage/addon.yaml"
	edgeYAML = "# Edge\nindexImage: old # pinned\nid: cedar-edge\n"
)

// fleet is a destination with an addon of each kind. The second's folder is not its id.
type fleet struct {
	*gitlabtest.Server
	t        *testing.T
	promoter promote.Promoter
}

func newFleet(t *testing.T) *fleet {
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
	client, err := gitlab.ConnectWith(func(name string) string { return env[name] }, promote.TokenVariable, gitlabtest.ProjectPath)
	require.NoError(t, err)
	return &fleet{server, t, promote.Promoter{Client: client, AddonsDir: "addons", Apply: true}}
}

func release(version, content string) promote.Release {
	return promote.Release{Source: "cedar", Version: version, Content: content, IndexImage: "quay.io/a/cedar-index@sha256:" + content}
}

func (f *fleet) promote(pipeline int64, r promote.Release, more ...string) promote.Outcome {
	f.t.Helper()
	f.promoter.Job = gitlab.Job{InCI: true, TopPipelineID: pipeline}
	outcome, err := f.promoter.Promote(f.t.Context(), r, "stage", append([]string{"cedar", "cedar-edge"}, more...))
	require.NoError(f.t, err)
	return outcome
}

func (f *fleet) only() gitlabtest.MergeRequest {
	f.t.Helper()
	all := f.MergeRequests()
	require.Len(f.t, all, 1)
	return all[0]
}

func (f *fleet) setState(state string) {
	m := f.only()
	m.State = state
	f.SetMergeRequest(m)
}

func (f *fleet) writes() []string {
	return slices.DeleteFunc(f.Requests(), func(r string) bool { return strings.HasPrefix(r, "GET") })
}

func TestOneMergeRequestServesBothKindsOfAddon(t *testing.T) {
	f := newFleet(t)
	r := release("1.1.0", "aa")
	r.PackageImage = "quay.io/a/cedar-package@sha256:bb"
	r.Overrides = map[string]any{"subOperators": []any{}, "pullSecretName": "no"}
	outcome := f.promote(1, r)

	assert.Equal(t, "Promote cedar 1.1.0 to stage", f.only().Title)
	assert.Contains(t, outcome.MergeRequest, "/-/merge_requests/")
	assert.Equal(t, `name: cedar.v1.1.0
indexImage: quay.io/a/cedar-index@sha256:aa
packageImage: quay.io/a/cedar-package@sha256:bb
relatedImages: []
pullSecretName: "no"
subOperators: []
`, f.Files(branch)[imageSet])
	assert.Equal(t, strings.Replace(edgeYAML, "old", r.IndexImage, 1), f.Files(branch)[edgeFile])
	assert.NotContains(t, f.Files("main"), imageSet)

	f.promote(1, r)
	assert.Len(t, f.writes(), 2, "a rerun writes nothing")
	f.Merge(f.only().IID)
	assert.Equal(t, promote.Outcome{Summary: "nothing to propose"}, f.promote(2, r))
}

func TestADryRunOnlyShowsTheDiff(t *testing.T) {
	f := newFleet(t)
	f.promoter.Apply = false
	diff := f.promote(1, release("1.1.0", "aa")).Diff
	assert.Contains(t, diff, "--- /dev/null\n+++ b/"+imageSet)
	assert.Contains(t, diff, "\n-indexImage: old # pinned\n+indexImage: quay.io/a/cedar-index@sha256:aa # pinned\n")
	assert.Empty(t, f.writes())
}

func TestTheNewestPipelineHasTheLastWord(t *testing.T) {
	f := newFleet(t)
	f.promote(1, release("1.1.0", "aa"))
	draft := f.only()
	draft.Title = "Draft: " + draft.Title
	f.SetMergeRequest(draft)
	f.promote(3, release("1.3.0", "cc"))
	assert.Contains(t, f.promote(2, release("1.2.0", "bb")).Summary, "pipeline 3 is newer")
	assert.Equal(t, "Draft: Promote cedar 1.3.0 to stage", f.only().Title)
	assert.NotContains(t, f.Files(branch), imageSet)

	f.Merge(f.only().IID)
	assert.Contains(t, f.promote(2, release("1.2.0", "bb")).Summary, "pipeline 3 is newer")
	assert.Equal(t, "merged", f.only().State)
}

func TestAPromotionThatStoppedHalfwayIsRespectedAndFinished(t *testing.T) {
	f := newFleet(t)
	f.promoter.Job.TopPipelineID = 3
	f.Inject(gitlabtest.Fault{Method: http.MethodPost, PathSuffix: "/merge_requests", Status: http.StatusBadRequest})
	_, err := f.promoter.Promote(t.Context(), release("1.3.0", "cc"), "stage", []string{"cedar"})
	require.Error(t, err)

	assert.Contains(t, f.promote(2, release("1.2.0", "bb")).Summary, "pipeline 3 is newer")
	f.Inject(gitlabtest.Fault{Method: http.MethodPost, PathSuffix: "/merge_requests", Status: http.StatusBadGateway, Applied: true})
	f.promote(3, release("1.3.0", "cc"))
	assert.Contains(t, f.only().Title, "1.3.0")
}

func TestAClosedReleaseIsNotProposedAgainButItsFixIs(t *testing.T) {
	f := newFleet(t)
	f.promote(1, release("1.1.0", "aa"))
	f.setState("closed")

	rebased := release("1.1.0", "aa")
	rebased.IndexImage += "ff"
	held := f.promote(2, rebased).Held
	require.Len(t, held, 2)
	assert.Contains(t, held[0], "turned down")
	assert.Equal(t, "closed", f.only().State)

	assert.Empty(t, f.promote(3, release("1.1.0", "bb")).Held)
	assert.Len(t, f.MergeRequests(), 2)
}

func TestARevertedReleaseIsNotProposedAgain(t *testing.T) {
	f := newFleet(t)
	f.promote(1, release("1.1.0", "aa"))
	f.Merge(f.only().IID)
	f.Push("main", map[string]string{imageSet: "", edgeFile: edgeYAML})

	held := f.promote(2, release("1.1.0", "aa")).Held
	require.Len(t, held, 2)
	assert.Contains(t, held[0], "reverted")
	assert.Contains(t, held[1], "reverted")
	assert.Len(t, f.MergeRequests(), 1)

	f.Push("main", map[string]string{"addons/new/metadata/stage/addon.yaml": "id: new\n"})
	assert.Contains(t, f.promote(3, release("1.1.0", "aa"), "new").Summary, "proposed 1.1.0 for new in")
}

func TestAReleasedImageSetIsNeverOverwritten(t *testing.T) {
	for file, content := range map[string]string{
		imageSet: "[",
		"addons/cedar/addonimagesets/stage/any-name.yml": "name: cedar.v1.1.0\nindexImage: other\n",
	} {
		t.Run(content, func(t *testing.T) {
			f := newFleet(t)
			f.Push("main", map[string]string{file: content})
			outcome := f.promote(1, release("1.1.0", "aa"))
			require.Len(t, outcome.Held, 1)
			assert.Contains(t, outcome.Held[0], file)
			assert.NotContains(t, outcome.Diff, "addonimagesets")
			assert.Equal(t, content, f.Files(branch)[file])
		})
	}
}

func TestPeoplesCommitsAreKept(t *testing.T) {
	f := newFleet(t)
	f.promote(1, release("1.1.0", "aa"))
	f.Push(branch, map[string]string{"NOTES": "mine"})
	assert.Empty(t, f.promote(2, release("1.1.0", "aa")).Faults)
	assert.Len(t, f.promote(3, release("1.2.0", "bb")).Faults, 1)
	assert.Equal(t, "mine", f.Files(branch)["NOTES"])
}

func TestAForkCannotTurnAReleaseDown(t *testing.T) {
	f := newFleet(t)
	f.SetMergeRequest(gitlabtest.MergeRequest{Source: branch, FromFork: true, Description: `<!-- scoper:promotion v1 {"pipeline": 99} -->`})
	assert.Contains(t, f.promote(1, release("1.1.0", "aa")).Summary, "proposed")
}

func TestAFaultyAddonDoesNotHoldBackTheOthers(t *testing.T) {
	f := newFleet(t)
	f.Push("main", map[string]string{"addons/linked/metadata/stage": gitlabtest.LinkTo + "production"})
	outcome := f.promote(1, release("1.1.0", "aa"), "broken", "linked", "missing")
	require.Len(t, outcome.Faults, 3)
	assert.Contains(t, outcome.Faults[0], "not valid YAML")
	assert.Contains(t, outcome.Faults[1], "addons/linked/metadata/stage is a symbolic link")
	assert.Contains(t, outcome.Faults[2], "no addon in addons")
	assert.Contains(t, f.Files(branch), imageSet)
}

func TestNamesStayText(t *testing.T) {
	f := newFleet(t)
	r := release("1.1.0", "aa")
	r.Source = "@all\n/merge"
	f.promote(1, r)
	assert.NotContains(t, f.only().Title, "@")
	assert.Empty(t, f.QuickActions())
}
