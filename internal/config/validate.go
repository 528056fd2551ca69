package config

import (
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"scoper/internal/finding"
	"scoper/internal/format/yamlfile"
)

const addonsDirOutside = "addonsDir must be a folder inside the repository, such as addons"

// validator collects the errors in the values of a configuration.
type validator struct {
	origin   yamlfile.Origin
	findings finding.List
}

// errorf reports an error at a field, such as "tasks[0].name".
func (v *validator) errorf(field, format string, args ...any) {
	v.findings = append(v.findings, v.origin.Errorf(ruleConfig, field, format, args...))
}

// completeAndValidate cleans paths and patterns, fills in the defaults of tasks and
// of promote, and checks what the struct tags cannot express.
func (c *Config) completeAndValidate() finding.List {
	v := &validator{origin: c.Origin}

	v.cleanPatterns("global", c.Global)

	addonsDir, inside := InsideRepository(c.AddonsDir)
	if !inside {
		v.errorf("addonsDir", addonsDirOutside)
	}
	c.AddonsDir = addonsDir

	v.checkPolicy(c.Policy.AddonPolicy)
	v.checkOCM(c.Checks.OCM)
	v.checkWaivers(c.Checks.Waivers)
	v.completeTasks(c.Tasks)
	v.checkFleet(c.Fleet)
	v.completePromote(c)
	return v.findings
}

// InsideRepository cleans a relative path, and reports whether it stays below the root.
func InsideRepository(name string) (string, bool) {
	clean := path.Clean(name)
	return clean, name != "" && fs.ValidPath(clean)
}

// cleanPatterns checks a list of file patterns, and cleans each in place. It
// accepts ./x, /x and x/, as people write them in ignore files.
func (v *validator) cleanPatterns(field string, patterns []string) {
	for i, pattern := range patterns {
		clean, inside := InsideRepository(strings.TrimPrefix(pattern, "/"))
		isNegation := strings.HasPrefix(clean, "!")
		if !inside || isNegation || !doublestar.ValidatePattern(clean) {
			v.errorf(yamlfile.Item(field, i),
				"%s is not a pattern of files inside the repository, such as tools/**", yamlfile.Quote(pattern))
		}

		// The root folder means every file.
		if clean == "." {
			clean = "**"
		}
		patterns[i] = clean
	}
}
