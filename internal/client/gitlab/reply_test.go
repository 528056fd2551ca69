package gitlab_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/format/cafile"
	"scoper/internal/testutil/gitlabtest"
	"scoper/internal/testutil/servertest"
)

func TestNullIsNeverAFact(t *testing.T) {
	server := gitlabtest.New(t)
	pipeline := server.SetPipeline(gitlabtest.Pipeline{Ref: "main", Commit: "a", Status: "success"})
	mergeRequest := server.SetMergeRequest(gitlabtest.MergeRequest{})
	client := connect(t, server, gitlabtest.Token)
	ctx := t.Context()

	pipelines := func() error {
		for _, err := range client.Pipelines(ctx, "main") {
			return err
		}
		return nil
	}
	jobs := func() error { return errorOf(client.Jobs(ctx, pipeline)) }
	proposals := func() error { return errorOf(client.MergeRequestsFrom(ctx, "a", "main")) }
	tree := func() error { return errorOf(client.ReadDir(ctx, "a", ".")) }
	comment := func() error { return errorOf(client.Publish(ctx, mergeRequest, gitlab.Section{})) }
	tip := func() error { return errorOf(client.Tip(ctx, "main")) }
	save := func() error { return errorOf(client.SaveMergeRequest(ctx, gitlab.MergeRequest{})) }

	tests := []struct {
		path string
		call func() error
		// withNullField is a reply that is whole but for one field.
		withNullField string
	}{
		{"/pipelines", pipelines, `[{"id": null, "sha": "a", "status": "success"}]`},
		{"/pipelines", pipelines, `[{"id": 1, "sha": null, "status": "success"}]`},
		{"/pipelines", pipelines, `[{"id": 1, "sha": "a", "status": null}]`},
		{"/jobs", jobs, `[{"id": 1, "name": null}]`},
		{"/bridges", jobs, `[{"name": "a", "downstream_pipeline": {"id": null}}]`},
		{"/bridges", jobs, `[{"name": null, "status": "failed"}]`},
		{"/merge_requests", proposals, `[{"iid": 1, "state": null}]`},
		{"/merge_requests", save, `{"iid": null}`},
		{"/tree", tree, `[{"name": "a", "type": "blob", "mode": null}]`},
		{"/user", comment, `{"id": null}`},
		{"/notes", comment, `[{"id": null}]`},
		{"/branches/main", tip, `{"commit": null}`},
	}
	for _, test := range tests {
		bodies := []string{"null", test.withNullField}
		if strings.HasPrefix(test.withNullField, "[") {
			bodies = append(bodies, "[null]")
		}

		for _, body := range bodies {
			server.Inject(gitlabtest.Fault{PathSuffix: test.path, Status: http.StatusOK, Body: body})

			assert.ErrorContains(t, test.call(), "the answer is incomplete", "%s: %s", test.path, body)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestOnlyTheFirstPageCanSayThatAFolderIsMissing(t *testing.T) {
	server := gitlabtest.New(t)
	server.Push("main", map[string]string{"a": "1", "b": "2", "c": "3", "d": "4"})
	client := connect(t, server, gitlabtest.Token)
	tip, err := client.Tip(t.Context(), "main")
	require.NoError(t, err)

	_, err = client.ReadDir(t.Context(), tip.ID, "missing")
	assert.ErrorIs(t, err, gitlab.ErrNotFound)

	server.Inject(gitlabtest.Fault{}, gitlabtest.Fault{Status: http.StatusNotFound})
	_, err = client.ReadDir(t.Context(), tip.ID, ".")
	assert.ErrorContains(t, err, "a later page")
	assert.NotErrorIs(t, err, gitlab.ErrNotFound)
}

func TestAWriteWhoseReplyIsLostIsNotDoubled(t *testing.T) {
	faults := map[string]gitlabtest.Fault{
		"no reply":     {Drop: servertest.DropBeforeReply},
		"half a reply": {Drop: servertest.DropInBody},
		"null":         {Status: http.StatusCreated, Body: "null", Applied: true},
	}

	for name, fault := range faults {
		server := gitlabtest.New(t)
		mergeRequest := server.SetMergeRequest(gitlabtest.MergeRequest{})
		fault.Method = http.MethodPost
		server.Inject(fault)
		section := gitlab.Section{Part: gitlab.Deployment, Pipeline: 1, Body: "done"}

		_, err := connect(t, server, gitlabtest.Token).Publish(t.Context(), mergeRequest, section)

		require.NoError(t, err, name)
		assert.Equal(t, 1, strings.Count(strings.Join(server.Requests(), "\n"), "POST "), name)
	}
}

func TestTheRunnersAuthorityIsTrusted(t *testing.T) {
	url, caFile := servertest.StartTLS(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"default_branch": "main"}`)
	})
	ask := func(caFile string) error {
		env := map[string]string{"CI_SERVER_URL": url, "OTHER_TOKEN": gitlabtest.Token, cafile.Variable: caFile}
		client, err := gitlab.ConnectWith(getenvFrom(env), "OTHER_TOKEN", "1")
		if err != nil {
			return err
		}
		return errorOf(client.DefaultBranch(t.Context()))
	}

	certificate, err := os.ReadFile(caFile)
	require.NoError(t, err)
	fromWindows := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(fromWindows, []byte("\ufeff"+strings.ReplaceAll(string(certificate), "\n", "\r\n")), 0o600))

	assert.NoError(t, ask(caFile))
	assert.NoError(t, ask(fromWindows))
	assert.ErrorContains(t, ask(""), "unknown authority")
	assert.ErrorContains(t, ask(caFile+".missing"), "CI_SERVER_TLS_CA_FILE cannot be read")
	assert.ErrorContains(t, ask(os.DevNull), "holds no certificate")
}
