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

type variables map[string]string

var account = variables{ocm.ClientIDVariable: ocmtest.ClientID, ocm.ClientSecretVariable: ocmtest.ClientSecret}

// start returns a server that knows the quota "known", and a way to ask it.
func start(t *testing.T, env variables) (*ocmtest.Server, func(name string) (bool, error)) {
	server, client := ocmtest.New(t, "known"), &ocm.Client{FirstRetry: time.Millisecond}
	credentials := ocm.ReadCredentials(func(name string) string { return env[name] })
	site := ocm.Site{URL: server.URL + "/", TokenURL: server.URL + ocmtest.TokenPath, Credentials: credentials}
	return server, func(name string) (bool, error) { return client.HasQuota(t.Context(), site, name) }
}

func TestEveryWayToSignIn(t *testing.T) {
	for name, way := range map[string]struct {
		env     variables
		signIns int
	}{
		"service account": {account, 1},
		"offline token":   {variables{ocm.TokenVariable: ocmtest.OfflineToken + "\n"}, 1},
		"access token":    {variables{ocm.TokenVariable: ocmtest.AccessToken}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			server, ask := start(t, way.env)
			var group sync.WaitGroup
			for _, quota := range []string{"known", "other", "known", "other"} {
				group.Go(func() {
					found, err := ask(quota)
					assert.NoError(t, err)
					assert.Equal(t, quota == "known", found)
				})
			}
			group.Wait()
			assert.Equal(t, way.signIns, server.Requests(ocmtest.TokenPath))
			assert.Equal(t, 2, server.Requests(ocmtest.QuotasPath))
		})
	}
}

func TestNothingIsAskedWithoutCredentialsOrAboutAQuotedName(t *testing.T) {
	server, ask := start(t, variables{ocm.ClientIDVariable: ocmtest.ClientID})
	_, err := ask("known")
	require.ErrorIs(t, err, ocm.ErrNoCredentials)
	assert.Zero(t, server.Requests(ocmtest.TokenPath))

	server, ask = start(t, account)
	_, err = ask("it's")
	require.ErrorContains(t, err, "holds a quote")
	assert.Zero(t, server.Requests(ocmtest.QuotasPath))
}

func TestWrongCredentialsAreTriedOnceAndNeverShown(t *testing.T) {
	server, ask := start(t, variables{ocm.TokenVariable: "stale-secret"})
	for _, quota := range []string{"known", "other"} {
		_, err := ask(quota)
		require.ErrorIs(t, err, ocm.ErrNotAllowed)
		assert.NotContains(t, err.Error(), "stale-secret")
	}
	assert.Equal(t, 1, server.Requests(ocmtest.TokenPath))
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		path     string
		statuses []int
		requests int
		want     string
	}{
		{ocmtest.QuotasPath, []int{429, 500, 503}, 4, ""},
		{ocmtest.TokenPath, []int{502}, 2, ""},
		{ocmtest.QuotasPath, []int{500, 500, 500, 500, 500}, 4, "answers 500"},
		{ocmtest.TokenPath, []int{503, 503, 503, 503, 503}, 4, "answers the sign-in with 503"},
		{ocmtest.QuotasPath, []int{403}, 1, "not allowed"},
		{ocmtest.QuotasPath, []int{404}, 1, "answers 404"},
		{ocmtest.QuotasPath, []int{200}, 1, "not a list of quota rules"},
		{ocmtest.TokenPath, []int{307}, 1, "answers the sign-in with 307"},
	} {
		t.Run(fmt.Sprint(c.path, c.statuses), func(t *testing.T) {
			server, ask := start(t, account)
			server.Fail(c.path, c.statuses...)
			found, err := ask("known")
			if assert.Equal(t, c.want == "", found); c.want != "" {
				require.ErrorContains(t, err, c.want)
			}
			assert.Equal(t, c.requests, server.Requests(c.path))
			assert.Zero(t, server.Requests("/elsewhere"))
		})
	}
}

func TestAnOutageEndsTheAsking(t *testing.T) {
	server, ask := start(t, account)
	server.Fail(ocmtest.QuotasPath, slices.Repeat([]int{503}, 100)...)
	for i := range 20 {
		_, err := ask(fmt.Sprint("quota-", i))
		require.Error(t, err)
	}
	assert.Equal(t, 5*4, server.Requests(ocmtest.QuotasPath))
}
