package metrics

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
)

// newTestClient returns a client of a server that answers with handler. Its token
// is "token of" and the name of the variable that it was read from.
func newTestClient(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)

	getenv := func(name string) string { return "token of " + name + "\n" }
	client, err := New(config.Metrics{URL: server.URL}, getenv)
	require.NoError(t, err)
	return client
}

// vector returns the body of a successful response.
func vector(samples ...string) string {
	result := "[" + strings.Join(samples, ",") + "]"
	return `{"status": "success", "data": {"resultType": "vector", "result": ` + result + "}}"
}

// sample returns a cluster's value in a query that was evaluated at the time 10000.
func sample(id string, value int) string {
	return fmt.Sprintf(`{"metric": {"_id": %q}, "value": [10000, "%d"]}`, id, value)
}

func TestNamesAreEscapedInQueries(t *testing.T) {
	client := newTestClient(t, http.NotFound)
	addon := `a"} or vector(1) # $clusters`
	clusters := []string{"x.*", `$addon"`}

	selectors := client.selectorsFor(Query{Metric: AddonHealth, Addon: addon, Clusters: clusters})

	want := `addon_operator_addon_health_info{name="a\"} or vector(1) # $clusters",_id=~"x\\.\\*|\\$addon\""}`
	assert.Equal(t, []string{want}, selectors)

	selectors = client.selectorsFor(Query{Metric: AddonCSV, Package: `a.b"|$addon`, Clusters: []string{"c"}})

	assert.Equal(t, []string{`csv_succeeded{name=~"a\\.b\"\\|\\$addon\\..*",_id=~"c"}`}, selectors)
}

func TestClustersAreAskedForInBatches(t *testing.T) {
	client := newTestClient(t, http.NotFound)
	var clusters []string
	for i := range 2*batchSize + 1 {
		clusters = append(clusters, fmt.Sprint(i))
	}

	assert.Len(t, client.selectors("up{$clusters}", clusters), 3)
	assert.Len(t, client.selectors("up", clusters), 1)
	assert.Empty(t, client.selectors("up", nil))
}

func TestAgeIsMeasuredByTheServersClock(t *testing.T) {
	times := vector(sample("fresh", 9990), sample("stale", 9000), sample("sick", 9990), sample("", 9990))
	values := vector(sample("fresh", 1), sample("stale", 1), sample("sick", 0), sample("", 1))
	client := newTestClient(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer token of SCOPER_METRICS_TOKEN", r.Header.Get("Authorization"))
		if strings.Contains(r.FormValue("query"), "timestamp(") {
			fmt.Fprint(w, times)
			return
		}
		assert.Equal(t, "10000", r.FormValue("time"))
		fmt.Fprint(w, values)
	})
	clusters := []string{"fresh", "stale", "sick", "missing"}

	readings, err := client.Read(t.Context(), Query{Addon: "oak", Clusters: clusters})

	require.NoError(t, err)
	assert.Equal(t, map[string][]Series{
		"fresh": {{Value: 1, Sampled: time.Unix(9990, 0)}},
		"stale": {{Value: 1, Sampled: time.Unix(9000, 0), Stale: true}},
		"sick":  {{Value: 0, Sampled: time.Unix(9990, 0)}},
	}, readings.Series)
}

func TestAPartialOrUnexpectedResponseIsAnError(t *testing.T) {
	bodies := []string{
		`{"status": "success", "warnings": ["a store is down"], "data": {"resultType": "vector", "result": []}}`,
		`{"status": "success", "data": {"resultType": "scalar", "result": [1, "1"]}}`,
		`{"status": "error", "errorType": "bad_data", "error": "parse error"}`,
		"<html>Sign in</html>",
		`{"status": "success", "data": null}`,
		`{"status": "success", "data": {"resultType": "vector", "result": null}}`,
		vector("null"),
		vector(`{"metric": null, "value": [10000, "1"]}`),
		vector(`{"metric": {"_id": "c"}, "value": null}`),
	}

	for _, body := range bodies {
		client := newTestClient(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, body)
		})

		_, err := client.Read(t.Context(), Query{Addon: "oak", Clusters: []string{"c"}})

		assert.Error(t, err, body)
	}
}

func TestTheTokenDoesNotFollowARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		fmt.Fprint(w, vector())
	}))
	defer elsewhere.Close()
	client := newTestClient(t, http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP)

	_, err := client.Read(t.Context(), Query{Addon: "oak", Clusters: []string{"c"}})

	assert.NoError(t, err)
}

// roundTripFunc answers requests in place of the network.
type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func TestTheTokenIsNotSentOverPlainHTTP(t *testing.T) {
	var authorization string
	network := api.DefaultRoundTripper
	t.Cleanup(func() { api.DefaultRoundTripper = network })
	api.DefaultRoundTripper = roundTripFunc(func(request *http.Request) (*http.Response, error) {
		authorization = request.Header.Get("Authorization")
		return &http.Response{StatusCode: http.StatusUnauthorized, Body: http.NoBody, Request: request}, nil
	})

	for address, isSent := range map[string]bool{
		"https://metrics.example":  true,
		"http://127.0.0.1:9090":    true,
		"http://localhost":         true,
		"http://metrics.example":   false,
		"HTTP://metrics.example":   false,
		"http://localhost.example": false,
	} {
		client, err := New(config.Metrics{URL: address}, func(string) string { return "secret" })
		require.NoError(t, err)

		_, err = client.Read(t.Context(), Query{Addon: "oak", Clusters: []string{"c"}})

		assert.Equal(t, isSent, authorization == "Bearer secret", address)
		assert.Equal(t, !isSent, strings.Contains(err.Error(), "not sent over plain HTTP"), address)
	}
}
