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

// selector matches a metric's name, its matchers, or both, and no other PromQL.
var selector = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([A-Za-z_:][\w:]*)?(\{([^{}"]|"([^"\\]|\\.)*")*\})?\s*$`)
})

// fleetCheck gathers the faults of the environments and migrations.
type fleetCheck struct {
	origin   yamlfile.Origin
	findings finding.List
}

func (f *fleetCheck) fault(field, format string, args ...any) {
	f.findings = append(f.findings, f.origin.Errorf(rule, field, format, args...))
}

func (c *Config) validateFleet() finding.List {
	f := fleetCheck{origin: c.Origin}
	for name, environment := range c.Environments {
		f.environment(yamlfile.Child("environments", name), environment)
	}
	for i, migration := range c.Migrations {
		f.migration(yamlfile.Item("migrations", i), migration, c.Environments)
		if slices.ContainsFunc(c.Migrations[:i], func(m Migration) bool { return m.Addon == migration.Addon && m.Environment == migration.Environment }) {
			f.fault(yamlfile.Item("migrations", i), "%s in %s is listed twice; keep one entry, with all its shards", migration.Addon, migration.Environment)
		}
	}
	return f.findings
}

func (f *fleetCheck) environment(at string, e Environment) {
	for i, shard := range e.Shards {
		for _, other := range e.Shards[:i] {
			if field := yamlfile.Item(at+".shards", i); other.Name == shard.Name {
				f.fault(field, "two shards are named %s", shard.Name)
			} else if other.KubeContext() == shard.KubeContext() {
				f.fault(field, "shards %s and %s have the same context", other.Name, shard.Name)
			}
		}
	}
	if len(validation.IsDNS1123Label(e.RecordNamespace())) > 0 {
		f.fault(at+".namespace", "%s is not a namespace's name: use lower-case letters, digits and inner hyphens", yamlfile.Quote(e.Namespace))
	}
	t := e.Timeouts
	for key, value := range map[string]Duration{
		"lease": t.Lease, "deploy": t.Deploy, "preflight": t.Preflight, "upsert": t.Upsert, "release": t.Release,
		"adopt": t.Adopt, "verify": t.Verify, "finalize": t.Finalize, "rollback": t.Rollback,
	} {
		f.duration(at+".timeouts."+key, value)
	}
	if least := e.AddonOperator.MinVersion; least != "" {
		if _, err := semver.Parse(least); err != nil {
			f.fault(at+".addonOperator.minVersion", "%s is not a version such as 1.11.0", yamlfile.Quote(least))
		}
	}
	if e.Metrics != nil {
		f.metrics(at+".metrics", *e.Metrics)
	}
}

func (f *fleetCheck) duration(field string, value Duration) {
	if parsed, err := time.ParseDuration(string(value)); value != "" && (err != nil || parsed < time.Second) {
		f.fault(field, "%s is %s, and must be a second or more, such as 90s, 20m or 48h", field, yamlfile.Quote(string(value)))
	}
}

func (f *fleetCheck) metrics(at string, m Metrics) {
	switch address, err := url.Parse(m.URL); {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		f.fault(at+".url", "%s.url must begin with https:// or http://, and name a host", at)
	case address.User != nil:
		f.fault(at+".url", "%s.url must hold no credentials; put a bearer token in SCOPER_METRICS_TOKEN", at)
	}
	f.duration(at+".maxAge", m.MaxAge)
	f.duration(at+".lookback", m.Lookback)
	for key, query := range map[string]string{
		"addonHealth": m.Queries.AddonHealth, "operatorPaused": m.Queries.OperatorPaused, "operatorVersion": m.Queries.OperatorVersion,
	} {
		// Around anything but a selector, timestamp() would call every sample fresh.
		if query != "" && !selector().MatchString(query) {
			f.fault(at+".queries."+key, `%s must be one series selector, such as metric{label="value",$clusters}`, key)
		}
	}
	if query := m.Queries.AddonHealth; query != "" && !strings.Contains(query, "$addon") {
		f.fault(at+".queries.addonHealth", "addonHealth must use $addon, or one healthy addon would pass for another")
	}
}

func (f *fleetCheck) migration(at string, m Migration, environments map[string]Environment) {
	environment := environments[m.Environment]
	if len(environment.Shards) == 0 {
		f.fault(at+".environment", "environment %s has no shards under environments%s", yamlfile.Quote(m.Environment),
			finding.DidYouMean(m.Environment, slices.DeleteFunc(slices.Sorted(maps.Keys(environments)), func(name string) bool { return name == m.Environment })))
		return
	}
	var names []string
	for _, shard := range environment.Shards {
		names = append(names, shard.Name)
	}
	for i, name := range m.Shards {
		if !slices.Contains(names, name) {
			f.fault(yamlfile.Item(at+".shards", i), "%s has no shard %s%s", m.Environment, yamlfile.Quote(name), finding.DidYouMean(name, names))
		}
	}
	if m.Shards != nil && len(m.Shards) == 0 {
		f.fault(at+".shards", "shards is empty; name some, or leave the key out for all")
	}
}
