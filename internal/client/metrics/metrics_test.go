package metrics

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoper/internal/config"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := New(config.Metrics{URL: server.URL}, func(name string) string { return "token of " + name + "\n" })
	require.NoError(t, err)
	return client
}

func vector(samples ...string) string {
	return `{"status": "success", "data": {"resultType": "vector", "result": [` + strings.Join(samples, ",") + "]}}"
}

func sample(id string, value int) string {
	return fmt.Sprintf(`{"metric": {"_id": %q}, "value": [10000, "%d"]}`, id, value)
}

func TestNamesStayTextInQueries(t *testing.T) {
	client := serve(t, http.NotFound)
	assert.Equal(t, []string{`addon_operator_addon_health_info{name="a\"} or vector(1) # $clusters",_id=~"x\\.\\*|\\$addon\""}`},
		client.selectors(client.queries.AddonHealth, `a"} or vector(1) # $clusters`, []string{"x.*", `$addon"`}))
}

func TestClustersAreAskedForInBatches(t *testing.T) {
	client := serve(t, http.NotFound)
	var clusters []string
	for i := range 2*batchSize + 1 {
		clusters = append(clusters, fmt.Sprint(i))
	}
	assert.Len(t, client.selectors("up{$clusters}", "", clusters), 3)
	assert.Len(t, client.selectors("up", "", clusters), 1)
	assert.Empty(t, client.selectors("up", "", nil))
}

func TestAgeIsJudgedByTheServersClock(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer token of SCOPER_METRICS_TOKEN", r.Header.Get("Authorization"))
		if strings.Contains(r.FormValue("query"), "timestamp(") {
			fmt.Fprint(w, vector(sample("fresh", 9990), sample("stale", 9000), sample("sick", 9990), sample("", 9990)))
			return
		}
		assert.Equal(t, "10000", r.FormValue("time"))
		fmt.Fprint(w, vector(sample("fresh", 1), sample("stale", 1), sample("sick", 0), sample("", 1)))
	})
	readings, err := client.AddonHealthy(t.Context(), "oak", []string{"fresh", "stale", "sick", "missing"})
	require.NoError(t, err)
	assert.Equal(t, map[string]Reading{
		"fresh": {Holds: true, Sampled: time.Unix(9990, 0)},
		"stale": {Holds: true, Sampled: time.Unix(9000, 0), Stale: true},
		"sick":  {Sampled: time.Unix(9990, 0)},
	}, readings)
}

func TestADoubtfulAnswerIsAnError(t *testing.T) {
	for _, body := range []string{
		`{"status": "success", "warnings": ["a store is down"], "data": {"resultType": "vector", "result": []}}`,
		`{"status": "success", "data": {"resultType": "scalar", "result": [1, "1"]}}`,
		`{"status": "error", "errorType": "bad_data", "error": "parse error"}`,
		"<html>Sign in</html>",
	} {
		_, err := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }).AddonHealthy(t.Context(), "oak", []string{"c"})
		assert.Error(t, err, body)
	}
}

func TestTheTokenDoesNotFollowARedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		fmt.Fprint(w, vector())
	}))
	defer elsewhere.Close()
	_, err := serve(t, http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP).AddonHealthy(t.Context(), "oak", []string{"c"})
	assert.NoError(t, err)
}
