package config

import (
	"cmp"

	"scoper/internal/finding"
)

// Promote says where published indexes are proposed.
type Promote struct {
	Project   string `json:"project" doc:"The path of the GitLab project that holds the addons' metadata, such as service/managed-tenants. Default: this one."`
	Branch    string `json:"branch" doc:"The branch that the merge requests target. Default: that project's default branch."`
	AddonsDir string `json:"addonsDir" doc:"The addons directory of that project. Default: the same as here."`
}

func (c *Config) validatePromote() finding.List {
	if c.Promote == nil {
		return nil
	}
	var findings finding.List
	if c.Registry == "" {
		findings = append(findings, c.Origin.Errorf(rule, "promote", "only a published index can be promoted; set registry"))
	}
	dir, ok := InsideRepository(cmp.Or(c.Promote.AddonsDir, c.AddonsDir))
	if !ok && c.Promote.AddonsDir != "" {
		findings = append(findings, c.Origin.Errorf(rule, "promote.addonsDir", "addonsDir must be a folder inside the repository, such as addons"))
	}
	c.Promote.AddonsDir = dir
	return findings
}
