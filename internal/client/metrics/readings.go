package metrics

import (
	"context"
	"fmt"
	"time"

	"github.com/blang/semver/v4"
	"github.com/prometheus/common/model"
)

// Reading is what the series of one cluster say about a condition.
type Reading struct {
	// Holds is true if every series has the wanted value.
	Holds bool
	// Sampled is the time of the newest sample.
	Sampled time.Time
	// Stale is true if that is longer ago than maxAge, by the server's clock.
	Stale bool
}

// AddonHealthy reads, by cluster id, whether an Addon is healthy.
func (c *Client) AddonHealthy(ctx context.Context, addon string, clusters []string) (map[string]Reading, error) {
	return c.read(ctx, c.selectors(c.queries.AddonHealth, addon, clusters), 1)
}

func (c *Client) read(ctx context.Context, selectors []string, want int) (map[string]Reading, error) {
	readings := map[string]Reading{}
	for _, selector := range selectors {
		// timestamp is innermost: around anything else it gives the time of the query.
		times, err := c.query(ctx, fmt.Sprintf("max by (%s) (timestamp(%s))", c.clusterLabel, selector), time.Time{})
		if err != nil {
			return nil, err
		}
		if len(times) == 0 {
			continue
		}
		now := times[0].Timestamp.Time()
		holds, err := c.holds(ctx, selector, want, now)
		if err != nil {
			return nil, err
		}
		for _, sample := range times {
			sampled := time.UnixMilli(int64(sample.Value * 1000))
			readings[c.clusterOf(sample)] = Reading{holds[c.clusterOf(sample)], sampled, now.Sub(sampled) > c.maxAge}
		}
	}
	delete(readings, "")
	return readings, nil
}

func (c *Client) holds(ctx context.Context, expression string, want int, at time.Time) (map[string]bool, error) {
	samples, err := c.query(ctx, fmt.Sprintf("min by (%s) (%s == bool %d)", c.clusterLabel, expression, want), at)
	holds := map[string]bool{}
	for _, sample := range samples {
		holds[c.clusterOf(sample)] = sample.Value == 1
	}
	return holds, err
}

// Operator is what a cluster's addon-operator reports about itself.
type Operator struct {
	Paused bool
	// Version is nil if no series gives one.
	Version *semver.Version
}

// Operators returns, by cluster id, those that have reported within maxAge.
func (c *Client) Operators(ctx context.Context, clusters []string) (map[string]Operator, error) {
	readings, err := c.read(ctx, c.selectors(c.queries.OperatorPaused, "", clusters), 0)
	if err != nil {
		return nil, err
	}
	operators := map[string]Operator{}
	for id, reading := range readings {
		if !reading.Stale {
			operators[id] = Operator{Paused: !reading.Holds}
		}
	}
	return operators, c.addVersions(ctx, operators, c.selectors(c.queries.OperatorVersion, "", clusters))
}

// LastOperators is Operators for clusters that are asleep: it gives what each
// last reported within the lookback.
func (c *Client) LastOperators(ctx context.Context, clusters []string) (map[string]Operator, error) {
	last := func(selector string) []string {
		selectors := c.selectors(selector, "", clusters)
		for i := range selectors {
			selectors[i] = fmt.Sprintf("last_over_time(%s[%s])", selectors[i], model.Duration(c.lookback))
		}
		return selectors
	}
	operators := map[string]Operator{}
	for _, expression := range last(c.queries.OperatorPaused) {
		running, err := c.holds(ctx, expression, 0, time.Time{})
		if err != nil {
			return nil, err
		}
		for id := range running {
			operators[id] = Operator{Paused: !running[id]}
		}
	}
	delete(operators, "")
	return operators, c.addVersions(ctx, operators, last(c.queries.OperatorVersion))
}

// addVersions takes the greatest version of each cluster, since OLM only upgrades.
func (c *Client) addVersions(ctx context.Context, operators map[string]Operator, expressions []string) error {
	for _, expression := range expressions {
		samples, err := c.query(ctx, expression+" == 1", time.Time{})
		if err != nil {
			return err
		}
		for _, sample := range samples {
			operator, reports := operators[c.clusterOf(sample)]
			version, err := semver.ParseTolerant(string(sample.Metric["version"]))
			if reports && err == nil && (operator.Version == nil || version.GT(*operator.Version)) {
				operator.Version = &version
				operators[c.clusterOf(sample)] = operator
			}
		}
	}
	return nil
}
