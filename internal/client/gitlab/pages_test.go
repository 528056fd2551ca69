package gitlab_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/testutil/gitlabtest"
)

func TestAListThatDoesNotAdvanceIsAnError(t *testing.T) {
	// After so many requests the server ends the list, so that the test cannot hang.
	const maxRequests = 20

	tests := map[string]struct {
		header string
		// values are sent in turn.
		values []string
	}{
		"the same number": {"X-Next-Page", []string{"2"}},
		"a circle":        {"X-Next-Page", []string{"2", "3"}},
		"the same link":   {"Link", []string{`</?cursor=a>; rel="next"`}},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				count := int(requests.Add(1))
				if count < maxRequests {
					w.Header().Set(test.header, test.values[count%len(test.values)])
				}
				fmt.Fprint(w, "[]")
			}))
			defer server.Close()

			env := map[string]string{"CI_SERVER_URL": server.URL, gitlab.TokenVariable: gitlabtest.Token}
			client, err := gitlab.Connect(getenvFrom(env), "1")
			require.NoError(t, err)

			_, err = client.MergeRequestsFrom(t.Context(), "a", "main")
			assert.ErrorContains(t, err, "already read")

			var lazyErr error
			for _, err := range client.Pipelines(t.Context(), "main") {
				lazyErr = err
			}
			assert.ErrorContains(t, lazyErr, "already read")
		})
	}
}
