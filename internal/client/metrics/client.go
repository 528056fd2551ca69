// Package metrics asks a Prometheus-compatible API what addon-operator reports
// on each cluster. A cluster without a series is simply absent from an answer:
// callers bring the list of clusters that they expect.
package metrics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	prometheus "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"scoper/internal/config"
)

const (
	queryTimeout = 2 * time.Minute
	// batchSize keeps a query's list of clusters to some 20 KB.
	batchSize = 500
)

// Client queries one API.
type Client struct {
	api              prometheus.API
	queries          config.Queries
	clusterLabel     string
	maxAge, lookback time.Duration
}

// New returns a client that takes its bearer token, if any, from the environment.
func New(settings config.Metrics, getenv func(string) string) (*Client, error) {
	address, err := url.Parse(settings.URL)
	if err != nil {
		return nil, fmt.Errorf("metrics.url: %w", err)
	}
	token := strings.TrimSpace(getenv(cmp.Or(settings.TokenVariable, "SCOPER_METRICS_TOKEN")))
	client, err := api.NewClient(api.Config{Address: settings.URL, RoundTripper: bearer{address, token}})
	if err != nil {
		return nil, fmt.Errorf("metrics.url: %w", err)
	}
	return &Client{
		api: prometheus.NewAPI(client),
		queries: config.Queries{
			AddonHealth:     cmp.Or(settings.Queries.AddonHealth, `addon_operator_addon_health_info{name=$addon,$clusters}`),
			OperatorPaused:  cmp.Or(settings.Queries.OperatorPaused, `addon_operator_paused{$clusters}`),
			OperatorVersion: cmp.Or(settings.Queries.OperatorVersion, `csv_succeeded{name=~"addon-operator.*",$clusters}`),
		},
		clusterLabel: cmp.Or(settings.ClusterLabel, "_id"),
		maxAge:       settings.MaxAge.Or(10 * time.Minute),
		lookback:     settings.Lookback.Or(30 * 24 * time.Hour),
	}, nil
}

// bearer sends the token to the API, and not to where it may redirect.
type bearer struct {
	api   *url.URL
	token string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.token != "" && request.URL.Scheme == b.api.Scheme && request.URL.Host == b.api.Host {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	return api.DefaultRoundTripper.RoundTrip(request)
}

// selectors fills in a selector's placeholders, once for each batch of clusters.
func (c *Client) selectors(selector, addon string, clusters []string) []string {
	var filled []string
	for batch := range slices.Chunk(clusters, batchSize) {
		patterns := make([]string, len(batch))
		for i, id := range batch {
			patterns[i] = regexp.QuoteMeta(id)
		}
		matcher := c.clusterLabel + "=~" + strconv.Quote(strings.Join(patterns, "|")) // PromQL's strings are Go's
		filled = append(filled, strings.NewReplacer("$addon", strconv.Quote(addon), "$clusters", matcher).Replace(selector))
	}
	return slices.Compact(filled)
}

// query evaluates at a time, or by the server's clock if that is zero. An answer
// that may be partial is an error.
func (c *Client) query(ctx context.Context, query string, at time.Time) (model.Vector, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	value, warnings, _, err := c.api.Query(ctx, query, at)
	vector, isVector := value.(model.Vector)
	switch {
	case err != nil:
	case len(warnings) > 0:
		err = fmt.Errorf("the answer may be incomplete: %s", strings.Join(warnings, "; "))
	case !isVector:
		err = errors.New("the answer is no instant vector")
	}
	if err != nil {
		return nil, fmt.Errorf("querying the metrics for %.120s: %w", query, err)
	}
	return vector, nil
}

func (c *Client) clusterOf(sample *model.Sample) string {
	return string(sample.Metric[model.LabelName(c.clusterLabel)])
}
