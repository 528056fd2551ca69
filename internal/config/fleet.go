package config

import (
	"cmp"
	"slices"
	"time"
)

// Defaults for what an environment leaves out.
const (
	defaultRecordNamespace = "scoper"
	defaultLeaseTimeout    = 30 * time.Minute
	defaultDeployTimeout   = 10 * time.Minute
	defaultSoak            = 30 * time.Minute
	defaultMaxMigrations   = 5
)

// Fleet says where addons are deployed, and which of them migrate.
type Fleet struct {
	Environments map[string]Environment `json:"environments" doc:"The Hive shards and the OCM of each environment."`
	Migrations   []Migration            `json:"migrations" doc:"Addons to move to the addon-operator."`
}

// Environment is where the addons of one environment are deployed and published.
type Environment struct {
	Shards        []Shard       `json:"shards,omitempty" doc:"The Hive shards to deploy to."`
	OCM           *Publishing   `json:"ocm,omitempty" doc:"Where its addons are published. Without it, they are not."`
	Manual        bool          `json:"manual,omitempty" doc:"A person starts each deploy, and each publishing."`
	Tier          Tier          `json:"tier,omitempty" enum:"production|staging|testing|development|other" doc:"GitLab's deployment tier for its jobs. Default: what its name says, else production."`
	Namespace     string        `json:"namespace,omitempty" doc:"The namespace on each shard for records, leases and backups. Default: scoper."`
	Timeouts      Timeouts      `json:"timeouts,omitzero" doc:"How long jobs wait, such as 90s or 20m."`
	Metrics       *Metrics      `json:"metrics,omitempty" doc:"The Prometheus-compatible API with addon-operator's metrics. Migrations need it."`
	AddonOperator AddonOperator `json:"addonOperator,omitzero" doc:"What a migration's preflight requires of addon-operator."`
	Health        *Health       `json:"health,omitempty" doc:"A wave starts only when the earlier ones have run the release healthily. It needs metrics."`
	ClusterAccess bool          `json:"clusterAccess,omitempty" doc:"Migrations and rollbacks reach the clusters through Hive's admin kubeconfigs."`
	MaxMigrations int           `json:"maxMigrations,omitempty" min:"1" doc:"How many addons the reconciler migrates at a time on each shard. Default: 5."`
}

// MigrationsAtATime returns how many addons the reconciler may migrate at a time on a shard.
func (e Environment) MigrationsAtATime() int { return cmp.Or(e.MaxMigrations, defaultMaxMigrations) }

// Health is the health gate between the waves of an environment.
type Health struct {
	Soak         Duration `json:"soak,omitempty" doc:"How long each cluster has to run a release healthily. Default: 30m."`
	MaxUnhealthy int      `json:"maxUnhealthy,omitempty" min:"0" doc:"How many clusters of a shard a release may make unhealthy. Default: 0."`
	AutoRollback bool     `json:"autoRollback,omitempty" doc:"Replace an unhealthy release with the last healthy one."`
}

// SoakTime returns how long a release has to run healthily. It is 0 for a nil Health.
func (h *Health) SoakTime() time.Duration {
	if h == nil {
		return 0
	}
	return h.Soak.Or(defaultSoak)
}

// RecordNamespace returns the namespace for records, leases and backups.
func (e Environment) RecordNamespace() string {
	return cmp.Or(e.Namespace, defaultRecordNamespace)
}

// Shard is one Hive cluster.
type Shard struct {
	Name    string `json:"name" must:"fill" format:"name" example:"hive-a" doc:"The shard's name in target ids."`
	Context string `json:"context,omitempty" doc:"Its kubeconfig context. Default: its name."`
	Wave    int    `json:"wave,omitempty" min:"1" doc:"Shards of a later wave wait for all earlier ones. Default: 1."`
	Paused  bool   `json:"paused,omitempty" doc:"Nothing is deployed or migrated here, and no wave waits for it."`
}

// KubeContext returns the shard's kubeconfig context.
func (s Shard) KubeContext() string { return cmp.Or(s.Context, s.Name) }

// WaveNumber returns the shard's wave, from 1.
func (s Shard) WaveNumber() int { return max(s.Wave, 1) }

// Awaits returns the shards that s waits for: those of an earlier wave that are
// not paused.
func (s Shard) Awaits(shards []Shard) []Shard {
	awaited := slices.Clone(shards)
	return slices.DeleteFunc(awaited, func(other Shard) bool {
		isEarlier := other.WaveNumber() < s.WaveNumber()
		return other.Paused || !isEarlier
	})
}

// Duration is a length of time as people write it, such as 90s or 20m.
type Duration string

// Or returns the duration, or fallback if none is set.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if parsed, err := time.ParseDuration(string(d)); err == nil {
		return parsed
	}
	return fallback
}

