package metrics

import (
	"cmp"
	"context"
	"errors"
	"strings"

	prometheus "github.com/prometheus/client_golang/api/prometheus/v1"

	"scoper/internal/config"
)

// TokenVariable returns the environment variable that holds the bearer token of an API.
func TokenVariable(settings config.Metrics) string {
	return cmp.Or(settings.TokenVariable, defaultTokenVariable)
}

// Reporting returns the number of clusters whose addon-operator the API hears from.
func (c *Client) Reporting(ctx context.Context) (int, error) {
	selector := strings.ReplaceAll(c.queries.OperatorPaused, "$clusters", c.clusterLabel+`!=""`)

	samples, err := c.query(ctx, "count(count by ("+c.clusterLabel+") ("+selector+"))", serverNow)
	if err != nil || len(samples) == 0 {
		return 0, err
	}
	return int(samples[0].Value), nil
}

// IsRefusal reports whether the API answered a query with a 4xx status, so that the
// token, the address or the query is wrong.
func IsRefusal(err error) bool {
	answer, ok := errors.AsType[*prometheus.Error](err)
	return ok && (answer.Type == prometheus.ErrClient || answer.Type == prometheus.ErrBadData)
}

// IsUnauthorized reports whether the API answered a query with 401 or 403. The library
// gives the status only in its message.
func IsUnauthorized(err error) bool {
	answer, ok := errors.AsType[*prometheus.Error](err)
	return ok && (answer.Msg == "client error: 401" || answer.Msg == "client error: 403")
}
