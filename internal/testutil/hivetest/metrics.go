package hivetest

import (
	"context"
	"slices"
	"time"

	"github.com/blang/semver/v4"

	"scoper/internal/client/metrics"
)

// scrape is a cluster's series at one time. One without any ends all the earlier series.
type scrape struct {
	at time.Time
	// health is by addon, and csvs by OLM package.
	health   map[string][]metrics.Series
	csvs     map[string][]metrics.Series
	operator *metrics.Operator
}

func (s scrape) seriesFor(query metrics.Query) []metrics.Series {
	if query.Metric == metrics.AddonCSV {
		return s.csvs[query.Package]
	}
	return s.health[query.Addon]
}

func (c *Cluster) scrape() {
	s := scrape{at: time.Now()}
	defer func() { c.scrapes = append(c.scrapes, s) }()

	if c.IsAsleep || c.IsSilent {
		return
	}
	sampled := s.at.Add(time.Millisecond) // after the sync of the same round
	s.operator = &metrics.Operator{Paused: c.OperatorIsPaused, Version: new(semver.MustParse("1.15.0"))}

	s.csvs = map[string][]metrics.Series{}
	for olmPackage, csvs := range c.csvs {
		for _, csv := range csvs {
			series := metrics.Series{Version: csv.version.String(), Sampled: sampled}
			if csv.hasSucceeded && !c.IsSick {
				series.Value = 1
			}
			s.csvs[olmPackage] = append(s.csvs[olmPackage], series)
		}
	}

	s.health = map[string][]metrics.Series{}
	for _, addon := range c.List("Addon") {
		csvs := s.csvs[specOf(addon).Install.OLM.Package]
		series := metrics.Series{Sampled: sampled}

		switch {
		case c.AwaitsApproval:
			series.Reason = "AddonInstallPlanPending"
		case len(csvs) == 0 || csvs[len(csvs)-1].Value != 1:
			series.Reason = "UnreadyCSV"
		default:
			series.Reason = "FullyReconciled"
			series.Value = 1
		}
		s.health[addon.GetName()] = []metrics.Series{series}
	}
}

// eachCluster calls visit for the clusters with these ids, unless the metrics are down.
func (f *Fleet) eachCluster(ids []string, visit func(*Cluster)) (err error) {
	f.Do(func() {
		if f.MetricsAreDown && len(ids) > 0 {
			err = ErrDown
			return
		}

		for _, shard := range f.shards {
			for _, cluster := range shard.Clusters {
				if slices.Contains(ids, cluster.Name) {
					visit(cluster)
				}
			}
		}
	})
	return err
}

// scrapesUntil returns those that were made by a time.
func (c *Cluster) scrapesUntil(at time.Time) []scrape {
	count, _ := slices.BinarySearchFunc(c.scrapes, at.Add(time.Nanosecond), func(s scrape, at time.Time) int {
		return s.at.Compare(at)
	})
	return c.scrapes[:count]
}

// Read implements metrics.Source.
func (f *Fleet) Read(_ context.Context, query metrics.Query) (metrics.Readings, error) {
	readings := metrics.Readings{At: query.At, Series: map[string][]metrics.Series{}}
	if readings.At.IsZero() {
		readings.At = time.Now()
	}

	return readings, f.eachCluster(query.Clusters, func(c *Cluster) {
		if scrapes := c.scrapesUntil(readings.At); len(scrapes) > 0 {
			readings.Series[c.Name] = scrapes[len(scrapes)-1].seriesFor(query)
		}
	})
}

// Lapses implements metrics.Source.
func (f *Fleet) Lapses(_ context.Context, query metrics.Query, span time.Duration) (metrics.Readings, error) {
	lapses := metrics.Readings{At: query.At, Series: map[string][]metrics.Series{}}

	return lapses, f.eachCluster(query.Clusters, func(c *Cluster) {
		before := len(c.scrapesUntil(query.At.Add(-span)))

		for _, s := range c.scrapesUntil(query.At)[before:] {
			for _, series := range s.seriesFor(query) {
				if series.Value != 1 {
					lapses.Series[c.Name] = append(lapses.Series[c.Name], series)
				}
			}
		}
	})
}

// Operators implements metrics.Source.
func (f *Fleet) Operators(_ context.Context, clusters []string) (map[string]metrics.Operator, error) {
	operators := map[string]metrics.Operator{}

	return operators, f.eachCluster(clusters, func(c *Cluster) {
		if len(c.scrapes) > 0 && c.scrapes[len(c.scrapes)-1].operator != nil {
			operators[c.Name] = *c.scrapes[len(c.scrapes)-1].operator
		}
	})
}

// LastOperators implements metrics.Source.
func (f *Fleet) LastOperators(_ context.Context, clusters []string) (map[string]metrics.Operator, error) {
	operators := map[string]metrics.Operator{}

	return operators, f.eachCluster(clusters, func(c *Cluster) {
		for _, s := range c.scrapes {
			if s.operator != nil {
				operators[c.Name] = *s.operator
			}
		}
	})
}
