package metrics

import (
	"context"
	"fmt"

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
	pausedSelectors := c.selectors(c.queries.OperatorPaused, "", clusters)
	running, err := c.read(ctx, pausedSelectors, notPaused)
	if err != nil {
		return nil, err
	}

	operators := map[string]Operator{}
	for id, reading := range running {
		if !reading.Stale {
			operators[id] = Operator{Paused: !reading.OK}
		}
	}

	versionSelectors := c.selectors(c.queries.OperatorVersion, "", clusters)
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
		running, err := c.allEqual(ctx, expression, notPaused, serverNow)
		if err != nil {
			return nil, err
		}
		for id, isRunning := range running {
			operators[id] = Operator{Paused: !isRunning}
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

	expressions := c.selectors(template, "", clusters)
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
