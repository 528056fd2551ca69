package config

import "scoper/internal/finding"

// Fleet says where addons are deployed, and which of them migrate.
type Fleet struct {
	Environments map[string]Environment `json:"environments" doc:"The Hive shards of each environment."`
	Migrations   []Migration            `json:"migrations" doc:"Addons to move to the addon-operator."`
}

// Environment is the fleet of one environment.
type Environment struct {
	Shards []Shard `json:"shards"`
	Manual bool    `json:"manual" doc:"Deploy jobs wait for a person to start them."`
}

// Shard is one Hive cluster.
type Shard struct {
	Name    string `json:"name" must:"fill" format:"name"`
	Context string `json:"context" must:"fill" doc:"A kubeconfig context."`
	Wave    int    `json:"wave" min:"1" doc:"Runs after the lower waves have succeeded. Default: 1."`
	Paused  bool   `json:"paused"`
}

// Migration moves one addon in one environment.
type Migration struct {
	Addon       string   `json:"addon" must:"fill"`
	Environment string   `json:"environment" must:"fill"`
	Shards      []string `json:"shards"`
}

func (c *Config) validateFleet() finding.List { return nil }
