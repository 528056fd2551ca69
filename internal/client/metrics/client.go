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

	"scoper/internal/client/safehttp"
	"scoper/internal/config"
	"scoper/internal/format/redact"
)

const (
	queryTimeout = 2 * time.Minute
	// batchSize is the number of clusters in one query. It keeps their list to
	// about 20 KB.
	batchSize = 500
)

// The defaults of the settings.
const (
	defaultTokenVariable = "SCOPER_METRICS_TOKEN"
	defaultClusterLabel  = "_id"
	defaultMaxAge        = 10 * time.Minute
	defaultLookback      = 30 * 24 * time.Hour

	defaultAddonHealth     = `addon_operator_addon_health_info{name=$addon,$clusters}`
	defaultAddonCSV        = `csv_succeeded{name=~$csv,$clusters}`
	defaultOperatorPaused  = `addon_operator_paused{$clusters}`
	defaultOperatorVersion = `csv_succeeded{name=~"addon-operator.*",$clusters}`
)

// serverNow is the time of a query that the server evaluates by its own clock.
var serverNow time.Time

// Client queries one API.
type Client struct {
	api     prometheus.API
	queries config.Queries
	// clusterLabel is the label that holds a cluster's id.
	clusterLabel string
	// maxAge is the age beyond which a sample is stale.
	maxAge time.Duration
	// lookback is how far back LastOperators searches.
	lookback time.Duration
	// withholdsToken says that there is a token, and it is not sent.
	withholdsToken bool
}

// New returns a client that takes its bearer token, if any, from the environment. It
// sends none to an address where that could be overheard.
func New(settings config.Metrics, getenv func(string) string) (*Client, error) {
	address, err := url.Parse(settings.URL)
	if err != nil {
		return nil, fmt.Errorf("metrics.url: %w", err)
	}

	tokenVariable := cmp.Or(settings.TokenVariable, defaultTokenVariable)
	token := strings.TrimSpace(getenv(tokenVariable))
	withholdsToken := token != "" && !settings.CarriesToken()
	if withholdsToken {
		token = ""
	}

	client, err := api.NewClient(api.Config{
		Address:      settings.URL,
		RoundTripper: bearerTransport{apiURL: address, token: token},
	})
	if err != nil {
		return nil, fmt.Errorf("metrics.url: %w", err)
	}

	return &Client{
		api: prometheus.NewAPI(client),
		queries: config.Queries{
			AddonHealth:     cmp.Or(settings.Queries.AddonHealth, defaultAddonHealth),
			AddonCSV:        cmp.Or(settings.Queries.AddonCSV, defaultAddonCSV),
			OperatorPaused:  cmp.Or(settings.Queries.OperatorPaused, defaultOperatorPaused),
			OperatorVersion: cmp.Or(settings.Queries.OperatorVersion, defaultOperatorVersion),
		},
		clusterLabel: cmp.Or(settings.ClusterLabel, defaultClusterLabel),
		maxAge:       settings.MaxAge.Or(defaultMaxAge),
		lookback:     settings.Lookback.Or(defaultLookback),

		withholdsToken: withholdsToken,
	}, nil
}

// bearerTransport sends the token to the API, and not to where it may redirect.
type bearerTransport struct {
	apiURL *url.URL
	token  string
}

// RoundTrip implements http.RoundTripper.
func (b bearerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	toAPI := request.URL.Scheme == b.apiURL.Scheme && request.URL.Host == b.apiURL.Host
	if b.token != "" && toAPI {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	return safehttp.Wrap(api.DefaultRoundTripper).RoundTrip(request)
}

// selectors fills in $clusters and other placeholders in a template, once for each
// batch of clusters. Those come in pairs with their values, which are quoted as in Go:
// that is also how PromQL quotes strings.
func (c *Client) selectors(template string, clusters []string, pairs ...string) []string {
	var selectors []string
	for batch := range slices.Chunk(clusters, batchSize) {
		placeholders := strings.NewReplacer(append([]string{"$clusters", c.clusterMatcher(batch)}, pairs...)...)
		selectors = append(selectors, placeholders.Replace(template))
	}

	// A template without $clusters gives the same selector for every batch.
	return slices.Compact(selectors)
}

// clusterMatcher returns a label matcher for exactly these clusters: _id=~"a|b".
func (c *Client) clusterMatcher(clusters []string) string {
	patterns := make([]string, len(clusters))
	for i, id := range clusters {
		patterns[i] = regexp.QuoteMeta(id)
	}
	return c.clusterLabel + "=~" + strconv.Quote(strings.Join(patterns, "|"))
}

// query evaluates PromQL at a time, which may be serverNow. A result that may be
// partial is an error.
func (c *Client) query(ctx context.Context, query string, at time.Time) (model.Vector, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()

	value, warnings, _, err := c.api.Query(ctx, query, at)
	if c.withholdsToken && IsUnauthorized(err) {
		err = fmt.Errorf("%w; the token is not sent over plain HTTP, so give metrics.url an https address", err)
	}
	if err != nil {
		return nil, queryError(query, err)
	}
	if len(warnings) > 0 {
		err := fmt.Errorf("the answer may be incomplete: %s", strings.Join(warnings, "; "))
		return nil, queryError(query, err)
	}

	vector, ok := value.(model.Vector)
	if !ok {
		return nil, queryError(query, errors.New("the answer is no instant vector"))
	}
	if vector == nil || slices.ContainsFunc(vector, isIncomplete) {
		return nil, queryError(query, errors.New("the answer is incomplete"))
	}
	return vector, nil
}

// isIncomplete reports whether a sample, its labels or its value were null.
func isIncomplete(sample *model.Sample) bool {
	return sample == nil || sample.Metric == nil || sample.Timestamp == 0
}

// queryError quotes only the start of the query, which may list many clusters.
func queryError(query string, err error) error {
	return fmt.Errorf("querying the metrics for %.120s: %w", query, redact.Error(err))
}

// clusterOf returns the id of a sample's cluster, or "" if it lacks the label.
func (c *Client) clusterOf(sample *model.Sample) string {
	return string(sample.Metric[model.LabelName(c.clusterLabel)])
}
