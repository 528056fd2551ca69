package config

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/util/validation"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

// checkFleet checks the environments and the migrations.
func (v *validator) checkFleet(fleet Fleet) {
	for name, environment := range fleet.Environments {
		v.checkEnvironment(yamlfile.Child("environments", name), environment)
	}

	seen := map[Place]bool{}
	for i, migration := range fleet.Migrations {
		field := yamlfile.Item("migrations", i)
		v.checkMigration(field, migration, fleet.Environments)

		place := Place{Addon: migration.Addon, Environment: migration.Environment}
		if seen[place] {
			v.errorf(field, "%s in %s is listed twice; keep one entry, with all its shards",
				migration.Addon, migration.Environment)
		}
		seen[place] = true
	}
}

func (v *validator) checkEnvironment(field string, environment Environment) {
	v.checkShardsDiffer(field+".shards", environment.Shards)

	if problems := validation.IsDNS1123Label(environment.RecordNamespace()); len(problems) > 0 {
		v.errorf(field+".namespace",
			"%s is not a namespace's name: use lower-case letters, digits and inner hyphens",
			yamlfile.Quote(environment.Namespace))
	}

	v.checkTimeouts(field+".timeouts", environment.Timeouts)

	if minVersion := environment.AddonOperator.MinVersion; minVersion != "" {
		if _, err := semver.Parse(minVersion); err != nil {
			v.errorf(field+".addonOperator.minVersion",
				"%s is not a version such as 1.11.0", yamlfile.Quote(minVersion))
		}
	}

	if environment.OCM != nil {
		v.checkPublishing(field+".ocm", *environment.OCM)
	}

	if environment.Metrics != nil {
		v.checkMetrics(field+".metrics", *environment.Metrics)
	}

	if environment.Health != nil {
		v.checkDuration(field+".health.soak", environment.Health.Soak)
		if environment.Metrics == nil {
			v.errorf(field+".health", "health is read from metrics; set %s.metrics.url", field)
		}
	}
}

// checkShardsDiffer reports each shard that has the name or the context of an earlier one.
func (v *validator) checkShardsDiffer(field string, shards []Shard) {
	for i, shard := range shards {
		shardField := yamlfile.Item(field, i)
		for _, earlier := range shards[:i] {
			switch {
			case earlier.Name == shard.Name:
				v.errorf(shardField, "two shards are named %s", shard.Name)
			case earlier.KubeContext() == shard.KubeContext():
				v.errorf(shardField, "shards %s and %s have the same context", earlier.Name, shard.Name)
			}
		}
	}
}

func (v *validator) checkTimeouts(field string, timeouts Timeouts) {
	v.checkDuration(field+".lease", timeouts.Lease)
	v.checkDuration(field+".deploy", timeouts.Deploy)
	v.checkDuration(field+".preflight", timeouts.Preflight)
	v.checkDuration(field+".upsert", timeouts.Upsert)
	v.checkDuration(field+".release", timeouts.Release)
	v.checkDuration(field+".adopt", timeouts.Adopt)
	v.checkDuration(field+".verify", timeouts.Verify)
	v.checkDuration(field+".finalize", timeouts.Finalize)
	v.checkDuration(field+".rollback", timeouts.Rollback)
}

// checkDuration checks that a duration, if it is set, is a second or more.
func (v *validator) checkDuration(field string, value Duration) {
	if value == "" {
		return
	}

	parsed, err := time.ParseDuration(string(value))
	if err != nil || parsed < time.Second {
		v.errorf(field, "%s is %s, and must be a second or more, such as 90s, 20m or 48h",
			field, yamlfile.Quote(string(value)))
	}
}

func (v *validator) checkMetrics(field string, metrics Metrics) {
	v.checkMetricsURL(field+".url", metrics.URL)
	v.checkDuration(field+".maxAge", metrics.MaxAge)
	v.checkDuration(field+".lookback", metrics.Lookback)

	queries := metrics.Queries
	queriesField := field + ".queries"
	v.checkQuery(queriesField, "addonHealth", queries.AddonHealth)
	v.checkQuery(queriesField, "addonCSV", queries.AddonCSV)
	v.checkQuery(queriesField, "operatorPaused", queries.OperatorPaused)
	v.checkQuery(queriesField, "operatorVersion", queries.OperatorVersion)

	if queries.AddonHealth != "" && !strings.Contains(queries.AddonHealth, "$addon") {
		v.errorf(queriesField+".addonHealth",
			"addonHealth must use $addon, or one healthy addon would pass for another")
	}

	namesAddon := strings.Contains(queries.AddonCSV, "$csv") || strings.Contains(queries.AddonCSV, "$addon")
	if queries.AddonCSV != "" && !namesAddon {
		v.errorf(queriesField+".addonCSV",
			"addonCSV must use $csv or $addon, or one healthy addon would pass for another")
	}
}

func (v *validator) checkMetricsURL(field, address string) {
	parsed, err := url.Parse(address)
	isHTTP := err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
	if !isHTTP || parsed.Host == "" {
		v.errorf(field, "%s must begin with https:// or http://, and name a host", field)
		return
	}

	if parsed.User != nil {
		v.errorf(field, "%s must hold no credentials; put a bearer token in SCOPER_METRICS_TOKEN", field)
	}
}

// seriesSelector matches a metric's name, its matchers, or both, and no other PromQL.
var seriesSelector = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([A-Za-z_:][\w:]*)?(\{([^{}"]|"([^"\\]|\\.)*")*\})?\s*$`)
})

// checkQuery checks that a query, if it is set, is a plain series selector.
// scoper wraps it in timestamp() to learn the age of a sample, and around any
// other expression that gives the time of the query: every sample would look fresh.
func (v *validator) checkQuery(queriesField, key, query string) {
	if query != "" && !seriesSelector().MatchString(query) {
		v.errorf(queriesField+"."+key,
			`%s must be one series selector, such as metric{label="value",$clusters}`, key)
	}
}

// checkMigration checks that the environment and the shards of a migration exist.
func (v *validator) checkMigration(field string, migration Migration, environments map[string]Environment) {
	shards := environments[migration.Environment].Shards
	if len(shards) == 0 {
		// The environment may exist without shards, and must not be suggested for itself.
		others := slices.Sorted(maps.Keys(environments))
		others = slices.DeleteFunc(others, func(name string) bool { return name == migration.Environment })
		v.errorf(field+".environment", "environment %s has no shards under environments%s",
			yamlfile.Quote(migration.Environment), finding.DidYouMean(migration.Environment, others))
		return
	}

	var shardNames []string
	for _, shard := range shards {
		shardNames = append(shardNames, shard.Name)
	}
	for i, name := range migration.Shards {
		if !slices.Contains(shardNames, name) {
			v.errorf(yamlfile.Item(field+".shards", i), "%s has no shard %s%s",
				migration.Environment, yamlfile.Quote(name), finding.DidYouMean(name, shardNames))
		}
	}

	if migration.Shards != nil && len(migration.Shards) == 0 {
		v.errorf(field+".shards", "shards is empty; name some, or leave the key out for all")
	}
}
