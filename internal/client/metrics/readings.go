package metrics

import (
	"context"
	"fmt"
	"time"
)

// addonHealthy is the value of the health series while an Addon is healthy.
const addonHealthy = 1

// Reading is what the series of one cluster say about a condition.
type Reading struct {
	// OK is true if every series has the wanted value.
	OK bool
	// Sampled is the time of the newest sample.
	Sampled time.Time
	// Stale is true if that sample is older than maxAge, by the server's clock.
	Stale bool
}

// AddonHealthy reads, by cluster id, whether an Addon is healthy.
func (c *Client) AddonHealthy(
	ctx context.Context, addon string, clusters []string,
) (map[string]Reading, error) {
	selectors := c.selectors(c.queries.AddonHealth, addon, clusters)
	return c.read(ctx, selectors, addonHealthy)
}

// read returns, by cluster id, whether the selected series have the value want,
// and how recent they are.
func (c *Client) read(
	ctx context.Context, selectors []string, want int,
) (map[string]Reading, error) {
	readings := map[string]Reading{}
	for _, selector := range selectors {
		// timestamp() must wrap the selector directly. Around anything else it
		// gives the time of the query instead of the time of the sample.
		query := fmt.Sprintf("max by (%s) (timestamp(%s))", c.clusterLabel, selector)
		sampleTimes, err := c.query(ctx, query, serverNow)
		if err != nil {
			return nil, err
		}
		if len(sampleTimes) == 0 {
			continue
		}

		// The values are read at the same instant, so that they match the times.
		queryTime := sampleTimes[0].Timestamp.Time()
		hasValue, err := c.allEqual(ctx, selector, want, queryTime)
		if err != nil {
			return nil, err
		}

		for _, sample := range sampleTimes {
			id := c.clusterOf(sample)
			sampled := time.UnixMilli(int64(sample.Value * 1000)) // the value is in seconds
			readings[id] = Reading{
				OK:      hasValue[id],
				Sampled: sampled,
				Stale:   queryTime.Sub(sampled) > c.maxAge,
			}
		}
	}

	delete(readings, "") // series without the cluster label
	return readings, nil
}

// allEqual reports, by cluster id, whether every series of an expression has the
// value want at a time.
func (c *Client) allEqual(
	ctx context.Context, expression string, want int, at time.Time,
) (map[string]bool, error) {
	// "== bool" gives 1 or 0 for each series, so the minimum is 1 only if all match.
	query := fmt.Sprintf("min by (%s) (%s == bool %d)", c.clusterLabel, expression, want)
	samples, err := c.query(ctx, query, at)
	if err != nil {
		return nil, err
	}

	equal := map[string]bool{}
	for _, sample := range samples {
		equal[c.clusterOf(sample)] = sample.Value == 1
	}
	return equal, nil
}
