package reconcile

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"

	"scoper/internal/fleet/rollout"
)

// collector exports the service's state. docs/reference/reconciler.md lists the metrics.
type collector struct {
	service *Service
}

// Describe implements prometheus.Collector. To describe nothing leaves the series unchecked.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c collector) Collect(metrics chan<- prometheus.Metric) {
	state := c.service.snapshot()
	out := exporter{metrics: metrics}

	out.counter("reconcile_passes_total", "Passes that have ended.", state.passes, nil)
	out.counter("reconcile_failed_passes_total", "Passes in which git, a shard or a request failed.", state.failures, nil)
	for result, word := range stateWords {
		out.counter("reconcile_steps_total", "Steps that were not idle.", state.steps[result], prometheus.Labels{"result": word})
	}

	if state.ended.IsZero() {
		return
	}
	out.gauge("reconcile_last_pass_timestamp_seconds", "When the fleet was last read.", float64(state.ended.Unix()), nil)
	out.gauge("reconcile_last_pass_duration_seconds", "How long that pass took.", state.duration.Seconds(), nil)

	out.shards(state.last)
	out.addons(state.last)
}

type exporter struct {
	metrics chan<- prometheus.Metric
}

func (e exporter) shards(report Report) {
	type shard struct{ environment, name string }

	up := map[shard]bool{}
	for _, row := range report.Status.Rows {
		up[shard{row.Environment, row.Shard}] = true
	}
	for _, problem := range report.Problems {
		up[shard{problem.Environment, problem.Shard}] = false
	}

	for s, isUp := range up {
		labels := prometheus.Labels{"environment": s.environment, "shard": s.name}
		e.gauge("shard_up", "1 if the last pass could work on the shard.", oneIf(isUp), labels)
	}
}

func (e exporter) addons(report Report) {
	type cell struct{ addon, environment, shard string }
	seen := map[cell]bool{}

	for _, row := range report.Status.Rows {
		// Two folders may have one id by mistake, and a series must not repeat.
		key := cell{row.Addon, row.Environment, row.Shard}
		if seen[key] {
			continue
		}
		seen[key] = true

		labels := prometheus.Labels{"addon": row.Addon, "environment": row.Environment, "shard": row.Shard}
		e.gauge("addon_healthy", "1 if the addon is healthy on the shard.", oneIf(row.Health == rollout.Healthy), labels)
		e.gauge("addon_switched", "1 if addon-operator is known to own the addon.", oneIf(row.Switched), labels)
		e.gauge("addon_blocked", "1 if the last work on the addon has stopped.", oneIf(row.Blocked != ""), labels)

		labels["phase"] = cmp.Or(string(row.Phase), "None")
		labels["health"] = string(row.Health)
		e.gauge("addon_info", "The addon's phase and health.", 1, labels)
	}
}

func (e exporter) counter(name, help string, value int, labels prometheus.Labels) {
	e.export(name, help, prometheus.CounterValue, float64(value), labels)
}

func (e exporter) gauge(name, help string, value float64, labels prometheus.Labels) {
	e.export(name, help, prometheus.GaugeValue, value, labels)
}

// export leaves out a series whose labels are not UTF-8.
func (e exporter) export(name, help string, kind prometheus.ValueType, value float64, labels prometheus.Labels) {
	metric, err := prometheus.NewConstMetric(prometheus.NewDesc("scoper_"+name, help, nil, labels), kind, value)
	if err == nil {
		e.metrics <- metric
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
