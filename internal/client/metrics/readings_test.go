package metrics

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// request is a query as the server gets it. Its time is "" for now.
type request struct {
	query string
	time  string
}

// recordingClient keeps each request, and answers the nth with the nth body, or else with no series.
func recordingClient(t *testing.T, bodies ...string) (*Client, *[]request) {
	var requests []request

	client := newTestClient(t, func(w http.ResponseWriter, r *http.Request) {
		body := vector()
		if len(requests) < len(bodies) {
			body = bodies[len(requests)]
		}

		requests = append(requests, request{query: r.FormValue("query"), time: r.FormValue("time")})
		fmt.Fprint(w, body)
	})
	return client, &requests
}

// csvSample is sample for a CSV of the cluster c. Only a plain selector keeps the metric's name.
func csvSample(metric, version, reason string, value int) string {
	labels := fmt.Sprintf(`"_id": "c", "version": %q, "reason": %q`, version, reason)
	if metric != "" {
		labels += fmt.Sprintf(`, "__name__": %q`, metric)
	}
	return fmt.Sprintf(`{"metric": {%s}, "value": [10000, "%d"]}`, labels, value)
}

func moreThanABatch() []string {
	clusters := make([]string, batchSize+1)
	for i := range clusters {
		clusters[i] = fmt.Sprint(i)
	}
	return clusters
}

func TestEachSeriesOfAClusterHasItsOwnTime(t *testing.T) {
	const selector = `csv_succeeded{name=~"oak\\..*",_id=~"c"}`
	client, requests := recordingClient(t,
		vector(csvSample("", "2.0.0", "Failed", 9990), csvSample("", "1.0.0", "", 9000)),
		vector(csvSample("csv_succeeded", "1.0.0", "", 1), csvSample("csv_succeeded", "2.0.0", "Failed", 0)),
	)
	at := time.Unix(10000, 0)

	readings, err := client.Read(t.Context(), Query{Metric: AddonCSV, Package: "oak", Clusters: []string{"c"}, At: at})

	require.NoError(t, err)
	assert.Equal(t, []request{{"timestamp(" + selector + ")", "10000"}, {selector, "10000"}}, *requests)
	assert.Equal(t, Readings{At: at, Series: map[string][]Series{"c": {
		{Value: 1, Version: "1.0.0", Sampled: time.Unix(9000, 0), Stale: true},
		{Value: 0, Version: "2.0.0", Reason: "Failed", Sampled: time.Unix(9990, 0)},
	}}}, readings)
}

func TestAValueWithoutATimeIsStale(t *testing.T) {
	client, _ := recordingClient(t, vector(sample("a", 9990)), vector(sample("a", 1), sample("b", 1)))

	readings, err := client.Read(t.Context(), Query{Addon: "oak", Clusters: []string{"a", "b"}})

	require.NoError(t, err)
	assert.False(t, readings.Series["a"][0].Stale)
	assert.True(t, readings.Series["b"][0].Stale)
}

func TestEveryBatchIsReadAtOneTime(t *testing.T) {
	last := fmt.Sprint(batchSize)
	client, requests := recordingClient(t,
		vector(sample("0", 9990)), vector(sample("0", 1)),
		vector(sample(last, 9990)), vector(sample(last, 1)),
	)

	readings, err := client.Read(t.Context(), Query{Addon: "oak", Clusters: moreThanABatch()})

	require.NoError(t, err)
	assert.Len(t, readings.Series, 2)

	var times []string
	for _, r := range *requests {
		times = append(times, r.time)
	}
	assert.Equal(t, []string{"", "10000", "10000", "10000"}, times)
}

func TestNoClustersNeedNoQuery(t *testing.T) {
	client, requests := recordingClient(t)

	_, err := client.Read(t.Context(), Query{Addon: "oak"})
	require.NoError(t, err)
	_, err = client.Lapses(t.Context(), Query{Addon: "oak"}, time.Hour)
	require.NoError(t, err)

	assert.Empty(t, *requests)
}

func TestLapsesAreValuesOnEitherSideOfOne(t *testing.T) {
	const window = `csv_succeeded{name=~"100%s\"\\..*",_id=~"c"}[1h30m]`
	client, requests := recordingClient(t, vector(csvSample("", "2.0.0", "Failed", 0)))
	query := Query{Metric: AddonCSV, Package: `100%s"`, Clusters: []string{"c"}, At: time.Unix(10000, 0)}

	lapses, err := client.Lapses(t.Context(), query, 90*time.Minute)

	require.NoError(t, err)
	assert.Equal(t, []request{{"min_over_time(" + window + ") != 1 or max_over_time(" + window + ") != 1", "10000"}}, *requests)
	assert.Equal(t, map[string][]Series{"c": {{Version: "2.0.0", Reason: "Failed"}}}, lapses.Series)
}

func TestABatchThatFailsIsNoAbsenceOfLapses(t *testing.T) {
	partial := strings.Replace(vector(), "{", `{"warnings": ["a store is down"], `, 1)
	client, _ := recordingClient(t, vector(), partial)

	_, err := client.Lapses(t.Context(), Query{Addon: "oak", Clusters: moreThanABatch()}, time.Hour)

	assert.ErrorContains(t, err, "a store is down")
}