// Timeouts are counted from the start of the work, once the job has its lease.
type Timeouts struct {
	Lease     Duration `json:"lease,omitempty" doc:"For another job on the same addon and shard. Default: 30m."`
	Deploy    Duration `json:"deploy,omitempty" doc:"For clusters to sync a deploy or a removal. Default: 10m."`
	Preflight Duration `json:"preflight,omitempty" doc:"Default: 2m."`
	Upsert    Duration `json:"upsert,omitempty" doc:"Default: 20m."`
	Release   Duration `json:"release,omitempty" doc:"Default: 20m."`
	Adopt     Duration `json:"adopt,omitempty" doc:"Default: 20m."`
	Verify    Duration `json:"verify,omitempty" doc:"Default: 20m."`
	Finalize  Duration `json:"finalize,omitempty" doc:"Default: 20m."`
	Rollback  Duration `json:"rollback,omitempty" doc:"Default: 20m."`
}

// ForLease returns how long a job waits for the lease that another job holds.
func (t Timeouts) ForLease() time.Duration { return t.Lease.Or(defaultLeaseTimeout) }

// ForDeploy returns how long a deploy or a removal waits for clusters.
func (t Timeouts) ForDeploy() time.Duration { return t.Deploy.Or(defaultDeployTimeout) }

// Metrics is a Prometheus-compatible query API.
type Metrics struct {
	URL           string   `json:"url" must:"fill" example:"https://metrics.example.com" doc:"What comes before /api/v1/query."`
	TokenVariable string   `json:"tokenVariable,omitempty" format:"variable" doc:"The environment variable with a bearer token. Default: SCOPER_METRICS_TOKEN."`
	ClusterLabel  string   `json:"clusterLabel,omitempty" format:"variable" doc:"The label that holds a cluster's id. Default: _id."`
	MaxAge        Duration `json:"maxAge,omitempty" doc:"A sample older than this is not fresh. Default: 10m."`
	Lookback      Duration `json:"lookback,omitempty" doc:"How far back the preflight looks for a cluster that is asleep. Default: 720h."`
	Queries       Queries  `json:"queries,omitzero" doc:"Series selectors. $addon becomes the quoted addon id, and $clusters a matcher for the clusters in question."`
}

// Queries are series selectors, such as metric{label="value"}.
type Queries struct {
	AddonHealth     string `json:"addonHealth,omitempty" doc:"1 while the Addon is healthy."`
	AddonCSV        string `json:"addonCSV,omitempty" doc:"1 while a CSV of the addon has succeeded, with its version in the label version. $csv becomes a pattern for their names, and $namespace their namespace."`
	OperatorPaused  string `json:"operatorPaused,omitempty" doc:"0 while addon-operator is at work."`
	OperatorVersion string `json:"operatorVersion,omitempty" doc:"1, with addon-operator's version in the label version."`
}

// AddonOperator is how addon-operator reaches the clusters.
type AddonOperator struct {
	SyncSet    string `json:"syncSet,omitempty" doc:"The SelectorSyncSet that installs it. Default: addon-operator."`
	MinVersion string `json:"minVersion,omitempty" doc:"Older ones name objects differently, and would duplicate them. 0.0.0 asks for no version. Default: 1.11.0."`
}

// Migration asks for the jobs that move an addon to addon-operator.
type Migration struct {
	Addon       string   `json:"addon" must:"fill" example:"ember" doc:"The addon's folder, or * for every addon of the environment that has no entry of its own."`
	Environment string   `json:"environment" must:"fill" example:"stage"`
	Shards      []string `json:"shards,omitempty" doc:"Default: every shard of the environment."`
	UpTo        UpTo     `json:"upTo,omitempty" enum:"preflight|verify|finalize" doc:"How far the reconciler takes it without a person. Default: preflight."`
}

// EveryAddon is the Addon of an entry that stands for all addons of its environment.
const EveryAddon = "*"

// UpTo says how far the reconciler may take a migration.
type UpTo string

// The values of UpTo. The empty one is UpToPreflight.
const (
	UpToPreflight UpTo = "preflight"
	UpToVerify    UpTo = "verify"
	UpToFinalize  UpTo = "finalize"
)

// MigrationOf returns the index of the entry that migrates an addon in an environment:
// its own, or else the one for every addon. It is -1 if there is neither.
func (f Fleet) MigrationOf(folder, environment string) int {
	for _, addon := range []string{folder, EveryAddon} {
		index := slices.IndexFunc(f.Migrations, func(m Migration) bool {
			return m.Addon == addon && m.Environment == environment
		})
		if index >= 0 {
			return index
		}
	}
	return -1
}

// Covers reports whether the migration takes place on a shard.
func (m Migration) Covers(shard Shard) bool {
	return len(m.Shards) == 0 || slices.Contains(m.Shards, shard.Name)
}
