package safehttp_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/client/safehttp"
	"scoper/internal/testutil/servertest"
)

// send returns the body of the reply. Each call has connections of its own, so that
// net/http retries nothing by itself.
func send(t *testing.T, method, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	require.NoError(t, err)

	client := &http.Client{Transport: safehttp.Wrap(&http.Transport{DisableKeepAlives: true})}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	return io.ReadAll(response.Body)
}

func TestOnlyWhatChangesNothingIsSentAgain(t *testing.T) {
	wantAttempts := map[string]int32{
		"GET /":             4,
		"PUT /?dryRun=All":  4,
		"POST /":            1,
		"PUT /":             1,
		"PATCH /":           1,
		"DELETE /?dryRun=0": 1,
	}

	for name, drop := range servertest.Drops {
		for request, want := range wantAttempts {
			t.Run(request+" "+name, func(t *testing.T) {
				t.Parallel()
				var attempts atomic.Int32
				url := servertest.Start(t, func(w http.ResponseWriter, r *http.Request) {
					attempts.Add(1)
					drop(w, r, answer("a reply"))
				})
				method, path, _ := strings.Cut(request, " ")

				_, err := send(t, method, url+path)

				assert.Error(t, err)
				assert.Equal(t, want, attempts.Load())
			})
		}
	}
}

func TestALongDownloadGoesOnUnlessItHasChanged(t *testing.T) {
	layer := make([]byte, 24<<20)
	rand.Read(layer)

	download := func(second []byte) ([]byte, error) {
		var dropped atomic.Bool
		url := servertest.Start(t, func(w http.ResponseWriter, r *http.Request) {
			if !dropped.Swap(true) {
				servertest.DropInBody(w, r, answer(string(layer)))
			}
			_, _ = w.Write(second)
		})
		return send(t, http.MethodGet, url)
	}

	got, err := download(layer)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(layer, got))

	_, err = download(layer[1:])
	assert.ErrorContains(t, err, "the reply has changed")
}

func TestTheBodyOfAnErrorIsCleanedAndThatOfASuccessIsNot(t *testing.T) {
	tests := []struct {
		status int
		body   string
		want   string
	}{
		{status: 200, body: "a\n%s", want: "a\nsigned-by-the-store"},
		{status: 403, body: "a\n%s", want: "a [redacted]"},
		{status: 409, body: "{\"reason\":\n\"%s\"}", want: "{\"reason\":\n\"[redacted]\"}"},
		{status: 500, body: strings.Repeat(" ", 1<<20-5) + "%s", want: "(the reply is too long to show)"},
	}

	for _, test := range tests {
		store := servertest.Start(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(test.status)
			fmt.Fprintf(w, test.body, r.FormValue("X-Amz-Signature"))
		})
		signed := store + "?X-Amz-Signature=signed-by-the-store"
		url := servertest.Start(t, http.RedirectHandler(signed, http.StatusFound).ServeHTTP)

		got, err := send(t, http.MethodGet, url)

		require.NoError(t, err)
		assert.Equal(t, test.want, string(got))
	}
}
