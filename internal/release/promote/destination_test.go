package promote_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/gitlab"
	"scoper/internal/testutil/gitlabtest"
)

func TestAFailedReadIsNotTakenForAbsence(t *testing.T) {
	// The root, addons, cedar, and two levels each for its metadata and its imagesets.
	const listings = 7

	tests := map[string]struct {
		fault    gitlabtest.Fault
		requests int
	}{
		"a folder is not found": {gitlabtest.Fault{PathSuffix: "/tree", Status: http.StatusNotFound}, listings},
		"a folder is empty":     {gitlabtest.Fault{PathSuffix: "/tree", Status: http.StatusOK, Body: "[]"}, listings},
		"a file is not found":   {gitlabtest.Fault{PathSuffix: "/raw", Status: http.StatusNotFound}, 2},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			served := []gitlabtest.Fault{{PathSuffix: test.fault.PathSuffix}}

			for earlier := range test.requests {
				f.Inject(slices.Repeat(served, earlier)...)
				f.Inject(test.fault)

				_, err := f.promoter.Promote(t.Context(), newRelease("1.0.0", "aa"), "stage", []string{"cedar"})

				require.Error(t, err, "request %d", earlier)
				assert.Empty(t, f.writes())

				isRootNotFound := name == "a folder is not found" && earlier == 0
				if isRootNotFound {
					assert.ErrorIs(t, err, gitlab.ErrNotFound)
				} else {
					assert.NotErrorIs(t, err, gitlab.ErrNotFound, "that would mean no access")
				}
			}
		})
	}
}

func TestAFileIsNotListed(t *testing.T) {
	f := newFixture(t)
	f.Push("main", map[string]string{"addons/docs/metadata": "a file"})

	outcome := f.promote(1, newRelease("1.1.0", "aa"))

	assert.Empty(t, outcome.Problems)
	assert.Contains(t, f.Files(branch)[edgeFile], "sha256:aa")
}
