package ocm_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/ocm"
	"scoper/internal/testutil/ocmtest"
)

type environment map[string]string

var serviceAccount = environment{
	ocm.ClientIDVariable:     ocmtest.ClientID,
	ocm.ClientSecretVariable: ocmtest.ClientSecret,
}

// fixture is a server that has the quota "known", and a client for it.
type fixture struct {
	t      *testing.T
	server *ocmtest.Server
	client *ocm.Client
	site   ocm.Site
}

// newFixture takes the client's credentials from env.
func newFixture(t *testing.T, env environment) fixture {
	server := ocmtest.New(t, "known")
	return fixture{
		t:      t,
		server: server,
		client: &ocm.Client{FirstRetry: time.Millisecond},
		site: ocm.Site{
			URL:         server.URL + "/",
			TokenURL:    server.URL + ocmtest.TokenPath,
			Credentials: ocm.ReadCredentials(func(name string) string { return env[name] }),
		},
	}
}

func (f fixture) hasQuota(name string) (bool, error) {
	return f.client.HasQuota(f.t.Context(), f.site, name)
}

func TestEveryWayToSignIn(t *testing.T) {
	tests := map[string]struct {
		env         environment
		wantSignIns int
	}{
		"service account": {
			env:         serviceAccount,
			wantSignIns: 1,
		},
		"offline token": {
			env:         environment{ocm.TokenVariable: ocmtest.OfflineToken + "\n"},
			wantSignIns: 1,
		},
		"access token": {
			env:         environment{ocm.TokenVariable: ocmtest.AccessToken},
			wantSignIns: 0,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, test.env)

			var group sync.WaitGroup
			for _, quota := range []string{"known", "other", "known", "other"} {
				group.Go(func() {
					found, err := f.hasQuota(quota)
					assert.NoError(t, err)
					assert.Equal(t, quota == "known", found)
				})
			}
			group.Wait()

			assert.Equal(t, test.wantSignIns, f.server.Requests(ocmtest.TokenPath))
			assert.Equal(t, 2, f.server.Requests(ocmtest.QuotasPath))
		})
	}
}

func TestNothingIsRequestedWithoutCredentials(t *testing.T) {
	f := newFixture(t, environment{ocm.ClientIDVariable: ocmtest.ClientID})

	_, err := f.hasQuota("known")

	require.ErrorIs(t, err, ocm.ErrNoCredentials)
	assert.Zero(t, f.server.Requests(ocmtest.TokenPath))
}

func TestANameWithAQuoteIsNotSearchedFor(t *testing.T) {
	f := newFixture(t, serviceAccount)

	_, err := f.hasQuota("it's")

	require.ErrorContains(t, err, "holds a quote")
	assert.Zero(t, f.server.Requests(ocmtest.QuotasPath))
}

func TestWrongCredentialsAreTriedOnceAndNeverShown(t *testing.T) {
	f := newFixture(t, environment{ocm.TokenVariable: "stale-secret"})

	for _, quota := range []string{"known", "other"} {
		_, err := f.hasQuota(quota)
		require.ErrorIs(t, err, ocm.ErrNotAllowed)
		assert.NotContains(t, err.Error(), "stale-secret")
	}

	assert.Equal(t, 1, f.server.Requests(ocmtest.TokenPath))
}

func TestFailedRequests(t *testing.T) {
	tests := []struct {
		path         string
		statuses     []int
		wantRequests int
		wantErr      string // empty if the retries succeed
	}{
		{
			path:         ocmtest.QuotasPath,
			statuses:     []int{429, 500, 503},
			wantRequests: 4,
		},
		{
			path:         ocmtest.TokenPath,
			statuses:     []int{502},
			wantRequests: 2,
		},
		{
			path:         ocmtest.QuotasPath,
			statuses:     []int{500, 500, 500, 500, 500},
			wantRequests: 4,
			wantErr:      "answers 500",
		},
		{
			path:         ocmtest.TokenPath,
			statuses:     []int{503, 503, 503, 503, 503},
			wantRequests: 4,
			wantErr:      "answers the sign-in with 503",
		},
		{
			path:         ocmtest.QuotasPath,
			statuses:     []int{403},
			wantRequests: 1,
			wantErr:      "not allowed",
		},
		{
			path:         ocmtest.QuotasPath,
			statuses:     []int{404},
			wantRequests: 1,
			wantErr:      "answers 404",
		},
		{
			path:         ocmtest.QuotasPath,
			statuses:     []int{200},
			wantRequests: 1,
			wantErr:      "not a list of quota rules",
		},
		{
			path:         ocmtest.TokenPath,
			statuses:     []int{307},
			wantRequests: 1,
			wantErr:      "answers the sign-in with 307",
		},
	}

	for _, test := range tests {
		t.Run(fmt.Sprint(test.path, test.statuses), func(t *testing.T) {
			f := newFixture(t, serviceAccount)
			f.server.Fail(test.path, test.statuses...)

			found, err := f.hasQuota("known")

			assert.Equal(t, test.wantErr == "", found)
			if test.wantErr != "" {
				require.ErrorContains(t, err, test.wantErr)
			}
			assert.Equal(t, test.wantRequests, f.server.Requests(test.path))
			assert.Zero(t, f.server.Requests("/elsewhere"))
		})
	}
}

func TestAnOutageStopsFurtherRequests(t *testing.T) {
	f := newFixture(t, serviceAccount)
	f.server.Fail(ocmtest.QuotasPath, slices.Repeat([]int{503}, 100)...)

	for i := range 20 {
		_, err := f.hasQuota(fmt.Sprint("quota-", i))
		require.Error(t, err)
	}

	const (
		searches          = 5
		attemptsPerSearch = 4
	)
	assert.Equal(t, searches*attemptsPerSearch, f.server.Requests(ocmtest.QuotasPath))
}
