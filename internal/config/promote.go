package config

import "cmp"

// Promote says where published indexes are proposed.
type Promote struct {
	Project   string `json:"project" doc:"The path of the GitLab project that holds the addons' metadata, such as service/managed-tenants. Default: this one."`
	Branch    string `json:"branch" doc:"The branch that the merge requests target. Default: that project's default branch."`
	AddonsDir string `json:"addonsDir" doc:"The addons directory of that project. Default: the same as here."`

	// followsHere says that AddonsDir is this repository's addons directory.
	followsHere bool
}

// completePromote checks c.Promote, if there is one, and fills in its addons
// directory. c.AddonsDir must be clean already.
func (v *validator) completePromote(c *Config) {
	promote := c.Promote
	if promote == nil {
		return
	}

	if c.Registry == "" {
		v.errorf("promote", "only a published index can be promoted; set registry")
	}

	promote.followsHere = promote.Project == "" && promote.AddonsDir == ""

	// An inherited directory that is not valid has its error at addonsDir.
	dir, inside := InsideRepository(cmp.Or(promote.AddonsDir, c.AddonsDir))
	if !inside && promote.AddonsDir != "" {
		v.errorf("promote.addonsDir", addonsDirOutside)
	}
	promote.AddonsDir = dir
}

// Promotion returns c.Promote, which must not be nil. If it inherits this repository's
// addons directory, it follows --addons-dir, which says nothing about another project.
func (c *Config) Promotion() Promote {
	promote := *c.Promote
	if promote.followsHere {
		promote.AddonsDir = c.AddonsDir
	}

	return promote
}
