package metrics

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/prometheus/common/model"
)

// Source is an API with the metrics of a fleet. Client's methods say what each of these promises.
type Source interface {
	Read(ctx context.Context, query Query) (Readings, error)
	Lapses(ctx context.Context, query Query, span time.Duration) (Readings, error)
	Operators(ctx context.Context, clusters []string) (map[string]Operator, error)
	LastOperators(ctx context.Context, clusters []string) (map[string]Operator, error)
}

// Metric is one of the two that say how an addon is doing. Each is 1 while all is well.
type Metric int

// The metrics.
const (
	AddonHealth Metric = iota // from addon-operator
	AddonCSV                  // from OLM, with a series for each CSV
)

// Query asks for one metric of one addon.
type Query struct {
	Metric Metric
	Addon  string
	// Package is the addon's OLM package, with which the names of its CSVs begin.
	Package string
	// Namespace is where that is installed.
	Namespace string
	// Clusters holds ids.
	Clusters []string
	// At is the time to ask about. The zero time is now, by the server's clock.
	At time.Time
}

// Readings is the answer to a Query.
type Readings struct {
	// At is the time that the answer is about. It may be zero if there are no series.
	At time.Time
	// Series are by cluster id. A cluster without any is absent.
	Series map[string][]Series
}

// Series is the last sample of one series.
type Series struct {
	Value float64
	// Version and Reason are the labels of those names.
	Version string
	Reason  string
	Sampled time.Time
	// Stale is true if the sample was then older than maxAge.
	Stale bool
}

// Read returns the series that a query selects.
func (c *Client) Read(ctx context.Context, query Query) (Readings, error) {
	return c.read(ctx, c.selectorsFor(query), query.At)
}

// Lapses returns those of a query's series that were not 1 at some time in the
// span before it. Only their labels are set.
func (c *Client) Lapses(ctx context.Context, query Query, span time.Duration) (Readings, error) {
	lapses := Readings{At: query.At, Series: map[string][]Series{}}

	for _, selector := range c.selectorsFor(query) {
		expression := fmt.Sprintf("min_over_time(%s[%s]) != 1 or max_over_time(%[1]s[%[2]s]) != 1",
			selector, model.Duration(span))
		samples, err := c.query(ctx, expression, query.At)
		if err != nil {
			return Readings{}, err
		}

		for _, sample := range samples {
			id := c.clusterOf(sample)
			lapses.Series[id] = append(lapses.Series[id], seriesOf(sample))
		}
	}
	return lapses, nil
}

func (c *Client) selectorsFor(query Query) []string {
	template := c.queries.AddonHealth
	if query.Metric == AddonCSV {
		template = c.queries.AddonCSV
	}

	csvPattern := regexp.QuoteMeta(query.Package) + `\..*`
	return c.selectors(template, query.Clusters,
		"$addon", strconv.Quote(query.Addon),
		"$csv", strconv.Quote(csvPattern),
		"$namespace", strconv.Quote(query.Namespace),
	)
}

// read evaluates all the selectors at one time, which may be serverNow.
func (c *Client) read(ctx context.Context, selectors []string, at time.Time) (Readings, error) {
	readings := Readings{At: at, Series: map[string][]Series{}}

	for _, selector := range selectors {
		// timestamp() must wrap the selector directly. Around anything else it
		// gives the time of the query instead of the time of the sample.
		times, err := c.query(ctx, "timestamp("+selector+")", readings.At)
		if err != nil {
			return Readings{}, err
		}
		if len(times) == 0 {
			continue
		}

		readings.At = times[0].Timestamp.Time()
		values, err := c.query(ctx, selector, readings.At)
		if err != nil {
			return Readings{}, err
		}
		c.addSeries(readings, times, values)
	}

	delete(readings.Series, "") // those without the cluster label
	return readings, nil
}

// addSeries joins each value with the time of its sample.
func (c *Client) addSeries(readings Readings, times, values model.Vector) {
	sampled := map[model.Fingerprint]time.Time{}
	for _, sample := range times {
		sampled[fingerprintOf(sample)] = time.UnixMilli(int64(sample.Value * 1000)) // from seconds
	}

	for _, sample := range values {
		series := seriesOf(sample)
		series.Value = float64(sample.Value)
		series.Sampled = sampled[fingerprintOf(sample)]
		series.Stale = readings.At.Sub(series.Sampled) > c.maxAge

		id := c.clusterOf(sample)
		readings.Series[id] = append(readings.Series[id], series)
	}
}

// fingerprintOf leaves out the metric's name, which timestamp() drops.
func fingerprintOf(sample *model.Sample) model.Fingerprint {
	labels := sample.Metric.Clone()
	delete(labels, model.MetricNameLabel)
	return labels.Fingerprint()
}

func seriesOf(sample *model.Sample) Series {
	return Series{Version: string(sample.Metric["version"]), Reason: string(sample.Metric["reason"])}
}
