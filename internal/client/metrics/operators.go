package metrics

import (
	"context"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/prometheus/common/model"
)

// notPaused is the value of the paused series while addon-operator is at work.
const notPaused = 0

// Operator is what a cluster's addon-operator reports about itself.
type Operator struct {
	Paused bool
	// Version is nil if no series gives one.
	Version *semver.Version
}

// Operators returns, by cluster id, the operators that have reported within maxAge.
func (c *Client) Operators(ctx context.Context, clusters []string) (map[string]Operator, error) {
	paused, err := c.read(ctx, c.selectors(c.queries.OperatorPaused, clusters), serverNow)
	if err != nil {
		return nil, err
	}

	operators := map[string]Operator{}
	for id, all := range paused.Series {
		fresh := slices.DeleteFunc(all, func(series Series) bool { return series.Stale })
		if len(fresh) > 0 {
			isPaused := slices.ContainsFunc(fresh, func(series Series) bool { return series.Value != notPaused })
			operators[id] = Operator{Paused: isPaused}
		}
	}

	versionSelectors := c.selectors(c.queries.OperatorVersion, clusters)
	err = c.addVersions(ctx, operators, versionSelectors)
	return operators, err
}

// LastOperators is Operators for clusters that send no metrics at present, such as
// hibernating ones. It returns what each last reported within the lookback.
func (c *Client) LastOperators(
	ctx context.Context, clusters []string,
) (map[string]Operator, error) {
	operators := map[string]Operator{}
	for _, expression := range c.lastOverTime(c.queries.OperatorPaused, clusters) {
		samples, err := c.query(ctx, expression, serverNow)
		if err != nil {
			return nil, err
		}
		for _, sample := range samples {
			id := c.clusterOf(sample)
			operators[id] = Operator{Paused: operators[id].Paused || sample.Value != notPaused}
		}
	}
	delete(operators, "") // series without the cluster label

	versionExpressions := c.lastOverTime(c.queries.OperatorVersion, clusters)
	err := c.addVersions(ctx, operators, versionExpressions)
	return operators, err
}

// lastOverTime returns, for each batch of clusters, an expression for the last
// samples within the lookback of the series that a template selects.
func (c *Client) lastOverTime(template string, clusters []string) []string {
	lookback := model.Duration(c.lookback)

	expressions := c.selectors(template, clusters)
	for i, selector := range expressions {
		expressions[i] = fmt.Sprintf("last_over_time(%s[%s])", selector, lookback)
	}
	return expressions
}

// addVersions sets the Version of the given operators, from the version label of
// those series whose value is 1. Of several it takes the greatest, since OLM only
// upgrades.
func (c *Client) addVersions(
	ctx context.Context, operators map[string]Operator, expressions []string,
) error {
	for _, expression := range expressions {
		samples, err := c.query(ctx, expression+" == 1", serverNow)
		if err != nil {
			return err
		}

		for _, sample := range samples {
			id := c.clusterOf(sample)
			operator, known := operators[id]
			if !known {
				continue
			}
			version, err := semver.ParseTolerant(string(sample.Metric["version"]))
			if err != nil {
				continue
			}

			if operator.Version == nil || version.GT(*operator.Version) {
				operator.Version = &version
				operators[id] = operator
			}
		}
	}
	return nil
}
